/* Runs the calls of a batch (vm/protocol.h), on all tasklets for as long as they only read. */
#ifndef SITU_VM_BATCH_H
#define SITU_VM_BATCH_H

#include "vm/memory.h"

void vm_run_batch(uint32_t group_count, uint32_t call_bytes);

/* For a call that threw: stores the results before it, and says which it was. */
void vm_end_batch_early(uint32_t *group, uint32_t *call);

/* The bytes of the batch area that hold arguments, or results so far. */
uint32_t vm_batch_used_bytes(void);

#endif
