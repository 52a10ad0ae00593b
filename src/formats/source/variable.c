/*
 * A packed variable is its members in order. A number takes 8 bytes. A text is its size and then its bytes,
 * with the zero; NULL has the size 0.
 */
#include "formats/source/variable.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *variable_copy_text(const void *text, size_t size_bytes, arena *memory)
{
    json_t *checked = json_stringn(text, size_bytes);
    bool is_latin = !checked;
    json_decref(checked);
    uint8_t *copy = arena_allocate(memory, size_bytes + 1, 1 + is_latin), *end = copy;
    for (const uint8_t *next = text; copy && next < (const uint8_t *)text + size_bytes; next++) {
        if (is_latin && *next >> 7) {
            *end++ = 0xc0 | *next >> 6;
            *end++ = *next & 0xbf;
        } else if (*next) {
            *end++ = *next;
        }
    }
    return (const char *)copy;
}

const attribute *variable_attribute(const variable *self, const char *name)
{
    for (size_t i = 0; i < self->attribute_count; i++)
        if (strcmp(self->attributes[i].name, name) == 0)
            return &self->attributes[i];
    return NULL;
}

situ_status variable_chunk_bytes(const variable *self, size_t *out, situ_error *error)
{
    double claimed_bytes = self->shape.form.size_bytes;
    for (size_t i = 0; i < self->shape.rank; i++)
        claimed_bytes *= (double)self->chunk[i];
    if (claimed_bytes > MOST_CHUNK_BYTES)
        return situ_fail(error, SITU_LIMIT, "a chunk of it has %.0f bytes, and the limit is %d",
                         claimed_bytes, MOST_CHUNK_BYTES);
    *out = (size_t)claimed_bytes;
    return SITU_OK;
}

uint64_t variable_layer_bytes(const variable *self)
{
    if (self->is_plain || self->shape.rank < 2 || self->chunk[0] < 2)
        return 0;
    uint64_t rows = shape_rows(&self->shape);
    return shape_row_bytes(&self->shape) * (self->chunk[0] < rows ? self->chunk[0] : rows);
}

static void put_number(FILE *to, uint64_t number)
{
    fwrite(&number, sizeof number, 1, to);
}

static void put_text(FILE *to, const char *text)
{
    put_number(to, text ? strlen(text) + 1 : 0);
    if (text)
        fwrite(text, strlen(text) + 1, 1, to);
}

static void put_form(FILE *to, element_form form)
{
    put_number(to, (uint64_t)form.kind | (uint64_t)form.size_bytes << 8 | (uint64_t)form.big_endian << 16);
}

static void put_attribute(FILE *to, const attribute *self)
{
    put_text(to, self->name);
    put_number(to, (self->kind == ATTRIBUTE_TEXTS) | self->is_list << 1);
    put_number(to, self->count);
    for (size_t i = 0; self->kind == ATTRIBUTE_TEXTS && i < self->count; i++)
        put_text(to, ((const char *const *)self->values)[i]);
    if (self->kind == ATTRIBUTE_TEXTS)
        return;
    put_form(to, self->form);
    if (self->count)
        fwrite(self->values, self->form.size_bytes, self->count, to);
}

static void put_variable(FILE *to, const variable *self)
{
    put_text(to, self->name);
    put_text(to, self->refusal);
    put_text(to, self->type);
    put_text(to, self->codecs);
    put_form(to, self->shape.form);
    put_number(to, self->is_plain | self->is_coordinate << 1 | (self->dimension_names != NULL) << 2);
    put_number(to, self->shape.rank);
    for (size_t i = 0; i < self->shape.rank; i++) {
        put_number(to, self->shape.dimensions[i]);
        put_number(to, self->chunk[i]);
        if (self->dimension_names)
            put_text(to, self->dimension_names[i]);
    }
    put_number(to, self->attribute_count);
    for (size_t i = 0; i < self->attribute_count; i++)
        put_attribute(to, &self->attributes[i]);
}

situ_status variable_pack(const variable *self, uint8_t **out, size_t *size_bytes, situ_error *error)
{
    char *bytes = NULL;
    FILE *to = open_memstream(&bytes, size_bytes);
    if (!to)
        return situ_fail_memory(error);
    put_variable(to, self);
    bool has_failed = ferror(to);
    has_failed |= fclose(to) != 0 || !bytes;
    if (!has_failed && *size_bytes <= MOST_DESCRIPTION_BYTES) {
        *out = (uint8_t *)bytes;
        return SITU_OK;
    }
    free(bytes);
    return has_failed ? situ_fail_memory(error)
                      : situ_fail(error, SITU_LIMIT, "its attributes take %zu bytes, and the limit is %d",
                                  *size_bytes, MOST_DESCRIPTION_BYTES);
}

/* After a failure it gives zeros and empty texts. */
typedef struct {
    const uint8_t *next;
    size_t left_bytes;
    arena *memory;
    bool is_broken, lacks_memory;
} unpacker;

