/* The device's half of the exchange with the host. */
#ifndef SITU_VM_ORDERS_H
#define SITU_VM_ORDERS_H

#include "vm/memory.h"
#include "vm/platform.h"

/* Where a call stops being restartable: goes on only if no other tasklet runs. */
static inline void vm_be_alone(void)
{
    if (VM_TASKLETS > 1 && vm_self()->shared)
        vm_run_alone();
}

/* Stops with a request whose words are in the reply, and gives the answer or throws what the host says. */
uint64_t vm_request(vm_reply_kind kind);

/* A request of up to three words. */
uint64_t vm_request_words(vm_reply_kind kind, uint32_t first, uint32_t second, uint32_t third);

_Noreturn void vm_raise(vm_raise_kind kind, uint32_t first, uint32_t second);

/* Ends a call or a batch, whose reply has its words. */
void vm_finish(vm_reply_kind kind);

/* Writes a backtrace of at most `limit` frames, and gives their number. */
uint32_t vm_write_trace(vm_address to, uint32_t limit);

/* The Java frames of an engine that keeps them off the platform's stack. */
typedef struct {
    void (*walk_frames)(void (*visit)(uintptr_t word), uint32_t limit);
    void (*walk_references)(void (*visit)(vm_ref candidate));
} vm_frame_walker;

/* NULL at the start of each order. */
extern const vm_frame_walker *vm_own_frames;

/* Differs between devices, so that objects at one address on many do not collide in a table of the host. */
extern uint32_t vm_hash_salt;

#endif
