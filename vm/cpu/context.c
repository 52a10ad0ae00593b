#include "vm/cpu/context.h"

#if defined(__x86_64__)

#define SAVE               \
    "mov %rbx, 0(%rdi)\n"  \
    "mov %rbp, 8(%rdi)\n"  \
    "mov %r12, 16(%rdi)\n" \
    "mov %r13, 24(%rdi)\n" \
    "mov %r14, 32(%rdi)\n" \
    "mov %r15, 40(%rdi)\n" \
    "lea 8(%rsp), %rax\n"  \
    "mov %rax, 48(%rdi)\n" \
    "mov (%rsp), %rax\n"   \
    "mov %rax, 56(%rdi)\n"
#define RESTORE            \
    "mov 0(%rdi), %rbx\n"  \
    "mov 8(%rdi), %rbp\n"  \
    "mov 16(%rdi), %r12\n" \
    "mov 24(%rdi), %r13\n" \
    "mov 32(%rdi), %r14\n" \
    "mov 40(%rdi), %r15\n" \
    "mov 48(%rdi), %rsp\n" \
    "mov $1, %eax\n"       \
    "jmp *56(%rdi)\n"
#define START          \
    "mov %rdi, %rsp\n" \
    "xor %ebp, %ebp\n" \
    "call *%rsi\n"
#define RETURN_ZERO "xor %eax, %eax\nret\n"
#define JUMP "jmp "

#elif defined(__aarch64__)

#define MOVE_REGISTERS(pair)                                                                    \
    pair " x19, x20, [x0, 0]\n" pair " x21, x22, [x0, 16]\n" pair " x23, x24, [x0, 32]\n" pair  \
         " x25, x26, [x0, 48]\n" pair " x27, x28, [x0, 64]\n" pair " x29, x30, [x0, 80]\n" pair \
         " d8, d9, [x0, 96]\n" pair " d10, d11, [x0, 112]\n" pair " d12, d13, [x0, 128]\n" pair \
         " d14, d15, [x0, 144]\n"
#define SAVE MOVE_REGISTERS("stp") "mov x9, sp\nstr x9, [x0, 160]\n"
#define RESTORE MOVE_REGISTERS("ldp") "ldr x9, [x0, 160]\nmov sp, x9\nmov w0, 1\nret\n"
#define START "mov sp, x0\nmov x29, xzr\nblr x1\n"
#define RETURN_ZERO "mov w0, wzr\nret\n"
#define JUMP "b "

#else
#error "A cpu device needs x86-64 or AArch64."
#endif

__attribute__((naked)) int vm_context_save(vm_context *context)
{
    __asm__(SAVE RETURN_ZERO);
}

__attribute__((naked)) int vm_handler_enter(void *handler)
{
    __asm__(SAVE JUMP "vm_handler_link");
}

__attribute__((naked)) void vm_context_restore(const vm_context *context)
{
    __asm__(RESTORE);
}

__attribute__((naked)) void vm_context_start(void *stack_top, void (*function)(void))
{
    __asm__(START);
}
