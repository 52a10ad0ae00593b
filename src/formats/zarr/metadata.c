#include "formats/zarr/metadata.h"

#include <string.h>

#include "formats/zarr/attributes.h"
#include "formats/zarr/pipeline.h"
#include "formats/zarr/types.h"

static const char *const group_keys[] = {"zarr_format", "node_type", "attributes", "consolidated_metadata",
                                         NULL};
static const char *const array_keys[] = {
    "zarr_format",     "node_type",          "attributes",           "shape",
    "data_type",       "chunk_grid",         "fill_value",           "codecs",
    "dimension_names", "chunk_key_encoding", "storage_transformers", NULL};

static situ_status reject(const char *key, situ_error *error)
{
    return situ_fail(error, SITU_INVALID, "it has no valid '%s'", key);
}

static situ_status refuse(const char *feature, const char *name, situ_error *error)
{
    return situ_fail(error, SITU_UNSUPPORTED, "the %s '%.100s' is not supported", feature, name);
}

static situ_status check_version(int version, const json_t *metadata, situ_error *error)
{
    if (json_integer_value(json_object_get(metadata, "zarr_format")) == version)
        return SITU_OK;
    return situ_fail(error, SITU_INVALID, "its 'zarr_format' is not %d", version);
}

static situ_status check_extensions(const json_t *metadata, const char *const *known_keys, situ_error *error)
{
    const char *key;
    const json_t *value;
    json_object_foreach((json_t *)metadata, key, value)
    {
        const char *const *known = known_keys;
        while (*known && strcmp(*known, key) != 0)
            known++;
        if (!*known && !json_is_false(json_object_get(value, "must_understand")))
            return refuse("extension", key, error);
    }
    return SITU_OK;
}

situ_status zarr_metadata_check_group(int version, const json_t *metadata, situ_error *error)
{
    SITU_TRY(check_version(version, metadata, error));
    return version == 2 ? SITU_OK : check_extensions(metadata, group_keys, error);
}

static situ_status read_separator(const json_t *value, char usual, zarr_layout *layout, situ_error *error)
{
    if (!zarr_json_is_absent(value) && !zarr_json_is(value, ".") && !zarr_json_is(value, "/"))
        return situ_fail(error, SITU_INVALID, "the separator of its chunks' names is neither '.' nor '/'");
    layout->key_separator = zarr_json_is_absent(value) ? usual : *zarr_json_text(value);
    return SITU_OK;
}

static situ_status read_grid_2(const json_t *metadata, zarr_layout *layout, situ_error *error)
{
    if (!zarr_read_sizes(json_object_get(metadata, "chunks"), layout->rank, 0, layout->chunk))
        return reject("chunks", error);
    return read_separator(json_object_get(metadata, "dimension_separator"), '.', layout, error);
}

static situ_status read_grid_3(const json_t *metadata, zarr_layout *layout, situ_error *error)
{
    SITU_TRY(check_extensions(metadata, array_keys, error));
    const json_t *transformers = json_object_get(metadata, "storage_transformers");
    if (!zarr_json_is_absent(transformers) && (!json_is_array(transformers) || json_array_size(transformers)))
        return refuse("storage transformer", zarr_json_name(json_array_get(transformers, 0)), error);
    const json_t *grid = json_object_get(metadata, "chunk_grid");
    if (grid && strcmp(zarr_json_name(grid), "regular") != 0)
        return refuse("chunk grid", zarr_json_name(grid), error);
    if (!zarr_read_sizes(zarr_json_setting(grid, "chunk_shape"), layout->rank, 0, layout->chunk))
        return reject("chunk_grid", error);
    const json_t *keys = json_object_get(metadata, "chunk_key_encoding");
    if (!keys)
        return reject("chunk_key_encoding", error);
    layout->key_has_prefix = strcmp(zarr_json_name(keys), "default") == 0;
    if (!layout->key_has_prefix && strcmp(zarr_json_name(keys), "v2") != 0)
        return refuse("chunk key encoding", zarr_json_name(keys), error);
    return read_separator(zarr_json_setting(keys, "separator"), layout->key_has_prefix ? '/' : '.', layout,
                          error);
}

