/*
 * A fault by itself gets one page, so that a few elements decode few chunks. A fault at the end of a unit
 * continues a *run*, and gets more with each step. A short run stops where its row or its chunks end, since
 * code that takes every twelfth row would not want the next. Ahead of a long one, a *scan*, units are filled
 * in the background.
 *
 * When a thread's runs start at even distances, as in a region's series, the first pages of the next few are
 * filled in the background too. That has their chunks decoded in time.
 *
 * A walk down the columns has a run in each row. They show as many other units between two of a run's, and
 * must all fit in memory, so each stays that much shorter.
 */
#include "device/paging/prediction.h"

#include "base/number.h"
#include "formats/decoding/pages.h"

enum { GROWTH = 3, USUAL_UNIT_BYTES = 2 * LARGE_PAGE_BYTES, LONG_RUN_ROWS = 4, LONG_RUN_BYTES = 16 << 20 };
enum { LEAST_STRIP_BYTES = 32 << 10, LEAST_PORTION_BYTES = 4096, FOLLOWED_ARRAYS = 4 };
enum { UNITS_PER_RUN = 3, RUN_BYTES_PER_BYTE_AHEAD = 2 };
enum {
    REMEMBERED_VISITS = 1 << 15,
    LEAST_REVISIT_BYTES = 16 << 10,
    ARRAY_BYTES_PER_REVISIT = 8,
    MOST_REVISITED_BYTES = 1 << 30,
    LOOPS_WORTH_SCRATCH = 3
};

typedef struct {
    uint32_t check;
    uint16_t loop, count;
} visit;

static visit visits[REMEMBERED_VISITS];
static uint16_t loop_number;

static uint64_t row_bytes_of(const paged_array *array)
{
    return shape_row_bytes(&array->source->description.shape);
}

bool prediction_is_scan(const page_unit *unit)
{
    return unit->run_bytes >= LONG_RUN_BYTES || unit->run_bytes / LONG_RUN_ROWS >= row_bytes_of(unit->array);
}

/* Of the row, or of the lines of it that lie in the same chunks as that byte, if those are not few. */
static uint64_t border_after(const paged_array *array, uint64_t offset)
{
    const variable *whole = &array->source->description;
    uint64_t row_bytes = row_bytes_of(array), row_start = offset - offset % row_bytes,
             strip_bytes = row_bytes;
    if (variable_layer_bytes(whole))
        strip_bytes = row_bytes / whole->shape.dimensions[1] *
                      number_lesser(whole->chunk[1], whole->shape.dimensions[1]);
    strip_bytes = strip_bytes < LEAST_STRIP_BYTES ? row_bytes : strip_bytes;
    return row_start + number_lesser(((offset - row_start) / strip_bytes + 1) * strip_bytes, row_bytes);
}

/* A row may lie in thousands of chunks. Then it takes several rows to get a fair part of each. */
static uint64_t most_unit_bytes(const paged_array *array)
{
    const variable *whole = &array->source->description;
    uint64_t size_bytes = variable_layer_bytes(whole) ? LEAST_PORTION_BYTES : 0;
    for (size_t i = 1; size_bytes && i < whole->shape.rank; i++)
        size_bytes =
            number_lesser(size_bytes * ((whole->shape.dimensions[i] - 1) / whole->chunk[i] + 1), UINT32_MAX);
    return size_bytes > USUAL_UNIT_BYTES ? size_bytes : USUAL_UNIT_BYTES;
}

static uint64_t end_after(const page_unit *before)
{
    uint64_t run_count = units_next_serial() - before->serial;
    uint64_t size_bytes =
        number_lesser(number_lesser(GROWTH * before->run_bytes, most_unit_bytes(before->array)),
                      units_memory_bytes() / UNITS_PER_RUN / run_count + 1);
    uint64_t end = before->end + size_bytes;
    if (size_bytes >= LARGE_PAGE_BYTES)
        end -= end % LARGE_PAGE_BYTES;
    return pages_round_up(
        prediction_is_scan(before) ? end : number_lesser(end, border_after(before->array, before->end)));
}

