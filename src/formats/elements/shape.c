#include "formats/elements/shape.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

static const uint64_t size_limit = UINT64_C(1) << 62;

situ_status shape_measure(array_shape *shape, situ_error *error)
{
    /* Dimensions of 0 do not count, so that no stride of an empty array overflows either. */
    uint64_t size_bytes = shape->form.size_bytes;
    bool is_empty = false;
    for (size_t i = 0; i < shape->rank; i++) {
        if (shape->dimensions[i] == 0)
            is_empty = true;
        else if (__builtin_mul_overflow(size_bytes, shape->dimensions[i], &size_bytes) ||
                 size_bytes >= size_limit)
            return situ_fail(error, SITU_LIMIT, "its shape has 2^62 bytes or more, which is past the limit");
    }
    shape->size_bytes = is_empty ? 0 : size_bytes;
    shape->length = shape->size_bytes / shape->form.size_bytes;
    return SITU_OK;
}

situ_status shape_check_rank(size_t rank, situ_error *error)
{
    if (rank <= ARRAY_MAX_RANK)
        return SITU_OK;
    return situ_fail(error, SITU_LIMIT, "it has more dimensions than the limit of %d", ARRAY_MAX_RANK);
}

situ_status shape_make(element_form form, const uint64_t *dimensions, size_t rank, array_shape *out,
                       situ_error *error)
{
    SITU_TRY(shape_check_rank(rank, error));
    *out = (array_shape){.form = form, .rank = rank};
    for (size_t i = 0; i < rank; i++)
        out->dimensions[i] = dimensions[i];
    return shape_measure(out, error);
}

situ_status shape_check_size(const array_shape *shape, uint64_t available_bytes, situ_error *error)
{
    if (available_bytes >= shape->size_bytes)
        return SITU_OK;
    return situ_fail(error, SITU_INVALID,
                     "it is cut short: its shape needs %" PRIu64 " bytes of elements, and it has %" PRIu64,
                     shape->size_bytes, available_bytes);
}

bool shape_equals(const array_shape *one, const array_shape *other)
{
    return element_forms_equal(one->form, other->form) && one->fortran_order == other->fortran_order &&
           one->rank == other->rank &&
           memcmp(one->dimensions, other->dimensions, one->rank * sizeof *one->dimensions) == 0;
}

shape_text shape_describe(const uint64_t *numbers, size_t count)
{
    shape_text out = {""};
    for (size_t i = 0; i < count; i++) {
        size_t used = strlen(out.text);
        text_format(out.text + used, sizeof out.text - used, "%s%" PRIu64, i ? ", " : "", numbers[i]);
    }
    return out;
}

/* Of an array in Fortran's order. */
static uint64_t row_major_position(const array_shape *shape, uint64_t position)
{
    uint64_t place = 0;
    for (size_t i = 0; i < shape->rank; i++) {
        place = place * shape->dimensions[i] + position % shape->dimensions[i];
        position /= shape->dimensions[i];
    }
    return place;
}

void shape_place(const array_shape *shape, uint64_t position, size_t count, size_t element_bytes,
                 const uint8_t *run, uint8_t *whole)
{
    if (!shape->fortran_order || shape->rank < 2) {
        memcpy(whole + position * element_bytes, run, count * element_bytes);
        return;
    }
    for (size_t done = 0; done < count;) {
        uint64_t height = shape->dimensions[0];
        uint64_t place = row_major_position(shape, position + done);
        uint64_t stride = shape->length / height;
        for (uint64_t i = (position + done) % height; i < height && done < count; i++, place += stride)
            memcpy(whole + place * element_bytes, run + done++ * element_bytes, element_bytes);
    }
}
