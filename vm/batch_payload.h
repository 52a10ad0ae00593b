/* Moves the objects of a batch between the heap and the batch area (vm_batch_payload in vm/protocol.h). */
#ifndef SITU_VM_BATCH_PAYLOAD_H
#define SITU_VM_BATCH_PAYLOAD_H

#include "vm/memory.h"

/* Runs a batch whose payload is so many granules into the batch area. */
void vm_run_batch_with_payload(uint32_t group_count, uint32_t call_bytes, uint32_t result_bytes,
                               vm_granule offset);

#endif
