/* Tells the format of a file, and has that format say where the elements lie. */
#ifndef SITU_RUNTIME_ARRAYS_FORMATS_FORMAT_H
#define SITU_RUNTIME_ARRAYS_FORMATS_FORMAT_H

#include "runtime/arrays/files/file.h"
#include "runtime/arrays/formats/source.h"

/* Unless the file needs decoding, the source's type can read the elements, and the file has them all. */
situ_status format_read(const array_file *file, const array_source *source, file_layout *out,
                        situ_error *error);

#endif
