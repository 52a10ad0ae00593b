/* A compressed member of a .npz file, unpacked when it is first read. */
#ifndef SITU_FORMATS_NUMPY_UNPACKED_H
#define SITU_FORMATS_NUMPY_UNPACKED_H

#include "formats/numpy/npz.h"

/* A larger member goes to a scratch file. */
enum { UNPACKED_MOST_MEMORY_BYTES = 16 << 20 };

typedef struct unpacked_member unpacked_member;

/* Any number of threads may use the reader, while none uses the archive. NULL if memory runs out. */
unpacked_member *unpacked_create(npz_archive *archive, const npz_member *member, byte_reader *out);
void unpacked_destroy(unpacked_member *self);

#endif
