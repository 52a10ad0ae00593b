/*
 * The recorder is a recording (recording.h) behind a lock, and it has two sources. The runtime tells it of
 * calls, loop nests and caches. The devices tell it of their work, through a watcher.
 *
 * Nothing is kept for each call. What is told is added to a row for its method, nest, cache or device, and a
 * row is made when its key is first seen. Methods and code are kept as addresses, and get their names only
 * when the files are written, so recording stays cheap.
 */
#include "report/recorder.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "report/recording.h"

struct recorder {
    pthread_mutex_t lock;
    device_watcher watcher;
    recording run;
};

recording *recorder_lock(recorder *self)
{
    pthread_mutex_lock(&self->lock);
    return &self->run;
}

void recorder_unlock(recorder *self)
{
    pthread_mutex_unlock(&self->lock);
}

static void see(void *context, const device_event *event)
{
    recorder *self = context;
    if (self->run.facts.simulated && event->action == DEVICE_FILE_ACCESS)
        return; /* DPUs have no files: it is the host's work */
    recording_add_event(recorder_lock(self), event);
    recorder_unlock(self);
}

static uint32_t locate(void *context, const uint8_t *wram, uint32_t pc)
{
    const recorder_names *names = &((const recorder *)context)->run.names;
    uint32_t address = names->locate(names->context, wram, pc);
    return address / RECORDING_PAGE_ADDRESSES < RECORDING_CODE_PAGES ? address : 0;
}

static void collect(void *context, uint32_t dpu, const sim_cost *costs, const uint16_t *pcs, size_t count,
                    const sim_work *launch)
{
    recording *run = recorder_lock(context);
    for (size_t i = 0; i < count; i++)
        recording_add_cost(run, dpu, &costs[pcs[i]]);
    if (launch)
        sim_work_add(&run->devices[dpu].work, launch);
    recorder_unlock(context);
}

situ_status recorder_create(const situ_counters *counters, const recorder_names *names, recorder **out,
                            situ_error *error)
{
    recorder *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    pthread_mutex_init(&self->lock, NULL);
    self->watcher = (device_watcher){see, self, {names->locate ? locate : NULL, collect, self}};
    self->run.counters = counters;
    self->run.names = *names;
    self->run.start_nanos = self->run.seen_nanos = clock_nanos();
    *out = self;
    return SITU_OK;
}

