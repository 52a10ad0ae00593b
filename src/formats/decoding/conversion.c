/*
 * The rules are xarray's. `_Unsigned` decides the sign of an integer. A stored value that equals `_FillValue`
 * or a `missing_value` becomes NaN. Any other becomes `stored * scale_factor + add_offset`, in the precision
 * that xarray takes for those attributes, so that the last bit agrees too.
 *
 * Elements are converted a block at a time, in steps that are each one simple loop: put the bytes in order,
 * widen, mask, scale, and change the precision. A step that has nothing to do is left out.
 */
#include "formats/decoding/conversion.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#pragma STDC FP_CONTRACT OFF

enum { BLOCK_LENGTH = 1024 };

typedef union {
    uint8_t bytes[BLOCK_LENGTH * sizeof(double)];
    float singles[BLOCK_LENGTH];
    double doubles[BLOCK_LENGTH];
} block;

static bool is_floating(element_type type)
{
    return element_native_form(type).kind == FORM_FLOATING;
}

static bool is_half(element_form form)
{
    return form.kind == FORM_FLOATING && form.size_bytes == 2;
}

static float half_value(uint16_t bits)
{
    uint32_t size = (uint32_t)(bits & 0x7fff) << 13, result;
    float scaled;
    memcpy(&scaled, &size, sizeof scaled);
    scaled *= 0x1p112F; /* from the bias of one exponent to that of the other, also below the normal range */
    memcpy(&result, &scaled, sizeof result);
    result = ((bits & 0x7c00) == 0x7c00 ? size | 0x7f800000 : result) | (uint32_t)(bits & 0x8000) << 16;
    memcpy(&scaled, &result, sizeof scaled);
    return scaled;
}

/* It has the 64 bits of any integer, and the 53 of a double. */
static long double number_of(const attribute *source, size_t index)
{
    element_form form = source->form;
    const uint8_t *stored = (const uint8_t *)source->values + index * form.size_bytes;
    uint64_t bits = element_decode(form, stored);
    unsigned unused_bits = 64 - 8 * form.size_bytes;
    if (form.kind != FORM_FLOATING)
        return form.kind == FORM_SIGNED ? (long double)((int64_t)(bits << unused_bits) >> unused_bits) : bits;
    union {
        uint64_t bits;
        float single;
        double whole;
    } value = {bits};
    return form.size_bytes == 8   ? value.whole
           : form.size_bytes == 4 ? value.single
                                  : half_value((uint16_t)bits);
}

static float nearest_half(long double value)
{
    int exponent = ilogbl(value);
    long double step = ldexpl(1, (exponent < -14 ? -14 : exponent) - 10);
    return isinf(value) ? (float)value : (float)(nearbyintl(value / step) * step);
}

/* False if no stored element stands for the value. With `_Unsigned`, it may be spelt with either sign. */
static bool stored_bits(element_form form, bool has_either_sign, long double value, uint64_t *out)
{
    *out = 0;
    if (isnan(value))
        return false;
    if (form.kind == FORM_FLOATING) {
        double whole = (double)value;
        float single = is_half(form) ? nearest_half(value) : (float)value;
        memcpy(out, form.size_bytes == 8 ? (void *)&whole : (void *)&single, form.size_bytes == 8 ? 8 : 4);
        return form.size_bytes == 8 || isinf(single) == isinf(whole);
    }
    long double count = ldexpl(1, 8 * form.size_bytes);
    long double least = form.kind == FORM_SIGNED || has_either_sign ? -count / 2 : 0;
    long double end = form.kind != FORM_SIGNED || has_either_sign ? count : count / 2;
    if (value != truncl(value) || value < least || value >= end)
        return false;
    *out = (uint64_t)(value < 0 ? value + count : value);
    return true;
}

