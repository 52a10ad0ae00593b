/* The libraries behind the codecs. Each is loaded when it is first needed, and stays. */
#ifndef SITU_FORMATS_CODECS_LIBRARIES_H
#define SITU_FORMATS_CODECS_LIBRARIES_H

#include <blosc.h>
#include <isa-l/crc.h>
#include <libdeflate.h>
#include <stdint.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/error.h"

/* These are not worth three more packages for the build. */
int LZ4_decompress_safe(const char *from, char *to, int from_bytes, int room_bytes);
int BZ2_bzBuffToBuffDecompress(char *to, unsigned *to_bytes, char *from, unsigned from_bytes, int is_small,
                               int verbosity);
int lzma_stream_buffer_decode(uint64_t *memory_limit, uint32_t flags, const void *allocator,
                              const uint8_t *from, size_t *from_position, size_t from_bytes, uint8_t *to,
                              size_t *to_position, size_t room_bytes);

#define CODEC_LIBRARIES(X) /* name, file, Debian's package */ \
    X(DEFLATE, "libdeflate.so.0", "libdeflate0")              \
    X(ZSTD, "libzstd.so.1", "libzstd1")                       \
    X(BLOSC, "libblosc.so.1", "libblosc1")                    \
    X(ISAL, "libisal.so.2", "libisal2")                       \
    X(LZ4, "liblz4.so.1", "liblz4-1")                         \
    X(BZIP2, "libbz2.so.1", "libbz2-1.0")                     \
    X(LZMA, "liblzma.so.5", "liblzma5")

#define CODEC_FUNCTIONS(X)                    \
    X(DEFLATE, libdeflate_alloc_decompressor) \
    X(DEFLATE, libdeflate_free_decompressor)  \
    X(DEFLATE, libdeflate_zlib_decompress)    \
    X(DEFLATE, libdeflate_gzip_decompress_ex) \
    X(DEFLATE, libdeflate_crc32)              \
    X(DEFLATE, libdeflate_adler32)            \
    X(ZSTD, ZSTD_decompress)                  \
    X(ZSTD, ZSTD_getErrorCode)                \
    X(BLOSC, blosc_cbuffer_validate)          \
    X(BLOSC, blosc_decompress_ctx)            \
    X(ISAL, crc32_iscsi)                      \
    X(LZ4, LZ4_decompress_safe)               \
    X(BZIP2, BZ2_bzBuffToBuffDecompress)      \
    X(LZMA, lzma_stream_buffer_decode)

#define AS_LIBRARY_NAME(name, file, package) LIBRARY_##name,
typedef enum { CODEC_LIBRARIES(AS_LIBRARY_NAME) LIBRARY_COUNT } codec_library;

#define AS_FUNCTION_POINTER(library, name) __typeof__(name) *(name);
typedef struct {
    CODEC_FUNCTIONS(AS_FUNCTION_POINTER)
} codec_functions;

/* Only that library's functions may then be called. Any thread may ask. */
situ_status codec_library_load(codec_library library, const codec_functions **out, situ_error *error);

#endif
