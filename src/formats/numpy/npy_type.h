/* The ways in which a .npy header may spell the type of its elements. */
#ifndef SITU_FORMATS_NUMPY_NPY_TYPE_H
#define SITU_FORMATS_NUMPY_NPY_TYPE_H

#include "formats/elements/element.h"
#include "formats/numpy/literal.h"

/* Takes a type that is no record. An error names one that Situ does not read. */
situ_status npy_read_type(const literal *description, element_form *form, situ_error *error);

/* The size of a type that Situ does not read, if it is spelt as NumPy writes it and is stored as plain bytes.
 */
bool npy_measure_foreign(const char *spelling, uint64_t *size_bytes);

#endif
