/* Finds the live objects. */
#ifndef SITU_VM_COLLECTOR_H
#define SITU_VM_COLLECTOR_H

#include "vm/map.h"

typedef struct {
    vm_map map;
    vm_map next_map;       /* where a collection builds its own */
    vm_address mark_stack; /* from here to the heap's start */
    vm_granule start;
    vm_granule frontier; /* from here on the heap was never used, and the maps hold anything */
} vm_space;

/* Gives the live size. The maps change places only at the end, so the host may abandon a collection. */
vm_granule vm_collect(vm_space *space, bool last_try);

#endif
