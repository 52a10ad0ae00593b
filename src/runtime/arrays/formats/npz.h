/* Finds a stored member of a .npz file, which is a ZIP archive of .npy files. */
#ifndef SITU_RUNTIME_ARRAYS_FORMATS_NPZ_H
#define SITU_RUNTIME_ARRAYS_FORMATS_NPZ_H

#include "cache/transport.h"
#include "runtime/arrays/files/file.h"

/* From a file's first bytes. */
bool npz_is_archive(const uint8_t *prefix, size_t size_bytes);

/* The name may lack its ".npy"; NULL stands for the only member. Of two members of one name, the last counts.
 * The range lies inside the file. */
situ_status npz_find(array_file *file, const char *name, byte_range *out, situ_error *error);

#endif
