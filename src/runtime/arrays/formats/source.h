/* What a program asks for when it makes an array, and what a format answers about one file. */
#ifndef SITU_RUNTIME_ARRAYS_FORMATS_SOURCE_H
#define SITU_RUNTIME_ARRAYS_FORMATS_SOURCE_H

#include "formats/decoding/request.h"
#include "formats/elements/shape.h"

/* The order is that of the Java enum ArraySource.Origin. */
typedef enum {
    ARRAY_ALLOCATED,
    ARRAY_CREATED,
    ARRAY_RAW,      /* the whole file is elements */
    ARRAY_RAW_PART, /* they start at the offset, and may end anywhere */
    ARRAY_OPENED,   /* the file tells its own format */
} array_origin;

/* Each origin uses the members that it needs. */
typedef struct {
    array_origin origin;
    element_type type;
    const char *path;
    const char *member; /* or variable; NULL stands for the only one */
    const uint64_t *dimensions;
    size_t rank;
    uint64_t offset_bytes;
    join_kind join;
    bool is_stored;
} array_source;

/* Where the elements of one file lie, and in what shape. */
typedef struct {
    array_shape shape;
    uint64_t offset;              /* of the first element; it need have no alignment */
    const char *read_only_reason; /* or NULL */
    bool needs_decoding; /* it cannot be used in place, but perhaps as a dataset; the rest is then zero */
} file_layout;

/* The shape that was asked for, in the native form of the type. */
static inline situ_status source_shape(const array_source *source, array_shape *out, situ_error *error)
{
    return shape_make(element_native_form(source->type), source->dimensions, source->rank, out, error);
}

#endif
