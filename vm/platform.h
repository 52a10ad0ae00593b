/*
 * What differs between a DPU (vm/dpu) and a cpu (vm/cpu). Each has a machine.h, with these inline:
 *
 *     VM_REF_SHIFT, VM_CACHE_LINES
 *     VM_TASKLETS                             how many can share a batch; 1 on a cpu
 *     VM_DIRECT_MEMORY                        defined only if device memory is the array vm_memory
 *     VM_HAS_WINDOWS                          defined only if compiled loops use the tasklet's windows
 *     VM_RUNS_LOOPS                           defined only if it can be a worker (cpu/loop_protocol.h)
 *     vm_address                              a byte address in device memory
 *     vm_tasklet *vm_self(void)
 *     void vm_read(void *to, vm_address from, uint32_t size_bytes)
 *     void vm_write(vm_address to, const void *from, uint32_t size_bytes)
 *
 * The last two move 8 to VM_MOST_DMA_BYTES; addresses on both sides and the size are multiples of 8.
 */
#ifndef SITU_VM_PLATFORM_H
#define SITU_VM_PLATFORM_H

#include <stdint.h>

#include "vm/runtime.h"

/* The platform defines it, at VM_CONTROL_ADDRESS. */
extern vm_control_block vm_control;

/* The platform calls this for an order without VM_RESUME, on an empty stack with no handlers. */
void vm_main(void);

/* Ends the launch, as a return from vm_main does. */
_Noreturn void vm_stop(void);

/* Ends the launch, and returns when an order with VM_RESUME comes. */
void vm_suspend(void);

/*
 * Only where VM_TASKLETS > 1. vm_share has up to that many tasklets call vm_work, with numbers from 0, and
 * returns when each has come back from it or has called vm_retire. Meanwhile each has a vm_tasklet of its
 * own, with `shared` set, no handlers and `top` equal to `limit`; the caller's is afterwards as it was. A
 * tasklet that meets the end of its stack calls vm_run_alone. One whose code is not in IRAM waits until all
 * others wait or are done. Their stacks are cut from the far end of the caller's, but for its first
 * `kept_bytes`.
 */
void vm_share(uint32_t count, uint32_t kept_bytes);
void vm_work(uint32_t tasklet);
_Noreturn void vm_retire(void);

/* The one lock between those tasklets. vm_retire frees it if the tasklet holds it. */
void vm_lock(void);
void vm_unlock(void);

enum { VM_DPU_HANDLER_WORDS = 14, VM_CPU_HANDLER_WORDS = 24 };

/*
 * Pushes a handler: that many pointer-sized words in the caller's frame, aligned to 8. Gives 0, and later 1
 * each time that vm_unwind comes back to it. The handler stays on the chain until it is left.
 */
__attribute__((returns_twice)) int vm_handler_enter(void *handler);
void vm_handler_leave(void *handler);

/* Goes to the innermost handler. Returns only if there is none. */
void vm_unwind(void);

/* Visits the return address of each frame, innermost first, up to `limit` of them. */
void vm_walk_frames(void (*visit)(uintptr_t return_address), uint32_t limit);

/* Visits, in pieces, all words of the stack, and the registers that callers may have left references in. */
void vm_walk_stack(void (*visit)(const uintptr_t *words, uint32_t count));

/*
 * A function that finds the stack full calls vm_raise_stack_overflow, with room enough for it to ask the host
 * and to collect. No function takes arguments on the stack: at most 8 words go to one.
 */

#endif
