#ifndef SITU_BASE_RANGE_H
#define SITU_BASE_RANGE_H

#include <stdint.h>

typedef struct {
    uint64_t address;
    uint64_t size_bytes;
} byte_range;

#endif
