#include "formats/elements/element.h"

#include <stdio.h>
#include <string.h>

#include "base/copy.h"

static const struct {
    const char *class_name;
    element_form form;
} types[ELEMENT_TYPE_COUNT] = {
    [ELEMENT_BYTE] = {"ByteArray", {FORM_SIGNED, 1, false}},
    [ELEMENT_SHORT] = {"ShortArray", {FORM_SIGNED, 2, false}},
    [ELEMENT_INT] = {"IntArray", {FORM_SIGNED, 4, false}},
    [ELEMENT_LONG] = {"LongArray", {FORM_SIGNED, 8, false}},
    [ELEMENT_FLOAT] = {"FloatArray", {FORM_FLOATING, 4, false}},
    [ELEMENT_DOUBLE] = {"DoubleArray", {FORM_FLOATING, 8, false}},
};

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the host shares the devices' byte order");

element_form element_native_form(element_type type)
{
    return types[type].form;
}

const char *element_class_name(element_type type)
{
    return types[type].class_name;
}

bool element_reads(element_type type, element_form form)
{
    element_form own = types[type].form;
    if (form.kind == FORM_BOOLEAN)
        return type == ELEMENT_BYTE;
    if (form.kind == FORM_UNSIGNED)
        return own.kind == FORM_SIGNED && form.size_bytes <= own.size_bytes;
    return form.kind == own.kind && form.size_bytes == own.size_bytes;
}

bool element_is_native(element_type type, element_form form)
{
    return form.size_bytes == types[type].form.size_bytes && !form.big_endian && form.kind != FORM_BOOLEAN;
}

static uint64_t in_order(element_form form, uint64_t bits)
{
    return form.big_endian ? __builtin_bswap64(bits) >> (64 - 8 * form.size_bytes) : bits;
}

uint64_t element_decode(element_form form, const uint8_t *stored)
{
    uint64_t bits = 0;
    copy_small(&bits, stored, form.size_bytes);
    return in_order(form, bits);
}

void element_encode(element_form form, uint64_t bits, uint8_t *stored)
{
    bits = in_order(form, bits);
    copy_small(stored, &bits, form.size_bytes);
}

void element_convert(element_form from_form, const uint8_t *from, element_form to_form, uint8_t *to,
                     size_t count)
{
    if (from_form.size_bytes == to_form.size_bytes && from_form.big_endian == to_form.big_endian) {
        memcpy(to, from, count * to_form.size_bytes);
        return;
    }
    for (size_t i = 0; i < count; i++)
        element_encode(to_form, element_decode(from_form, from + i * from_form.size_bytes),
                       to + i * to_form.size_bytes);
}

int64_t element_signed(element_type type, uint64_t bits)
{
    unsigned unused_bits = 64 - 8 * types[type].form.size_bytes;
    return (int64_t)(bits << unused_bits) >> unused_bits;
}

uint64_t element_refused_bits(element_type type, element_form form)
{
    if (form.kind == FORM_BOOLEAN)
        return ~(uint64_t)1;
    return form.size_bytes == types[type].form.size_bytes ? 0 : UINT64_MAX << 8 * form.size_bytes;
}

element_form_name element_name_form(element_form form)
{
    element_form_name name = {"bool"};
    const char *integer = form.kind == FORM_SIGNED ? "int" : "uint";
    if (form.kind != FORM_BOOLEAN)
        snprintf(name.text, sizeof name.text, "%s%d", form.kind == FORM_FLOATING ? "float" : integer,
                 8 * form.size_bytes);
    return name;
}
