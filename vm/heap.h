/* Hands out zeroed runs of heap, and decides when to collect. */
#ifndef SITU_VM_HEAP_H
#define SITU_VM_HEAP_H

#include "vm/memory.h"

/*
 * Lays out the memory. No collection comes before `first_budget` has been handed out, unless the heap is
 * full.
 */
void vm_heap_start(vm_granule memory_size, vm_granule first_budget, bool collect_always);

/* Gives 0 if the heap is full. */
vm_ref vm_heap_reserve(vm_granule size);

/* Raises OutOfMemoryError if the heap is full. The caller writes the header. */
vm_ref vm_heap_allocate(vm_granule size);

/* Gives the live size. */
vm_granule vm_heap_collect(bool last_try);

/* From here on, vm_check_write accepts only objects that are yet to be made. */
void vm_heap_begin_sharing(void);

#endif
