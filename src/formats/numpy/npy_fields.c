/*
 * A header describes a record as a list of fields, each with a name, a type and perhaps a shape:
 *
 *     [('id', '<i2'), ('', '|V6'), (('a title', 'place'), [('x', '<f8'), ('y', '<f8')], (3,))]
 *
 * The fields lie end to end, and raw bytes with no name are padding. A type may be a record again. This walks
 * that tree and keeps its leaves: here "id", and "place/x" and "place/y" with one more dimension each.
 */
#include "formats/numpy/npy_fields.h"

#include <string.h>

#include "formats/numpy/npy_type.h"
#include "formats/source/variable.h"

typedef struct {
    npy_item *item;
    npy_field **end;
    size_t name_bytes; /* of all so far: each repeats the names of the records around it */
    arena *memory;
    situ_error *error;
} walker;

/* Where a type stands in the item. */
typedef struct {
    const char *name; /* NULL for the item itself */
    uint64_t offset;
    npy_axis *last_axis;
} place;

static situ_status refuse(const walker *self, const char *cause)
{
    return situ_fail(self->error, SITU_INVALID, "its header is broken: %s", cause);
}

/* NumPy has the same limit. */
static situ_status check_size(const walker *self, uint64_t size_bytes)
{
    if (size_bytes <= INT32_MAX)
        return SITU_OK;
    return situ_fail(self->error, SITU_LIMIT, "its records have more bytes than the limit of %d", INT32_MAX);
}

/* Without a form, the field is refused for the present error. */
static situ_status add_field(walker *self, place at, const element_form *form, const char *spelling)
{
    npy_field *field = ARENA_NEW(self->memory, npy_field, 1);
    if (!field)
        return situ_fail_memory(self->error);
    *field = (npy_field){
        .name = at.name ? at.name : "",
        .type = arena_format(self->memory, "%.32s", form ? element_name_form(*form).text : spelling),
        .refusal = form ? NULL : arena_format(self->memory, "%s", self->error->message),
        .form = form ? *form : (element_form){FORM_UNSIGNED, 1, false},
        .offset = at.offset,
        .last_axis = at.last_axis};
    npy_field *earlier = table_get(&self->item->by_name, field->name, strlen(field->name));
    if (earlier) {
        earlier->refusal = "several of its fields have that name";
        return SITU_OK;
    }
    *self->end = field;
    self->end = &field->next;
    if (!field->type || (!form && !field->refusal) ||
        !table_put(&self->item->by_name, field->name, strlen(field->name), field))
        return situ_fail_memory(self->error);
    return SITU_OK;
}

static situ_status walk(walker *self, const literal *type, place at, uint64_t *size_bytes);

static situ_status walk_leaf(walker *self, const literal *type, place at, uint64_t *size_bytes)
{
    element_form form;
    situ_status status = npy_read_type(type, &form, self->error);
    if (status == SITU_OK) {
        *size_bytes = form.size_bytes;
        return add_field(self, at, &form, NULL);
    }
    if (type->kind != LITERAL_STRING || !npy_measure_foreign(type->text, size_bytes))
        return status;
    SITU_TRY(check_size(self, *size_bytes));
    return add_field(self, at, NULL, type->text);
}

/* The shape is one number, or a tuple of them. */
static situ_status walk_array(walker *self, const literal *type, const literal *shape, place at,
                              uint64_t *size_bytes)
{
    npy_axis *outer = at.last_axis;
    bool is_tuple = shape->kind == LITERAL_TUPLE;
    for (const literal *count = is_tuple ? shape->first : shape; count;
         count = is_tuple ? count->next : NULL) {
        if (count->kind != LITERAL_INTEGER || count->negative)
            return refuse(self, "a dimension of a field is negative or not a whole number");
        SITU_TRY(check_size(self, count->magnitude));
        npy_axis *axis = ARENA_NEW(self->memory, npy_axis, 1);
        if (!axis)
            return situ_fail_memory(self->error);
        *axis = (npy_axis){.count = count->magnitude, .outer = at.last_axis};
        at.last_axis = axis;
    }
    SITU_TRY(walk(self, type, at, size_bytes));
    for (npy_axis *axis = at.last_axis; axis != outer; axis = axis->outer) {
        axis->stride_bytes = *size_bytes;
        *size_bytes *= axis->count;
        SITU_TRY(check_size(self, *size_bytes));
    }
    return SITU_OK;
}

static situ_status enter_field(walker *self, const literal *name, place *at)
{
    if (name->kind == LITERAL_TUPLE && name->first && name->first->next)
        name = name->first->next; /* after its title */
    if (name->kind != LITERAL_STRING)
        return refuse(self, "the name of a field is not a string");
    self->name_bytes += name->text_bytes + (at->name ? strlen(at->name) : 0);
    if (self->name_bytes > MOST_DESCRIPTION_BYTES)
        return situ_fail(self->error, SITU_LIMIT,
                         "the names of its fields have more bytes than the limit of %d",
                         MOST_DESCRIPTION_BYTES);
    at->name = at->name ? arena_format(self->memory, "%s/%s", at->name, name->text) : name->text;
    return at->name ? SITU_OK : situ_fail_memory(self->error);
}

static bool is_padding(const literal *name, const literal *type, uint64_t *size_bytes)
{
    return name->kind == LITERAL_STRING && !name->text_bytes && type->kind == LITERAL_STRING && !type->next &&
           strchr(type->text, 'V') && npy_measure_foreign(type->text, size_bytes);
}

static situ_status walk_field(walker *self, const literal *field, place at, uint64_t *size_bytes)
{
    const literal *name = field->kind == LITERAL_DICTIONARY ? NULL : field->first;
    const literal *type = name ? name->next : NULL, *shape = type ? type->next : NULL;
    if (!type || (shape && shape->next))
        return refuse(self, "a field is not a name, a type and perhaps a shape");
    if (is_padding(name, type, size_bytes))
        return check_size(self, *size_bytes);
    SITU_TRY(enter_field(self, name, &at));
    return shape ? walk_array(self, type, shape, at, size_bytes) : walk(self, type, at, size_bytes);
}

static situ_status walk(walker *self, const literal *type, place at, uint64_t *size_bytes)
{
    const literal *second = type->kind == LITERAL_TUPLE && type->first ? type->first->next : NULL;
    if (second && (second->kind == LITERAL_TUPLE || second->kind == LITERAL_INTEGER))
        return walk_array(self, type->first, second, at, size_bytes);
    if (type->kind != LITERAL_LIST)
        return walk_leaf(self, type, at, size_bytes);
    *size_bytes = 0;
    for (const literal *field = type->first; field; field = field->next) {
        uint64_t field_bytes;
        SITU_TRY(
            walk_field(self, field, (place){at.name, at.offset + *size_bytes, at.last_axis}, &field_bytes));
        *size_bytes += field_bytes;
        SITU_TRY(check_size(self, *size_bytes));
    }
    return SITU_OK;
}

situ_status npy_read_item(const literal *description, arena *memory, npy_item *out, situ_error *error)
{
    *out = (npy_item){.is_record = description->kind == LITERAL_LIST};
    walker self = {out, &out->first, 0, memory, error};
    situ_status status =
        (out->is_record ? walk : walk_leaf)(&self, description, (place){0}, &out->size_bytes);
    if (status != SITU_UNSUPPORTED)
        return status;
    table_release(&out->by_name);
    *out = (npy_item){0};
    self.end = &out->first;
    return add_field(&self, (place){0}, NULL,
                     description->kind == LITERAL_STRING ? description->text : "record");
}
