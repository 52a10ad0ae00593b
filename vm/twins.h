/* Finds what has changed in the arrays that have twins (vm_twin in vm/protocol.h). */
#ifndef SITU_VM_TWINS_H
#define SITU_VM_TWINS_H

#include "vm/memory.h"

/* Serves VM_ORDER_COMPARE. It overwrites the tasklet's buffers. */
uint32_t vm_compare_twins(vm_granule entry, uint32_t block);

#endif
