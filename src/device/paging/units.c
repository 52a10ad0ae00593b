/*
 * An array's addresses map an empty file, so an access raises SIGBUS. A unit is filled elsewhere and then
 * moved over its place in one step, and goes when the empty file is mapped there again. So other threads see
 * either its bytes or a fault.
 *
 * When memory is full, the array that holds most gives up its oldest unit. Thus a mask or a table that a scan
 * uses again and again stays.
 *
 * The system would clear each new page, which takes as long as filling it. So the new unit takes over the old
 * one's pages, if it can. That leaves zeros in their place for a moment, so no other code may be running.
 */
#include "device/paging/units.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "formats/decoding/pages.h"

/* A process may have about 65,000 mappings, and a unit may add two. */
enum { MOST_UNITS = 8192, SCAN_SHARE = 4 };

static struct {
    LIST_HEAD(, paged_array) arrays;
    TAILQ_HEAD(, page_unit) queued;
    uint64_t most_memory_bytes, memory_bytes, held_bytes, waiting_bytes, serial, array_count;
    int empty_file;
    _Atomic unsigned users;
    atomic_bool is_taking_pages;
} all = {.queued = TAILQ_HEAD_INITIALIZER(all.queued), .empty_file = -1};

/* A user counts itself before it looks, so it is either seen by take_pages or waits for it. */
void units_begin_use(void)
{
    all.users++;
    while (all.is_taking_pages)
        sched_yield();
}

void units_end_use(void)
{
    all.users--;
}

static situ_status fail_mapping(situ_error *error)
{
    return situ_fail(error, SITU_UNAVAILABLE, "cannot map its decoded elements: %s", strerror(errno));
}

static uint8_t *place_of(const paged_array *array, uint64_t offset)
{
    return (uint8_t *)array->range.start + offset;
}

static bool map_file(const paged_array *array, int descriptor, uint64_t start, uint64_t end)
{
    return mmap(place_of(array, start), end - start, PROT_READ, MAP_SHARED | MAP_FIXED, descriptor,
                (off_t)start) != MAP_FAILED;
}

situ_status units_add_array(paged_array *array, uint64_t memory_bytes, situ_error *error)
{
    if (all.empty_file < 0 && (all.empty_file = memfd_create("situ-unfilled", MFD_CLOEXEC)) < 0)
        return fail_mapping(error);
    if (!(array->range.start = pages_reserve(array->range.size_bytes)))
        return fail_mapping(error);
    if (!map_file(array, all.empty_file, 0, array->range.size_bytes)) {
        fail_mapping(error);
        pages_free(array->range.start, array->range.size_bytes);
        return error->status;
    }
    TAILQ_INIT(&array->by_age);
    LIST_INSERT_HEAD(&all.arrays, array, link);
    array->serial = ++all.array_count;
    all.most_memory_bytes = all.memory_bytes = memory_bytes;
    return SITU_OK;
}

void units_remove_array(paged_array *array)
{
    units_choose_home(array, false);
    LIST_REMOVE(array, link);
    pages_free(array->range.start, array->range.size_bytes);
    vector_release(&array->units);
}

void units_choose_memory(const paged_array *array, bool is_scan)
{
    bool is_crowded = variable_layer_bytes(&array->source->description) > all.most_memory_bytes / 2;
    all.memory_bytes = all.most_memory_bytes / (is_scan && is_crowded ? SCAN_SHARE : 1);
}

uint64_t units_memory_bytes(void)
{
    return all.memory_bytes;
}

uint64_t units_waiting_bytes(void)
{
    return all.waiting_bytes;
}

uint64_t units_next_serial(void)
{
    return all.serial;
}

page_unit *units_first_queued(void)
{
    return TAILQ_FIRST(&all.queued);
}

