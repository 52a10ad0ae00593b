/* Java's element types, the forms in which files store them, and the conversions between the two. */
#ifndef SITU_FORMATS_ELEMENTS_ELEMENT_H
#define SITU_FORMATS_ELEMENTS_ELEMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The order is that of the Java enum ElementType. */
typedef enum {
    ELEMENT_BYTE,
    ELEMENT_SHORT,
    ELEMENT_INT,
    ELEMENT_LONG,
    ELEMENT_FLOAT,
    ELEMENT_DOUBLE,
    ELEMENT_TYPE_COUNT,
} element_type;

/* NumPy's letters. */
typedef enum { FORM_SIGNED = 'i', FORM_UNSIGNED = 'u', FORM_FLOATING = 'f', FORM_BOOLEAN = 'b' } form_kind;

typedef struct {
    form_kind kind;
    uint8_t size_bytes;
    bool big_endian;
} element_form;

static inline bool element_forms_equal(element_form one, element_form other)
{
    return one.kind == other.kind && one.size_bytes == other.size_bytes && one.big_endian == other.big_endian;
}

/* The form that the host and the devices compute with. */
element_form element_native_form(element_type type);
const char *element_class_name(element_type type);

/* A type reads its own form in either byte order, booleans as bytes, and unsigned forms that are no wider. */
bool element_reads(element_type type, element_form form);

/* Whether the type's values are stored just as they are. */
bool element_is_native(element_type type, element_form form);

/* A stored element as its bits in the host's byte order, extended with zeros; and the reverse. */
uint64_t element_decode(element_form form, const uint8_t *stored);
void element_encode(element_form form, uint64_t bits, uint8_t *stored);
void element_convert(element_form from_form, const uint8_t *from, element_form to_form, uint8_t *to,
                     size_t count);

/* The bits of a value of the type, extended by their sign. */
int64_t element_signed(element_type type, uint64_t bits);

/* A value of a type that reads the form survives being stored in it if it has none of these bits. */
uint64_t element_refused_bits(element_type type, element_form form);

/* NumPy's name for a form, such as "float32". The text lasts to the end of the full expression. */
typedef struct {
    char text[16];
} element_form_name;

element_form_name element_name_form(element_form form);

#endif
