#include "runtime/offload/staged_rows.h"

#include <string.h>

#include "runtime/arrays/files/changes.h"
#include "runtime/arrays/stores/loaded_store.h"
#include "runtime/core/transfer.h"

#define ADD_AS(type)                                        \
    for (size_t i = 0; i < size_bytes; i += sizeof(type)) { \
        type sum;                                           \
        type term;                                          \
        memcpy(&sum, target + i, sizeof sum);               \
        memcpy(&term, terms + i, sizeof term);              \
        sum += term;                                        \
        if (term != 0)                                      \
            memcpy(target + i, &sum, sizeof sum);           \
    }

static void add_reals(java_kind element, uint8_t *target, const uint8_t *terms, size_t size_bytes)
{
    if (element == JAVA_FLOAT) {
        ADD_AS(float)
    } else {
        ADD_AS(double)
    }
}

static void add_integers(size_t element_bytes, uint8_t *target, const uint8_t *terms, size_t size_bytes)
{
    for (size_t i = 0; i < size_bytes; i += element_bytes) {
        unsigned carry = 0;
        for (size_t k = i; k < i + element_bytes; k++, carry >>= 8) {
            carry += terms[k];
            if (carry)
                target[k] = (uint8_t)(carry += target[k]);
        }
    }
}

/* Applies the part of the update that begins at the offset. Bytes that it does not change are not touched. */
static void apply(const array_operand *array, const row_update *update, size_t offset, uint8_t *target,
                  size_t size_bytes)
{
    const uint8_t *result = update->result + offset;
    if (update->kind == UPDATE_REPLACES) {
        memcpy(target, result, size_bytes);
    } else if (update->kind == UPDATE_CHANGES) {
        for (size_t i = 0; i < size_bytes; i++) {
            if (result[i] != update->original[offset + i])
                target[i] = result[i];
        }
    } else if (nest_is_floating(array->element)) {
        add_reals(array->element, target, result, size_bytes);
    } else {
        add_integers(array->layout.size_bytes, target, result, size_bytes);
    }
}

/* Goes through the primitive arrays under some rows of a host array, to read them or else to update them. */
typedef struct {
    const host_thread *user;
    const array_operand *array;
    uint8_t *copy;
    const row_update *update;
    size_t offset;
} host_walk;

static situ_status visit_elements(host_walk *self, jarray object, index_span elements)
{
    JNIEnv *env = self->user->env;
    size_t element_bytes = self->array->layout.size_bytes;
    size_t size_bytes = (size_t)span_count(elements) * element_bytes;
    uint8_t *all = (*env)->GetPrimitiveArrayCritical(env, object, NULL);
    if (!all)
        return situ_fail_memory(self->user->error);
    uint8_t *first = all + (size_t)elements.first * element_bytes;
    if (self->update)
        apply(self->array, self->update, self->offset, first, size_bytes);
    else
        memcpy(self->copy + self->offset, first, size_bytes);
    (*env)->ReleasePrimitiveArrayCritical(env, object, all, self->update ? 0 : JNI_ABORT);
    self->offset += size_bytes;
    return SITU_OK;
}

static situ_status visit(host_walk *self, jarray object, uint32_t depth, index_span rows)
{
    JNIEnv *env = self->user->env;
    const int64_t *dimensions = self->array->dimensions;
    if (!object || (*env)->GetArrayLength(env, object) != dimensions[depth])
        return situ_fail(self->user->error, SITU_INVALID, "another thread replaced a row of an array in use");
    if (depth + 1 == self->array->rank)
        return visit_elements(self, object, rows);
    for (int64_t i = rows.first; i < rows.end; i++) {
        jobject row = (*env)->GetObjectArrayElement(env, object, (jsize)i);
        situ_status status = visit(self, row, depth + 1, (index_span){0, dimensions[depth + 1]});
        host_thread_drop(self->user, row);
        SITU_TRY(status);
    }
    return SITU_OK;
}

static bool cut_at_shards(const array_operand *array, const row_copy *image, transfer_list *pieces)
{
    for (size_t i = operand_shard_of(array, image->rows.first); i < array->resident->shard_count; i++) {
        const array_shard *shard = &array->resident->shards[i];
        if (shard_rows(shard).first >= image->rows.end)
            break;
        index_span rows = span_within(image->rows, shard_rows(shard));
        uint64_t in_shard = operand_bytes(array, (index_span){shard_rows(shard).first, rows.first});
        uint64_t in_image = operand_bytes(array, (index_span){image->rows.first, rows.first});
        transfer piece = {shard->device->number, shard->address + in_shard, operand_bytes(array, rows),
                          image->bytes + in_image};
        if (piece.size_bytes && !vector_push(pieces, piece))
            return false;
    }
    return true;
}

static situ_status move_image(const host_thread *self, const array_operand *array, const row_copy *image,
                              bool writes)
{
    if (!array->resident)
        return visit(&(host_walk){self, array, .copy = image->bytes}, array->object, 0, image->rows);
    const resident_array *resident = array->resident;
    uint64_t offset = resident->file_offset + (uint64_t)image->rows.first * array->row_bytes;
    size_t size_bytes = operand_bytes(array, image->rows);
    return writes ? file_write(resident->file, offset, image->bytes, size_bytes, self->error)
                  : file_read(resident->file, offset, image->bytes, size_bytes, self->error);
}

/* Copies of an array's rows, in order and more than a word apart. */
typedef struct {
    row_copy *items;
    size_t count;
    bool has_gaps; /* some of their rows were not asked for */
} image_list;