/* Of the first unit that ends after that byte. */
static size_t index_after(const paged_array *array, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = array->units.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (array->units.items[middle]->end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

page_unit *units_find(const paged_array *array, uint64_t offset)
{
    size_t index = index_after(array, offset);
    page_unit *unit = index < array->units.count ? array->units.items[index] : NULL;
    return unit && unit->start <= offset ? unit : NULL;
}

static uint64_t size_of(const page_unit *unit)
{
    return unit->end - unit->start;
}

static uint64_t room_of(const paged_array *array)
{
    return array->is_in_scratch ? array->scratch_bytes : all.memory_bytes;
}

/* A small unit counts for more, which bounds their number. */
static void charge(page_unit *unit, int64_t sign)
{
    paged_array *array = unit->array;
    if (!unit->charged_bytes)
        unit->charged_bytes =
            size_of(unit) > room_of(array) / MOST_UNITS ? size_of(unit) : room_of(array) / MOST_UNITS;
    array->held_bytes += sign * unit->charged_bytes;
    all.held_bytes += array->is_in_scratch ? 0 : sign * unit->charged_bytes;
    chunk_cache_note_mapped(all.held_bytes);
}

void units_remove(page_unit *unit)
{
    paged_array *array = unit->array;
    if (unit->state == UNIT_QUEUED)
        TAILQ_REMOVE(&all.queued, unit, among_queued);
    if (unit->state != UNIT_MAPPED)
        all.waiting_bytes -= size_of(unit);
    else if (!map_file(array, all.empty_file, unit->start, unit->end))
        array->has_stray_pages = true;
    if (array->is_in_scratch && !array->has_stray_pages)
        (void)fallocate(array->scratch, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)unit->start,
                        (off_t)size_of(unit));
    pages_free(unit->buffer, size_of(unit));
    charge(unit, -1);
    TAILQ_REMOVE(&array->by_age, unit, by_age);
    size_t index = index_after(array, unit->start);
    memmove((void *)&array->units.items[index], (void *)&array->units.items[index + 1],
            (--array->units.count - index) * sizeof(page_unit *));
    free(unit);
}

static page_unit *oldest_of(const paged_array *array)
{
    page_unit *unit = TAILQ_FIRST(&array->by_age);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it misreads TAILQ_REMOVE */
    while (unit && unit->state == UNIT_FILLING)
        unit = TAILQ_NEXT(unit, by_age);
    return unit;
}

/* NULL if it cannot. The unit is to be removed at once. */
static uint8_t *take_pages(const page_unit *unit)
{
    uint8_t *pages = NULL;
    all.is_taking_pages = true;
    if (all.users == 1 && (pages = pages_reserve(size_of(unit)))) {
        uint8_t *place = place_of(unit->array, unit->start);
        if (mremap(place, size_of(unit), size_of(unit), MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP,
                   pages) == MAP_FAILED) {
            pages_free(pages, size_of(unit));
            pages = NULL;
        } else if (!map_file(unit->array, all.empty_file, unit->start, unit->end)) {
            memcpy(place, pages, size_of(unit));
        }
    }
    all.is_taking_pages = false;
    return pages;
}

static paged_array *largest_in_memory(paged_array *largest)
{
    paged_array *array;
    LIST_FOREACH (array, &all.arrays, link)
        if (!array->is_in_scratch && array->held_bytes > largest->held_bytes)
            largest = array;
    return largest;
}

/* Gives pages of that size, or NULL. */
static uint8_t *make_room(paged_array *array, uint64_t size_bytes)
{
    uint8_t *pages = NULL;
    while ((array->is_in_scratch ? array->held_bytes : all.held_bytes) + size_bytes > room_of(array)) {
        page_unit *oldest = oldest_of(array->is_in_scratch ? array : largest_in_memory(array));
        if (!oldest)
            break;
        if (!pages && !array->is_in_scratch && oldest->state == UNIT_MAPPED && size_of(oldest) == size_bytes)
            pages = take_pages(oldest);
        units_remove(oldest);
    }
    return pages;
}

page_unit *units_add(paged_array *array, uint64_t offset, uint64_t start, uint64_t end)
{
    page_unit *unit = malloc(sizeof *unit);
    if (!unit || !vector_reserve(&array->units, array->units.count + 1)) {
        free(unit);
        return NULL;
    }
    uint8_t *pages = make_room(array, end - start);
    size_t index = index_after(array, offset);
    page_unit **units = array->units.items;
    uint64_t least = index ? units[index - 1]->end : 0;
    uint64_t most = index < array->units.count ? units[index]->start : array->range.size_bytes;
    *unit =
        (page_unit){array, start > least ? start : least, end < most ? end : most, .serial = all.serial++};
    unit->run_bytes = size_of(unit);
    if (size_of(unit) == end - start)
        unit->buffer = pages;
    else
        pages_free(pages, end - start);
    memmove((void *)&units[index + 1], (void *)&units[index],
            (array->units.count++ - index) * sizeof(page_unit *));
    units[index] = unit;
    TAILQ_INSERT_TAIL(&array->by_age, unit, by_age);
    TAILQ_INSERT_TAIL(&all.queued, unit, among_queued);
    all.waiting_bytes += size_of(unit);
    charge(unit, 1);
    return unit;
}

void units_advance(page_unit *unit)
{
    if (unit->state++ == UNIT_QUEUED)
        TAILQ_REMOVE(&all.queued, unit, among_queued);
}

/* It becomes the newest, since it may have waited long. */
situ_status units_map(page_unit *unit, situ_error *error)
{
    paged_array *array = unit->array;
    if (unit->buffer ? mremap(unit->buffer, size_of(unit), size_of(unit), MREMAP_MAYMOVE | MREMAP_FIXED,
                              place_of(array, unit->start)) == MAP_FAILED
                     : !map_file(array, array->scratch, unit->start, unit->end))
        return fail_mapping(error);
    unit->buffer = NULL;
    unit->state = UNIT_MAPPED;
    all.waiting_bytes -= size_of(unit);
    TAILQ_REMOVE(&array->by_age, unit, by_age);
    TAILQ_INSERT_TAIL(&array->by_age, unit, by_age);
    return SITU_OK;
}

/* Residency would turn pages in memory into zeros, so it must never see any. */
void units_choose_home(paged_array *array, bool is_in_scratch)
{
    for (page_unit *unit; (unit = oldest_of(array));)
        units_remove(unit);
    if (array->is_in_scratch == is_in_scratch || (is_in_scratch && array->has_stray_pages))
        return;
    all.held_bytes += is_in_scratch ? -array->held_bytes : array->held_bytes;
    array->is_in_scratch = is_in_scratch;
    (is_in_scratch ? residency_add : residency_remove)(&array->range);
}
