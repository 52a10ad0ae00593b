/* A hash table from bytes to pointers, on uthash. A zeroed table is empty and ready. Keys are copied. */
#ifndef SITU_BASE_TABLE_H
#define SITU_BASE_TABLE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct table_entry table_entry;

typedef struct {
    table_entry *entries;
} table;

/* NULL if the key is absent. Padding inside a key counts, so zero it. */
void *table_get(const table *map, const void *key, size_t key_bytes);

/* Adds or replaces. Gives false, and leaves the table as it was, when memory runs out. */
bool table_put(table *map, const void *key, size_t key_bytes, void *value);
void table_remove(table *map, const void *key, size_t key_bytes);
void table_release(table *map);

#endif
