#include "runtime/arrays/decoding_tally.h"

#include <pthread.h>

static struct {
    pthread_mutex_t lock;
    VECTOR(file_part_list) arrays;
    decoding_counts counts;
} tally = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* A node that cannot answer has nothing to add. */
static void collect(const file_part_list *parts)
{
    VECTOR_EACH (part, parts) {
        device_file *handle = part->file->handle;
        decoding_counts counts;
        situ_error ignored;
        if (handle->description && handle->operations->take_counts(handle, &counts, &ignored) == SITU_OK)
            decoding_counts_add(&tally.counts, counts);
    }
}

situ_status decoding_tally_add(const file_set *files, situ_error *error)
{
    pthread_mutex_lock(&tally.lock);
    bool is_added = vector_push(&tally.arrays, files->parts);
    pthread_mutex_unlock(&tally.lock);
    return is_added ? SITU_OK : situ_fail_memory(error);
}

void decoding_tally_remove(const file_set *files)
{
    pthread_mutex_lock(&tally.lock);
    VECTOR_EACH (parts, &tally.arrays) {
        if (parts->items == files->parts.items) {
            collect(parts);
            *parts = tally.arrays.items[--tally.arrays.count];
        }
    }
    pthread_mutex_unlock(&tally.lock);
}

decoding_counts decoding_tally_take(void)
{
    pthread_mutex_lock(&tally.lock);
    VECTOR_EACH (parts, &tally.arrays)
        collect(parts);
    decoding_counts counts = tally.counts;
    tally.counts = (decoding_counts){0};
    pthread_mutex_unlock(&tally.lock);
    return counts;
}
