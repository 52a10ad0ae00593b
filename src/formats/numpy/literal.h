/* Python's literals, as far as a .npy header can use them. */
#ifndef SITU_FORMATS_NUMPY_LITERAL_H
#define SITU_FORMATS_NUMPY_LITERAL_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

typedef enum {
    LITERAL_NONE,
    LITERAL_BOOLEAN,
    LITERAL_INTEGER,
    LITERAL_STRING,
    LITERAL_TUPLE,
    LITERAL_LIST,
    LITERAL_DICTIONARY,
} literal_kind;

typedef struct literal {
    literal_kind kind;
    bool negative;
    uint64_t magnitude; /* of an integer or a boolean; UINT64_MAX stands for all that are larger */
    const char *text;   /* in UTF-8 */
    size_t text_bytes;
    struct literal *first; /* a dictionary's keys and values alternate */
    struct literal *next;
} literal;

/*
 * Reads the one literal that fills bytes[start..size_bytes), which are Latin-1 or else UTF-8. An error says
 * which byte is wrong.
 */
situ_status literal_parse(const uint8_t *bytes, size_t start, size_t size_bytes, bool is_latin, arena *memory,
                          literal *out, situ_error *error);

#endif
