#include "arrays/npy.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";

enum { MAGIC_BYTES = sizeof magic - 1, LENGTH_OFFSET = MAGIC_BYTES + 2, HEADER_ALIGNMENT = 64 };
enum { PICKLE_PROTOCOL_BYTE = 0x80, WORD_BYTES = 32 };
enum { HAS_TYPE = 1, HAS_ORDER = 2, HAS_SHAPE = 4, HAS_ALL = HAS_TYPE | HAS_ORDER | HAS_SHAPE };

typedef struct {
    const uint8_t *start, *next, *end;
    situ_error *error;
} scanner;

static size_t dictionary_offset(const uint8_t *prefix)
{
    return LENGTH_OFFSET + (prefix[MAGIC_BYTES] == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
}

situ_status npy_measure_header(const uint8_t *prefix, size_t size_bytes, size_t *header_bytes,
                               situ_error *error)
{
    if (size_bytes == 0)
        return situ_fail(error, SITU_INVALID, "it is empty, so it is not a .npy file");
    if (prefix[0] == PICKLE_PROTOCOL_BYTE)
        return situ_fail(error, SITU_UNSUPPORTED, "it is a Python pickle, not a .npy file");
    if (memcmp(prefix, magic, size_bytes < MAGIC_BYTES ? size_bytes : MAGIC_BYTES) != 0)
        return situ_fail(error, SITU_INVALID, "it is not a .npy file; openRaw reads a file with no header");
    if (size_bytes < NPY_PREFIX_BYTES)
        return situ_fail(error, SITU_INVALID, "it is cut short in its header, after %zu bytes", size_bytes);
    unsigned major = prefix[MAGIC_BYTES], minor = prefix[MAGIC_BYTES + 1];
    if (major < 1 || major > 3 || minor != 0)
        return situ_fail(error, SITU_UNSUPPORTED, "it is a .npy file of version %u.%u, not 1.0, 2.0 or 3.0",
                         major, minor);
    uint32_t length = 0;
    memcpy(&length, prefix + LENGTH_OFFSET, dictionary_offset(prefix) - LENGTH_OFFSET);
    if (length > NPY_MAX_HEADER_BYTES)
        return situ_fail(error, SITU_LIMIT, "its header has %" PRIu32 " bytes, and the limit is %d", length,
                         NPY_MAX_HEADER_BYTES);
    *header_bytes = dictionary_offset(prefix) + length;
    return SITU_OK;
}

static void skip_space(scanner *text)
{
    while (text->next < text->end && *text->next && strchr(" \t\r\n", *text->next))
        text->next++;
}

static bool accept(scanner *text, const char *token)
{
    skip_space(text);
    size_t length = strlen(token);
    if (length > (size_t)(text->end - text->next) || memcmp(text->next, token, length) != 0)
        return false;
    text->next += length;
    return true;
}

static situ_status lacks(const scanner *text, const char *wanted)
{
    return situ_fail(text->error, SITU_INVALID, "its header is broken: byte %td should start %s",
                     text->next - text->start, wanted);
}

static situ_status expect(scanner *text, const char *token, const char *wanted)
{
    return accept(text, token) ? SITU_OK : lacks(text, wanted);
}

/* A short quoted word of printable ASCII. Python 2 may put a `u` before it. */
static situ_status read_word(scanner *text, char word[WORD_BYTES])
{
    accept(text, "u");
    if (!accept(text, "'") && !accept(text, "\""))
        return lacks(text, "a quoted word");
    uint8_t quote = text->next[-1];
    size_t length = 0;
    for (; text->next < text->end && *text->next != quote; text->next++) {
        if (*text->next < ' ' || *text->next > '~' || length == WORD_BYTES - 1)
            break;
        word[length++] = (char)*text->next;
    }
    word[length] = '\0';
    return expect(text, quote == '"' ? "\"" : "'", "a closing quote");
}

static const char *describe_foreign(const char *code)
{
    static const char *const kinds[][2] = {
        {"O", "Python objects, stored as a pickle"},
        {"c", "complex numbers"},
        {"f2", "half-precision floats"},
        {"f1", "extended-precision floats"},
        {"M", "dates"},
        {"m", "time spans"},
        {"S", "strings"},
        {"U", "strings"},
        {"V", "raw records"},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (strncmp(code, kinds[i][0], strlen(kinds[i][0])) == 0)
            return kinds[i][1];
    return "of an unknown type";
}

static situ_status read_type(scanner *text, element_form *form)
{
    static const char *const codes[] = {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"};
    if (accept(text, "[") || accept(text, "("))
        return situ_fail(text->error, SITU_UNSUPPORTED,
                         "its elements are structured records, which Situ does not read");
    char word[WORD_BYTES] = "";
    SITU_TRY(read_word(text, word));
    const char *code = word + (word[0] && strchr("<>|=", word[0]));
    if (strcmp(code, "?") == 0)
        code = "b1";
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++) {
        if (strcmp(code, codes[i]) == 0) {
            *form = (element_form){(form_kind)code[0], (uint8_t)(code[1] - '0'),
                                   word[0] == '>' && code[1] != '1'};
            return SITU_OK;
        }
    }
    return situ_fail(text->error, SITU_UNSUPPORTED, "its elements ('%s') are %s, which Situ does not read",
                     word, describe_foreign(code));
}

static situ_status read_order(scanner *text, bool *fortran_order)
{
    *fortran_order = accept(text, "True");
    return *fortran_order ? SITU_OK : expect(text, "False", "True or False");
}

static bool is_at_digit(const scanner *text)
{
    return text->next < text->end && *text->next >= '0' && *text->next <= '9';
}

/* One that is too large for 64 bits stays too large. Python 2 may put an `L` after it. */
static situ_status read_dimension(scanner *text, uint64_t *dimension)
{
    skip_space(text);
    if (!is_at_digit(text))
        return lacks(text, "a dimension");
    for (*dimension = 0; is_at_digit(text); text->next++)
        *dimension = *dimension >= UINT64_MAX / 10 ? UINT64_MAX : *dimension * 10 + (*text->next - '0');
    accept(text, "L");
    return SITU_OK;
}

static situ_status read_shape(scanner *text, array_shape *shape)
{
    SITU_TRY(expect(text, "(", "a tuple"));
    for (shape->rank = 0; !accept(text, ")");) {
        if (shape->rank == ARRAY_MAX_RANK)
            return situ_fail(text->error, SITU_LIMIT, "it has more dimensions than the limit of %d",
                             ARRAY_MAX_RANK);
        SITU_TRY(read_dimension(text, &shape->dimensions[shape->rank++]));
        if (!accept(text, ","))
            return expect(text, ")", "a comma or a closing bracket");
    }
    return SITU_OK;
}

static situ_status read_entry(scanner *text, array_shape *shape, unsigned *seen)
{
    char key[WORD_BYTES];
    SITU_TRY(read_word(text, key));
    SITU_TRY(expect(text, ":", "a colon"));
    if (strcmp(key, "descr") == 0) {
        *seen |= HAS_TYPE;
        return read_type(text, &shape->form);
    }
    if (strcmp(key, "fortran_order") == 0) {
        *seen |= HAS_ORDER;
        return read_order(text, &shape->fortran_order);
    }
    if (strcmp(key, "shape") == 0) {
        *seen |= HAS_SHAPE;
        return read_shape(text, shape);
    }
    return situ_fail(text->error, SITU_INVALID, "its header has the unknown key '%s'", key);
}

static situ_status read_dictionary(scanner *text, array_shape *shape, unsigned *seen)
{
    SITU_TRY(expect(text, "{", "a dictionary"));
    while (!accept(text, "}")) {
        SITU_TRY(read_entry(text, shape, seen));
        if (!accept(text, ","))
            return expect(text, "}", "a comma or a closing brace");
    }
    return SITU_OK;
}

/* With one dimension above 1 the two orders are the same, and the usual one is simpler for all. */
static bool order_matters(const array_shape *shape)
{
    size_t long_dimensions = 0;
    for (size_t i = 0; i < shape->rank; i++)
        long_dimensions += shape->dimensions[i] > 1;
    return long_dimensions > 1;
}

situ_status npy_parse_header(const uint8_t *header, size_t header_bytes, array_shape *shape,
                             situ_error *error)
{
    scanner text = {header, header + dictionary_offset(header), header + header_bytes, error};
    unsigned seen = 0;
    SITU_TRY(read_dictionary(&text, shape, &seen));
    skip_space(&text);
    if (text.next != text.end)
        return lacks(&text, "the padding");
    if (seen != HAS_ALL)
        return situ_fail(error, SITU_INVALID, "its header lacks one of descr, fortran_order and shape");
    shape->fortran_order = shape->fortran_order && order_matters(shape);
    return shape_measure(shape, error);
}

size_t npy_format_header(const array_shape *shape, char header[NPY_MAX_WRITTEN_BYTES])
{
    enum { TEXT_OFFSET = LENGTH_OFFSET + sizeof(uint16_t), DIMENSION_BYTES = sizeof "18446744073709551615," };
    _Static_assert(ARRAY_MAX_RANK * DIMENSION_BYTES + 4 * HEADER_ALIGNMENT <= NPY_MAX_WRITTEN_BYTES, "room");
    element_form form = shape->form;
    const char *order = form.big_endian ? ">" : "<";
    size_t end = TEXT_OFFSET;
    end += (size_t)snprintf(header + end, NPY_MAX_WRITTEN_BYTES - end,
                            "{'descr': '%s%c%d', 'fortran_order': %s, 'shape': (",
                            form.size_bytes == 1 ? "|" : order, form.kind, form.size_bytes,
                            shape->fortran_order ? "True" : "False");
    for (size_t i = 0; i < shape->rank; i++)
        end += (size_t)snprintf(header + end, NPY_MAX_WRITTEN_BYTES - end, "%s%" PRIu64, i ? ", " : "",
                                shape->dimensions[i]);
    end += (size_t)snprintf(header + end, NPY_MAX_WRITTEN_BYTES - end, "%s), }", shape->rank == 1 ? "," : "");
    size_t size_bytes = (end / HEADER_ALIGNMENT + 1) * HEADER_ALIGNMENT;
    memset(header + end, ' ', size_bytes - end);
    header[size_bytes - 1] = '\n';
    uint16_t length = (uint16_t)(size_bytes - TEXT_OFFSET);
    memcpy(header, magic, MAGIC_BYTES);
    header[MAGIC_BYTES] = 1;
    header[MAGIC_BYTES + 1] = 0;
    memcpy(header + LENGTH_OFFSET, &length, sizeof length);
    return size_bytes;
}

npy_type_name npy_name_type(element_form form)
{
    npy_type_name name = {"bool"};
    const char *integer = form.kind == FORM_SIGNED ? "int" : "uint";
    if (form.kind != FORM_BOOLEAN)
        snprintf(name.text, sizeof name.text, "%s%d", form.kind == FORM_FLOATING ? "float" : integer,
                 8 * form.size_bytes);
    return name;
}
