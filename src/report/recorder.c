#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "report/recording.h"

situ_status recorder_create(const situ_counters *counters, const recorder_names *names, recorder **out,
                            situ_error *error)
{
    recorder *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    pthread_mutex_init(&self->lock, NULL);
    self->counters = counters;
    self->names = *names;
    self->watcher = recording_watcher(self);
    self->start_nanos = self->seen_nanos = clock_nanos();
    *out = self;
    return SITU_OK;
}

void recorder_destroy(recorder *self)
{
    if (!self)
        return;
    vector_release(&self->slices);
    table_release(&self->method_of_key);
    vector_release(&self->methods);
    table_release(&self->nest_of_place[false]);
    table_release(&self->nest_of_place[true]);
    vector_release(&self->nests);
    table_release(&self->place_of_kernel);
    table_release(&self->cache_of_name);
    vector_release(&self->caches);
    arena_release(&self->memory);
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
    self->facts = *facts;
    self->devices = ARENA_NEW(&self->memory, device_load_row, facts->count);
    self->code_pages = ARENA_NEW(&self->memory, code_cost *, RECORDING_CODE_PAGES);
    return self->devices && self->code_pages ? SITU_OK : situ_fail_memory(error);
}

static called_method *find_method(recorder *self, const void *method)
{
    const void *key = (const void *)&method;
    called_method *row = table_get(&self->method_of_key, key, sizeof method);
    if (row)
        return row;
    row = ARENA_NEW(&self->memory, called_method, 1);
    if (!row || !vector_reserve(&self->methods, self->methods.count + 1) ||
        !table_put(&self->method_of_key, key, sizeof method, row)) {
        self->incomplete = true;
        return NULL;
    }
    row->method = method;
    self->methods.items[self->methods.count++] = row;
    return row;
}

bool recorder_calls(recorder *self, const recorded_calls *calls)
{
    if (!self)
        return false;
    pthread_mutex_lock(&self->lock);
    called_method *row = find_method(self, calls->method);
    self->devices[calls->device].calls += calls->count;
    self->devices[calls->device].next_method = row;
    if (row) {
        row->constructs = calls->constructs;
        *(calls->batched ? &row->batched_calls : &row->single_calls) += calls->count;
    }
    bool caller_matters = row && !calls->batched && row->single_calls == RECORDING_MANY_SINGLE_CALLS;
    pthread_mutex_unlock(&self->lock);
    return caller_matters;
}

void recorder_caller(recorder *self, const void *method, const char *caller)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    called_method *row = find_method(self, method);
    if (row)
        row->caller = arena_copy(&self->memory, caller, strlen(caller));
    pthread_mutex_unlock(&self->lock);
}

static nest_row *find_nest(recorder *self, const recorded_nest *nest)
{
    table *rows = &self->nest_of_place[nest->offloaded];
    size_t length = strlen(nest->place);
    nest_row *row = table_get(rows, nest->place, length);
    if (row)
        return row;
    row = ARENA_NEW(&self->memory, nest_row, 1);
    const char *place = arena_copy(&self->memory, nest->place, length);
    if (!row || !place || !vector_reserve(&self->nests, self->nests.count + 1) ||
        !table_put(rows, place, length, row))
        return NULL;
    *row = (nest_row){.place = place, .offloaded = nest->offloaded};
    self->nests.items[self->nests.count++] = row;
    return row;
}

void recorder_nest(recorder *self, const recorded_nest *nest)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    nest_row *row = find_nest(self, nest);
    if (row) {
        (void)snprintf(row->reason, sizeof row->reason, "%s", nest->reason);
        row->runs++;
        row->bytes_on_host += nest->bytes_on_host;
        row->bytes_offloaded += nest->bytes_offloaded;
        recording_add_slice(self, (slice){.start_nanos = self->whole.end_nanos, .nest = row});
    }
    self->incomplete |= !row;
    pthread_mutex_unlock(&self->lock);
}

void recorder_kernel(recorder *self, const char *symbol, const char *place)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    if (!table_get(&self->place_of_kernel, symbol, strlen(symbol))) {
        char *copy = arena_copy(&self->memory, place, strlen(place));
        self->incomplete |= !copy || !table_put(&self->place_of_kernel, symbol, strlen(symbol), copy);
    }
    pthread_mutex_unlock(&self->lock);
}

static cache_row *find_cache(recorder *self, const char *name)
{
    size_t length = strlen(name);
    cache_row *row = table_get(&self->cache_of_name, name, length);
    if (row)
        return row;
    row = ARENA_NEW(&self->memory, cache_row, 1);
    const char *copy = arena_copy(&self->memory, name, length);
    if (!row || !copy || !vector_reserve(&self->caches, self->caches.count + 1) ||
        !table_put(&self->cache_of_name, name, length, row))
        return NULL;
    row->name = copy;
    self->caches.items[self->caches.count++] = row;
    return row;
}

#define AS_ADDITION(member) row->counts.member += counts->member - recorded->member;

void recorder_cache(recorder *self, const char *name, const cache_counters *counts, cache_counters *recorded)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    cache_row *row = find_cache(self, name);
    if (row) {
        RECORDING_CACHE_COUNTERS(AS_ADDITION)
    }
    self->incomplete |= !row;
    pthread_mutex_unlock(&self->lock);
    *recorded = *counts;
}