void recorder_destroy(recorder *self)
{
    if (!self)
        return;
    recording_release(&self->run);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

const device_watcher *recorder_watcher(recorder *self)
{
    return self ? &self->watcher : NULL;
}

situ_status recorder_attach(recorder *self, const device_facts *facts, situ_error *error)
{
    if (!self)
        return SITU_OK;
    recording *run = &self->run;
    run->facts = *facts;
    run->devices = ARENA_NEW(&run->memory, device_load_row, facts->count);
    run->code_pages = ARENA_NEW(&run->memory, code_cost *, RECORDING_CODE_PAGES);
    return run->devices && run->code_pages ? SITU_OK : situ_fail_memory(error);
}

static called_method *find_method(recording *run, const void *method)
{
    const void *key = (const void *)&method;
    called_method *row = table_get(&run->method_of_key, key, sizeof method);
    if (row)
        return row;
    row = ARENA_NEW(&run->memory, called_method, 1);
    if (!row || !vector_reserve(&run->methods, run->methods.count + 1) ||
        !table_put(&run->method_of_key, key, sizeof method, row)) {
        run->incomplete = true;
        return NULL;
    }
    row->method = method;
    run->methods.items[run->methods.count++] = row;
    return row;
}

bool recorder_calls(recorder *self, const recorded_calls *calls)
{
    if (!self)
        return false;
    recording *run = recorder_lock(self);
    called_method *row = find_method(run, calls->method);
    run->devices[calls->device].calls += calls->count;
    run->devices[calls->device].next_method = row;
    if (row) {
        row->constructs = calls->constructs;
        *(calls->batched ? &row->batched_calls : &row->single_calls) += calls->count;
    }
    bool caller_matters = row && !calls->batched && row->single_calls == RECORDING_MANY_SINGLE_CALLS;
    recorder_unlock(self);
    return caller_matters;
}

void recorder_caller(recorder *self, const void *method, const char *caller)
{
    if (!self)
        return;
    recording *run = recorder_lock(self);
    called_method *row = find_method(run, method);
    if (row)
        row->caller = arena_copy(&run->memory, caller, strlen(caller));
    recorder_unlock(self);
}

static nest_row *find_nest(recording *run, const recorded_nest *nest)
{
    table *rows = &run->nest_of_place[nest->offloaded];
    size_t length = strlen(nest->place);
    nest_row *row = table_get(rows, nest->place, length);
    if (row)
        return row;
    row = ARENA_NEW(&run->memory, nest_row, 1);
    const char *place = arena_copy(&run->memory, nest->place, length);
    if (!row || !place || !vector_reserve(&run->nests, run->nests.count + 1) ||
        !table_put(rows, place, length, row))
        return NULL;
    *row = (nest_row){.place = place, .offloaded = nest->offloaded};
    run->nests.items[run->nests.count++] = row;
    return row;
}

static nest_row *add_to_nest(recording *run, const recorded_nest *nest)
{
    nest_row *row = find_nest(run, nest);
    run->incomplete |= !row;
    if (row) {
        (void)snprintf(row->reason, sizeof row->reason, "%s", nest->reason);
        (void)snprintf(row->remedy, sizeof row->remedy, "%s", nest->remedy ? nest->remedy : "");
        row->bytes_on_host += nest->bytes_on_host;
        row->bytes_offloaded += nest->bytes_offloaded;
        row->bytes_moved += nest->bytes_moved;
    }
    return row;
}

void recorder_nest(recorder *self, const recorded_nest *nest)
{
    if (!self)
        return;
    recording *run = recorder_lock(self);
    nest_row *row = add_to_nest(run, nest);
    if (row) {
        row->runs++;
        recording_add_slice(run, (slice){.start_nanos = run->whole.end_nanos, .nest = row});
    }
    recorder_unlock(self);
}

void recorder_blame(recorder *self, const recorded_nest *nest)
{
    if (!self)
        return;
    (void)add_to_nest(recorder_lock(self), nest);
    recorder_unlock(self);
}

void recorder_kernel(recorder *self, const char *symbol, const char *place)
{
    if (!self)
        return;
    recording *run = recorder_lock(self);
    if (!table_get(&run->place_of_kernel, symbol, strlen(symbol))) {
        char *copy = arena_copy(&run->memory, place, strlen(place));
        run->incomplete |= !copy || !table_put(&run->place_of_kernel, symbol, strlen(symbol), copy);
    }
    recorder_unlock(self);
}

static cache_row *find_cache(recording *run, const char *name)
{
    size_t length = strlen(name);
    cache_row *row = table_get(&run->cache_of_name, name, length);
    if (row)
        return row;
    row = ARENA_NEW(&run->memory, cache_row, 1);
    const char *copy = arena_copy(&run->memory, name, length);
    if (!row || !copy || !vector_reserve(&run->caches, run->caches.count + 1) ||
        !table_put(&run->cache_of_name, name, length, row))
        return NULL;
    row->name = copy;
    run->caches.items[run->caches.count++] = row;
    return row;
}

#define AS_ADDITION(member) row->counts.member += counts->member - recorded->member;

void recorder_cache(recorder *self, const char *name, const cache_counters *counts, cache_counters *recorded)
{
    if (!self)
        return;
    recording *run = recorder_lock(self);
    cache_row *row = find_cache(run, name);
    if (row) {
        RECORDING_CACHE_COUNTERS(AS_ADDITION)
    }
    run->incomplete |= !row;
    recorder_unlock(self);
    *recorded = *counts;
}
