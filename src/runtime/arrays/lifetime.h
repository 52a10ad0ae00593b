/* Makes and closes resident arrays. */
#ifndef SITU_RUNTIME_ARRAYS_LIFETIME_H
#define SITU_RUNTIME_ARRAYS_LIFETIME_H

#include "runtime/arrays/array.h"
#include "runtime/arrays/formats/source.h"

/* The array is not used until it is loaded, so that writes to its file can be completed in between. */
situ_status array_make(const host_thread *self, const array_source *source, resident_array **out);
situ_status array_load(const host_thread *self, resident_array *array);

/* This one needs no loading. */
situ_status array_allocate(const host_thread *self, element_type type, const uint64_t *dimensions,
                           size_t rank, resident_array **out);

/*
 * The elements of a loaded array in another shape of the same length, for code on the devices: only the
 * functions of array.h take it. Equal shapes give one array, which lasts until the original is closed.
 */
situ_status array_reshape(resident_array *original, const uint64_t *dimensions, size_t rank,
                          bool fortran_order, resident_array **out, situ_error *error);

/* Makes the writes durable. The array is gone even if that fails. */
situ_status array_close(const host_thread *self, resident_array *array);

#endif