static void *take_bytes(unpacker *self, uint64_t count, size_t each_bytes)
{
    self->is_broken |= count > self->left_bytes / each_bytes;
    if (self->is_broken)
        return NULL;
    void *copy = arena_copy(self->memory, self->next, count * each_bytes);
    self->next += count * each_bytes;
    self->left_bytes -= count * each_bytes;
    self->lacks_memory |= !copy;
    return copy;
}

static uint64_t take_number(unpacker *self)
{
    uint64_t number = 0;
    self->is_broken |= self->left_bytes < sizeof number;
    if (self->is_broken)
        return 0;
    memcpy(&number, self->next, sizeof number);
    self->next += sizeof number;
    self->left_bytes -= sizeof number;
    return number;
}

static const char *take_optional_text(unpacker *self)
{
    uint64_t size_bytes = take_number(self);
    return size_bytes ? take_bytes(self, size_bytes, 1) : NULL;
}

static const char *take_text(unpacker *self)
{
    const char *text = take_optional_text(self);
    return text ? text : "";
}

/* Each item takes at least a number, so a false count cannot claim much memory. */
static void *take_list(unpacker *self, uint64_t count, size_t item_bytes)
{
    self->is_broken |= count > self->left_bytes / sizeof(uint64_t);
    void *items = self->is_broken ? NULL : arena_allocate(self->memory, count + 1, item_bytes);
    self->lacks_memory |= !items && !self->is_broken;
    return items;
}

static element_form take_form(unpacker *self)
{
    uint64_t bits = take_number(self);
    return (element_form){(form_kind)(uint8_t)bits, (uint8_t)(bits >> 8), bits >> 16 & 1};
}

static bool is_known(element_form form)
{
    bool is_word = form.size_bytes == 2 || form.size_bytes == 4 || form.size_bytes == 8;
    if (form.kind == FORM_SIGNED || form.kind == FORM_UNSIGNED)
        return is_word || form.size_bytes == 1;
    return form.kind == FORM_FLOATING ? is_word : form.kind == FORM_BOOLEAN && form.size_bytes == 1;
}

static void take_attribute(unpacker *self, attribute *out)
{
    out->name = take_text(self);
    uint64_t flags = take_number(self);
    out->kind = flags & 1 ? ATTRIBUTE_TEXTS : ATTRIBUTE_NUMBERS;
    out->is_list = flags & 2;
    out->count = take_number(self);
    self->is_broken |= !out->is_list && out->count != 1;
    if (out->kind == ATTRIBUTE_NUMBERS) {
        out->form = take_form(self);
        self->is_broken |= !is_known(out->form);
        out->values = self->is_broken ? NULL : take_bytes(self, out->count, out->form.size_bytes);
        return;
    }
    const char **texts = (const char **)take_list(self, out->count, sizeof *texts);
    for (size_t i = 0; texts && i < out->count; i++)
        texts[i] = take_text(self);
    out->values = (const void *)texts;
}

static void take_dimensions(unpacker *self, bool has_names, variable *out)
{
    uint64_t rank = take_number(self);
    self->is_broken |= rank > ARRAY_MAX_RANK;
    out->shape.rank = self->is_broken ? 0 : rank;
    if (has_names)
        out->dimension_names = (const char **)take_list(self, out->shape.rank, sizeof(const char *));
    for (size_t i = 0; i < out->shape.rank; i++) {
        out->shape.dimensions[i] = take_number(self);
        out->chunk[i] = take_number(self);
        self->is_broken |= !out->chunk[i] && !out->is_plain && !out->refusal;
        if (out->dimension_names)
            out->dimension_names[i] = take_text(self);
    }
}

situ_status variable_unpack(const uint8_t *bytes, size_t size_bytes, arena *memory, variable *out,
                            situ_error *error)
{
    unpacker self = {bytes, size_bytes, memory, false, false};
    *out = (variable){.name = take_text(&self)};
    out->refusal = take_optional_text(&self);
    out->type = take_text(&self);
    out->codecs = take_text(&self);
    out->shape.form = take_form(&self);
    uint64_t flags = take_number(&self);
    out->is_plain = flags & 1;
    out->is_coordinate = flags & 2;
    take_dimensions(&self, flags & 4, out);
    out->attribute_count = take_number(&self);
    out->attributes = take_list(&self, out->attribute_count, sizeof *out->attributes);
    for (size_t i = 0; out->attributes && i < out->attribute_count; i++)
        take_attribute(&self, &out->attributes[i]);
    if (self.lacks_memory)
        return situ_fail_memory(error);
    if (self.is_broken || self.left_bytes || (!out->refusal && !is_known(out->shape.form)))
        return situ_fail(error, SITU_INVALID, "the description of a variable is broken");
    return out->refusal ? SITU_OK : shape_measure(&out->shape, error);
}
