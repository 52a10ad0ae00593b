/*
 * Recursive descent over None, booleans, integers, strings, tuples, lists and dictionaries. NumPy reads a
 * header as Python source, so this follows the lexical rules of Python 3, with comments, escapes and other
 * bases, and also takes the `L` that Python 2 put after an integer. Nothing is evaluated. It never reads past
 * the given bytes, and nesting is limited.
 *
 * The result is a tree in which a container points to its first item, and each item to the next. {'shape':
 * (3, 4)} is a dictionary of two items, a string and a tuple, and the tuple has two integers.
 */
#include "formats/numpy/literal.h"

#include <string.h>

enum { MOST_DEPTH = 32, NOT_A_DIGIT = 16, LAST_CHARACTER = 0x10ffff };

typedef struct {
    const uint8_t *start, *next, *end;
    char *text_end; /* no string is over twice as long as its source, so all share one buffer */
    bool is_latin;
    arena *memory;
    situ_error *error;
} scanner;

static bool take(scanner *text, const char *token)
{
    size_t length = strlen(token);
    if (length > (size_t)(text->end - text->next) || memcmp(text->next, token, length) != 0)
        return false;
    text->next += length;
    return true;
}

static bool is_at(const scanner *text, const char *choices)
{
    return text->next < text->end && *text->next && strchr(choices, *text->next);
}

static bool take_any(scanner *text, const char *choices)
{
    bool found = is_at(text, choices);
    text->next += found;
    return found;
}

static bool take_continuation(scanner *text)
{
    return take(text, "\\\r\n") || take(text, "\\\n");
}

static void skip_space(scanner *text)
{
    do {
        if (take(text, "#"))
            while (text->next < text->end && !is_at(text, "\r\n"))
                text->next++;
    } while (take_any(text, " \t\f\r\n") || take_continuation(text));
}

static bool accept(scanner *text, const char *token)
{
    skip_space(text);
    return take(text, token);
}

static situ_status lacks(const scanner *text, const char *wanted)
{
    return situ_fail(text->error, SITU_INVALID, "byte %td should start %s", text->next - text->start, wanted);
}

static unsigned next_digit(const scanner *text)
{
    if (is_at(text, "0123456789"))
        return *text->next - '0';
    return is_at(text, "abcdefABCDEF") ? (*text->next | ('a' - 'A')) - 'a' + 10 : NOT_A_DIGIT;
}

/* Gives how many there were. */
static size_t take_digits(scanner *text, unsigned base, size_t most, uint64_t *value)
{
    size_t count = 0;
    for (; count < most && next_digit(text) < base; count++, text->next++)
        *value = *value >= UINT64_MAX / base ? UINT64_MAX : *value * base + next_digit(text);
    return count;
}

static unsigned take_base(scanner *text)
{
    if (take(text, "0x") || take(text, "0X"))
        return 16;
    if (take(text, "0o") || take(text, "0O"))
        return 8;
    return take(text, "0b") || take(text, "0B") ? 2 : 10;
}

static situ_status read_integer(scanner *text, literal *out)
{
    out->kind = LITERAL_INTEGER;
    unsigned base = take_base(text);
    if (base != 10)
        take(text, "_");
    else if (is_at(text, "0"))
        base = 1; /* only zero may start with one */
    do {
        if (take_digits(text, base, SIZE_MAX, &out->magnitude) == 0)
            return lacks(text, "a digit");
    } while (take(text, "_"));
    accept(text, "L");
    return SITU_OK;
}

static void put_character(scanner *text, uint32_t character)
{
    unsigned more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *text->text_end++ = (char)((more ? 0xff80U >> more : 0) | character >> (6 * more));
    while (more-- > 0)
        *text->text_end++ = (char)(0x80 | (character >> (6 * more) & 0x3f));
}

/* After the backslash. */
static situ_status read_escape(scanner *text)
{
    static const char letters[] = "\\'\"abfnrtv", meanings[] = "\\'\"\a\b\f\n\r\t\v";
    uint64_t value = 0;
    if (take_any(text, "xuU")) {
        size_t digits = text->next[-1] == 'x' ? 2 : 4U << (text->next[-1] == 'U');
        if (take_digits(text, 16, digits, &value) != digits)
            return lacks(text, "a hexadecimal digit");
    } else if (take_any(text, letters)) {
        value = (uint8_t)meanings[strchr(letters, text->next[-1]) - letters];
    } else if (take_digits(text, 8, 3, &value) == 0) {
        value = '\\';
    }
    if (value > LAST_CHARACTER)
        return lacks(text, "a character of Unicode");
    put_character(text, (uint32_t)value);
    return SITU_OK;
}