static situ_status add_missing(conversion *self, const attribute *source, bool has_either_sign,
                               situ_error *error)
{
    for (size_t i = 0; source && source->kind == ATTRIBUTE_NUMBERS && i < source->count; i++) {
        uint64_t bits;
        bool is_new = stored_bits(self->stored, has_either_sign, number_of(source, i), &bits);
        for (size_t known = 0; known < self->missing_count; known++)
            is_new &= self->missing[known] != bits;
        if (is_new && self->missing_count == MOST_MISSING_VALUES)
            return situ_fail(error, SITU_LIMIT, "it has more missing values than the limit of %d",
                             MOST_MISSING_VALUES);
        if (is_new)
            self->missing[self->missing_count++] = bits;
    }
    return SITU_OK;
}

static situ_status take_factor(const attribute *source, double *out, situ_error *error)
{
    if (source && (source->kind != ATTRIBUTE_NUMBERS || source->count != 1))
        return situ_fail(error, SITU_INVALID, "its %s is not one number; openStored reads it unscaled",
                         source->name);
    *out = source ? (double)number_of(source, 0) : 0;
    return SITU_OK;
}

static bool is_single(const attribute *source)
{
    return source && source->form.kind == FORM_FLOATING && source->form.size_bytes == 4;
}

/* Whether floats of that size hold each stored value exactly. */
static bool holds(size_t float_bytes, element_form form)
{
    return form.kind == FORM_FLOATING ? form.size_bytes <= float_bytes : form.size_bytes < float_bytes;
}

static bool takes_sign(conversion *self, const attribute *source)
{
    if (!source || source->kind != ATTRIBUTE_TEXTS || source->count != 1 ||
        (self->stored.kind != FORM_SIGNED && self->stored.kind != FORM_UNSIGNED))
        return false;
    const char *text = *(const char *const *)source->values;
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0)
        self->stored.kind = strcasecmp(text, "true") == 0 ? FORM_UNSIGNED : FORM_SIGNED;
    return true;
}

static situ_status take_conventions(conversion *self, const variable *source, situ_error *error)
{
    const attribute *scale = variable_attribute(source, "scale_factor");
    const attribute *offset = variable_attribute(source, "add_offset");
    bool has_either_sign = takes_sign(self, variable_attribute(source, "_Unsigned"));
    SITU_TRY(add_missing(self, variable_attribute(source, "_FillValue"), has_either_sign, error));
    SITU_TRY(add_missing(self, variable_attribute(source, "missing_value"), has_either_sign, error));
    SITU_TRY(take_factor(scale, &self->scale, error));
    SITU_TRY(take_factor(offset, &self->offset, error));
    self->scales = scale != NULL;
    self->offsets = offset != NULL;
    bool is_int = self->stored.kind != FORM_FLOATING && self->stored.size_bytes == 4;
    if (scale || offset)
        self->is_single = is_single(scale) && (!offset || (is_single(offset) && !is_int));
    return SITU_OK;
}

static bool fits(const conversion *self, element_type type)
{
    element_form own = element_native_form(type), stored = self->stored;
    if (!is_floating(type))
        return stored.kind != FORM_FLOATING && stored.size_bytes <= own.size_bytes;
    bool is_packed = stored.kind != FORM_FLOATING && (self->scales || self->offsets);
    return holds(own.size_bytes, stored) || is_packed || (type == ELEMENT_DOUBLE && self->missing_count);
}

static situ_status check_type(const conversion *self, const variable *source, situ_error *error)
{
    if (fits(self, self->type))
        return SITU_OK;
    element_type fitting = 0;
    while (!fits(self, fitting))
        fitting++;
    fitting += source->shape.form.kind == FORM_UNSIGNED && fitting < ELEMENT_LONG;
    return situ_fail(error, SITU_INVALID, "its elements are %s; open it with %s",
                     element_name_form(source->shape.form).text, element_class_name(fitting));
}

situ_status conversion_make(const variable *source, const decoding_request *request, conversion *out,
                            situ_error *error)
{
    *out = (conversion){source->shape.form, request->type,
                        .is_single = holds(sizeof(float), source->shape.form)};
    if (is_floating(request->type) && !request->is_stored)
        SITU_TRY(take_conventions(out, source, error));
    return check_type(out, source, error);
}

