/* What the host, the compiler and the runtime agree on about a cpu device's stack. */
#ifndef SITU_VM_CPU_LAYOUT_H
#define SITU_VM_CPU_LAYOUT_H

/*
 * Device memory starts on a multiple of twice this. The stack lies just below it, and a reserve of the same
 * size below that. So this one bit of the stack pointer is set until the stack is full.
 */
enum { VM_CPU_STACK_BYTES = 1 << 24 };

#endif
