#ifndef SITU_FORMATS_CODECS_COMPRESSORS_H
#define SITU_FORMATS_CODECS_COMPRESSORS_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* `to_bytes` is the room before, and the result's size after. Both sizes are under 2^31. */
typedef situ_status decompressor(const uint8_t *from, size_t from_bytes, uint8_t *to, size_t *to_bytes,
                                 situ_error *error);

decompressor decompress_zlib, decompress_gzip, decompress_zstd, decompress_blosc, decompress_lz4,
    decompress_bzip2, decompress_xz;

#endif
