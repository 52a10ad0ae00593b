/* JSON values for the page and the trace. Each gives NULL when memory runs out, as jansson's own do. */
#ifndef SITU_REPORT_VALUES_H
#define SITU_REPORT_VALUES_H

#include <jansson.h>
#include <stdint.h>

/* Takes any bytes: UTF-8, Java's modified UTF-8, or a name that was cut. What is neither becomes U+FFFD. */
json_t *value_text(const char *text);

static inline json_t *value_count(uint64_t count)
{
    return json_integer(count > INT64_MAX ? INT64_MAX : (json_int_t)count);
}

/* Takes both, either of which may be NULL, and gives the array with the item at its end. */
json_t *value_append(json_t *array, json_t *item);

#endif
