/*
 * A transposed chunk is copied plane by plane. A plane has the dimension that is last in the result, and the
 * one that is last as stored. It goes in strips, so that both sides use whole lines of the processor's cache.
 */
#include "formats/zarr/filters.h"

#include <string.h>

enum { STRIP_COLUMNS = 16 };

#define ADD_UP(type, chunk, chunk_bytes)                                     \
    do {                                                                     \
        type sum, term;                                                      \
        memcpy(&sum, (chunk), sizeof sum);                                   \
        for (size_t at = sizeof sum; at < (chunk_bytes); at += sizeof sum) { \
            memcpy(&term, (chunk) + at, sizeof term);                        \
            sum += term;                                                     \
            memcpy((chunk) + at, &sum, sizeof sum);                          \
        }                                                                    \
    } while (0)

static void swap_if_big_endian(element_form form, uint8_t *chunk, size_t chunk_bytes)
{
    element_form little = {form.kind, form.size_bytes, false};
    for (size_t at = 0; form.big_endian && at < chunk_bytes; at += form.size_bytes)
        element_encode(little, element_decode(form, chunk + at), chunk + at);
}

static void undo_delta(element_form form, uint8_t *chunk, size_t chunk_bytes)
{
    swap_if_big_endian(form, chunk, chunk_bytes);
    if (form.kind == FORM_FLOATING && form.size_bytes == 4)
        ADD_UP(float, chunk, chunk_bytes);
    else if (form.kind == FORM_FLOATING)
        ADD_UP(double, chunk, chunk_bytes);
    else if (form.size_bytes == 1)
        ADD_UP(uint8_t, chunk, chunk_bytes);
    else if (form.size_bytes == 2)
        ADD_UP(uint16_t, chunk, chunk_bytes);
    else if (form.size_bytes == 4)
        ADD_UP(uint32_t, chunk, chunk_bytes);
    else
        ADD_UP(uint64_t, chunk, chunk_bytes);
    swap_if_big_endian(form, chunk, chunk_bytes);
}

typedef struct {
    size_t length, from_step_bytes, to_step_bytes;
} axis;

static inline __attribute__((always_inline)) void copy_plane(axis rows, axis columns, size_t element_bytes,
                                                             const uint8_t *from, uint8_t *to)
{
    for (size_t first = 0; first < columns.length; first += STRIP_COLUMNS) {
        size_t end = first + STRIP_COLUMNS < columns.length ? first + STRIP_COLUMNS : columns.length;
        for (size_t row = 0; row < rows.length; row++)
            for (size_t column = first; column < end; column++)
                memcpy(to + row * rows.to_step_bytes + column * element_bytes,
                       from + row * rows.from_step_bytes + column * columns.from_step_bytes, element_bytes);
    }
}

/* The last two axes are the plane's. */
static void copy_planes(const axis *axes, size_t count, const uint8_t *from, uint8_t *to)
{
    if (count > 2) {
        for (size_t i = 0; i < axes->length; i++)
            copy_planes(axes + 1, count - 1, from + i * axes->from_step_bytes, to + i * axes->to_step_bytes);
    } else if (axes[1].to_step_bytes == 1) {
        copy_plane(axes[0], axes[1], 1, from, to);
    } else if (axes[1].to_step_bytes == 2) {
        copy_plane(axes[0], axes[1], 2, from, to);
    } else if (axes[1].to_step_bytes == 4) {
        copy_plane(axes[0], axes[1], 4, from, to);
    } else {
        copy_plane(axes[0], axes[1], 8, from, to);
    }
}

/* The dimensions that are longer than 1, in the result's order. None if the elements are in order already. */
static size_t find_axes(const zarr_layout *layout, axis axes[ARRAY_MAX_RANK])
{
    size_t from_step_bytes = layout->form.size_bytes, to_step_bytes = from_step_bytes;
    for (size_t i = layout->rank; i-- > 0;) {
        axes[i].length = layout->chunk[i];
        axes[i].to_step_bytes = to_step_bytes;
        to_step_bytes *= layout->chunk[i];
        axes[layout->order.of[i]].from_step_bytes = from_step_bytes;
        from_step_bytes *= layout->chunk[layout->order.of[i]];
    }
    size_t count = 0;
    bool is_in_order = true;
    for (size_t i = 0; i < layout->rank; i++) {
        if (axes[i].length > 1) {
            is_in_order &= axes[i].from_step_bytes == axes[i].to_step_bytes;
            axes[count++] = axes[i];
        }
    }
    return is_in_order ? 0 : count;
}

situ_status zarr_filters_undo(const zarr_layout *layout, uint8_t *chunk, size_t chunk_bytes,
                              byte_buffer *spare, situ_error *error)
{
    if (layout->has_delta)
        undo_delta(layout->form, chunk, chunk_bytes);
    axis axes[ARRAY_MAX_RANK];
    size_t count = find_axes(layout, axes);
    if (count < 2)
        return SITU_OK;
    for (size_t i = 0; i < count - 2; i++) {
        axis rows = axes[i];
        if (rows.from_step_bytes == layout->form.size_bytes) {
            axes[i] = axes[count - 2];
            axes[count - 2] = rows;
        }
    }
    if (!vector_reserve(spare, chunk_bytes))
        return situ_fail_memory(error);
    memcpy(spare->items, chunk, chunk_bytes);
    copy_planes(axes, count, spare->items, chunk);
    return SITU_OK;
}
