/*
 * Jansson refuses Python's own numbers. So a first pass turns each into a *marked* text: U+0000 and then its
 * spelling. That pass also replaces any U+0000 of the file, which a C string could not hold, so nothing else
 * looks marked.
 */
#include "formats/zarr/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

#define MARK "\\u0000"

static bool starts_with(const char *next, const char *end, const char *prefix)
{
    return (size_t)(end - next) >= strlen(prefix) && memcmp(next, prefix, strlen(prefix)) == 0;
}

static const char *copy_text(const char *next, const char *end, FILE *to)
{
    fputc_unlocked(*next++, to);
    while (next < end && *next != '"') {
        bool is_zero = starts_with(next, end, MARK);
        size_t size_bytes = is_zero ? strlen(MARK) : *next == '\\' && next + 1 < end ? 2 : 1;
        fwrite_unlocked(is_zero ? "\\ufffd" : next, 1, size_bytes, to);
        next += size_bytes;
    }
    if (next < end)
        fputc_unlocked(*next++, to);
    return next;
}

static bool is_in_word(char letter)
{
    return letter && !strchr(" \t\r\n,:[]{}\"", letter);
}

static bool needs_mark(const char *word, const char *end)
{
    bool is_negative = *word == '-';
    word += is_negative;
    size_t length = (size_t)(end - word);
    if ((length == 3 && starts_with(word, end, "NaN")) || (length == 8 && starts_with(word, end, "Infinity")))
        return true;
    for (const char *next = word; next < end; next++)
        if (*next < '0' || *next > '9')
            return false;
    const char *most = is_negative ? "9223372036854775808" : "9223372036854775807";
    return length > strlen(most) || (length == strlen(most) && memcmp(word, most, length) > 0);
}

static const char *copy_word(const char *word, const char *end, FILE *to)
{
    const char *next = word;
    while (next < end && is_in_word(*next))
        next++;
    fprintf(to, needs_mark(word, next) ? "\"" MARK "%.*s\"" : "%.*s", (int)(next - word), word);
    return next;
}

/* False if it nests too deeply. */
static bool mark_numbers(const char *next, const char *end, FILE *to)
{
    long depth = 0;
    next += starts_with(next, end, "\xef\xbb\xbf") ? 3 : 0;
    while (next < end && depth <= ZARR_MOST_JSON_DEPTH) {
        if (*next == '"') {
            next = copy_text(next, end, to);
        } else if (is_in_word(*next)) {
            next = copy_word(next, end, to);
        } else {
            depth += (*next == '[' || *next == '{') - (*next == ']' || *next == '}');
            fputc_unlocked(*next++, to);
        }
    }
    return depth <= ZARR_MOST_JSON_DEPTH;
}

static situ_status parse_marked(const char *text, size_t size_bytes, json_t **out, situ_error *error)
{
    json_error_t failure;
    json_t *root = json_loadb(text, size_bytes, JSON_ALLOW_NUL, &failure);
    if (!root)
        return situ_fail(error, SITU_INVALID, "it is not JSON: line %d: %s", failure.line, failure.text);
    if (!json_is_object(root)) {
        json_decref(root);
        return situ_fail(error, SITU_INVALID, "it is not a JSON object");
    }
    *out = root;
    return SITU_OK;
}

situ_status zarr_json_parse(const char *text, size_t size_bytes, json_t **out, situ_error *error)
{
    char *marked = NULL;
    size_t marked_bytes = 0;
    FILE *to = open_memstream(&marked, &marked_bytes);
    if (!to)
        return situ_fail_memory(error);
    bool is_shallow = mark_numbers(text, text + size_bytes, to), is_whole = !ferror(to);
    situ_status status;
    if (fclose(to) != 0 || !is_whole)
        status = situ_fail_memory(error);
    else if (!is_shallow)
        status =
            situ_fail(error, SITU_LIMIT, "its JSON nests deeper than the limit of %d", ZARR_MOST_JSON_DEPTH);
    else
        status = parse_marked(marked, marked_bytes, out, error);
    free(marked);
    return status;
}

/* NULL if the value is not marked. */
static const char *marked_spelling(const json_t *value)
{
    const char *text = json_string_value(value);
    return text && !*text && json_string_length(value) ? text + 1 : NULL;
}

const char *zarr_json_text(const json_t *value)
{
    return marked_spelling(value) ? NULL : json_string_value(value);
}

bool zarr_json_is(const json_t *value, const char *text)
{
    const char *own = zarr_json_text(value);
    return own && strcmp(own, text) == 0;
}

bool zarr_json_unsigned(const json_t *value, uint64_t *out)
{
    const char *spelling = marked_spelling(value);
    if (spelling)
        return number_parse(spelling, out);
    *out = (uint64_t)json_integer_value(value);
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

/* No marked number has a decimal point, so the locale does not matter. */
bool zarr_json_double(const json_t *value, double *out)
{
    const char *spelling = marked_spelling(value);
    *out = spelling ? strtod(spelling, NULL) : json_number_value(value);
    return spelling || json_is_number(value);
}

static void remove_marks(char *text)
{
    char *to = text;
    bool is_marked = false;
    for (const char *next = text; *next; next++) {
        if (*next == '"' && (is_marked || text_starts_with(next + 1, MARK))) {
            is_marked = !is_marked;
            next += is_marked ? strlen(MARK) : 0;
        } else {
            *to++ = *next;
        }
    }
    *to = 0;
}

char *zarr_json_write(const json_t *value, arena *memory)
{
    char *marked = json_dumps(value, JSON_ENCODE_ANY);
    if (!marked)
        return NULL;
    remove_marks(marked);
    char *text = arena_copy(memory, marked, strlen(marked));
    free(marked);
    return text;
}

const char *zarr_json_name(const json_t *extension)
{
    const char *name =
        zarr_json_text(json_is_object(extension) ? json_object_get(extension, "name") : extension);
    return name ? name : "";
}

const json_t *zarr_json_setting(const json_t *extension, const char *key)
{
    return json_object_get(json_object_get(extension, "configuration"), key);
}
