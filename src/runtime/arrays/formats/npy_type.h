/* The ways in which a .npy header may spell the type of its elements. */
#ifndef SITU_RUNTIME_ARRAYS_FORMATS_NPY_TYPE_H
#define SITU_RUNTIME_ARRAYS_FORMATS_NPY_TYPE_H

#include "formats/elements/element.h"
#include "runtime/arrays/formats/literal.h"

/* Takes the value of "descr". An error names a type that Situ does not read. */
situ_status npy_read_type(const literal *description, element_form *form, situ_error *error);

#endif
