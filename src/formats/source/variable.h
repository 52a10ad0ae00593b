/* What a file says about one of its arrays. All that a variable points to lies in the arena that made it. */
#ifndef SITU_FORMATS_SOURCE_VARIABLE_H
#define SITU_FORMATS_SOURCE_VARIABLE_H

#include "base/arena.h"
#include "formats/elements/shape.h"

/* Of a chunk as it is stored, and once it is decoded. docs/limits.md states these. */
enum { MOST_CHUNK_BYTES = 1 << 30, MOST_DESCRIPTION_BYTES = 1 << 20 };

typedef enum { ATTRIBUTE_NUMBERS, ATTRIBUTE_TEXTS } attribute_kind;

typedef struct {
    const char *name;
    attribute_kind kind;
    bool is_list;      /* false for one number or one text that stands alone */
    element_form form; /* of numbers: little-endian, and not float16 */
    size_t count;
    const void *values; /* numbers, or a `const char *` in UTF-8 for each text */
} attribute;

typedef struct {
    const char *name;    /* with its groups before it, and no slash at the start */
    const char *refusal; /* names the feature that keeps it from being read; else NULL */
    const char *type;    /* for people: "float32", "string", "compound" */
    const char *codecs;  /* for people, in the order of writing: "shuffle, deflate"; "" if there are none */

    /* In row-major order. The form is that of the elements which are read, and may be float16. */
    array_shape shape;
    /* A plain variable has no chunks: any run of its elements can be read at little cost. */
    bool is_plain;
    uint64_t chunk[ARRAY_MAX_RANK]; /* each at least 1 */

    bool is_coordinate;           /* it only labels a dimension, or bounds one that does */
    const char **dimension_names; /* NULL, or one for each dimension; "" for one that has none */
    attribute *attributes;        /* as xarray has them before it decodes: `_FillValue` is among them */
    size_t attribute_count;
} variable;

/* A file's text as UTF-8, without its zeros. Bytes that are not UTF-8 are Latin-1. NULL if memory runs out.
 */
const char *variable_copy_text(const void *text, size_t size_bytes, arena *memory);

/* NULL if there is none of that name. */
const attribute *variable_attribute(const variable *self, const char *name);

/* Of a whole chunk, once it is decoded. Fails past MOST_CHUNK_BYTES. */
situ_status variable_chunk_bytes(const variable *self, size_t *out, situ_error *error);

/* Of all chunks that a scan has under way, if they span several rows: a *layer*. Otherwise 0. */
uint64_t variable_layer_bytes(const variable *self);

/* As bytes for another process of this architecture. The caller frees them. */
situ_status variable_pack(const variable *self, uint8_t **out, size_t *size_bytes, situ_error *error);

/* It accepts any bytes. */
situ_status variable_unpack(const uint8_t *bytes, size_t size_bytes, arena *memory, variable *out,
                            situ_error *error);

#endif
