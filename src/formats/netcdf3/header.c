/*
 * Follows Unidata's "NetCDF Classic Format Specification", and PnetCDF's for version 5. A header is:
 *
 *     "CDF" version   count of records   list of dimensions   list of attributes   list of variables
 *
 * Numbers are big-endian, and all is padded to 4 bytes. A count has 4 bytes, and 8 in version 5. An offset
 * has 4 in version 1, and 8 in the others.
 *
 * Nothing tells the header's size, so ever more of the file is read while it is parsed. The bytes are kept,
 * and attributes are only made of them for the variable that is selected.
 */
#include "formats/netcdf3/header.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum { TAG_DIMENSIONS = 10, TAG_VARIABLES = 11, TAG_ATTRIBUTES = 12 };
enum { TYPE_CHAR = 2, LAST_CLASSIC_TYPE = 6, LAST_TYPE = 11 };
enum { WORD_BYTES = 4, FIRST_READ_BYTES = 8192, MOST_NAME_BYTES = 4096 };

static const element_form forms[LAST_TYPE + 1] = {
    [1] = {FORM_SIGNED, 1, false},   [TYPE_CHAR] = {FORM_UNSIGNED, 1, false}, [3] = {FORM_SIGNED, 2, true},
    [4] = {FORM_SIGNED, 4, true},    [5] = {FORM_FLOATING, 4, true},          [6] = {FORM_FLOATING, 8, true},
    [7] = {FORM_UNSIGNED, 1, false}, [8] = {FORM_UNSIGNED, 2, true},          [9] = {FORM_UNSIGNED, 4, true},
    [10] = {FORM_SIGNED, 8, true},   [11] = {FORM_UNSIGNED, 8, true},
};

typedef struct {
    netcdf3_header *header;
    const byte_reader *from;
    size_t position;
    arena *memory;
    situ_error *error;
} parser;

/* Bytes of the header, by their offset, since the buffer moves as it grows. */
typedef struct {
    size_t offset, count;
} stored_items;

typedef struct {
    stored_items name, values;
    uint64_t type;
} stored_attribute;

static situ_status refuse(const parser *self, const char *cause)
{
    return situ_fail(self->error, SITU_INVALID, "its NetCDF header is broken before byte %zu: %s",
                     self->position, cause);
}

static uint64_t padded(uint64_t size_bytes)
{
    return roundup(size_bytes, WORD_BYTES);
}

/* Makes sure that the buffer has so many more bytes. */
static situ_status fetch(parser *self, uint64_t size_bytes)
{
    byte_buffer *bytes = &self->header->bytes;
    uint64_t end = self->position + size_bytes;
    if (end <= bytes->count)
        return SITU_OK;
    if (end > self->from->size_bytes)
        return situ_fail(self->error, SITU_INVALID,
                         "it is cut short in its NetCDF header, after %" PRIu64 " bytes",
                         self->from->size_bytes);
    if (end > NETCDF3_MOST_HEADER_BYTES)
        return situ_fail(self->error, SITU_LIMIT, "its NetCDF header has more bytes than the limit of %d",
                         NETCDF3_MOST_HEADER_BYTES);
    uint64_t wanted = MAX(end, MAX(2 * bytes->count, FIRST_READ_BYTES));
    wanted = MIN(wanted, MIN(self->from->size_bytes, NETCDF3_MOST_HEADER_BYTES));
    if (!vector_reserve(bytes, wanted))
        return situ_fail_memory(self->error);
    SITU_TRY(reader_read(self->from, bytes->count, bytes->items + bytes->count, wanted - bytes->count,
                         self->error));
    bytes->count = wanted;
    return SITU_OK;
}

static const uint8_t *bytes_at(const parser *self, size_t offset)
{
    return self->header->bytes.items + offset;
}

static situ_status take_number(parser *self, uint8_t size_bytes, uint64_t *out)
{
    SITU_TRY(fetch(self, size_bytes));
    *out = element_decode((element_form){FORM_UNSIGNED, size_bytes, true}, bytes_at(self, self->position));
    self->position += size_bytes;
    return SITU_OK;
}

static uint8_t count_bytes(const parser *self)
{
    return self->header->version == 5 ? 2 * WORD_BYTES : WORD_BYTES;
}

static situ_status take_count(parser *self, uint64_t *out)
{
    return take_number(self, count_bytes(self), out);
}

/* Of items that take at least so many bytes each, so that a false count cannot claim much memory. */
static situ_status take_item_count(parser *self, size_t least_bytes, size_t *out)
{
    uint64_t count;
    SITU_TRY(take_count(self, &count));
    SITU_TRY(fetch(self, padded(netcdf3_multiply(count, least_bytes))));
    *out = count;
    return SITU_OK;
}

static situ_status take_items(parser *self, size_t each_bytes, stored_items *out)
{
    SITU_TRY(take_item_count(self, each_bytes, &out->count));
    out->offset = self->position;
    self->position += padded(out->count * each_bytes);
    return SITU_OK;
}

