#include "base/table.h"

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct table_entry {
    UT_hash_handle hh;
    void *value;
    char key[];
};

static table_entry *find(const table *map, const void *key, size_t key_bytes)
{
    table_entry *entry;
    HASH_FIND(hh, map->entries, key, key_bytes, entry);
    return entry;
}

void *table_get(const table *map, const void *key, size_t key_bytes)
{
    table_entry *entry = find(map, key, key_bytes);
    return entry ? entry->value : NULL;
}

bool table_put(table *map, const void *key, size_t key_bytes, void *value)
{
    table_entry *entry = find(map, key, key_bytes);
    if (!entry) {
        entry = malloc(sizeof *entry + key_bytes);
        if (!entry)
            return false;
        memcpy(entry->key, key, key_bytes);
        HASH_ADD_KEYPTR(hh, map->entries, entry->key, key_bytes, entry);
        if (!entry->hh.tbl) {
            free(entry);
            return false;
        }
    }
    entry->value = value;
    return true;
}

void table_remove(table *map, const void *key, size_t key_bytes)
{
    table_entry *entry = find(map, key, key_bytes);
    if (!entry)
        return;
    HASH_DELETE(hh, map->entries, entry);
    free(entry);
}

void table_release(table *map)
{
    table_entry *entry = map->entries;
    HASH_CLEAR(hh, map->entries);
    while (entry) {
        table_entry *next = entry->hh.next;
        free(entry);
        entry = next;
    }
}
