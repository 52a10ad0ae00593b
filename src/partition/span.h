/* A run of iterations, or of rows along an array's first dimension. */
#ifndef SITU_PARTITION_SPAN_H
#define SITU_PARTITION_SPAN_H

#include <stdbool.h>
#include <stdint.h>

/* It is empty if `end` is not above `first`. */
typedef struct {
    int64_t first, end;
} index_span;

static inline int64_t span_count(index_span span)
{
    return span.end > span.first ? span.end - span.first : 0;
}

static inline index_span span_within(index_span span, index_span bounds)
{
    index_span common = {span.first > bounds.first ? span.first : bounds.first,
                         span.end < bounds.end ? span.end : bounds.end};
    return span_count(common) ? common : (index_span){0};
}

static inline index_span span_around(index_span one, index_span other)
{
    if (!span_count(one) || !span_count(other))
        return span_count(one) ? one : other;
    return (index_span){one.first < other.first ? one.first : other.first,
                        one.end > other.end ? one.end : other.end};
}

static inline bool span_holds(index_span outer, index_span inner)
{
    return span_count(span_within(inner, outer)) == span_count(inner);
}

/* One of `count` nearly equal parts. */
static inline index_span span_part(index_span whole, int64_t part, int64_t count)
{
    int64_t total = span_count(whole);
    return (index_span){whole.first + total * part / count, whole.first + total * (part + 1) / count};
}

#endif
