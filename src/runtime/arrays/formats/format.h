/* Where the elements of one file lie, and in what shape. */
#ifndef SITU_RUNTIME_ARRAYS_FORMATS_FORMAT_H
#define SITU_RUNTIME_ARRAYS_FORMATS_FORMAT_H

#include "runtime/arrays/array.h"

/* Gives the array the source's shape, in the form of its type. */
situ_status layout_take_shape(const host_thread *self, resident_array *array, const array_source *source);

/* `part` has its type and its open file, and is given its shape, `file_offset` and `in_archive`. */
situ_status layout_read(const host_thread *self, resident_array *part, array_origin origin,
                        const array_source *source);

#endif