/* A step reads from anywhere, so it needs types of no alignment. */
#define EACH_STORED_TYPE(X)       \
    X(FORM_SIGNED, 1, int8_t)     \
    X(FORM_SIGNED, 2, int16_t)    \
    X(FORM_SIGNED, 4, int32_t)    \
    X(FORM_SIGNED, 8, int64_t)    \
    X(FORM_UNSIGNED, 1, uint8_t)  \
    X(FORM_UNSIGNED, 2, uint16_t) \
    X(FORM_UNSIGNED, 4, uint32_t) \
    X(FORM_UNSIGNED, 8, uint64_t) \
    X(FORM_FLOATING, 4, float)    \
    X(FORM_FLOATING, 8, double)

#define LOOSE(type) __attribute__((aligned(1), may_alias)) type

#define DEFINE_STEPS(kind, size, type)                                                                   \
    typedef LOOSE(type) loose_##type;                                                                    \
    static void widen_##type(const uint8_t *restrict from, size_t count, element_type result,            \
                             uint8_t *restrict to)                                                       \
    {                                                                                                    \
        const loose_##type *stored = (const loose_##type *)from;                                         \
        for (size_t i = 0; result == ELEMENT_SHORT && i < count; i++)                                    \
            ((loose_short *)to)[i] = (int16_t)stored[i];                                                 \
        for (size_t i = 0; result == ELEMENT_INT && i < count; i++)                                      \
            ((loose_int *)to)[i] = (int32_t)stored[i];                                                   \
        for (size_t i = 0; result == ELEMENT_LONG && i < count; i++)                                     \
            ((loose_long *)to)[i] = (int64_t)stored[i];                                                  \
        for (size_t i = 0; result == ELEMENT_FLOAT && i < count; i++)                                    \
            ((loose_single *)to)[i] = (float)stored[i];                                                  \
        for (size_t i = 0; result == ELEMENT_DOUBLE && i < count; i++)                                   \
            ((loose_whole *)to)[i] = (double)stored[i];                                                  \
    }                                                                                                    \
    static void mask_##type(const uint8_t *restrict from, size_t count, uint64_t bits, bool in_singles,  \
                            uint8_t *restrict to)                                                        \
    {                                                                                                    \
        const loose_##type *stored = (const loose_##type *)from, missing = *(const loose_##type *)&bits; \
        loose_int *singles = (loose_int *)to;                                                            \
        loose_long *doubles = (loose_long *)to;                                                          \
        for (size_t i = 0; in_singles && i < count; i++)                                                 \
            singles[i] ^= (singles[i] ^ single_nan) & -(int32_t)(stored[i] == missing);                  \
        for (size_t i = 0; !in_singles && i < count; i++)                                                \
            doubles[i] ^= (doubles[i] ^ double_nan) & -(int64_t)(stored[i] == missing);                  \
    }

/* They are set by masks of bits, since a store under a condition would not be vectorised. */
static const int32_t single_nan = 0x7fc00000;
static const int64_t double_nan = INT64_C(0x7ff8) << 48;

typedef LOOSE(int16_t) loose_short;
typedef LOOSE(int32_t) loose_int;
typedef LOOSE(int64_t) loose_long;
typedef LOOSE(float) loose_single;
typedef LOOSE(double) loose_whole;
EACH_STORED_TYPE(DEFINE_STEPS)

typedef struct {
    form_kind kind;
    uint8_t size_bytes;
    void (*widen)(const uint8_t *from, size_t count, element_type result, uint8_t *to);
    void (*mask)(const uint8_t *from, size_t count, uint64_t bits, bool in_singles, uint8_t *to);
} stored_steps;

#define AS_STEPS(kind, size, type) {kind, size, widen_##type, mask_##type},
static const stored_steps all_steps[] = {EACH_STORED_TYPE(AS_STEPS)};

/* Of the elements as `normalise` gives them. */
static const stored_steps *steps_for(element_form form)
{
    form_kind kind = form.kind == FORM_BOOLEAN ? FORM_UNSIGNED : form.kind;
    const stored_steps *steps = all_steps;
    while (steps->kind != kind || steps->size_bytes != (is_half(form) ? sizeof(float) : form.size_bytes))
        steps++;
    return steps;
}

