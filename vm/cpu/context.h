/* The registers that a call preserves, saved and restored: all that depends on the instruction set. */
#ifndef SITU_VM_CPU_CONTEXT_H
#define SITU_VM_CPU_CONTEXT_H

#include <stdint.h>

#include "vm/platform.h"

typedef struct {
    uintptr_t registers[VM_CPU_HANDLER_WORDS - 1];
} vm_context;

/* Gives 0, and 1 each time that the context is restored. */
__attribute__((returns_twice)) int vm_context_save(vm_context *context);
_Noreturn void vm_context_restore(const vm_context *context);

/* Calls a function, which must not return, as the outermost frame of another stack. */
_Noreturn void vm_context_start(void *stack_top, void (*function)(void));

/* vm_handler_enter saves a context at the handler's start, and then jumps here. Gives 0. */
__attribute__((visibility("hidden"))) int vm_handler_link(void *handler);

#endif
