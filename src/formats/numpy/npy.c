/*
 * A .npy file starts so:
 *
 *     \x93NUMPY  1 0      118     {'descr': '<i4', 'fortran_order': False, 'shape': (100, 10), }    ...\n
 *     magic      version  length  a dictionary in Python's syntax, padded to that length
 *
 * The length has 2 bytes in version 1, and 4 in versions 2 and 3. The elements follow the padding. The
 * dictionary is parsed into a tree (literal.c), of which npy_fields.c reads the type. A header is not
 * trusted: its length is checked against a limit before memory is taken, and its shape against overflow and
 * the size of the file.
 */
#include "formats/numpy/npy.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static const char magic[] = "\x93NUMPY";

enum { MAGIC_BYTES = sizeof magic - 1, LENGTH_OFFSET = MAGIC_BYTES + 2, HEADER_ALIGNMENT = 64 };
enum { PICKLE_PROTOCOL_BYTE = 0x80, FIRST_PICKLE_PROTOCOL = 2, LAST_PICKLE_PROTOCOL = 5 };

bool npy_has_magic(const uint8_t *prefix, size_t size_bytes)
{
    return size_bytes > 0 && memcmp(prefix, magic, MIN(size_bytes, MAGIC_BYTES)) == 0;
}

bool npy_is_pickle(const uint8_t *prefix, size_t size_bytes)
{
    return size_bytes >= 2 && prefix[0] == PICKLE_PROTOCOL_BYTE && prefix[1] >= FIRST_PICKLE_PROTOCOL &&
           prefix[1] <= LAST_PICKLE_PROTOCOL;
}

static size_t dictionary_offset(const uint8_t *prefix)
{
    return LENGTH_OFFSET + (prefix[MAGIC_BYTES] == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
}

static situ_status refuse_cut_header(uint64_t size_bytes, situ_error *error)
{
    return situ_fail(error, SITU_INVALID, "it is cut short in its header, after %" PRIu64 " bytes",
                     size_bytes);
}

static situ_status measure_header(const uint8_t *prefix, size_t size_bytes, size_t *header_bytes,
                                  situ_error *error)
{
    if (size_bytes == 0)
        return situ_fail(error, SITU_INVALID, "it is empty, so it is not a .npy file");
    if (npy_is_pickle(prefix, size_bytes))
        return situ_fail(error, SITU_UNSUPPORTED, "it is a Python pickle, not a .npy file");
    if (!npy_has_magic(prefix, size_bytes))
        return situ_fail(error, SITU_INVALID, "it is not a .npy file; openRaw reads a file with no header");
    if (size_bytes < NPY_PREFIX_BYTES)
        return refuse_cut_header(size_bytes, error);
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

static situ_status refuse_header(const char *cause, situ_error *error)
{
    return situ_fail(error, SITU_INVALID, "its header is broken: %s", cause);
}

static situ_status read_shape(const literal *tuple, array_shape *shape, situ_error *error)
{
    if (tuple->kind != LITERAL_TUPLE)
        return refuse_header("the shape is not a tuple", error);
    shape->rank = 0;
    for (const literal *dimension = tuple->first; dimension; dimension = dimension->next) {
        if (dimension->kind != LITERAL_INTEGER || dimension->negative)
            return refuse_header("a dimension is negative or not a whole number", error);
        SITU_TRY(shape_check_rank(shape->rank + 1, error));
        shape->dimensions[shape->rank++] = dimension->magnitude;
    }
    return SITU_OK;
}

static bool is_key(const literal *key, const char *name)
{
    return key->kind == LITERAL_STRING && key->text_bytes == strlen(name) && strcmp(key->text, name) == 0;
}

/* As in Python, the last value of a key counts. */
static situ_status read_dictionary(const literal *dictionary, npy_header *out, situ_error *error)
{
    if (dictionary->kind != LITERAL_DICTIONARY)
        return refuse_header("it is not a dictionary", error);
    const literal *type = NULL, *order = NULL, *dimensions = NULL;
    for (const literal *key = dictionary->first; key; key = key->next->next) {
        if (is_key(key, "descr"))
            type = key->next;
        else if (is_key(key, "fortran_order"))
            order = key->next;
        else if (is_key(key, "shape"))
            dimensions = key->next;
        else
            return refuse_header("it has an unknown key besides descr, fortran_order and shape", error);
    }
    if (!type || !order || !dimensions)
        return refuse_header("it lacks one of descr, fortran_order and shape", error);
    if (order->kind != LITERAL_BOOLEAN)
        return refuse_header("fortran_order is neither True nor False", error);
    out->shape.fortran_order = order->magnitude;
    SITU_TRY(npy_read_item(type, &out->memory, &out->item, error));
    out->shape.form = out->item.is_record ? (element_form){FORM_UNSIGNED, 1, false} : out->item.first->form;
    return read_shape(dimensions, &out->shape, error);
}

/* With one dimension above 1 the two orders are the same, and the usual one is simpler for all. */
static bool order_matters(const array_shape *shape)
{
    size_t long_dimensions = 0;
    for (size_t i = 0; i < shape->rank; i++)
        long_dimensions += shape->dimensions[i] > 1;
    return long_dimensions > 1;
}

static situ_status parse_header(const uint8_t *bytes, npy_header *out, situ_error *error)
{
    literal dictionary;
    bool is_latin = bytes[MAGIC_BYTES] < 3;
    if (literal_parse(bytes, dictionary_offset(bytes), out->size_bytes, is_latin, &out->memory, &dictionary,
                      error) != SITU_OK)
        return situ_error_prefix(error, "its header is broken");
    SITU_TRY(read_dictionary(&dictionary, out, error));
    out->shape.fortran_order = out->shape.fortran_order && order_matters(&out->shape);
    return shape_measure(&out->shape, error);
}

static situ_status check_size(const npy_header *header, uint64_t available_bytes, situ_error *error)
{
    array_shape as_bytes;
    SITU_TRY(shape_make((element_form){FORM_UNSIGNED, 1, false},
                        (uint64_t[]){header->shape.length, header->item.size_bytes}, 2, &as_bytes, error));
    return shape_check_size(&as_bytes, available_bytes, error);
}

situ_status npy_header_read(const byte_reader *from, npy_header *out, situ_error *error)
{
    *out = (npy_header){0};
    uint8_t prefix[NPY_PREFIX_BYTES];
    size_t prefix_bytes = MIN(from->size_bytes, sizeof prefix);
    SITU_TRY(reader_read(from, 0, prefix, prefix_bytes, error));
    SITU_TRY(measure_header(prefix, prefix_bytes, &out->size_bytes, error));
    if (out->size_bytes > from->size_bytes)
        return refuse_cut_header(from->size_bytes, error);
    size_t read_bytes = MAX(out->size_bytes, sizeof prefix);
    uint8_t *bytes = malloc(read_bytes);
    if (!bytes)
        return situ_fail_memory(error);
    memcpy(bytes, prefix, sizeof prefix);
    situ_status status =
        reader_read(from, sizeof prefix, bytes + sizeof prefix, read_bytes - sizeof prefix, error);
    if (status == SITU_OK)
        status = parse_header(bytes, out, error);
    free(bytes);
    SITU_TRY(status);
    return check_size(out, from->size_bytes - out->size_bytes, error);
}

void npy_header_release(npy_header *self)
{
    table_release(&self->item.by_name);
    arena_release(&self->memory);
    *self = (npy_header){0};
}

situ_status npy_refuse_member(situ_error *error)
{
    return situ_fail(error, SITU_INVALID, "it is not a .npz file, so it has no members");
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