static situ_status take_list(parser *self, uint64_t wanted_tag, size_t least_words, size_t *count)
{
    uint64_t tag;
    SITU_TRY(take_number(self, WORD_BYTES, &tag));
    if (tag != wanted_tag && tag != 0)
        return refuse(self, "a list has the wrong tag");
    SITU_TRY(take_item_count(self, least_words * WORD_BYTES, count));
    return tag || !*count ? SITU_OK : refuse(self, "a list that is absent has items");
}

static situ_status take_type(parser *self, uint64_t *out)
{
    SITU_TRY(take_number(self, WORD_BYTES, out));
    bool is_known = *out >= 1 && *out <= (self->header->version == 5 ? LAST_TYPE : LAST_CLASSIC_TYPE);
    return is_known ? SITU_OK : refuse(self, "a type is unknown");
}

static situ_status make_text(const parser *self, stored_items stored, const char **out)
{
    *out = variable_copy_text(bytes_at(self, stored.offset), stored.count, self->memory);
    return *out ? SITU_OK : situ_fail_memory(self->error);
}

static situ_status take_name(parser *self, const char **out)
{
    stored_items name;
    SITU_TRY(take_items(self, 1, &name));
    if (name.count > MOST_NAME_BYTES)
        return situ_fail(self->error, SITU_LIMIT, "a name in it has more bytes than the limit of %d",
                         MOST_NAME_BYTES);
    return make_text(self, name, out);
}

static situ_status take_attribute(parser *self, stored_attribute *out)
{
    SITU_TRY(take_items(self, 1, &out->name));
    SITU_TRY(take_type(self, &out->type));
    return take_items(self, forms[out->type].size_bytes, &out->values);
}

static bool names_coordinates(const parser *self, const stored_attribute *stored)
{
    static const char *const names[] = {"bounds", "coordinates", "grid_mapping"};
    for (size_t i = 0; stored->type == TYPE_CHAR && i < sizeof names / sizeof *names; i++)
        if (stored->name.count == strlen(names[i]) &&
            memcmp(bytes_at(self, stored->name.offset), names[i], stored->name.count) == 0)
            return true;
    return false;
}

/* The long form of a grid mapping is "mapping: x y". */
static situ_status note_coordinates(const parser *self, stored_items stored)
{
    static const char separators[] = " \t\n:";
    const char *name;
    SITU_TRY(make_text(self, stored, &name));
    for (size_t length; *(name += strspn(name, separators)); name += length) {
        length = strcspn(name, separators);
        if (!table_put(&self->header->coordinates, name, length, self->header))
            return situ_fail_memory(self->error);
    }
    return SITU_OK;
}

static situ_status pass_attributes(parser *self)
{
    size_t count;
    SITU_TRY(take_list(self, TAG_ATTRIBUTES, 3, &count));
    for (size_t i = 0; i < count; i++) {
        stored_attribute stored;
        SITU_TRY(take_attribute(self, &stored));
        if (names_coordinates(self, &stored))
            SITU_TRY(note_coordinates(self, stored.values));
    }
    return SITU_OK;
}

static situ_status take_dimensions(parser *self)
{
    netcdf3_header *header = self->header;
    SITU_TRY(take_list(self, TAG_DIMENSIONS, 2, &header->dimension_count));
    header->dimensions = ARENA_NEW(self->memory, netcdf3_dimension, header->dimension_count + 1);
    if (!header->dimensions)
        return situ_fail_memory(self->error);
    size_t unlimited_count = 0;
    for (size_t i = 0; i < header->dimension_count; i++) {
        SITU_TRY(take_name(self, &header->dimensions[i].name));
        SITU_TRY(take_count(self, &header->dimensions[i].length));
        unlimited_count += !header->dimensions[i].length;
    }
    return unlimited_count <= 1 ? SITU_OK : refuse(self, "several dimensions are unlimited");
}

/* Gives the count of elements in a slab. */
static situ_status take_shape(parser *self, netcdf3_variable *out, uint64_t *length)
{
    SITU_TRY(take_item_count(self, count_bytes(self), &out->rank));
    out->dimensions = ARENA_NEW(self->memory, const netcdf3_dimension *, out->rank + 1);
    if (!out->dimensions)
        return situ_fail_memory(self->error);
    *length = 1;
    for (size_t i = 0; i < out->rank; i++) {
        uint64_t number;
        SITU_TRY(take_count(self, &number));
        if (number >= self->header->dimension_count)
            return refuse(self, "a variable has an unknown dimension");
        out->dimensions[i] = &self->header->dimensions[number];
        if (out->dimensions[i]->length)
            *length = netcdf3_multiply(*length, out->dimensions[i]->length);
        else if (i == 0)
            out->has_records = true;
        else
            return refuse(self, "the unlimited dimension is not a variable's first");
    }
    return SITU_OK;
}

/* The size that the header states is not used: it is too narrow for a variable of 4 GiB. */
static situ_status take_variable(parser *self, netcdf3_variable *out)
{
    uint64_t length, type, stated_bytes;
    SITU_TRY(take_name(self, &out->name));
    SITU_TRY(take_shape(self, out, &length));
    out->attributes_offset = self->position;
    SITU_TRY(pass_attributes(self));
    SITU_TRY(take_type(self, &type));
    SITU_TRY(take_count(self, &stated_bytes));
    SITU_TRY(take_number(self, self->header->version == 1 ? WORD_BYTES : 2 * WORD_BYTES, &out->offset));
    out->offset = MIN(out->offset, NETCDF3_HUGE);
    out->form = forms[type];
    out->is_text = type == TYPE_CHAR;
    out->slab_bytes = netcdf3_multiply(length, out->form.size_bytes);
    return SITU_OK;
}

