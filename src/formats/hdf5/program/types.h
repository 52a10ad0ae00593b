/* HDF5's types as forms of elements. */
#ifndef SITU_FORMATS_HDF5_PROGRAM_TYPES_H
#define SITU_FORMATS_HDF5_PROGRAM_TYPES_H

#include "formats/hdf5/program/library.h"

typedef struct {
    const char *refused; /* the name of a type that is not read; else NULL */
    element_form form;
    bool is_as_stored; /* else the library must convert it, as it must an integer of 12 bits */
} number_type;

number_type types_classify(hid_t type);

/* The type to ask the library for, to get values of `stored` in that form. The caller closes it. */
hid_t types_in_memory(hid_t stored, element_form form);

#endif
