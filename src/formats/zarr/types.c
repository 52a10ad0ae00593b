#include "formats/zarr/types.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

static const element_form forms[] = {
    {FORM_BOOLEAN, 1, false},  {FORM_SIGNED, 1, false},   {FORM_SIGNED, 2, false},
    {FORM_SIGNED, 4, false},   {FORM_SIGNED, 8, false},   {FORM_UNSIGNED, 1, false},
    {FORM_UNSIGNED, 2, false}, {FORM_UNSIGNED, 4, false}, {FORM_UNSIGNED, 8, false},
    {FORM_FLOATING, 2, false}, {FORM_FLOATING, 4, false}, {FORM_FLOATING, 8, false},
};

/* Such as "<f4". NumPy also takes "f4", in the host's byte order. */
static bool is_spelled(const char *name, element_form form)
{
    name += *name == '<' || *name == '>' || (*name == '|' && form.size_bytes == 1);
    return name[0] == (char)form.kind && name[1] == '0' + form.size_bytes && !name[2];
}

bool zarr_type_form(int version, const json_t *type, element_form *out)
{
    const char *name = zarr_json_name(type);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        if (version == 2 ? is_spelled(name, forms[i]) : strcmp(name, element_name_form(forms[i]).text) == 0) {
            *out = forms[i];
            out->big_endian = *name == '>' && out->size_bytes > 1;
            return true;
        }
    }
    return false;
}

const char *zarr_type_name(int version, const json_t *type)
{
    static const struct {
        char letter;
        const char *name;
    } kinds[] = {{'c', "complex"}, {'M', "datetime64"},       {'m', "timedelta64"}, {'S', "string"},
                 {'U', "string"},  {'O', "string or object"}, {'V', "raw bytes"}};
    if (json_is_array(type))
        return "structured";
    const char *name = zarr_json_name(type);
    for (size_t i = 0; version == 2 && *name && i < sizeof kinds / sizeof *kinds; i++)
        if (name[1] == kinds[i].letter)
            return kinds[i].name;
    return *name ? name : "unnamed";
}

static uint64_t all_bits(element_form form)
{
    return UINT64_MAX >> (64 - 8 * form.size_bytes);
}

static uint64_t round_to_form(double number, element_form form)
{
    _Float16 half = (_Float16)number;
    float single = (float)number;
    uint64_t bits = 0;
    memcpy(&bits,
           form.size_bytes == 2   ? (void *)&half
           : form.size_bytes == 4 ? (void *)&single
                                  : &number,
           form.size_bytes);
    return bits;
}

static bool floating_bits(const json_t *value, element_form form, uint64_t *out)
{
    const char *text = zarr_json_text(value);
    if (text && text_starts_with(text, "0x"))
        return number_parse(text, out) && *out <= all_bits(form);
    double number;
    if (zarr_json_is(value, "NaN"))
        number = NAN;
    else if (zarr_json_is(value, "Infinity") || zarr_json_is(value, "+Infinity"))
        number = INFINITY;
    else if (zarr_json_is(value, "-Infinity"))
        number = -INFINITY;
    else if (!zarr_json_double(value, &number))
        return false;
    *out = round_to_form(number, form);
    return true;
}

/* Some writers give a whole number as 0.0, or a boolean as 0. */
static bool integer_bits(const json_t *value, element_form form, uint64_t *out)
{
    uint64_t most = form.kind == FORM_BOOLEAN ? 1 : all_bits(form) >> (form.kind == FORM_SIGNED);
    if (zarr_json_unsigned(value, out))
        return *out <= most;
    int64_t number = json_is_boolean(value) ? json_is_true(value) : json_integer_value(value);
    double real = json_real_value(value);
    if (json_is_real(value) && real == trunc(real) && real >= -0x1p63 && real < 0x1p63)
        number = (int64_t)real;
    else if (!json_is_integer(value) && !json_is_boolean(value))
        return false;
    *out = (uint64_t)number & all_bits(form);
    return number < 0 ? form.kind == FORM_SIGNED && ~(uint64_t)number <= most : (uint64_t)number <= most;
}

bool zarr_fill_bits(const json_t *value, element_form form, uint64_t *out)
{
    return (form.kind == FORM_FLOATING ? floating_bits : integer_bits)(value, form, out);
}
