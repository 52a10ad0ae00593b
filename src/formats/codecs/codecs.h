/* Undoes the compressors and filters that formats share. A library is loaded when it is first needed. */
#ifndef SITU_FORMATS_CODECS_CODECS_H
#define SITU_FORMATS_CODECS_CODECS_H

#include "formats/source/dataset.h"

typedef enum {
    CODEC_ZLIB,
    CODEC_GZIP,
    CODEC_ZSTD,
    CODEC_BLOSC,
    CODEC_SHUFFLE,    /* bytes past the last whole element stay where they are */
    CODEC_FLETCHER32, /* HDF5's checksum, at the end */
    CODEC_CRC32C,     /* at the end */
    CODEC_LZ4,        /* as numcodecs writes it: the decoded size in 4 bytes, and one block */
    CODEC_BZIP2,
    CODEC_XZ,
    CODEC_CRC32,   /* at the start */
    CODEC_ADLER32, /* at the start */
} codec_kind;

typedef struct {
    codec_kind kind;
    uint32_t element_bytes; /* of a shuffle */
} codec;

/*
 * The chain is in the order of writing, and may be empty. The result must have exactly `to_bytes`, and no
 * stage gets much more memory than that, whatever the data claims. `from` may lie in stage 0 of the room,
 * which this leaves alone.
 */
situ_status codecs_decode(const codec *chain, size_t count, const uint8_t *from, size_t from_bytes,
                          chunk_workspace *room, uint8_t *to, size_t to_bytes, situ_error *error);

/* The most that any stage of a chain may make of so many bytes: compressing noise makes it longer. */
static inline size_t codecs_most_encoded_bytes(size_t decoded_bytes)
{
    return decoded_bytes + decoded_bytes / 4 + 4096;
}

#endif
