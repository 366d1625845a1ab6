// The Arm run-time ABI's names for the memory functions, and the count of leading zeros that a Cortex-M0 lacks.
    .syntax unified
    .thumb

.macro function names:vararg
    .irp name, \names
    .globl \name
    .type \name, %function
\name:
    .endr
.endm

// A branch of the Cortex-M0 reaches only 2 KiB, so these call.
.macro finish_with name
    push {r4, lr}
    bl \name
    pop {r4, pc}
.endm

    .section .text.copy, "ax", %progbits
    function __aeabi_memcpy, __aeabi_memcpy4, __aeabi_memcpy8
    finish_with memcpy

    .section .text.move, "ax", %progbits
    function __aeabi_memmove, __aeabi_memmove4, __aeabi_memmove8
    finish_with memmove

// These take the size before the byte.
    .section .text.fill, "ax", %progbits
    function __aeabi_memclr, __aeabi_memclr4, __aeabi_memclr8
    movs r2, #0
    function __aeabi_memset, __aeabi_memset4, __aeabi_memset8
    mov r3, r1
    mov r1, r2
    mov r2, r3
    finish_with memset

    .section .text.leading_zeros, "ax", %progbits
    function __clzsi2
    movs r1, #33
1:  subs r1, #1
    movs r2, r0
    lsrs r0, r0, #1
    cmp r2, #0
    bne 1b
    mov r0, r1
    bx lr