static situ_status take_variables(parser *self)
{
    netcdf3_header *header = self->header;
    SITU_TRY(take_list(self, TAG_VARIABLES, 7, &header->variable_count));
    header->variables = ARENA_NEW(self->memory, netcdf3_variable, header->variable_count + 1);
    if (!header->variables)
        return situ_fail_memory(self->error);
    for (size_t i = 0; i < header->variable_count; i++) {
        netcdf3_variable *next = &header->variables[i];
        SITU_TRY(take_variable(self, next));
        if (table_get(&header->by_name, next->name, strlen(next->name)))
            return refuse(self, "two variables have the same name");
        if (!table_put(&header->by_name, next->name, strlen(next->name), next))
            return situ_fail_memory(self->error);
    }
    return SITU_OK;
}

/*
 * A record has a slab of each variable with records, padded unless it is the only one. A file that was
 * written as a stream does not state their count, and has as many as are complete.
 */
static void measure_records(netcdf3_header *self, bool is_stream, uint64_t file_bytes)
{
    uint64_t padded_bytes = 0, first_end = 0;
    for (size_t i = 0; i < self->variable_count; i++) {
        const netcdf3_variable *next = &self->variables[i];
        if (!next->has_records)
            continue;
        bool is_first = padded_bytes == 0;
        padded_bytes = MIN(padded_bytes + padded(next->slab_bytes), NETCDF3_HUGE);
        self->record_bytes = is_first ? next->slab_bytes : padded_bytes;
        first_end = MAX(first_end, next->offset + next->slab_bytes);
    }
    if (is_stream)
        self->record_count = self->record_bytes && first_end <= file_bytes
                                 ? (file_bytes - first_end) / self->record_bytes + 1
                                 : 0;
}

situ_status netcdf3_header_read(const byte_reader *from, netcdf3_header *out, situ_error *error)
{
    *out = (netcdf3_header){0};
    parser self = {out, from, 0, &out->memory, error};
    uint64_t magic;
    SITU_TRY(take_number(&self, WORD_BYTES, &magic));
    out->version = (uint8_t)magic;
    SITU_TRY(take_count(&self, &out->record_count));
    SITU_TRY(take_dimensions(&self));
    SITU_TRY(pass_attributes(&self));
    SITU_TRY(take_variables(&self));
    out->size_bytes = self.position;
    measure_records(out, out->record_count == (out->version == 5 ? UINT64_MAX : UINT32_MAX),
                    from->size_bytes);
    return SITU_OK;
}

void netcdf3_header_release(netcdf3_header *self)
{
    table_release(&self->by_name);
    table_release(&self->coordinates);
    vector_release(&self->bytes);
    arena_release(&self->memory);
}

static situ_status make_text_values(const parser *self, stored_items stored, attribute *out)
{
    const char **text = ARENA_NEW(self->memory, const char *, 1);
    *out = (attribute){.kind = ATTRIBUTE_TEXTS, .count = 1, .values = (const void *)text};
    return text ? make_text(self, stored, text) : situ_fail_memory(self->error);
}

static situ_status make_number_values(const parser *self, stored_items stored, element_form form,
                                      attribute *out)
{
    uint8_t *numbers = arena_allocate(self->memory, stored.count + 1, form.size_bytes);
    if (!numbers)
        return situ_fail_memory(self->error);
    *out = (attribute){.kind = ATTRIBUTE_NUMBERS,
                       .is_list = stored.count != 1,
                       .form = {form.kind, form.size_bytes, false},
                       .count = stored.count,
                       .values = numbers};
    element_convert(form, bytes_at(self, stored.offset), out->form, numbers, stored.count);
    return SITU_OK;
}

situ_status netcdf3_header_attributes(netcdf3_header *self, const netcdf3_variable *owner, arena *memory,
                                      variable *out, situ_error *error)
{
    byte_reader kept = reader_of_memory(self->bytes.items, self->bytes.count);
    parser again = {self, &kept, owner->attributes_offset, memory, error};
    SITU_TRY(take_list(&again, TAG_ATTRIBUTES, 3, &out->attribute_count));
    out->attributes = ARENA_NEW(memory, attribute, out->attribute_count + 1);
    if (!out->attributes)
        return situ_fail_memory(error);
    for (attribute *next = out->attributes; next < out->attributes + out->attribute_count; next++) {
        stored_attribute stored;
        SITU_TRY(take_attribute(&again, &stored));
        SITU_TRY(stored.type == TYPE_CHAR
                     ? make_text_values(&again, stored.values, next)
                     : make_number_values(&again, stored.values, forms[stored.type], next));
        SITU_TRY(make_text(&again, stored.name, &next->name));
    }
    return SITU_OK;
}
