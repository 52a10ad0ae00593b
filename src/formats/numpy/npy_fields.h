/* The parts of an item of a .npy file. An item is one number, or a record of fields. */
#ifndef SITU_FORMATS_NUMPY_NPY_FIELDS_H
#define SITU_FORMATS_NUMPY_NPY_FIELDS_H

#include "base/table.h"
#include "formats/elements/element.h"
#include "formats/numpy/literal.h"

/* A dimension that a field has within each item. */
typedef struct npy_axis {
    uint64_t count, stride_bytes;
    struct npy_axis *outer; /* the one before it */
} npy_axis;

typedef struct npy_field {
    const char *name; /* "outer/inner" in a nested record */
    const char *type; /* for people */
    const char *refusal;
    element_form form;
    uint64_t offset; /* within an item */
    const npy_axis *last_axis;
    struct npy_field *next;
} npy_field;

/* An item that is no record, or a record that cannot be taken apart, has one field, named "". */
typedef struct {
    bool is_record;
    uint64_t size_bytes; /* 0 if it is not known */
    npy_field *first;
    table by_name;
} npy_item;

/* Takes the value of "descr". The caller releases the table, also after a failure. */
situ_status npy_read_item(const literal *description, arena *memory, npy_item *out, situ_error *error);

#endif