static situ_status move_images(const host_thread *self, const array_operand *array, const image_list *images,
                               bool writes)
{
    transfer_list pieces = {0};
    situ_status status = SITU_OK;
    for (size_t i = 0; i < images->count && status == SITU_OK; i++) {
        if (!operand_has_shards(array))
            status = move_image(self, array, &images->items[i], writes);
        else if (!cut_at_shards(array, &images->items[i], &pieces))
            status = situ_fail_memory(self->error);
    }
    if (status == SITU_OK)
        status = transfer_bytes(self, writes, &pieces);
    vector_release(&pieces);
    return status;
}

static int compare_starts(const void *one, const void *other)
{
    int64_t left = ((const row_copy *)one)->rows.first;
    int64_t right = ((const row_copy *)other)->rows.first;
    return (left > right) - (left < right);
}

/* Joins the spans that the items have, and gives each that is left its memory. */
static bool make_images(const array_operand *array, image_list *images, arena *memory)
{
    qsort(images->items, images->count, sizeof *images->items, compare_starts);
    size_t count = 0;
    for (const row_copy *next = images->items; next < images->items + images->count; next++) {
        index_span *last = count ? &images->items[count - 1].rows : NULL;
        if (last && operand_bytes(array, (index_span){last->end, next->rows.first}) < sizeof(uint64_t)) {
            images->has_gaps |= next->rows.first > last->end;
            *last = span_around(*last, next->rows);
        } else if (span_count(next->rows)) {
            images->items[count++] = *next;
        }
    }
    images->count = count;
    for (row_copy *image = images->items; image < images->items + count; image++) {
        if (!(image->bytes =
                  ARENA_NEW(memory, uint8_t, operand_bytes(array, image->rows) + sizeof(uint64_t))))
            return false;
    }
    return true;
}

static int compare_with_image(const void *row, const void *image)
{
    index_span rows = ((const row_copy *)image)->rows;
    return (*(const int64_t *)row >= rows.end) - (*(const int64_t *)row < rows.first);
}

static uint8_t *find_rows(const array_operand *array, const image_list *images, index_span rows)
{
    const row_copy *image =
        bsearch(&rows.first, images->items, images->count, sizeof *images->items, compare_with_image);
    return image ? image->bytes + operand_bytes(array, (index_span){image->rows.first, rows.first}) : NULL;
}

situ_status staged_rows_read(const host_thread *self, const array_operand *array, row_copy *copies,
                             size_t count, arena *memory)
{
    image_list images = {arena_copy(memory, copies, count * sizeof *copies), count, false};
    if (!images.items || !make_images(array, &images, memory))
        return situ_fail_memory(self->error);
    for (size_t i = 0; i < count; i++)
        copies[i].bytes = find_rows(array, &images, copies[i].rows);
    return move_images(self, array, &images, false);
}

static situ_status write_changes(const host_thread *self, const array_operand *array,
                                 const image_list *images, uint8_t *const *old)
{
    for (size_t i = 0; i < images->count; i++) {
        const row_copy *image = &images->items[i];
        byte_range range = {operand_bytes(array, (index_span){0, image->rows.first}),
                            operand_bytes(array, image->rows)};
        SITU_TRY(changes_write(self, array->resident,
                               &(changed_bytes){range, image->bytes, old[i], array->layout.size_bytes},
                               store_move_in_file));
    }
    return SITU_OK;
}

static uint8_t **copy_images(const array_operand *array, const image_list *images, arena *memory)
{
    uint8_t **copies = ARENA_NEW(memory, uint8_t *, images->count + 1);
    for (size_t i = 0; copies && i < images->count; i++) {
        if (!(copies[i] =
                  arena_copy(memory, images->items[i].bytes, operand_bytes(array, images->items[i].rows))))
            return NULL;
    }
    return copies;
}

static situ_status update_resident(const host_thread *self, const array_operand *array,
                                   const row_update *updates, size_t count, arena *memory)
{
    image_list images = {ARENA_NEW(memory, row_copy, count + 1), count, false};
    bool merges = false;
    for (size_t i = 0; images.items && i < count; i++) {
        images.items[i].rows = updates[i].rows;
        merges |= updates[i].kind != UPDATE_REPLACES;
    }
    if (!images.items || !make_images(array, &images, memory))
        return situ_fail_memory(self->error);
    merges |= images.has_gaps;
    if (merges)
        SITU_TRY(move_images(self, array, &images, false));
    bool merges_into_file = merges && array->resident->file && !loaded_is_used(array->resident);
    uint8_t **old = merges_into_file ? copy_images(array, &images, memory) : NULL;
    if (merges_into_file && !old)
        return situ_fail_memory(self->error);
    for (const row_update *update = updates; update < updates + count; update++) {
        uint8_t *target = find_rows(array, &images, update->rows);
        if (target)
            apply(array, update, 0, target, operand_bytes(array, update->rows));
    }
    return old ? write_changes(self, array, &images, old) : move_images(self, array, &images, true);
}

situ_status staged_rows_update(const host_thread *self, const array_operand *array, const row_update *updates,
                               size_t count)
{
    if (array->resident) {
        arena memory = {0};
        situ_status status = update_resident(self, array, updates, count, &memory);
        arena_release(&memory);
        return status;
    }
    for (const row_update *update = updates; update < updates + count; update++)
        SITU_TRY(visit(&(host_walk){self, array, .update = update}, array->object, 0, update->rows));
    return SITU_OK;
}
