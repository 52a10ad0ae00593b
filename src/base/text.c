/*
 * Java's modified UTF-8 writes a character past U+FFFF as two surrogates of three bytes each, where UTF-8 has
 * four bytes: U+1F600 is ED A0 BD ED B8 80 there, and F0 9F 98 80 here. The result is shorter, so pairs are
 * joined in place, after formatting. All other bytes stay as they are.
 */
#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { SURROGATE_BYTES = 3, HIGH_MARK = 0xa0, LOW_MARK = 0xb0 };

static bool is_continuation(uint8_t byte)
{
    return (byte & 0xc0) == 0x80;
}

static bool is_surrogate(const uint8_t *at, uint8_t mark)
{
    return at[0] == 0xed && (at[1] & 0xf0) == mark && is_continuation(at[2]);
}

static uint32_t surrogate_bits(const uint8_t *at)
{
    return (at[1] & 0xfU) << 6 | (at[2] & 0x3fU);
}

static void join_surrogates(uint8_t *text)
{
    const uint8_t *from = text;
    while (*from) {
        if (!is_surrogate(from, HIGH_MARK) || !is_surrogate(from + SURROGATE_BYTES, LOW_MARK)) {
            *text++ = *from++;
            continue;
        }
        uint32_t point = 0x10000 + (surrogate_bits(from) << 10 | surrogate_bits(from + SURROGATE_BYTES));
        from += (size_t)2 * SURROGATE_BYTES;
        *text++ = (uint8_t)(0xf0 | point >> 18);
        for (int shift = 12; shift >= 0; shift -= 6)
            *text++ = (uint8_t)(0x80 | (point >> shift & 0x3f));
    }
    *text = '\0';
}

/* It may have been cut, and so may the surrogate that one before it waits for. */
static void drop_last_character(uint8_t *text)
{
    size_t end = strlen((const char *)text);
    do {
        while (end > 0 && is_continuation(text[--end]))
            ;
        text[end] = '\0';
    } while (end >= SURROGATE_BYTES && is_surrogate(text + end - SURROGATE_BYTES, HIGH_MARK));
}

void text_format_list(char *to, size_t room, const char *format, va_list arguments)
{
    if ((size_t)vsnprintf(to, room, format, arguments) >= room)
        drop_last_character((uint8_t *)to);
    join_surrogates((uint8_t *)to);
}

void text_format(char *to, size_t room, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(to, room, format, arguments);
    va_end(arguments);
}
