/* The files of an array: one, or its shard files, whose elements follow one another. */
#ifndef SITU_RUNTIME_ARRAYS_PARTS_H
#define SITU_RUNTIME_ARRAYS_PARTS_H

#include "base/vector.h"
#include "cache/transport.h"
#include "runtime/arrays/file.h"
#include "runtime/arrays/shards.h"

typedef struct {
    array_file *file;
    uint64_t offset; /* of its first element in the file */
    uint64_t row_count;
    uint64_t end; /* of its elements among the array's bytes */
} array_part;

typedef VECTOR(array_part) part_list;

/* Of a part's elements among the array's bytes. */
static inline uint64_t parts_start(const part_list *parts, const array_part *part)
{
    return part == parts->items ? 0 : part[-1].end;
}

static inline uint64_t parts_size_bytes(const part_list *parts)
{
    return parts->count ? parts->items[parts->count - 1].end : 0;
}

/* The part that has that byte of the array. */
const array_part *parts_find(const part_list *parts, uint64_t offset);

/* Adds a file with elements of that shape, and grows the whole shape. The list owns the file from here on. */
situ_status parts_append(part_list *parts, array_shape *whole, array_file *file, uint64_t offset,
                         const array_shape *shape, situ_error *error);
void parts_close(part_list *parts);

/* Whether they are the same bytes of the same files, in the same order. */
bool parts_are_same(const part_list *one, const part_list *other);

/* Has each shard file mapped by its cpu or node. The shards have no pins. */
situ_status parts_map(const host_thread *self, const part_list *parts, array_shard **out, size_t *count);

situ_status parts_make_writable(const part_list *parts, situ_error *error);

/* One message for each file that the request touches. */
situ_status parts_move(const part_list *parts, const cache_request *request, situ_error *error);

#endif
