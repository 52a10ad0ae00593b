/*
 * Kernels, general loops and remote calls know only addresses. So a decoded array gets as many as it has
 * bytes, and the thread that faults there fills a *unit* of pages and goes on. That works for any order of
 * access and needs no word from the host. units.c keeps the units within a bound, prediction.c sizes them,
 * and threads in the background fill those that a scan is about to reach, so a serial loop decodes on all
 * cores.
 *
 * Code that keeps coming back to more than the memory holds, as a moving window or an iterative method does,
 * would decode it each time. Its array's units then go to a scratch file, which is mapped like any other.
 */
#include "device/paging/paging.h"

#include <pthread.h>
#include <search.h>
#include <unistd.h>

#include "device/paging/prediction.h"
#include "formats/decoding/pages.h"
#include "formats/decoding/reading.h"
#include "formats/source/scratch.h"

/* Two units of one chunk wait for each other, so there are more threads than cores. */
enum { THREADS_PER_CORE = 2, MOST_THREADS = 64, SCRATCH_UNITS = 8192 };
enum { MOST_NEEDLESS_FAULTS = 1000 };

static struct {
    pthread_mutex_t lock;
    pthread_cond_t filled, queued;
    void *by_address; /* a tree of tsearch */
    unsigned thread_count, wanted_threads;
} paging = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, 0, 0};

/* The left one is the key, and finds the array that it starts in. */
static int compare_places(const void *left, const void *right)
{
    const mapped_range *one = left, *other = right;
    uintptr_t mine = (uintptr_t)one->start, theirs = (uintptr_t)other->start;
    return mine >= theirs ? mine - theirs >= other->size_bytes : -1;
}

static situ_status read_unit(page_unit *unit, bool is_scan, bool is_for_scratch, situ_error *error)
{
    decoded_array *source = unit->array->source;
    uint64_t size_bytes = unit->end - unit->start, end = source->description.shape.size_bytes;
    if (!unit->buffer && !(unit->buffer = pages_allocate(size_bytes)))
        return situ_fail_memory(error);
    byte_range range = {unit->start, (unit->end < end ? unit->end : end) - unit->start};
    if (unit->start < end)
        SITU_TRY(decoded_array_read(source, 0, &range, 1, is_scan, unit->buffer, error));
    if (is_for_scratch &&
        scratch_write(unit->array->scratch, unit->start, unit->buffer, size_bytes, error) == SITU_OK) {
        pages_free(unit->buffer, size_bytes);
        unit->buffer = NULL;
        residency_note_other_work();
    }
    return SITU_OK;
}

/* It lets go of the lock meanwhile. A unit that is not ready afterwards is gone, which may be no failure. */
static situ_status fill(page_unit *unit, situ_error *error)
{
    paged_array *array = unit->array;
    bool is_for_scratch = array->is_in_scratch, is_scan = prediction_is_scan(unit);
    pthread_mutex_unlock(&paging.lock);
    situ_status status = read_unit(unit, is_scan, is_for_scratch, error);
    pthread_mutex_lock(&paging.lock);
    if (status == SITU_OK && is_for_scratch && unit->buffer) { /* The disk is full. */
        units_choose_home(array, false);
        array->scratch_bytes = 0;
    }
    array->written_bytes += status == SITU_OK && !unit->buffer ? unit->end - unit->start : 0;
    if (status == SITU_OK && array->is_in_scratch == !unit->buffer)
        units_advance(unit);
    else
        units_remove(unit);
    pthread_cond_broadcast(&paging.filled);
    return status;
}

/* A failure here is left to the code that comes to the unit, if any does. */
static void *fill_ahead(void *unused)
{
    situ_error ignored;
    pthread_mutex_lock(&paging.lock);
    for (;;) {
        page_unit *unit = units_first_queued();
        if (!unit) {
            pthread_cond_wait(&paging.queued, &paging.lock);
            continue;
        }
        units_advance(unit);
        fill(unit, &ignored);
    }
    return unused;
}

static void wake_threads(void)
{
    while (paging.thread_count < paging.wanted_threads && workers_start_background(fill_ahead))
        paging.thread_count++;
    pthread_cond_broadcast(&paging.queued);
}

static void read_ahead(page_unit *reached)
{
    if (prediction_add_ahead(reached, paging.wanted_threads))
        wake_threads();
}

static void turn_to_scratch(paged_array *array)
{
    situ_error ignored;
    if (!array->scratch_bytes || array->scratch >= 0)
        return;
    uint64_t room_bytes =
        scratch_open(&array->scratch, &ignored) == SITU_OK ? scratch_room_bytes(array->scratch) : 0;
    if (room_bytes < array->scratch_bytes)
        array->scratch_bytes = room_bytes;
    uint64_t unit_bytes = pages_round_up(units_memory_bytes() / 32);
    unit_bytes = unit_bytes < LARGE_PAGE_BYTES ? unit_bytes : LARGE_PAGE_BYTES;
    if (array->scratch_bytes > unit_bytes * SCRATCH_UNITS &&
        array->range.size_bytes <= unit_bytes * SCRATCH_UNITS)
        array->scratch_bytes = unit_bytes * SCRATCH_UNITS;
    while (array->scratch_bytes > unit_bytes * SCRATCH_UNITS)
        unit_bytes *= 2;
    array->scratch_unit_bytes = unit_bytes;
    if (array->scratch_bytes > 2 * units_memory_bytes())
        units_choose_home(array, true);
}

