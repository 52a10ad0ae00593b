/*
 * A span is a run of consecutive indexes: an iteration range, or rows along an array's first dimension.
 *
 * Its ends lie within SPAN_LIMIT of 0, which is as many rows as an array can have and more iterations than a
 * run can make. So the sum or the difference of two ends never overflows. An end that comes from a program's
 * own numbers is worked out in 128 bits, and becomes part of a span only through span_between.
 */
#ifndef SITU_COMPILER_NESTS_SPAN_H
#define SITU_COMPILER_NESTS_SPAN_H

#include <stdbool.h>
#include <stdint.h>

/* It holds any sum or product of two longs. */
typedef __int128 wide;

#define SPAN_LIMIT (INT64_MAX / 2)

/* It is empty if `end` is not above `first`. */
typedef struct {
    int64_t first, end;
} index_span;

static inline wide wide_lesser(wide one, wide other)
{
    return one < other ? one : other;
}

static inline wide wide_greater(wide one, wide other)
{
    return one > other ? one : other;
}

/* It leaves out what lies beyond the limit. */
static inline index_span span_between(wide first, wide end)
{
    return (index_span){(int64_t)wide_lesser(wide_greater(first, -SPAN_LIMIT), SPAN_LIMIT),
                        (int64_t)wide_lesser(wide_greater(end, -SPAN_LIMIT), SPAN_LIMIT)};
}

static inline index_span span_only(wide index)
{
    return span_between(index, index + 1);
}

static inline int64_t span_count(index_span span)
{
    return span.end > span.first ? span.end - span.first : 0;
}

static inline int64_t span_middle(index_span span)
{
    return span.first + span_count(span) / 2;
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
    wide total = span_count(whole);
    return span_between(whole.first + total * part / count, whole.first + total * (part + 1) / count);
}

#endif
