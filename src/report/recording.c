/*
 * Lays the calls on the devices out on one line of time, which has one phase at each moment and no gaps. The
 * time between two calls is the host's. A call on simulated devices takes its simulated time, in place of the
 * time that the simulator needed. Any other call takes its measured time, less what an overlapping call of
 * another thread has taken already.
 *
 * `seen_nanos` and `seen_counters` mark how much of the clock and of the counters has been given out, so that
 * nothing is counted twice. Each interval is added to the timelines for the page, and the first
 * RECORDING_MAX_SLICES are also kept one by one, as slices, for the trace.
 */
#include "report/recording.h"

#include "base/clock.h"

void recording_release(recording *self)
{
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
}

void recording_add_slice(recording *self, slice part)
{
    if (self->slices.count < RECORDING_MAX_SLICES && !vector_push(&self->slices, part))
        self->incomplete = true;
}

static void add_interval(recording *self, slice part, run_phase phase, uint64_t nanos)
{
    if (nanos == 0)
        return;
    part.start_nanos = self->whole.end_nanos;
    part.nanos = nanos;
    part.phase = (uint8_t)phase;
    recording_add_slice(self, part);
    timeline_add(&self->whole, phase, nanos);
    if (phase != PHASE_HOST)
        timeline_add(&self->without_host, phase, nanos);
}

static uint64_t take_time(recording *self, uint64_t moment_nanos)
{
    uint64_t nanos = moment_nanos > self->seen_nanos ? moment_nanos - self->seen_nanos : 0;
    self->seen_nanos += nanos;
    return nanos;
}

static uint64_t take_count(recording *self, counter_kind kind)
{
    uint64_t before = self->seen_counters[kind];
    self->seen_counters[kind] = counter_get(self->counters, kind);
    return self->seen_counters[kind] - before;
}

void recording_advance(recording *self, uint64_t moment_nanos)
{
    add_interval(self, (slice){0}, PHASE_HOST, take_time(self, moment_nanos));
}

/* Gives the method that a launch is for, if it is known. */
static const called_method *charge_devices(recording *self, const device_event *event)
{
    const called_method *method = NULL;
    for (size_t i = 0; i < event->count; i++) {
        device_load_row *device = &self->devices[device_event_device(event, i)];
        device->bytes += event->bytes_each;
        if (event->action != DEVICE_LAUNCH)
            continue;
        device->launches += i == 0 || device_event_device(event, i) != device_event_device(event, i - 1);
        method = method ? method : device->next_method;
        device->next_method = NULL;
    }
    return method;
}

void recording_add_event(recording *self, const device_event *event)
{
    recording_advance(self, event->start_nanos);
    uint64_t measured_nanos = take_time(self, clock_nanos());
    slice part = {
        .bytes = take_count(self, COUNTER_BYTES_TO_DEVICE) + take_count(self, COUNTER_BYTES_FROM_DEVICE),
        .method = charge_devices(self, event),
        .devices = (uint32_t)event->count,
        .action = (uint8_t)event->action,
    };
    run_phase moving = event->action == DEVICE_LOAD ? PHASE_LOAD : PHASE_TRANSFER;
    if (self->facts.simulated) {
        add_interval(self, part, moving, take_count(self, COUNTER_SIMULATED_TRANSFER_NANOS));
        add_interval(self, part, PHASE_LAUNCH, take_count(self, COUNTER_SIMULATED_LAUNCH_NANOS));
        add_interval(self, part, PHASE_COMPUTE, take_count(self, COUNTER_SIMULATED_COMPUTE_NANOS));
    } else {
        add_interval(self, part, event->action == DEVICE_LAUNCH ? PHASE_COMPUTE : moving, measured_nanos);
    }
}

void recording_add_cost(recording *self, uint32_t dpu, const sim_cost *cost)
{
    code_cost **page = &self->code_pages[cost->address / RECORDING_PAGE_ADDRESSES];
    if (!*page)
        *page = ARENA_NEW(&self->memory, code_cost, RECORDING_PAGE_ADDRESSES);
    if (!*page) {
        self->incomplete = true;
        return;
    }
    code_cost *sum = &(*page)[cost->address % RECORDING_PAGE_ADDRESSES];
    sim_work_add(&sum->work, &cost->work);
    sum->device = dpu;
}