/* A thread loses the race for a unit once. A fault that repeats there is the disk's. */
static situ_status check_needless(const page_unit *unit, situ_error *error)
{
    static _Thread_local uint64_t last_serial;
    static _Thread_local unsigned count;
    count = unit->serial == last_serial ? count + 1 : 0;
    last_serial = unit->serial;
    return count < MOST_NEEDLESS_FAULTS
               ? SITU_OK
               : situ_fail(error, SITU_UNAVAILABLE, "its scratch file cannot be read");
}

static situ_status map_reached(page_unit *unit, situ_error *error)
{
    paged_array *array = unit->array;
    bool is_revisited = prediction_finds_revisits(unit);
    SITU_TRY(units_map(unit, error));
    read_ahead(unit);
    if (is_revisited)
        turn_to_scratch(array);
    return SITU_OK;
}

/* A broken chunk that was merely guessed at is no failure, so a page is tried again by itself. */
static situ_status supply(paged_array *array, uint64_t page, situ_error *error)
{
    for (bool is_alone = false;;) {
        page_unit *unit = units_find(array, page);
        if (!unit)
            unit = is_alone ? units_add(array, page, page, page + pages_unit_bytes())
                            : prediction_add_unit(array, page);
        if (!unit)
            return situ_fail_memory(error);
        if (unit->state == UNIT_MAPPED)
            return check_needless(unit, error);
        if (unit->state == UNIT_READY)
            return map_reached(unit, error);
        if (unit->state == UNIT_FILLING) {
            pthread_cond_wait(&paging.filled, &paging.lock);
            continue;
        }
        bool is_one_page = unit->end - unit->start == pages_unit_bytes();
        units_advance(unit);
        read_ahead(unit);
        situ_status status = fill(unit, error);
        if (status != SITU_OK && is_one_page)
            return status;
        is_alone |= status != SITU_OK;
    }
}

static situ_status supply_at(paged_array *array, uint64_t offset, situ_error *error)
{
    if (prediction_add_strides(array, offset, paging.wanted_threads))
        wake_threads();
    if (supply(array, offset & -pages_unit_bytes(), error) == SITU_OK)
        return SITU_OK;
    const char *name = array->source->description.name;
    return situ_error_prefix(error, "'%s'%s%s%s", array->source->path, *name ? " (" : "", name,
                             *name ? ")" : "");
}

bool paging_supply(uintptr_t place, situ_error *error)
{
    pthread_mutex_lock(&paging.lock);
    mapped_range *const *entry = (mapped_range *const *)tfind(&(mapped_range){.start = (void *)place},
                                                              &paging.by_address, compare_places);
    paged_array *array = entry ? (paged_array *)((char *)*entry - offsetof(paged_array, range)) : NULL;
    situ_error failure;
    bool is_supplied = array && supply_at(array, place - (uintptr_t)array->range.start, &failure) == SITU_OK;
    pthread_mutex_unlock(&paging.lock);
    if (array && !is_supplied)
        *error = failure;
    return is_supplied;
}

void paging_begin_use(void)
{
    units_begin_use();
    residency_begin_use();
}

void paging_end_use(void)
{
    residency_end_use();
    units_end_use();
}

void paging_end_loop(void)
{
    pthread_mutex_lock(&paging.lock);
    prediction_end_loop();
    pthread_mutex_unlock(&paging.lock);
}

uint64_t paging_take_scratch_bytes(paged_array *array)
{
    pthread_mutex_lock(&paging.lock);
    uint64_t written_bytes = array->written_bytes;
    array->written_bytes = 0;
    pthread_mutex_unlock(&paging.lock);
    return written_bytes;
}

uint8_t *paging_start(const paged_array *array)
{
    return array->range.start;
}

static situ_status add_locked(paged_array *array, decoding_limits limits, situ_error *error)
{
    unsigned wanted = workers_core_count() > 1 ? THREADS_PER_CORE * workers_core_count() : 0;
    paging.wanted_threads = wanted < MOST_THREADS ? wanted : MOST_THREADS;
    SITU_TRY(units_add_array(array, decoding_memory_bytes(limits, workers_core_count()) / 2, error));
    if (tsearch(&array->range, &paging.by_address, compare_places))
        return SITU_OK;
    units_remove_array(array);
    return situ_fail_memory(error);
}

/* Code may read the word that the last element is in. */
situ_status paging_open(decoded_array *source, decoding_limits limits, paged_array **out, situ_error *error)
{
    paged_array *array = malloc(sizeof *array);
    if (!array)
        return situ_fail_memory(error);
    uint64_t size_bytes = source->description.shape.size_bytes;
    *array = (paged_array){.source = source,
                           .range.size_bytes = pages_round_up(size_bytes ? size_bytes : 1),
                           .scratch = -1,
                           .scratch_bytes = limits.scratch_bytes};
    pthread_mutex_lock(&paging.lock);
    situ_status status = add_locked(array, limits, error);
    pthread_mutex_unlock(&paging.lock);
    if (status == SITU_OK)
        *out = array;
    else
        free(array);
    return status;
}

void paging_close(paged_array *array)
{
    pthread_mutex_lock(&paging.lock);
    tdelete(&array->range, &paging.by_address, compare_places);
    for (units_choose_home(array, false); array->units.count; units_choose_home(array, false))
        pthread_cond_wait(&paging.filled, &paging.lock);
    units_remove_array(array);
    pthread_mutex_unlock(&paging.lock);
    if (array->scratch >= 0)
        close(array->scratch);
    free(array);
}
