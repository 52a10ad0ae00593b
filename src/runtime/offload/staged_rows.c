/*
 * Pieces ask for rows that often touch or overlap. So the rows are sorted and joined into as few copies as
 * possible, each copy is moved once, and a piece gets a pointer into one. Rows 0 to 49 and 48 to 99 are one
 * copy of 100 rows.
 *
 * Updates of a resident array are applied to such copies, which are then written. They are read first unless
 * every byte is replaced. An array in the host's heap is updated in place, and only where a kernel changed
 * it, since other threads may be writing the rest. For the same reason, only the changed elements go to a
 * store that other processes can write.
 */
#include "runtime/offload/staged_rows.h"

#include <string.h>

#include "base/copy.h"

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

/* Applies the part of the update that begins at the offset. Unchanged elements are not touched. */
static void apply(const array_operand *array, const row_update *update, size_t offset, uint8_t *target,
                  size_t size_bytes)
{
    const uint8_t *result = update->result + offset;
    if (update->kind == UPDATE_REPLACES) {
        memcpy(target, result, size_bytes);
    } else if (update->kind == UPDATE_CHANGES) {
        copy_changes(array->layout.size_bytes, target, result, update->original + offset, size_bytes);
    } else if (java_kind_is_floating(array->element)) {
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

/* Copies of an array's rows, in order and at least a word apart. */
typedef struct {
    row_copy *items;
    size_t count;
    bool has_gaps; /* some of their rows were not asked for */
} copy_list;

static staged_run run_of(const array_operand *array, const row_copy *copy)
{
    return (staged_run){
        {operand_bytes(array, (index_span){0, copy->rows.first}), operand_bytes(array, copy->rows)},
        copy->bytes};
}

static situ_status move_resident(const host_thread *self, const array_operand *array, const copy_list *joined,
                                 bool writes)
{
    if (!joined->count)
        return SITU_OK;
    staged_run *runs = malloc(joined->count * sizeof *runs);
    if (!runs)
        return situ_fail_memory(self->error);
    for (size_t i = 0; i < joined->count; i++)
        runs[i] = run_of(array, &joined->items[i]);
    situ_status status = store_move_staged(self, operand_store(array), writes, runs, joined->count);
    free(runs);
    return status;
}

static int compare_starts(const void *one, const void *other)
{
    int64_t left = ((const row_copy *)one)->rows.first;
    int64_t right = ((const row_copy *)other)->rows.first;
    return (left > right) - (left < right);
}

/* Joins the spans that the items have, and gives each that is left its memory. */
static bool join_copies(const array_operand *array, copy_list *joined, arena *memory)
{
    qsort(joined->items, joined->count, sizeof *joined->items, compare_starts);
    size_t count = 0;
    for (const row_copy *next = joined->items; next < joined->items + joined->count; next++) {
        index_span *last = count ? &joined->items[count - 1].rows : NULL;
        if (last && operand_bytes(array, (index_span){last->end, next->rows.first}) < sizeof(uint64_t)) {
            joined->has_gaps |= next->rows.first > last->end;
            *last = span_around(*last, next->rows);
        } else if (span_count(next->rows)) {
            joined->items[count++] = *next;
        }
    }
    joined->count = count;
    for (row_copy *copy = joined->items; copy < joined->items + count; copy++) {
        if (!(copy->bytes = ARENA_NEW(memory, uint8_t, operand_bytes(array, copy->rows) + sizeof(uint64_t))))
            return false;
    }
    return true;
}

static int compare_with_copy(const void *row, const void *copy)
{
    index_span rows = ((const row_copy *)copy)->rows;
    return (*(const int64_t *)row >= rows.end) - (*(const int64_t *)row < rows.first);
}

static uint8_t *find_rows(const array_operand *array, const copy_list *joined, index_span rows)
{
    const row_copy *copy =
        bsearch(&rows.first, joined->items, joined->count, sizeof *joined->items, compare_with_copy);
    return copy ? copy->bytes + operand_bytes(array, (index_span){copy->rows.first, rows.first}) : NULL;
}

situ_status staged_rows_read(const host_thread *self, const array_operand *array, row_copy *copies,
                             size_t count, arena *memory)
{
    copy_list joined = {arena_copy(memory, copies, count * sizeof *copies), count, false};
    if (!joined.items || !join_copies(array, &joined, memory))
        return situ_fail_memory(self->error);
    for (size_t i = 0; i < count; i++)
        copies[i].bytes = find_rows(array, &joined, copies[i].rows);
    if (array->resident)
        return move_resident(self, array, &joined, false);
    for (const row_copy *copy = joined.items; copy < joined.items + joined.count; copy++)
        SITU_TRY(visit(&(host_walk){self, array, .copy = copy->bytes}, array->object, 0, copy->rows));
    return SITU_OK;
}

static situ_status write_changes(const host_thread *self, const array_operand *array, const copy_list *joined,
                                 uint8_t *const *old)
{
    for (size_t i = 0; i < joined->count; i++) {
        staged_run run = run_of(array, &joined->items[i]);
        SITU_TRY(store_write_changes(operand_store(array), &run, old[i], self->error));
    }
    return SITU_OK;
}

static uint8_t **duplicate_copies(const array_operand *array, const copy_list *joined, arena *memory)
{
    uint8_t **copies = ARENA_NEW(memory, uint8_t *, joined->count + 1);
    for (size_t i = 0; copies && i < joined->count; i++) {
        if (!(copies[i] =
                  arena_copy(memory, joined->items[i].bytes, operand_bytes(array, joined->items[i].rows))))
            return NULL;
    }
    return copies;
}

static situ_status update_resident(const host_thread *self, const array_operand *array,
                                   const row_update *updates, size_t count, arena *memory)
{
    copy_list joined = {ARENA_NEW(memory, row_copy, count + 1), count, false};
    bool merges = false;
    for (size_t i = 0; joined.items && i < count; i++) {
        joined.items[i].rows = updates[i].rows;
        merges |= updates[i].kind != UPDATE_REPLACES;
    }
    if (!joined.items || !join_copies(array, &joined, memory))
        return situ_fail_memory(self->error);
    merges |= joined.has_gaps;
    if (merges)
        SITU_TRY(move_resident(self, array, &joined, false));
    bool writes_changes = merges && store_has_other_writers(operand_store(array));
    uint8_t **old = writes_changes ? duplicate_copies(array, &joined, memory) : NULL;
    if (writes_changes && !old)
        return situ_fail_memory(self->error);
    for (const row_update *update = updates; update < updates + count; update++) {
        uint8_t *target = find_rows(array, &joined, update->rows);
        if (target)
            apply(array, update, 0, target, operand_bytes(array, update->rows));
    }
    return old ? write_changes(self, array, &joined, old) : move_resident(self, array, &joined, true);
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
