// The reset code and the trap entry of a firmware image. The linker is told where the __sec_ symbols are.

// The processor starts at the first byte of this section.
    .section .vectors, "axR", @progbits
    .globl _start
    .type _start, @function
_start:
    csrr t0, mhartid
    bnez t0, __sec_halt
    la sp, __stack_top
    la t0, __sec_trap
    csrw mtvec, t0
    la a0, __sec_data_start
    la a1, __sec_data_load
    lui a2, %hi(__sec_data_size)
    addi a2, a2, %lo(__sec_data_size)
    call memmove
    la a0, __sec_bss_start
    li a1, 0
    lui a2, %hi(__sec_bss_size)
    addi a2, a2, %lo(__sec_bss_size)
    call memset
    call main
    // Runs on into the halt, where handlers are still served.

// Also where an exception ends, and an interrupt that the program does not bind.
    .type __sec_halt, @function
__sec_halt:
    wfi
    j __sec_halt

// Each handler saves what it uses and returns with `mret`, so t0 is put back on the way to it.
.macro vector number
    .weak sec_vector_\number
    .set sec_vector_\number, __sec_halt
    csrr t0, mscratch
    j sec_vector_\number
.endm

    .option norvc
    .p2align 2
    .type __sec_trap, @function
__sec_trap:
    csrw mscratch, t0
    csrr t0, mcause
    bgez t0, __sec_halt
    slli t0, t0, 3 // drops the interrupt bit; each entry is eight bytes
    addi sp, sp, -16
    sw t1, 0(sp)
    li t1, 32 * 8
    bgeu t0, t1, __sec_halt
    la t1, 1f
    add t0, t0, t1
    lw t1, 0(sp)
    addi sp, sp, 16
    jr t0
1:
    .altmacro
    .set next, 0
    .rept 32
    vector %next
    .set next, next + 1
    .endr
    .noaltmacro
