/*
 * Finds items by a number of 32 bits, which several may have. A zeroed index is empty and ready. Unlike a
 * table it allocates nothing for an item, and a search touches one cache line, which counts with millions of
 * items.
 */
#ifndef SITU_BASE_INDEX_H
#define SITU_BASE_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    void *item; /* NULL if the slot is free */
    uint32_t key;
} index_slot;

typedef struct {
    index_slot *slots;
    size_t count, capacity;
} item_index;

/* Gives the items with the key one after another, and then NULL. `skipped` starts as 0. */
void *index_next(const item_index *index, uint32_t key, size_t *skipped);

/* For a slot below the capacity; NULL if it is free. */
void *index_item_at(const item_index *index, size_t slot);

/* False when memory runs out. */
bool index_add(item_index *index, uint32_t key, void *item);

/* Does nothing if the item is absent. Other items may move to its slot, or towards it. */
void index_remove(item_index *index, uint32_t key, const void *item);
void index_release(item_index *index);

#endif
