// The adapter to toml++, and the only C++ in the project: Debian has no TOML library in C.
#include <toml++/toml.h>

#include <algorithm>
#include <string_view>
#include <vector>

extern "C" {
#include "queries/plan/manifest/toml.h"
}

namespace {

// toml++ counts lines and characters, and we count bytes.
class Converter {
  public:
    Converter(Arena *arena, std::string_view source) : arena(arena), source(source) {
        const std::string_view bom = "\xEF\xBB\xBF";
        for (size_t at = source.substr(0, bom.size()) == bom ? bom.size() : 0; at < source.size(); at++) {
            if (!text_is_continuation(source[at])) offsets.push_back(at);
            if (source[at] == '\n') first_characters.push_back(offsets.size());
        }
        offsets.push_back(source.size());
    }

    TomlRange range(const toml::source_region &region) const {
        return {offset(region.begin), std::max(offset(region.begin), offset(region.end))};
    }

    Text copy(std::string_view text) const { return text_copy(arena, {text.data(), text.size()}); }

    TomlValue convert(const toml::node &node) const {
        TomlValue value = {};
        value.range = range(node.source());
        if (const auto *table = node.as_table()) {
            value.kind = TOML_TABLE;
            TomlValue *entries = allocate(value, table->size());
            for (const auto &[key, child] : *table) entries[value.count++] = convert_entry(key, child);
        } else if (const auto *array = node.as_array()) {
            value.kind = TOML_ARRAY;
            TomlValue *elements = allocate(value, array->size());
            for (const auto &child : *array) elements[value.count++] = convert(child);
        } else if (const auto *string = node.as_string()) {
            value.kind = TOML_STRING;
            value.text = copy(string->get());
        } else if (node.is_integer() || node.is_boolean()) {
            value.kind = node.is_integer() ? TOML_INTEGER : TOML_BOOLEAN;
            value.integer = node.is_integer() ? node.as_integer()->get() : node.as_boolean()->get();
        } else {
            value.kind = node.is_floating_point() ? TOML_FLOAT : TOML_TIME;
            value.text = copy(source.substr(value.range.start, value.range.end - value.range.start));
        }
        return value;
    }

  private:
    Arena *arena;
    std::string_view source;
    std::vector<uint32_t> offsets;              // of each character, and of the end
    std::vector<size_t> first_characters = {0}; // of each line

    uint32_t offset(toml::source_position position) const {
        if (!position) return offsets.front();
        if (position.line > first_characters.size()) return offsets.back();
        return offsets[std::min(first_characters[position.line - 1] + position.column - 1, offsets.size() - 1)];
    }

    TomlValue *allocate(TomlValue &parent, size_t count) const {
        auto *items = static_cast<TomlValue *>(arena_alloc(arena, count * sizeof(TomlValue)));
        parent.items = items;
        return items;
    }

    TomlValue convert_entry(const toml::key &key, const toml::node &node) const {
        TomlValue entry = convert(node);
        entry.key = copy(key.str());
        entry.key_range = range(key.source());
        if (entry.kind == TOML_TABLE) entry.range = entry.key_range;
        return entry;
    }
};

} // namespace

TomlDocument toml_parse(Arena *arena, Text text) {
    TomlDocument document = {};
    if (text.size > TOML_LARGEST_TEXT) {
        document.error = text_format(arena, "it is larger than %d MiB", TOML_LARGEST_TEXT >> 20);
        return document;
    }
    const std::string_view source(text.bytes, text.size);
    const Converter converter(arena, source);
    try {
        document.root = converter.convert(toml::parse(source));
        document.root.range = converter.range({});
    } catch (const toml::parse_error &error) {
        document.error = converter.copy(error.description());
        document.error_range = converter.range(error.source());
    }
    return document;
}
