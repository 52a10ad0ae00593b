#include "bytecode/analysis/catalog.h"

class_list *catalog_list(catalog *self, const void *key, size_t key_bytes)
{
    class_list *list = table_get(&self->list_by_key, key, key_bytes);
    if (list)
        return list;
    list = ARENA_NEW(&self->memory, class_list, 1);
    return list && vector_push(&self->lists, list) && table_put(&self->list_by_key, key, key_bytes, list)
               ? list
               : NULL;
}

selection *catalog_selection(catalog *self, const void *key, size_t key_bytes)
{
    selection *picks = table_get(&self->selection_by_key, key, key_bytes);
    if (picks)
        return picks;
    picks = ARENA_NEW(&self->memory, selection, 1);
    return picks && vector_push(&self->selections, picks) &&
                   table_put(&self->selection_by_key, key, key_bytes, picks)
               ? picks
               : NULL;
}

void catalog_release(catalog *self)
{
    VECTOR_EACH (list, &self->lists) {
        vector_release(&(*list)->classes);
        vector_release(&(*list)->unread);
    }
    VECTOR_EACH (picks, &self->selections)
        vector_release(&(*picks)->methods);
    vector_release(&self->lists);
    vector_release(&self->selections);
    table_release(&self->list_by_key);
    table_release(&self->selection_by_key);
    arena_release(&self->memory);
    *self = (catalog){0};
}
