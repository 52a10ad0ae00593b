#include "formats/hdf5/program/types.h"

static const struct {
    uint8_t size_bytes, exponent_bits, fraction_bits;
} ieee_formats[] = {{2, 5, 10}, {4, 8, 23}, {8, 11, 52}};

static bool uses_all_bits(hid_t type, size_t size_bytes)
{
    H5T_order_t order = H5Tget_order(type);
    return H5Tget_size(type) == size_bytes && H5Tget_precision(type) == 8 * size_bytes &&
           H5Tget_offset(type) == 0 && (order == H5T_ORDER_LE || order == H5T_ORDER_BE);
}

static number_type number(hid_t type, form_kind kind, uint8_t size_bytes, bool is_as_stored)
{
    bool big_endian = is_as_stored && size_bytes > 1 && H5Tget_order(type) == H5T_ORDER_BE;
    return (number_type){NULL, {kind, size_bytes, big_endian}, is_as_stored};
}

static number_type classify_integer(hid_t type, bool is_signed)
{
    if (H5Tget_precision(type) > 64)
        return (number_type){.refused = "integer of more than 64 bits"};
    uint8_t size_bytes = 1;
    while (size_bytes < 8 && size_bytes < H5Tget_size(type))
        size_bytes *= 2;
    return number(type, is_signed ? FORM_SIGNED : FORM_UNSIGNED, size_bytes, uses_all_bits(type, size_bytes));
}

/* One of another layout becomes the first of float32 and float64 that holds all of its values. */
static number_type classify_floating(hid_t type)
{
    size_t sign_at, exponent_at, exponent_bits, fraction_at, fraction_bits, bias = H5Tget_ebias(type);
    if (H5Tget_fields(type, &sign_at, &exponent_at, &exponent_bits, &fraction_at, &fraction_bits) < 0)
        return (number_type){.refused = "unknown"};
    for (size_t i = 0; i < sizeof ieee_formats / sizeof *ieee_formats; i++) {
        uint8_t size_bytes = ieee_formats[i].size_bytes;
        size_t own_bias = ((size_t)1 << (ieee_formats[i].exponent_bits - 1)) - 1;
        if (exponent_bits > ieee_formats[i].exponent_bits || fraction_bits > ieee_formats[i].fraction_bits ||
            bias > own_bias || ((size_t)1 << exponent_bits) > own_bias + bias + 2)
            continue;
        bool is_ieee = uses_all_bits(type, size_bytes) && sign_at == 8u * size_bytes - 1 &&
                       bias == own_bias && exponent_bits == ieee_formats[i].exponent_bits &&
                       exponent_at == fraction_bits && fraction_bits == ieee_formats[i].fraction_bits &&
                       fraction_at == 0 && H5Tget_norm(type) == H5T_NORM_IMPLIED;
        if (is_ieee || size_bytes > 2)
            return number(type, FORM_FLOATING, size_bytes, is_ieee);
    }
    return (number_type){.refused = "long double"};
}

static bool has_member(hid_t type, const char *name, uint8_t value)
{
    uint8_t found;
    return H5Tenum_valueof(type, name, &found) >= 0 && found == value;
}

/* h5py writes NumPy's booleans as an enumeration. */
static number_type classify_enumeration(hid_t type)
{
    SCOPED_HANDLE base = H5Tget_super(type);
    if (H5Tget_class(base) != H5T_INTEGER || H5Tget_size(base) != H5Tget_size(type))
        return (number_type){.refused = "enumeration of other than integers"};
    number_type found = classify_integer(base, H5Tget_sign(base) == H5T_SGN_2);
    if (found.is_as_stored && found.form.size_bytes == 1 && H5Tget_nmembers(type) == 2 &&
        has_member(type, "FALSE", 0) && has_member(type, "TRUE", 1))
        found.form.kind = FORM_BOOLEAN;
    return found;
}

number_type types_classify(hid_t type)
{
    switch (H5Tget_class(type)) {
    case H5T_INTEGER:
        return classify_integer(type, H5Tget_sign(type) == H5T_SGN_2);
    case H5T_BITFIELD:
        return classify_integer(type, false);
    case H5T_FLOAT:
        return classify_floating(type);
    case H5T_ENUM:
        return classify_enumeration(type);
    case H5T_STRING:
        return (number_type){.refused = "string"};
    case H5T_COMPOUND:
        return (number_type){.refused = "compound"};
    case H5T_VLEN:
        return (number_type){.refused = "variable-length"};
    case H5T_REFERENCE:
        return (number_type){.refused = "reference"};
    case H5T_ARRAY:
        return (number_type){.refused = "array"};
    case H5T_OPAQUE:
        return (number_type){.refused = "opaque"};
    case H5T_TIME:
        return (number_type){.refused = "time"};
    default:
        return (number_type){.refused = "unknown"};
    }
}

hid_t types_in_memory(hid_t stored, element_form form)
{
    number_type own = types_classify(stored);
    if (own.is_as_stored && element_forms_equal(own.form, form))
        return H5Tcopy(stored);
    if (form.kind == FORM_FLOATING)
        return H5Tcopy(form.size_bytes == 4 ? H5T_IEEE_F32LE : H5T_IEEE_F64LE);
    const hid_t bits[] = {H5T_STD_B8LE, H5T_STD_B16LE, H5T_STD_B32LE, H5T_STD_B64LE};
    const hid_t naturals[] = {H5T_STD_U8LE, H5T_STD_U16LE, H5T_STD_U32LE, H5T_STD_U64LE};
    const hid_t integers[] = {H5T_STD_I8LE, H5T_STD_I16LE, H5T_STD_I32LE, H5T_STD_I64LE};
    const hid_t *family = H5Tget_class(stored) == H5T_BITFIELD ? bits
                          : form.kind == FORM_SIGNED           ? integers
                                                               : naturals;
    return H5Tcopy(family[__builtin_ctz(form.size_bytes)]);
}
