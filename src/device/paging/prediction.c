/*
 * A fault by itself gets one page, so that a few elements decode few chunks. A fault at the end of a unit
 * continues a *run*, and gets more with each step. A short run stops at the end of its row, since code that
 * takes every twelfth row would not want the next. Ahead of a long one, units are filled in the background.
 *
 * A walk down the columns has a run in each row. They show as many other units between two of a run's, and
 * must all fit in memory, so each stays that much shorter.
 */
#include "device/paging/prediction.h"

#include "formats/decoding/pages.h"

enum { GROWTH = 3, MOST_UNIT_BYTES = 2 * LARGE_PAGE_BYTES, LONG_RUN_ROWS = 4, LONG_RUN_BYTES = 16 << 20 };
enum { UNITS_PER_RUN = 3, RUN_BYTES_PER_BYTE_AHEAD = 2 };
enum { REMEMBERED_VISITS = 1 << 15, LEAST_REVISIT_BYTES = 64 << 10, LOOPS_WORTH_SCRATCH = 3 };

typedef struct {
    uint32_t check;
    uint16_t loop, count;
} visit;

static visit visits[REMEMBERED_VISITS];
static uint16_t loop_number;

static uint64_t lesser(uint64_t one, uint64_t other)
{
    return one < other ? one : other;
}

static uint64_t row_bytes_of(const paged_array *array)
{
    return shape_row_bytes(&array->source->description.shape);
}

static bool is_long(const page_unit *unit)
{
    return unit->run_bytes >= LONG_RUN_BYTES || unit->run_bytes / LONG_RUN_ROWS >= row_bytes_of(unit->array);
}

static uint64_t end_after(const page_unit *before)
{
    uint64_t run_count = units_next_serial() - before->serial, row_bytes = row_bytes_of(before->array);
    uint64_t size_bytes = lesser(lesser(GROWTH * before->run_bytes, MOST_UNIT_BYTES),
                                 units_memory_bytes() / UNITS_PER_RUN / run_count + 1);
    uint64_t end = before->end + size_bytes;
    if (size_bytes >= LARGE_PAGE_BYTES)
        end -= end % LARGE_PAGE_BYTES;
    return pages_round_up(is_long(before) ? end : lesser(end, (before->end / row_bytes + 1) * row_bytes));
}

/* Making room may remove the unit before. */
static page_unit *add_unit(paged_array *array, uint64_t page, const page_unit *before)
{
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
    if (!is_long(reached) || reached->run_bytes < LARGE_PAGE_BYTES)
        return false;
    uint64_t limit =
        lesser(reached->end + reached->run_bytes / RUN_BYTES_PER_BYTE_AHEAD, array->range.size_bytes);
    for (const page_unit *last = reached; most-- && last && last->end < limit;) {
        const page_unit *next = units_find(array, last->end);
        if (next ? next->state == UNIT_MAPPED : units_waiting_bytes() > units_memory_bytes() / 3)
            break;
        has_added |= !next;
        last = next ? next : add_unit(array, last->end, last);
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
    return array->revisited_bytes > units_memory_bytes() / 4;
}

void prediction_end_loop(void)
{
    loop_number++;
}
