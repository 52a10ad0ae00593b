/* The ways in which a .npy header may spell the type of its elements. */
#ifndef SITU_ARRAYS_NPY_TYPE_H
#define SITU_ARRAYS_NPY_TYPE_H

#include "arrays/element.h"
#include "arrays/literal.h"

/* Takes the value of "descr". An error names a type that Situ does not read. */
situ_status npy_read_type(const literal *description, element_form *form, situ_error *error);

#endif
