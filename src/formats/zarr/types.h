/* The types of elements, and fill values. */
#ifndef SITU_FORMATS_ZARR_TYPES_H
#define SITU_FORMATS_ZARR_TYPES_H

#include "formats/source/variable.h"
#include "formats/zarr/json.h"

/* False if it is not a number's type. Version 3's types have no byte order. */
bool zarr_type_form(int version, const json_t *type, element_form *out);

/* For people, of a type that has no form. It lasts as long as the JSON. */
const char *zarr_type_name(int version, const json_t *type);

/* The element's bits in the host's byte order. False if the form has no such value. */
bool zarr_fill_bits(const json_t *value, element_form form, uint64_t *out);

#endif
