/* Finds a stored member of a .npz file, which is a ZIP archive of .npy files. */
#ifndef SITU_RUNTIME_ARRAYS_FORMATS_NPZ_H
#define SITU_RUNTIME_ARRAYS_FORMATS_NPZ_H

#include "runtime/arrays/files/file.h"
#include "runtime/arrays/formats/source.h"

/* From a file's first bytes. */
bool npz_is_archive(const uint8_t *prefix, size_t size_bytes);

situ_status npz_read(const array_file *file, const array_source *source, file_layout *out, situ_error *error);

/*
 * The name may lack its ".npy"; NULL stands for the only member. Of two members of one name, the last counts.
 * The range lies inside the file.
 */
situ_status npz_find(const array_file *file, const char *name, byte_range *out, situ_error *error);

#endif
