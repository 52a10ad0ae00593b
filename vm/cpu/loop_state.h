/* A worker's copy of a loop's state, its checkpoints, and the changes that the host gets. */
#ifndef SITU_VM_CPU_LOOP_STATE_H
#define SITU_VM_CPU_LOOP_STATE_H

#include "vm/cpu/loop.h"
#include "vm/memory.h"

#define VM_TASK vm_loop_current_task(vm_memory)

static inline vm_address vm_region_address(vm_region region)
{
    return VM_TASK->first_region + region * VM_TASK->region_bytes;
}

/* Starts from the host's image, which is also the first checkpoint. */
void vm_state_start(void);

/* Takes over what the host has added to the image. */
void vm_state_catch_up(void);

/* These two need a stack without references, and leave the heap empty. If saving fails, restoring works. */
void vm_state_save(void);
void vm_state_restore(void);

/* Puts the changes and the survivors of the last checkpoint after the outcome, and their sizes in it. */
void vm_state_report(vm_loop_outcome *outcome, bool updates_base);

/* The roots of a collection. */
void vm_state_walk_references(void (*visit)(vm_ref object));

uint64_t vm_state_survivor_bytes(void);

/* That a checkpoint copies. */
uint64_t vm_state_bytes(void);

#endif
