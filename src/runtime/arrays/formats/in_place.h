/* Finds the elements of a .npy file, or of a member of a .npz file, if they can be used where they lie. */
#ifndef SITU_RUNTIME_ARRAYS_FORMATS_IN_PLACE_H
#define SITU_RUNTIME_ARRAYS_FORMATS_IN_PLACE_H

#include "runtime/arrays/files/file.h"
#include "runtime/arrays/formats/source.h"

/* Any other file needs decoding. The format is told by the first bytes, never by the name. */
situ_status in_place_read(const array_file *file, const array_source *source, file_layout *out,
                          situ_error *error);

#endif
