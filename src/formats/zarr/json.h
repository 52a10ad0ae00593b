/* JSON as Python writes it: also with NaN, Infinity and integers of any size. */
#ifndef SITU_FORMATS_ZARR_JSON_H
#define SITU_FORMATS_ZARR_JSON_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

enum { ZARR_MOST_JSON_DEPTH = 100 };

/* The text must be an object, which the caller then owns. Read its texts and numbers with the calls below. */
situ_status zarr_json_parse(const char *text, size_t size_bytes, json_t **out, situ_error *error);

/* NULL if the value is not a text. */
const char *zarr_json_text(const json_t *value);
bool zarr_json_is(const json_t *value, const char *text);

/* Each is false if the value is not such a number. */
bool zarr_json_unsigned(const json_t *value, uint64_t *out);
bool zarr_json_double(const json_t *value, double *out);

/* Any value as JSON. NULL when memory ends. */
char *zarr_json_write(const json_t *value, arena *memory);

static inline bool zarr_json_is_absent(const json_t *value)
{
    return !value || json_is_null(value);
}

/* Version 3 gives a codec, a type or a grid as a name, or as an object with one. "" if it has none. */
const char *zarr_json_name(const json_t *extension);
const json_t *zarr_json_setting(const json_t *extension, const char *key);

#endif
