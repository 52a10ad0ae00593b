/* Open addressing with linear probing. A removal closes its gap, so no slot is ever marked as deleted. */
#include "base/index.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

static size_t home_of(const item_index *index, uint32_t key)
{
    return (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (index->capacity - 1);
}

static size_t after(const item_index *index, size_t slot, size_t steps)
{
    return (slot + steps) & (index->capacity - 1);
}

void *index_next(const item_index *index, uint32_t key, size_t *skipped)
{
    while (index->count > 0) {
        const index_slot *slot = &index->slots[after(index, home_of(index, key), (*skipped)++)];
        if (!slot->item || slot->key == key)
            return slot->item;
    }
    return NULL;
}

void *index_item_at(const item_index *index, size_t slot)
{
    return index->slots[slot].item;
}

static void put(item_index *index, index_slot added)
{
    size_t slot = home_of(index, added.key);
    while (index->slots[slot].item)
        slot = after(index, slot, 1);
    index->slots[slot] = added;
    index->count++;
}

static bool grow(item_index *index)
{
    item_index larger = {.capacity = index->capacity ? 2 * index->capacity : FIRST_CAPACITY};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < index->capacity; i++)
        if (index->slots[i].item)
            put(&larger, index->slots[i]);
    free(index->slots);
    *index = larger;
    return true;
}

bool index_add(item_index *index, uint32_t key, void *item)
{
    if (3 * index->count >= 2 * index->capacity && !grow(index))
        return false;
    put(index, (index_slot){item, key});
    return true;
}

void index_remove(item_index *index, uint32_t key, const void *item)
{
    if (index->count == 0)
        return;
    size_t gap = home_of(index, key), mask = index->capacity - 1;
    for (; index->slots[gap].item != item; gap = after(index, gap, 1))
        if (!index->slots[gap].item)
            return;
    for (size_t slot = after(index, gap, 1); index->slots[slot].item; slot = after(index, slot, 1)) {
        if (((slot - home_of(index, index->slots[slot].key)) & mask) >= ((slot - gap) & mask)) {
            index->slots[gap] = index->slots[slot];
            gap = slot;
        }
    }
    index->slots[gap].item = NULL;
    index->count--;
}

void index_release(item_index *index)
{
    free(index->slots);
    *index = (item_index){0};
}