/* Making room may remove the unit before. */
static page_unit *add_unit(paged_array *array, uint64_t page, const page_unit *before)
{
    units_choose_memory(array, before && prediction_is_scan(before) && !array->revisited_bytes);
    uint64_t start = page, end = before ? end_after(before) : page + pages_unit_bytes();
    uint64_t run_bytes = before ? before->run_bytes : 0;
    if (array->is_in_scratch) {
        start -= page % array->scratch_unit_bytes;
        end = start + array->scratch_unit_bytes;
    }
    page_unit *unit = units_add(array, page, start, end);
    if (unit)
        unit->run_bytes += run_bytes;
    return unit;
}

page_unit *prediction_add_unit(paged_array *array, uint64_t page)
{
    return add_unit(array, page, page ? units_find(array, page - 1) : NULL);
}

bool prediction_add_ahead(page_unit *reached, unsigned most)
{
    paged_array *array = reached->array;
    bool has_added = false;
    if (!prediction_is_scan(reached) || reached->run_bytes < LARGE_PAGE_BYTES)
        return false;
    uint64_t limit =
        number_lesser(reached->end + reached->run_bytes / RUN_BYTES_PER_BYTE_AHEAD, array->range.size_bytes);
    for (const page_unit *last = reached; most-- && last && last->end < limit;) {
        const page_unit *next = units_find(array, last->end);
        if (next ? next->state == UNIT_MAPPED : units_waiting_bytes() > units_memory_bytes() / 3)
            break;
        has_added |= !next;
        last = next ? next : add_unit(array, last->end, last);
    }
    return has_added;
}

/* Where one thread's latest run in an array began. */
typedef struct {
    uint64_t serial, offset, stride;
} run_start;

bool prediction_add_strides(paged_array *array, uint64_t offset, unsigned most)
{
    static _Thread_local run_start starts[FOLLOWED_ARRAYS];
    uint64_t page_bytes = pages_unit_bytes(), page = offset & -page_bytes;
    const page_unit *before = page ? units_find(array, page - 1) : NULL;
    if (before && before->state == UNIT_MAPPED)
        return false;
    run_start *last = &starts[array->serial % FOLLOWED_ARRAYS];
    uint64_t stride = offset - last->offset;
    bool is_even = last->serial == array->serial && stride == last->stride, has_added = false;
    *last = (run_start){array->serial, offset, stride};
    for (; is_even && most && (offset += stride) < array->range.size_bytes; most--) {
        page = offset & -page_bytes;
        has_added |= !units_find(array, page) && add_unit(array, page, NULL);
    }
    return has_added;
}

/* Two loops that each go over the array once would not gain by writing it. */
bool prediction_finds_revisits(const page_unit *reached)
{
    paged_array *array = reached->array;
    uint64_t hash =
        (reached->start + (array->serial << 47 | array->serial >> 17)) * UINT64_C(0x9e3779b97f4a7c15);
    visit *known = &visits[(hash >> 40) % REMEMBERED_VISITS];
    uint32_t check = (uint32_t)(hash >> 32 ^ hash >> 8) | 1;
    uint64_t size_bytes = reached->end - reached->start;
    if (known->check != check)
        *known = (visit){check, loop_number, 1};
    else if (++known->count >= LOOPS_WORTH_SCRATCH || known->loop == loop_number)
        array->revisited_bytes += size_bytes > LEAST_REVISIT_BYTES ? size_bytes : LEAST_REVISIT_BYTES;
    known->loop = loop_number;
    return array->revisited_bytes >
           number_lesser(array->range.size_bytes / ARRAY_BYTES_PER_REVISIT, MOST_REVISITED_BYTES);
}

void prediction_end_loop(void)
{
    loop_number++;
}
