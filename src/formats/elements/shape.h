/* How an array's elements lie in its file or on its devices. */
#ifndef SITU_FORMATS_ELEMENTS_SHAPE_H
#define SITU_FORMATS_ELEMENTS_SHAPE_H

#include "base/error.h"
#include "formats/elements/element.h"

enum { ARRAY_MAX_RANK = 64 };

typedef struct {
    element_form form;
    bool fortran_order; /* the first index varies fastest */
    size_t rank;
    uint64_t dimensions[ARRAY_MAX_RANK];
    uint64_t length, size_bytes; /* shape_measure sets these */
} array_shape;

/* Refuses a shape of 2^62 bytes or more. */
situ_status shape_measure(array_shape *shape, situ_error *error);

/* A measured shape in C order. */
situ_status shape_make(element_form form, const uint64_t *dimensions, size_t rank, array_shape *out,
                       situ_error *error);

situ_status shape_check_rank(size_t rank, situ_error *error);

/* Fails if a file that has so many bytes for the elements has too few. */
situ_status shape_check_size(const array_shape *shape, uint64_t available_bytes, situ_error *error);

bool shape_equals(const array_shape *one, const array_shape *other);

/* As in "3, 40, 50", cut if it is long. The text lasts to the end of the full expression. */
typedef struct {
    char text[200];
} shape_text;

shape_text shape_describe(const uint64_t *numbers, size_t count);

/* Puts a run of stored elements at their places in a row-major copy of the whole array. */
void shape_place(const array_shape *shape, uint64_t position, size_t count, size_t element_bytes,
                 const uint8_t *run, uint8_t *whole);

/* A row is one step of the index that varies slowest. An array of no dimensions has one. */
static inline uint64_t shape_rows(const array_shape *shape)
{
    return shape->rank ? shape->dimensions[shape->fortran_order ? shape->rank - 1 : 0] : 1;
}

static inline uint64_t shape_row_bytes(const array_shape *shape)
{
    return shape->size_bytes ? shape->size_bytes / shape_rows(shape) : 0;
}

#endif
