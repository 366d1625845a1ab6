// The vector table and the reset handler of a firmware image. The linker is told where the __sec_ symbols are.
    .syntax unified
    .thumb

#ifdef __ARM_ARCH_6M__
#define VECTOR_COUNT 48
#else
#define VECTOR_COUNT 256
#endif

.macro vector number
    .weak sec_vector_\number
    .thumb_set sec_vector_\number, __sec_halt
    .word sec_vector_\number
.endm

    .section .vectors, "aR", %progbits
    .p2align 2
    .word __stack_top
    .word _start
    .altmacro
    .set next, 2
    .rept VECTOR_COUNT - 2
    vector %next
    .set next, next + 1
    .endr
    .noaltmacro

    .text
    .globl _start
    .type _start, %function
_start:
    ldr r0, =__stack_top // for a debugger or boot loader that jumps here
    mov sp, r0
    ldr r0, =__sec_data_start
    ldr r1, =__sec_data_load
    ldr r2, =__sec_data_size
    bl memmove
    ldr r0, =__sec_bss_start
    movs r1, #0
    ldr r2, =__sec_bss_size
    bl memset
    bl main
    // Runs on into the halt, where handlers are still served.

// Also the handler of every vector that the program does not bind.
    .type __sec_halt, %function
__sec_halt:
    wfi
    b __sec_halt
