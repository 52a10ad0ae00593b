/*
 * Follows numpy.dtype of NumPy 1 and 2 on 64-bit Linux. A type is a name, or a byte order with either a
 * letter or a kind and a size. It may also be written as a record of one unnamed field, or as an array of one
 * element, and numpy.load gives plain elements for both.
 */
#include "formats/numpy/npy_type.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { SPELLING_BYTES = 64 };

static const char orders[] = "<>=|";

/* NumPy numbers its types in this order, and takes a character of that value as the type. */
static const char numbered_letters[] = "?bBhHiIlLqQfdgFDGOSUVMme";

static const struct {
    form_kind kind;
    uint8_t size_bytes;
    const char *letters;
    const char *names; /* each between spaces */
} types[] = {
    {FORM_BOOLEAN, 1, "?", " bool bool_ bool8 "},
    {FORM_SIGNED, 1, "b", " int8 byte "},
    {FORM_SIGNED, 2, "h", " int16 short "},
    {FORM_SIGNED, 4, "i", " int32 intc "},
    {FORM_SIGNED, 8, "lqpn", " int64 int int_ int0 intp long longlong "},
    {FORM_UNSIGNED, 1, "B", " uint8 ubyte "},
    {FORM_UNSIGNED, 2, "H", " uint16 ushort "},
    {FORM_UNSIGNED, 4, "I", " uint32 uintc "},
    {FORM_UNSIGNED, 8, "LQPN", " uint64 uint uint0 uintp ulong ulonglong "},
    {FORM_FLOATING, 2, "e", " float16 half "},
    {FORM_FLOATING, 4, "f", " float32 single "},
    {FORM_FLOATING, 8, "d", " float64 float float_ double "},
};

static const struct {
    const char *meaning;
    const char *letters; /* that start it, alone or before a size */
    const char *names;
} foreign_types[] = {
    {"extended-precision floats", "g", " f12 f16 float96 float128 longdouble longfloat "},
    {"strings", "SUaT", " c str str_ str0 bytes bytes_ bytes0 string_ unicode unicode_ "},
    {"complex numbers", "cFDG",
     " complex complex_ complex64 complex128 complex256 csingle cfloat cdouble clongdouble clongfloat"
     " singlecomplex longcomplex "},
    {"Python objects, stored as a pickle", "O", " object object_ object0 "},
    {"dates", "M", " datetime64 "},
    {"time spans", "m", " timedelta64 "},
    {"raw records", "V", " void void0 "},
};

static bool is_among(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

static bool is_listed(const char *name, size_t length, const char *names)
{
    for (const char *at = names; at[1]; at = strchr(at + 1, ' '))
        if (strcspn(at + 1, " ") == length && memcmp(at + 1, name, length) == 0)
            return true;
    return false;
}

/* A unit, as in "M8[ns]", makes no difference. */
static const char *describe_foreign(const char *code)
{
    size_t length = strcspn(code, "[");
    bool has_letter = length > 0 && strspn(code + 1, "0123456789") == length - 1;
    for (size_t i = 0; i < sizeof foreign_types / sizeof *foreign_types; i++)
        if (is_listed(code, length, foreign_types[i].names) ||
            (has_letter && is_among(*code, foreign_types[i].letters)))
            return foreign_types[i].meaning;
    return "of an unknown type";
}

static situ_status refuse(const char *spelling, const char *meaning, situ_error *error)
{
    char shown[SPELLING_BYTES] = "";
    for (size_t i = 0; spelling[i] && i < sizeof shown - 1; i++)
        shown[i] = (char)(spelling[i] >= ' ' && spelling[i] <= '~' ? spelling[i] : '?');
    return situ_fail(error, SITU_UNSUPPORTED, "its elements ('%s') are %s, which Situ does not read", shown,
                     meaning);
}

static situ_status refuse_structure(situ_error *error)
{
    return situ_fail(error, SITU_UNSUPPORTED,
                     "its elements are arrays, or structured records that are not a list of fields, "
                     "which Situ does not read");
}

/* The code has no mark of byte order. A name allows none. */
static bool find_type(const char *code, size_t length, char order, element_form *form)
{
    char letter = *code;
    if ((uint8_t)letter < sizeof numbered_letters - 1)
        letter = numbered_letters[(uint8_t)letter];
    char *size_end = NULL;
    long size_bytes = length > 1 ? strtol(code + 1, &size_end, 10) : 0;
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        bool has_kind =
            size_end == code + length && *code == (char)types[i].kind && size_bytes == types[i].size_bytes;
        if (has_kind || (length == 1 && is_among(letter, types[i].letters)) ||
            (!order && is_listed(code, length, types[i].names))) {
            *form =
                (element_form){types[i].kind, types[i].size_bytes, order == '>' && types[i].size_bytes > 1};
            return true;
        }
    }
    return false;
}

