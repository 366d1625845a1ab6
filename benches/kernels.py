"""The kernels that cte.py and runtime.py time, in each language, with their reference answers."""
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple


class Kernel(NamedTuple):
    function: str
    argument: int
    answer: int


def lcg(count: int) -> Iterator[int]:
    x = 1
    for _ in range(count):
        x = (x * 1664525 + 1013904223) & 0xFFFFFFFF
        yield x


def sort_hash(count: int) -> int:
    digest = 0
    for value in sorted(lcg(count)):
        digest = (digest * 31 + value) & 0xFFFFFFFF
    return digest


def sum_of_squared_counts(count: int, shift: int) -> int:
    return sum(times * times for times in Counter(x >> shift for x in lcg(count)).values())


EMPTY = Kernel("fibx0", 1, 1)
# fibx has a second argument that differs in every call, so that an engine that memoizes makes all 635,621 of them.
KERNELS = {
    "fibx": Kernel("fibx0", 27, 196418),
    "sieve": Kernel("sieve", 200000, 17984),
    "crc": Kernel("crc", 65536, zlib.crc32(bytes(x >> 24 for x in lcg(65536)))),
    "sort": Kernel("isort", 1500, sort_hash(1500)),
}
# In Sec and Lua only. `map` counts scattered keys in each language's shortest way, and `contains` asks for each key
# first; `words` does that with keys that it formats. Lua keeps the keys of `dense` in an array, not in a hash table.
LIBRARY_KERNELS = {
    "map": Kernel("tally", 100000, sum_of_squared_counts(100000, 18)),
    "string": Kernel("text", 100000, sum(3 if x >> 31 else 2 for x in lcg(100000))),
    "contains": Kernel("probe", 100000, sum_of_squared_counts(100000, 18)),
    "words": Kernel("words", 50000, sum_of_squared_counts(50000, 22)),
    "dense": Kernel("dense", 50000, 50000 * 50001 // 2),
}

SEC = """
fn fibx(n: uint32, k: uint32) uint32 {
    if n < 2 { return n }
    return fibx(n - 1, 2 * k) + fibx(n - 2, 2 * k + 1)
}
fn fibx0(n: uint32) uint32 { return fibx(n, 1) }
fn sieve(n: uint32) uint32 {
    let mut a: bool[200001]
    let mut c: uint32 := 0
    for i in 2..n {
        if !a[i] {
            c += 1
            for j in 2 * i..n step i { a[j] = true }
        }
    }
    return c
}
fn crc(n: uint32) uint32 {
    let mut t: uint32[256]
    let mut b: uint8[65536]
    let mut seed: uint32 := 1
    for i in 0..<256 {
        let mut e := bit[32](i)
        for _ in 0..<8 {
            if (e & 1) != 0 { e = 0xEDB88320 ^ (e >> 1) } else { e >>= 1 }
        }
        t[i] = e
    }
    for i in 0..<n {
        seed = seed.WrappingMul(1664525).WrappingAdd(1013904223)
        b[i] = bit[8](seed >> 24)
    }
    let mut c: uint32 := 0xFFFFFFFF
    for i in 0..<n { c = t[bit[8](c) ^ b[i]] ^ (c >> 8) }
    return ~c
}
fn isort(n: uint32) uint32 {
    let mut a: uint32[1500]
    let mut seed: uint32 := 1
    let mut h: uint32 := 0
    for i in 0..<n {
        seed = seed.WrappingMul(1664525).WrappingAdd(1013904223)
        a[i] = seed
    }
    for i in 1..<n {
        let v := a[i]
        let mut j := i
        while j > 0 && a[j - 1] > v {
            a[j] = a[j - 1]
            j -= 1
        }
        a[j] = v
    }
    for i in 0..<n { h = h.WrappingMul(31).WrappingAdd(a[i]) }
    return h
}
fn tally(n: uint32) uint32 {
    let mut counts: map[uint32, uint32]
    let mut seed: uint32 := 1
    for _ in 0..<n {
        seed = seed.WrappingMul(1664525).WrappingAdd(1013904223)
        let key := (seed >> 18) * 7919
        try counts[key] += 1 {
            Err(_) => { try counts[key] = 1 { Err(_) => return 0 } }
        }
    }
    let mut sum: uint32 := 0
    for _, count in counts { sum += count * count }
    return sum
}
fn probe(n: uint32) uint32 {
    let mut counts: map[uint32, uint32]
    let mut seed: uint32 := 1
    for _ in 0..<n {
        seed = seed.WrappingMul(1664525).WrappingAdd(1013904223)
        let key := (seed >> 18) * 7919
        if counts.ContainsKey(key) {
            counts[key] += 1
        } else {
            try counts[key] = 1 { Err(_) => return 0 }
        }
    }
    let mut sum: uint32 := 0
    for _, count in counts { sum += count * count }
    return sum
}
fn text(n: uint32) uint32 {
    let mut built := ""
    let mut seed: uint32 := 1
    for _ in 0..<n {
        seed = seed.WrappingMul(1664525).WrappingAdd(1013904223)
        if seed >> 31 != 0 { built += "abc" } else { built += "de" }
    }
    return bit[32](built.Len)
}
fn words(n: uint32) uint32 {
    let mut counts: map[string, uint32]
    let mut seed: uint32 := 1
    for _ in 0..<n {
        seed = seed.WrappingMul(1664525).WrappingAdd(1013904223)
        let key := try $"word{seed >> 22}" { Err(_) => return 0 }
        if counts.ContainsKey(key) {
            counts[key] += 1
        } else {
            try counts[key] = 1 { Err(_) => return 0 }
        }
    }
    let mut sum: uint32 := 0
    for _, count in counts { sum += count * count }
    return sum
}
fn dense(n: uint32) uint32 {
    let mut values: map[uint32, uint32]
    for i in 1..n {
        try values[i] = i { Err(_) => return 0 }
    }
    let mut sum: uint32 := 0
    for i in 1..n { sum += values[i] }
    return sum
}
"""

LUA = """
local function fibx(n, k) if n < 2 then return n end return fibx(n - 1, 2 * k) + fibx(n - 2, 2 * k + 1) end
local function fibx0(n) return fibx(n, 1) end
local function sieve(n)
  local a, c = {}, 0
  for i = 1, n do a[i] = false end
  for i = 2, n do if not a[i] then c = c + 1; for j = 2 * i, n, i do a[j] = true end end end
  return c
end
local function crc(n)
  local t, b, x = {}, {}, 1
  for i = 0, 255 do
    local c = i
    for _ = 1, 8 do c = c & 1 ~= 0 and 0xEDB88320 ~ (c >> 1) or c >> 1 end
    t[i] = c
  end
  for i = 1, n do x = (x * 1664525 + 1013904223) % 4294967296; b[i] = x >> 24 end
  local c = 0xFFFFFFFF
  for i = 1, n do c = t[(c ~ b[i]) & 255] ~ (c >> 8) end
  return (-1 - c) % 4294967296
end
local function isort(n)
  local a, x, h = {}, 1, 0
  for i = 1, n do x = (x * 1664525 + 1013904223) % 4294967296; a[i] = x end
  for i = 2, n do
    local v, j = a[i], i
    while j > 1 and a[j - 1] > v do a[j] = a[j - 1]; j = j - 1 end
    a[j] = v
  end
  for i = 1, n do h = (h * 31 + a[i]) % 4294967296 end
  return h
end
local function tally(n)
  local counts, x, sum = {}, 1, 0
  for _ = 1, n do
    x = (x * 1664525 + 1013904223) & 0xFFFFFFFF
    local key = (x >> 18) * 7919
    counts[key] = (counts[key] or 0) + 1
  end
  for _, count in pairs(counts) do sum = sum + count * count end
  return sum
end
local function probe(n)
  local counts, x, sum = {}, 1, 0
  for _ = 1, n do
    x = (x * 1664525 + 1013904223) & 0xFFFFFFFF
    local key = (x >> 18) * 7919
    if counts[key] then counts[key] = counts[key] + 1 else counts[key] = 1 end
  end
  for _, count in pairs(counts) do sum = sum + count * count end
  return sum
end
local function text(n)
  local parts, x = {}, 1
  for i = 1, n do
    x = (x * 1664525 + 1013904223) & 0xFFFFFFFF
    if x >> 31 ~= 0 then parts[i] = "abc" else parts[i] = "de" end
  end
  return #table.concat(parts)
end
local function words(n)
  local counts, x, sum = {}, 1, 0
  for _ = 1, n do
    x = (x * 1664525 + 1013904223) & 0xFFFFFFFF
    local key = "word" .. (x >> 22)
    if counts[key] then counts[key] = counts[key] + 1 else counts[key] = 1 end
  end
  for _, count in pairs(counts) do sum = sum + count * count end
  return sum
end
local function dense(n)
  local values, sum = {}, 0
  for i = 1, n do values[i] = i end
  for i = 1, n do sum = sum + values[i] end
  return sum
end
"""

# Both C and C++; FN stands for `static` or `constexpr`.
C = """
typedef unsigned u32;
FN u32 fibx(u32 n, u32 k) { return n < 2 ? n : fibx(n - 1, 2 * k) + fibx(n - 2, 2 * k + 1); }
FN u32 fibx0(u32 n) { return fibx(n, 1); }
FN u32 sieve(u32 n) {
    bool a[200001] = {}; u32 c = 0;
    for (u32 i = 2; i <= n; i++) if (!a[i]) { c++; for (u32 j = 2 * i; j <= n; j += i) a[j] = true; }
    return c;
}
FN u32 crc(u32 n) {
    u32 t[256] = {}; unsigned char b[65536] = {}; u32 x = 1;
    for (u32 i = 0; i < 256; i++) {
        u32 c = i;
        for (u32 k = 0; k < 8; k++) c = (c & 1) ? 0xEDB88320u ^ (c >> 1) : c >> 1;
        t[i] = c;
    }
    for (u32 i = 0; i < n; i++) { x = x * 1664525u + 1013904223u; b[i] = x >> 24; }
    u32 r = 0xFFFFFFFFu;
    for (u32 i = 0; i < n; i++) r = t[(r ^ b[i]) & 255] ^ (r >> 8);
    return ~r;
}
FN u32 isort(u32 n) {
    u32 a[1500] = {}; u32 x = 1, h = 0;
    for (u32 i = 0; i < n; i++) { x = x * 1664525u + 1013904223u; a[i] = x; }
    for (u32 i = 1; i < n; i++) {
        u32 v = a[i], j = i;
        for (; j > 0 && a[j - 1] > v; j--) a[j] = a[j - 1];
        a[j] = v;
    }
    for (u32 i = 0; i < n; i++) h = h * 31 + a[i];
    return h;
}
"""

RUST = """#![allow(long_running_const_eval, dead_code)]
const fn fibx(n: u32, k: u32) -> u32 { if n < 2 { n } else { fibx(n - 1, 2 * k) + fibx(n - 2, 2 * k + 1) } }
const fn fibx0(n: u32) -> u32 { fibx(n, 1) }
const fn sieve(n: usize) -> u32 {
    let mut a = [false; 200001]; let mut c = 0; let mut i = 2;
    while i <= n {
        if !a[i] { c += 1; let mut j = 2 * i; while j <= n { a[j] = true; j += i; } }
        i += 1;
    }
    c
}
const fn crc(n: usize) -> u32 {
    let mut t = [0u32; 256]; let mut b = [0u8; 65536]; let mut x = 1u32; let mut i = 0;
    while i < 256 {
        let mut c = i as u32; let mut k = 0;
        while k < 8 { c = if c & 1 != 0 { 0xEDB88320 ^ (c >> 1) } else { c >> 1 }; k += 1; }
        t[i] = c; i += 1;
    }
    i = 0;
    while i < n { x = x.wrapping_mul(1664525).wrapping_add(1013904223); b[i] = (x >> 24) as u8; i += 1; }
    let mut c = !0u32; i = 0;
    while i < n { c = t[((c ^ b[i] as u32) & 255) as usize] ^ (c >> 8); i += 1; }
    !c
}
const fn isort(n: usize) -> u32 {
    let mut a = [0u32; 1500]; let mut x = 1u32; let mut h = 0u32; let mut i = 0;
    while i < n { x = x.wrapping_mul(1664525).wrapping_add(1013904223); a[i] = x; i += 1; }
    i = 1;
    while i < n {
        let v = a[i]; let mut j = i;
        while j > 0 && a[j - 1] > v { a[j] = a[j - 1]; j -= 1; }
        a[j] = v; i += 1;
    }
    i = 0;
    while i < n { h = h.wrapping_mul(31).wrapping_add(a[i]); i += 1; }
    h
}
"""

# Arrays are indexed through pointers: with plain `a[i]` on a comptime var, Zig 0.15.2
# timed out on the sieve and the sort and crashed on the CRC.
ZIG = """
fn fibx(n: u32, k: u32) u32 { return if (n < 2) n else fibx(n - 1, 2 * k) + fibx(n - 2, 2 * k + 1); }
fn fibx0(n: u32) u32 { return fibx(n, 1); }
fn sieve(n: u32) u32 {
    var flags = [_]bool{false} ** 200001; const a = &flags; var c: u32 = 0; var i: u32 = 2;
    while (i <= n) : (i += 1) if (!a[i]) {
        c += 1; var j = 2 * i;
        while (j <= n) : (j += i) a[j] = true;
    };
    return c;
}
fn crc(n: u32) u32 {
    var table = [_]u32{0} ** 256; var bytes = [_]u8{0} ** 65536;
    const t = &table; const b = &bytes; var x: u32 = 1;
    for (0..256) |i| {
        var c: u32 = i;
        for (0..8) |_| c = if (c & 1 != 0) 0xEDB88320 ^ (c >> 1) else c >> 1;
        t[i] = c;
    }
    for (0..n) |i| { x = x *% 1664525 +% 1013904223; b[i] = x >> 24; }
    var c: u32 = 0xFFFFFFFF;
    for (0..n) |i| c = t[(c ^ b[i]) & 255] ^ (c >> 8);
    return ~c;
}
fn isort(n: u32) u32 {
    var values = [_]u32{0} ** 1500; const a = &values; var x: u32 = 1; var h: u32 = 0;
    for (0..n) |i| { x = x *% 1664525 +% 1013904223; a[i] = x; }
    for (1..n) |i| {
        const v = a[i]; var j = i;
        while (j > 0 and a[j - 1] > v) : (j -= 1) a[j] = a[j - 1];
        a[j] = v;
    }
    for (0..n) |i| h = h *% 31 +% a[i];
    return h;
}
"""
