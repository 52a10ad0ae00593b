/*
 * Brings an operand's rows to the host, and puts a kernel's results back where the rows lie. The caller has
 * the session's lock and owns the devices.
 */
#ifndef SITU_RUNTIME_OFFLOAD_STAGED_ROWS_H
#define SITU_RUNTIME_OFFLOAD_STAGED_ROWS_H

#include "runtime/offload/array_operand.h"

typedef struct {
    index_span rows;
    uint8_t *bytes;
} row_copy;

/*
 * Sets each one's bytes. They are in `memory`, with a word to spare, and copies of the same rows share them.
 */
situ_status staged_rows_read(const host_thread *self, const array_operand *array, row_copy *copies,
                             size_t count, arena *memory);

typedef enum {
    UPDATE_REPLACES,
    UPDATE_CHANGES, /* only the bytes that differ from the original, since others may have written the rest */
    UPDATE_ADDS,
} update_kind;

typedef struct {
    update_kind kind;
    index_span rows;
    const uint8_t *result, *original;
} row_update;

/* In order. */
situ_status staged_rows_update(const host_thread *self, const array_operand *array, const row_update *updates,
                               size_t count);

#endif