/* Takes the prefix and the opening quote, and gives that quote; or NULL. */
static const char *open_string(scanner *text, bool *is_raw)
{
    static const char *const quotes[] = {"'''", "\"\"\"", "'", "\""};
    skip_space(text);
    const uint8_t *start = text->next;
    *is_raw = !take_any(text, "uU") && take_any(text, "rR");
    for (size_t i = 0; i < sizeof quotes / sizeof *quotes; i++)
        if (take(text, quotes[i]))
            return quotes[i];
    text->next = start;
    return NULL;
}

static situ_status read_quoted(scanner *text, const char *quote, bool is_raw)
{
    while (!take(text, quote)) {
        if (text->next == text->end || (!quote[1] && is_at(text, "\r\n")))
            return lacks(text, "a closing quote");
        if (!is_raw && take_continuation(text))
            continue;
        if (!is_raw && take(text, "\\"))
            SITU_TRY(read_escape(text));
        else if (text->is_latin)
            put_character(text, *text->next++);
        else
            *text->text_end++ = (char)*text->next++;
    }
    return SITU_OK;
}

/* Strings that follow each other are one. */
static situ_status read_string(scanner *text, literal *out)
{
    bool is_raw;
    const char *quote = open_string(text, &is_raw);
    if (!quote)
        return lacks(text, "a value");
    *out = (literal){.kind = LITERAL_STRING, .text = text->text_end};
    for (; quote; quote = open_string(text, &is_raw))
        SITU_TRY(read_quoted(text, quote, is_raw));
    out->text_bytes = (size_t)(text->text_end++ - out->text);
    return SITU_OK;
}

static situ_status read_value(scanner *text, unsigned depth, literal *out);

static situ_status append_value(scanner *text, unsigned depth, literal ***end)
{
    literal *item = ARENA_NEW(text->memory, literal, 1);
    if (!item)
        return situ_fail_memory(text->error);
    **end = item;
    *end = &item->next;
    return read_value(text, depth + 1, item);
}

static situ_status read_items(scanner *text, unsigned depth, literal_kind kind, const char *closing,
                              literal *out)
{
    out->kind = kind;
    for (literal **end = &out->first; !accept(text, closing);) {
        SITU_TRY(append_value(text, depth, &end));
        if (kind == LITERAL_DICTIONARY)
            SITU_TRY(accept(text, ":") ? append_value(text, depth, &end) : lacks(text, "a colon"));
        if (accept(text, ","))
            continue;
        if (kind == LITERAL_TUPLE && !out->first->next)
            *out = *out->first; /* without a comma, brackets only group */
        return accept(text, closing) ? SITU_OK : lacks(text, "a comma or a closing bracket");
    }
    return SITU_OK;
}

static situ_status read_signed(scanner *text, unsigned depth, literal *out)
{
    bool negates = text->next[-1] == '-';
    SITU_TRY(read_value(text, depth + 1, out));
    out->negative = out->magnitude && out->negative != negates;
    return out->kind == LITERAL_INTEGER ? SITU_OK : lacks(text, "a number");
}

static situ_status read_value(scanner *text, unsigned depth, literal *out)
{
    if (depth > MOST_DEPTH)
        return situ_fail(text->error, SITU_LIMIT, "it is nested deeper than the limit of %d", MOST_DEPTH);
    if (accept(text, "("))
        return read_items(text, depth, LITERAL_TUPLE, ")", out);
    if (take(text, "["))
        return read_items(text, depth, LITERAL_LIST, "]", out);
    if (take(text, "{"))
        return read_items(text, depth, LITERAL_DICTIONARY, "}", out);
    if (take_any(text, "+-"))
        return read_signed(text, depth, out);
    if (next_digit(text) < 10)
        return read_integer(text, out);
    out->magnitude = take(text, "True");
    if (out->magnitude || take(text, "False")) {
        out->kind = LITERAL_BOOLEAN;
        return SITU_OK;
    }
    return take(text, "None") ? SITU_OK : read_string(text, out);
}

situ_status literal_parse(const uint8_t *bytes, size_t start, size_t size_bytes, bool is_latin, arena *memory,
                          literal *out, situ_error *error)
{
    scanner text = {
        bytes,  bytes + start, bytes + size_bytes, ARENA_NEW(memory, char, 2 * size_bytes), is_latin,
        memory, error};
    if (!text.text_end)
        return situ_fail_memory(error);
    *out = (literal){0};
    SITU_TRY(read_value(&text, 0, out));
    skip_space(&text);
    return text.next == text.end ? SITU_OK : lacks(&text, "the padding");
}
