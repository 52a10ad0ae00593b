#ifndef SITU_FORMATS_CODECS_CHECKSUMS_H
#define SITU_FORMATS_CODECS_CHECKSUMS_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { CHECKSUM_BYTES = 4 };

/* Fails unless the bytes, fewer than 2^31, have the checksum that was stored with them. */
typedef situ_status checksum_verifier(const uint8_t *bytes, size_t size_bytes, uint32_t stored,
                                      situ_error *error);

checksum_verifier verify_fletcher32, verify_crc32c, verify_crc32, verify_adler32;

#endif
