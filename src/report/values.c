#include "report/values.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { REPLACEMENT = 0xfffd, HIGH_SURROGATES = 0xd800, LOW_SURROGATES = 0xdc00, LAST_CODE_POINT = 0x10ffff };

/* A surrogate comes back as it is. */
static uint32_t read_unit(const uint8_t **text)
{
    uint32_t unit = *(*text)++;
    if (unit < 0x80)
        return unit;
    unsigned length = (unsigned)__builtin_clz(~(unit << 24));
    if (length < 2 || length > 4)
        return REPLACEMENT;
    unit &= 0x7fU >> length;
    for (; length > 1; length--) {
        if ((**text & 0xc0) != 0x80)
            return REPLACEMENT;
        unit = unit << 6 | (*(*text)++ & 0x3fU);
    }
    return unit;
}

static bool is_surrogate(uint32_t unit, uint32_t first)
{
    return unit >> 10 == first >> 10;
}

static uint32_t read_code_point(const uint8_t **text)
{
    uint32_t point = read_unit(text);
    if (is_surrogate(point, HIGH_SURROGATES) && **text) {
        const uint8_t *after = *text;
        uint32_t low = read_unit(&after);
        if (is_surrogate(low, LOW_SURROGATES)) {
            *text = after;
            return 0x10000 + ((point - HIGH_SURROGATES) << 10) + (low - LOW_SURROGATES);
        }
    }
    bool valid = point > 0 && point <= LAST_CODE_POINT && !is_surrogate(point, HIGH_SURROGATES) &&
                 !is_surrogate(point, LOW_SURROGATES);
    return valid ? point : REPLACEMENT;
}

static char *write_code_point(char *to, uint32_t point)
{
    unsigned more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *to++ = (char)((more ? 0xff80U >> more : 0) | point >> (6 * more));
    while (more-- > 0)
        *to++ = (char)(0x80 | (point >> (6 * more) & 0x3f));
    return to;
}

json_t *value_text(const char *text)
{
    char *clean = malloc((3 * strlen(text)) + 1); /* a stray byte becomes three */
    if (!clean)
        return NULL;
    char *end = clean;
    for (const uint8_t *rest = (const uint8_t *)text; *rest;)
        end = write_code_point(end, read_code_point(&rest));
    json_t *value = json_stringn(clean, (size_t)(end - clean));
    free(clean);
    return value;
}

json_t *value_append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}
