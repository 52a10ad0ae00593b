/* All that the host has told the device, in a hash table in device memory behind vm_cache. */
#ifndef SITU_VM_ANSWERS_H
#define SITU_VM_ANSWERS_H

#include "vm/runtime.h"

void vm_answers_start(void);

/* Any of them may be a reference. */
void vm_walk_answers(void (*visit)(vm_ref candidate));

static inline vm_entry *vm_entry_of(uint32_t question)
{
    return (vm_entry *)vm_lookup(VM_KEY(0, question)); /* NOLINT(performance-no-int-to-ptr) */
}

#endif
