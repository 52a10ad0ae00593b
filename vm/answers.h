/* All that the host has told the device, in a hash table in device memory behind vm_cache. */
#ifndef SITU_VM_ANSWERS_H
#define SITU_VM_ANSWERS_H

#include "vm/memory.h"

void vm_answers_start(void);

/* A new one is dropped if the table is full. Only where VM_RUNS_LOOPS. */
void vm_set_answer(uint32_t key, uint64_t value);

/* The host lists the other answers that are references among its roots. */
void vm_walk_sole_instances(void (*visit)(vm_ref object));

static inline uint32_t vm_key_hash(uint32_t class, uint32_t question)
{
    return class * VM_CACHE_STRIDE + question;
}

/* vm_lookup, with no call if the cache has the answer. */
static inline vm_answer vm_ask_inline(uint32_t class, uint32_t question)
{
    uint32_t key = VM_KEY(class, question);
    const vm_cache_line *line = &vm_cache[vm_key_hash(class, question) % VM_CACHE_LINES];
    return line->key == key ? line->value : vm_lookup(key);
}

static inline vm_entry *vm_entry_of(uint32_t question)
{
    return (vm_entry *)vm_ask_inline(0, question);
}

#endif
