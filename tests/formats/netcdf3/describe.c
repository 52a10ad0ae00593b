/*
 * Usage: netcdf3_describe FILE VARIABLE
 * Writes as JSON what formats_dump does not: dimension names, and attributes, with numbers as their bytes.
 */
#include <jansson.h>

#include "formats/kinds/kinds.h"

static json_t *describe_attribute(const attribute *self)
{
    if (self->kind == ATTRIBUTE_TEXTS)
        return json_string(*(const char *const *)self->values);
    json_t *bytes = json_array();
    for (size_t i = 0; i < self->count * self->form.size_bytes; i++)
        json_array_append_new(bytes, json_integer(((const uint8_t *)self->values)[i]));
    return json_pack("[s, b, o]", element_name_form(self->form).text, self->is_list, bytes);
}

int main(int count, char **arguments)
{
    situ_error error;
    dataset *source;
    arena memory = {0};
    variable chosen;
    if (count != 3 || dataset_open(arguments[1], &source, &error) != SITU_OK ||
        dataset_choose(source, arguments[2], &memory, &chosen, &error) != SITU_OK)
        return 1;
    json_t *dimensions = json_array(), *attributes = json_object();
    for (size_t i = 0; i < chosen.shape.rank; i++)
        json_array_append_new(dimensions, json_string(chosen.dimension_names[i]));
    for (size_t i = 0; i < chosen.attribute_count; i++)
        json_object_set_new(attributes, chosen.attributes[i].name, describe_attribute(&chosen.attributes[i]));
    return json_dumpf(json_pack("[o, o, b]", dimensions, attributes, chosen.is_coordinate), stdout, 0) != 0;
}