static situ_status read_grid(const json_t *metadata, const array_shape *shape, zarr_layout *layout,
                             situ_error *error)
{
    SITU_TRY((layout->version == 2 ? read_grid_2 : read_grid_3)(metadata, layout, error));
    for (size_t i = 0; i < layout->rank; i++) {
        if (!layout->chunk[i] && shape->dimensions[i])
            return situ_fail(error, SITU_INVALID, "its chunks have a dimension of 0");
        layout->chunk[i] += !layout->chunk[i];
    }
    return SITU_OK;
}

static situ_status read_fill(const json_t *metadata, zarr_layout *layout, situ_error *error)
{
    const json_t *value = json_object_get(metadata, "fill_value");
    layout->has_fill = layout->version == 3 || !zarr_json_is_absent(value);
    if (layout->has_fill && !zarr_fill_bits(value, layout->form, &layout->fill_bits))
        return situ_fail(error, SITU_INVALID, "its 'fill_value' is not a value of %s",
                         element_name_form(layout->form).text);
    return SITU_OK;
}

static situ_status read_layout(const json_t *metadata, variable *out, zarr_layout *layout, situ_error *error)
{
    SITU_TRY(read_grid(metadata, &out->shape, layout, error));
    SITU_TRY(zarr_pipeline_read(metadata, layout, error));
    out->shape.form = layout->form;
    memcpy(out->chunk, layout->chunk, sizeof out->chunk);
    return read_fill(metadata, layout, error);
}

static situ_status read_shape(const json_t *metadata, element_form form, array_shape *out, situ_error *error)
{
    const json_t *list = json_object_get(metadata, "shape");
    uint64_t dimensions[ARRAY_MAX_RANK];
    SITU_TRY(shape_check_rank(json_array_size(list), error));
    if (!zarr_read_sizes(list, json_array_size(list), 0, dimensions))
        return reject("shape", error);
    return shape_make(form, dimensions, json_array_size(list), out, error);
}

/* What is not supported is still described, with the first cause. */
static situ_status note_refusal(situ_status status, arena *memory, variable *out, situ_error *error)
{
    if (status != SITU_UNSUPPORTED)
        return status;
    out->refusal = out->refusal ? out->refusal : arena_format(memory, "%s", error->message);
    return out->refusal ? SITU_OK : situ_fail_memory(error);
}

situ_status zarr_metadata_read(int version, const json_t *metadata, const json_t *attributes, arena *memory,
                               variable *out, zarr_layout *layout, situ_error *error)
{
    SITU_TRY(check_version(version, metadata, error));
    if (version == 3 && !zarr_json_is(json_object_get(metadata, "node_type"), "array"))
        return reject("node_type", error);
    if (!zarr_json_is_absent(attributes) && !json_is_object(attributes))
        return reject("attributes", error);
    const char *type_key = version == 2 ? "dtype" : "data_type";
    const json_t *type = json_object_get(metadata, type_key);
    if (!type)
        return reject(type_key, error);
    *layout = (zarr_layout){.version = version, .form = {FORM_UNSIGNED, 1, false}};
    bool is_number = zarr_type_form(version, type, &layout->form);
    *out = (variable){
        .type = arena_format(
            memory, "%s", is_number ? element_name_form(layout->form).text : zarr_type_name(version, type)),
        .codecs = zarr_pipeline_names(version, metadata, memory),
    };
    if (!out->type || !out->codecs)
        return situ_fail_memory(error);
    SITU_TRY(read_shape(metadata, layout->form, &out->shape, error));
    layout->rank = out->shape.rank;
    SITU_TRY(zarr_dimension_names_read(metadata, attributes, memory, out, error));
    SITU_TRY(
        note_refusal(is_number ? read_layout(metadata, out, layout, error) : refuse("type", out->type, error),
                     memory, out, error));
    return note_refusal(zarr_attributes_read(attributes, layout, memory, out, error), memory, out, error);
}