static char take_order(const char **text)
{
    return is_among(**text, orders) ? *(*text)++ : '\0';
}

/* Passes over a shape such as "1", "()" or "(1,1)". False if it has other than one element. */
static bool take_single_shape(const char **text)
{
    size_t length = strspn(*text, " (),0123456789");
    for (size_t i = 0; i < length; i++)
        if (isdigit((*text)[i]) && ((*text)[i] != '1' || isdigit((*text)[i + 1])))
            return false;
    *text += length;
    return true;
}

/* As in "<1f8" or "f8,": an order before or after a shape, a code, and no second field. */
static situ_status read_fields(const char *spelling, element_form *form, situ_error *error)
{
    const char *code = spelling;
    char first_order = take_order(&code);
    if (!take_single_shape(&code))
        return refuse_structure(error);
    char second_order = take_order(&code);
    size_t length = strcspn(code, ", \t\r\n");
    if (code[length + strspn(code + length, ", \t\r\n")])
        return refuse_structure(error);
    bool is_big = first_order == '>' || second_order == '>';
    bool agree = !first_order || !second_order || (first_order == '>') == (second_order == '>');
    if (agree && find_type(code, length, is_big ? '>' : '\0', form))
        return SITU_OK;
    return refuse(spelling, describe_foreign(code), error);
}

static situ_status read_spelling(const literal *spelling, element_form *form, situ_error *error)
{
    const char *code = spelling->text;
    char order = take_order(&code);
    if (isdigit(*code) || text_starts_with(code, "()") || strchr(code, ','))
        return read_fields(spelling->text, form, error);
    if (find_type(code, spelling->text_bytes - (order != '\0'), order, form))
        return SITU_OK;
    return refuse(spelling->text, describe_foreign(code), error);
}

static bool is_single_shape(const literal *shape)
{
    if (shape->kind == LITERAL_INTEGER)
        return shape->magnitude == 1 && !shape->negative;
    for (const literal *dimension = shape->first; dimension; dimension = dimension->next)
        if (dimension->kind != LITERAL_INTEGER || !is_single_shape(dimension))
            return false;
    return shape->kind == LITERAL_TUPLE || (shape->kind == LITERAL_LIST && shape->first);
}

/* A pair is a type and either a shape, or another type of that size, which adds nothing. */
static situ_status read_pair(const literal *type, element_form *form, situ_error *error)
{
    SITU_TRY(npy_read_type(type, form, error));
    if (type->next->kind != LITERAL_STRING)
        return is_single_shape(type->next) ? SITU_OK : refuse_structure(error);
    element_form other;
    SITU_TRY(read_spelling(type->next, &other, error));
    return other.size_bytes == form->size_bytes ? SITU_OK : refuse_structure(error);
}

situ_status npy_read_type(const literal *description, element_form *form, situ_error *error)
{
    if (description->kind == LITERAL_STRING)
        return read_spelling(description, form, error);
    if (description->kind == LITERAL_TUPLE && description->first && description->first->next)
        return read_pair(description->first, form, error);
    if (description->kind == LITERAL_LIST)
        return refuse_structure(error);
    return situ_fail(error, SITU_INVALID, "its header is broken: descr is not a type");
}

bool npy_measure_foreign(const char *spelling, uint64_t *size_bytes)
{
    enum { CHARACTER_BYTES = 4 };
    take_order(&spelling);
    if (!is_among(*spelling, "SUVcfMm") || !isdigit((uint8_t)spelling[1]))
        return false;
    char *end;
    uint64_t count = strtoull(spelling + 1, &end, 10);
    *size_bytes = count * (*spelling == 'U' ? CHARACTER_BYTES : 1);
    return count <= UINT32_MAX && (!*end || (*end == '[' && is_among(*spelling, "Mm") && !strchr(end, ',')));
}
