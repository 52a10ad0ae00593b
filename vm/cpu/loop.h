/* What the rest of the runtime needs to know of a worker (loop_protocol.h). */
#ifndef SITU_VM_CPU_LOOP_H
#define SITU_VM_CPU_LOOP_H

#include <stdbool.h>

#include "vm/cpu/loop_protocol.h"

/* True once this copy of the runtime has had a loop, and so is a worker. */
extern bool vm_is_worker;

void vm_loop_order(void);

/* Compiled loops call it when they find VM_LOOP_TICK set. They keep their registers, so a test costs little.
 */
__attribute__((preserve_most)) void vm_loop_poll(void);

/* Around the time in which the worker waits for the host. */
void vm_loop_suspend(void);
void vm_loop_resume(void);

/* The natives of situ.device.LoopArrays. A view is named by its offset among them. */
_Noreturn void vm_native_stop(int32_t ending, int32_t view, int64_t position);
void vm_native_copyRun(int32_t view, int64_t first, vm_ref values, int32_t bytes, int32_t writes);
int32_t vm_native_closeLater(int32_t view);

static inline const vm_loop_task *vm_loop_current_task(const uint8_t *memory)
{
    return (const vm_loop_task *)(memory + VM_LOOP_TASK);
}

#endif
