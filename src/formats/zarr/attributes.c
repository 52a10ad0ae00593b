#include "formats/zarr/attributes.h"

#include <string.h>
#include <strings.h>

#define DIMENSIONS "_ARRAY_DIMENSIONS"
#define FILL "_FillValue"

/* The forms that hold a value exactly, as bits. An attribute takes the first that holds all of its values. */
enum { AS_DOUBLE = 1, AS_TEXT = 2, AS_BOOLEAN = 4, AS_SIGNED = 8, AS_UNSIGNED = 16 };

static unsigned forms_of(const json_t *value)
{
    return (zarr_json_double(value, &(double){0}) ? AS_DOUBLE : 0) | (zarr_json_text(value) ? AS_TEXT : 0) |
           (json_is_boolean(value) ? AS_BOOLEAN : 0) | (json_is_integer(value) ? AS_SIGNED : 0) |
           (zarr_json_unsigned(value, &(uint64_t){0}) ? AS_UNSIGNED : 0);
}

static const json_t *item_of(const json_t *value, size_t i)
{
    return json_is_array(value) ? json_array_get(value, i) : value;
}

static const char *copy_text(const char *text, arena *memory)
{
    return arena_copy(memory, text, strlen(text));
}

static uint64_t bits_of(const json_t *value, form_kind kind)
{
    union {
        uint64_t bits;
        double real;
    } number = {kind == FORM_BOOLEAN ? json_is_true(value) : (uint64_t)json_integer_value(value)};
    if (kind == FORM_UNSIGNED)
        zarr_json_unsigned(value, &number.bits);
    if (kind == FORM_FLOATING)
        zarr_json_double(value, &number.real);
    return number.bits;
}

/* These give false when memory ends. */
static bool read_numbers(const json_t *value, unsigned forms, arena *memory, attribute *out)
{
    form_kind kind = forms & AS_BOOLEAN    ? FORM_BOOLEAN
                     : forms & AS_SIGNED   ? FORM_SIGNED
                     : forms & AS_UNSIGNED ? FORM_UNSIGNED
                                           : FORM_FLOATING;
    out->form = (element_form){kind, kind == FORM_BOOLEAN ? 1 : 8, false};
    uint8_t *values = arena_allocate(memory, out->count + 1, out->form.size_bytes);
    for (size_t i = 0; values && i < out->count; i++)
        element_encode(out->form, bits_of(item_of(value, i), kind), values + i * out->form.size_bytes);
    out->values = values;
    return values != NULL;
}

static bool read_texts(const json_t *value, bool as_json, arena *memory, attribute *out)
{
    const char **texts = ARENA_NEW(memory, const char *, out->count);
    out->kind = ATTRIBUTE_TEXTS;
    out->values = (const void *)texts;
    for (size_t i = 0; texts && i < out->count; i++) {
        texts[i] =
            as_json ? zarr_json_write(value, memory) : copy_text(zarr_json_text(item_of(value, i)), memory);
        if (!texts[i])
            return false;
    }
    return texts != NULL;
}

static bool read_value(const json_t *value, arena *memory, attribute *out)
{
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    unsigned forms = count ? ~0u : AS_DOUBLE;
    for (size_t i = 0; i < count; i++)
        forms &= forms_of(item_of(value, i));
    out->is_list = forms && json_is_array(value);
    out->count = forms ? count : 1;
    return forms & ~AS_TEXT ? read_numbers(value, forms, memory, out)
                            : read_texts(value, !forms, memory, out);
}

static bool make_fill(element_form form, uint64_t bits, arena *memory, attribute *out)
{
    *out = (attribute){.name = FILL, .form = {form.kind, form.size_bytes, false}, .count = 1};
    if (form.kind == FORM_FLOATING && form.size_bytes == 2) {
        _Float16 half;
        memcpy(&half, &bits, sizeof half);
        memcpy(&bits, &(float){half}, sizeof(float));
        out->form.size_bytes = sizeof(float);
    }
    out->values = arena_copy(memory, &bits, sizeof bits);
    return out->values != NULL;
}

/* xarray writes the 8 bytes of a little-endian double in base64. */
static bool decode_double(const char *text, uint64_t *bits)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    enum { DIGIT_COUNT = 11 };
    if (strspn(text, digits) != DIGIT_COUNT || strcmp(text + DIGIT_COUNT, "=") != 0)
        return false;
    unsigned __int128 all = 0;
    for (size_t i = 0; i < DIGIT_COUNT; i++)
        all = all << 6 | (unsigned)(strchr(digits, text[i]) - digits);
    *bits = __builtin_bswap64((uint64_t)(all >> (6 * DIGIT_COUNT - 64)));
    return true;
}

static situ_status read_attribute(const char *name, const json_t *value, const zarr_layout *layout,
                                  arena *memory, attribute *out, situ_error *error)
{
    const char *text = zarr_json_text(value);
    if (text && layout->version == 3 && layout->form.kind == FORM_FLOATING && strcmp(name, FILL) == 0) {
        uint64_t bits;
        if (!decode_double(text, &bits))
            return situ_fail(error, SITU_UNSUPPORTED, "its " FILL " is a text, but not a double in base64");
        return make_fill(element_native_form(ELEMENT_DOUBLE), bits, memory, out) ? SITU_OK
                                                                                 : situ_fail_memory(error);
    }
    out->name = copy_text(name, memory);
    return out->name && read_value(value, memory, out) ? SITU_OK : situ_fail_memory(error);
}

situ_status zarr_attributes_read(const json_t *attributes, const zarr_layout *layout, arena *memory,
                                 variable *out, situ_error *error)
{
    out->attributes = ARENA_NEW(memory, attribute, json_object_size(attributes) + 1);
    if (!out->attributes)
        return situ_fail_memory(error);
    /* Version 3's fill value stands only for absent chunks. */
    bool fill_masks = layout->version == 2 && layout->has_fill;
    const char *name;
    const json_t *value;
    json_object_foreach((json_t *)attributes, name, value)
    {
        bool is_of_netcdf = layout->version == 2 && strncasecmp(name, "_nc", 3) == 0;
        if (is_of_netcdf || strcmp(name, DIMENSIONS) == 0 || (fill_masks && strcmp(name, FILL) == 0))
            continue;
        SITU_TRY(read_attribute(name, value, layout, memory, &out->attributes[out->attribute_count], error));
        out->attribute_count++;
    }
    if (fill_masks &&
        !make_fill(layout->form, layout->fill_bits, memory, &out->attributes[out->attribute_count++]))
        return situ_fail_memory(error);
    return SITU_OK;
}

situ_status zarr_dimension_names_read(const json_t *metadata, const json_t *attributes, arena *memory,
                                      variable *out, situ_error *error)
{
    const json_t *names = json_object_get(metadata, "dimension_names");
    names = json_is_array(names) ? names : json_object_get(attributes, DIMENSIONS);
    if (!out->shape.rank || json_array_size(names) != out->shape.rank)
        return SITU_OK;
    out->dimension_names = ARENA_NEW(memory, const char *, out->shape.rank);
    if (!out->dimension_names)
        return situ_fail_memory(error);
    for (size_t i = 0; i < out->shape.rank; i++) {
        const char *name = zarr_json_text(json_array_get(names, i));
        out->dimension_names[i] = copy_text(name ? name : "", memory);
        if (!out->dimension_names[i])
            return situ_fail_memory(error);
    }
    return SITU_OK;
}
