/* Reads big-endian bytes. Past the end it gives zeros and remembers that, so callers check once. */
#ifndef SITU_BYTECODE_CLASSFILE_READER_H
#define SITU_BYTECODE_CLASSFILE_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

static inline uint16_t read_u16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t read_u32(const uint8_t *bytes)
{
    return (uint32_t)read_u16(bytes) << 16 | read_u16(bytes + 2);
}

typedef struct {
    const uint8_t *next;
    size_t left_bytes;
    bool overran;
} class_reader;

/* NULL past the end. */
static inline const uint8_t *reader_take(class_reader *in, size_t size_bytes)
{
    if (in->overran || size_bytes > in->left_bytes) {
        in->overran = true;
        return NULL;
    }
    in->next += size_bytes;
    in->left_bytes -= size_bytes;
    return in->next - size_bytes;
}

static inline uint8_t reader_u8(class_reader *in)
{
    const uint8_t *bytes = reader_take(in, 1);
    return bytes ? *bytes : 0;
}

static inline uint16_t reader_u16(class_reader *in)
{
    const uint8_t *bytes = reader_take(in, 2);
    return bytes ? read_u16(bytes) : 0;
}

static inline uint32_t reader_u32(class_reader *in)
{
    const uint8_t *bytes = reader_take(in, 4);
    return bytes ? read_u32(bytes) : 0;
}

/* A count of items that take at least `item_bytes` each: 0, and an overrun, if they cannot all be there. */
static inline uint16_t reader_count(class_reader *in, size_t item_bytes)
{
    uint16_t count = reader_u16(in);
    in->overran |= count * item_bytes > in->left_bytes;
    return in->overran ? 0 : count;
}

static inline situ_status reader_check(const class_reader *in, situ_error *error)
{
    return in->overran ? situ_fail(error, SITU_INVALID, "the class file is cut short") : SITU_OK;
}

#endif
