#include "base/vector.h"

#include <string.h>

bool vector_grow(void *items_address, size_t *capacity, size_t wanted, size_t element_bytes)
{
    void *items;
    memcpy((void *)&items, items_address, sizeof items);
    size_t grown = *capacity ? *capacity * 2 : 8;
    if (grown < wanted)
        grown = wanted;
    items = reallocarray(items, grown, element_bytes);
    if (!items)
        return false;
    memcpy(items_address, (void *)&items, sizeof items);
    *capacity = grown;
    return true;
}