static void swap_bytes(const uint8_t *restrict from, size_t count, size_t each_bytes, uint8_t *restrict to)
{
    for (size_t i = 0; each_bytes == 2 && i < count; i++)
        ((loose_uint16_t *)to)[i] = __builtin_bswap16(((const loose_uint16_t *)from)[i]);
    for (size_t i = 0; each_bytes == 4 && i < count; i++)
        ((loose_uint32_t *)to)[i] = __builtin_bswap32(((const loose_uint32_t *)from)[i]);
    for (size_t i = 0; each_bytes == 8 && i < count; i++)
        ((loose_uint64_t *)to)[i] = __builtin_bswap64(((const loose_uint64_t *)from)[i]);
}

static bool needs_swap(element_form form)
{
    return form.big_endian && form.size_bytes > 1;
}

/* Gives the elements as a type of C has them, in one of the blocks unless they are so already. */
static const uint8_t *normalise(element_form form, const uint8_t *from, size_t count, block room[2])
{
    if (needs_swap(form)) {
        swap_bytes(from, count, form.size_bytes, room[0].bytes);
        from = room[0].bytes;
    }
    for (size_t i = 0; is_half(form) && i < count; i++)
        room[1].singles[i] = half_value(((const loose_uint16_t *)from)[i]);
    for (size_t i = 0; form.kind == FORM_BOOLEAN && i < count; i++)
        room[1].bytes[i] = from[i] != 0;
    return is_half(form) || form.kind == FORM_BOOLEAN ? room[1].bytes : from;
}

/* Multiplying by 1 and adding -0 change nothing. */
static void scale(const conversion *self, size_t count, uint8_t *values)
{
    double factor = self->scales ? self->scale : 1, offset = self->offsets ? self->offset : -0.0;
    loose_single *singles = (loose_single *)values;
    loose_whole *doubles = (loose_whole *)values;
    for (size_t i = 0, end = self->is_single ? count : 0; i < end; i++)
        singles[i] = singles[i] * (float)factor + (float)offset;
    for (size_t i = 0, end = self->is_single ? 0 : count; i < end; i++)
        doubles[i] = doubles[i] * factor + offset;
}

static void convert_block(const conversion *self, const stored_steps *steps, const uint8_t *from,
                          size_t count, uint8_t *to)
{
    block room[3];
    bool has_arithmetic = self->scales || self->offsets;
    element_type working = !has_arithmetic ? self->type : self->is_single ? ELEMENT_FLOAT : ELEMENT_DOUBLE;
    uint8_t *values = working == self->type ? to : room[2].bytes;
    from = normalise(self->stored, from, count, room);
    if (working == ELEMENT_BYTE)
        memcpy(values, from, count);
    else
        steps->widen(from, count, working, values);
    if (has_arithmetic)
        scale(self, count, values);
    if (values != to)
        steps_for(element_native_form(working))->widen(values, count, self->type, to);
    for (size_t i = 0; i < self->missing_count; i++)
        steps->mask(from, count, self->missing[i], self->type == ELEMENT_FLOAT, to);
}

bool conversion_is_copy(const conversion *self)
{
    element_form own = element_native_form(self->type), stored = self->stored;
    return stored.size_bytes == own.size_bytes && (stored.kind == FORM_FLOATING) == is_floating(self->type) &&
           stored.kind != FORM_BOOLEAN && !needs_swap(stored) && !self->scales && !self->offsets &&
           !self->missing_count;
}

void conversion_apply(const conversion *self, const uint8_t *from, size_t count, uint8_t *to)
{
    size_t from_bytes = self->stored.size_bytes, to_bytes = element_native_form(self->type).size_bytes;
    if (conversion_is_copy(self)) {
        memcpy(to, from, count * to_bytes);
        return;
    }
    const stored_steps *steps = steps_for(self->stored);
    for (size_t done = 0; done < count; done += BLOCK_LENGTH)
        convert_block(self, steps, from + done * from_bytes,
                      count - done < BLOCK_LENGTH ? count - done : BLOCK_LENGTH, to + done * to_bytes);
}
