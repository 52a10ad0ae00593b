/* Turns stored elements into the values of a Java type, with the meaning that the CF conventions give them.
 */
#ifndef SITU_FORMATS_DECODING_CONVERSION_H
#define SITU_FORMATS_DECODING_CONVERSION_H

#include "formats/decoding/request.h"
#include "formats/source/variable.h"

enum { MOST_MISSING_VALUES = 16 };

typedef struct {
    element_form stored; /* with the sign that `_Unsigned` gives it */
    element_type type;
    bool is_single; /* the arithmetic is in float, not double */
    bool scales, offsets;
    double scale, offset;
    size_t missing_count;
    uint64_t missing[MOST_MISSING_VALUES]; /* the bits of stored elements, and of floats for float16 */
} conversion;

/* Fails, and names the class that would do, if the type cannot hold the variable's values. */
situ_status conversion_make(const variable *source, const decoding_request *request, conversion *out,
                            situ_error *error);

/* Whether it leaves all bytes as they are. */
bool conversion_is_copy(const conversion *self);

/* Neither side need be aligned, and they do not overlap. */
void conversion_apply(const conversion *self, const uint8_t *from, size_t count, uint8_t *to);

#endif
