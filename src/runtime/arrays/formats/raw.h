/* Files with no header: the program tells the type, the shape and the offset. */
#ifndef SITU_RUNTIME_ARRAYS_FORMATS_RAW_H
#define SITU_RUNTIME_ARRAYS_FORMATS_RAW_H

#include "runtime/arrays/files/file.h"
#include "runtime/arrays/formats/source.h"

/* With no shape, and in a shard, the size of the file gives the count of rows. */
situ_status raw_read(const array_file *file, const array_source *source, file_layout *out, situ_error *error);

#endif
