/*
 * Usage: hdf5_describe FILE...
 * Writes a line of JSON for each file, with what formats_dump does not show. It reads the start of each
 * variable.
 */
#include <jansson.h>

#include "formats/kinds/kinds.h"

enum { MOST_READ_CHUNKS = 8, MOST_READ_BYTES = 1 << 20 };

/* A corrupt name is not UTF-8. */
static json_t *text(const char *bytes)
{
    json_t *valid = json_string(bytes);
    return valid ? valid : json_string("?");
}

static json_t *describe_attribute(const attribute *self)
{
    json_t *values = json_array();
    if (self->kind == ATTRIBUTE_TEXTS) {
        for (size_t i = 0; i < self->count; i++)
            json_array_append_new(values, text(((const char *const *)self->values)[i]));
        return json_pack("[s, b, o]", "text", self->is_list, values);
    }
    for (size_t i = 0; i < self->count * self->form.size_bytes; i++)
        json_array_append_new(values, json_integer(((const uint8_t *)self->values)[i]));
    return json_pack("[s, b, o]", element_name_form(self->form).text, self->is_list, values);
}

static situ_status read_start(dataset *source, const variable *self, chunk_workspace *room, situ_error *error)
{
    static uint8_t elements[MOST_READ_BYTES];
    if (self->refusal || !self->shape.length)
        return SITU_OK;
    if (self->is_plain)
        return source->operations->read_run(source, self->shape.length - 1, 1, room, elements, error);
    size_t chunk_bytes;
    SITU_TRY(variable_chunk_bytes(self, &chunk_bytes, error));
    for (uint64_t place[ARRAY_MAX_RANK] = {0};
         chunk_bytes <= MOST_READ_BYTES && place[0] < MOST_READ_CHUNKS &&
         place[0] * self->chunk[0] < self->shape.dimensions[0];
         place[0]++)
        SITU_TRY(source->operations->read_chunk(source, place, room, elements, error));
    return SITU_OK;
}

static json_t *describe_selected(const variable *self)
{
    json_t *dimensions = json_array(), *attributes = json_object();
    for (size_t i = 0; self->dimension_names && i < self->shape.rank; i++)
        json_array_append_new(dimensions, text(self->dimension_names[i]));
    for (size_t i = 0; i < self->attribute_count; i++)
        json_object_set_new(attributes, self->attributes[i].name, describe_attribute(&self->attributes[i]));
    return json_pack("{s:o, s:o, s:o, s:o, s:b, s:b, s:o, s:o}", "type", text(self->type), "codecs",
                     text(self->codecs), "refusal", text(self->refusal ? self->refusal : ""), "name",
                     text(self->name), "is_plain", self->is_plain, "is_coordinate", self->is_coordinate,
                     "dimensions", dimensions, "attributes", attributes);
}

static json_t *describe_variable(dataset *source, const char *name)
{
    arena memory = {0};
    chunk_workspace room = {0};
    variable found;
    situ_error error;
    bool is_read = source->operations->select(source, name, &memory, &found, &error) == SITU_OK &&
                   read_start(source, &found, &room, &error) == SITU_OK;
    json_t *description =
        is_read ? describe_selected(&found) : json_pack("{s:o}", "error", text(error.message));
    chunk_workspace_release(&room);
    arena_release(&memory);
    return description;
}

static json_t *describe_file(const char *path)
{
    situ_error error;
    dataset *source;
    if (dataset_open(path, &source, &error) != SITU_OK)
        return json_pack("{s:o}", "error", text(error.message));
    arena memory = {0};
    name_list names = {0};
    json_t *variables = json_object();
    json_t *description = json_pack("{s:s, s:o}", "format", source->format, "variables", variables);
    if (source->operations->list(source, &memory, &names, &error) != SITU_OK)
        json_object_set_new(description, "error", text(error.message));
    VECTOR_EACH (name, &names)
        json_object_set_new(variables, *name, describe_variable(source, *name));
    source->operations->close(source);
    vector_release(&names);
    arena_release(&memory);
    return description;
}

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++) {
        json_t *description = describe_file(arguments[i]);
        json_dumpf(description, stdout, 0);
        json_decref(description);
        putchar('\n');
    }
    return 0;
}
