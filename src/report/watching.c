/*
 * Records what devices do. The timeline has one thing at each moment: the host's time is what lies between
 * calls, and a call takes its simulated time, or else the measured time that no other call has taken already.
 */
#include "base/clock.h"
#include "report/recording.h"

void recording_add_slice(recorder *self, slice part)
{
    if (self->slices.count < RECORDING_MAX_SLICES && !vector_push(&self->slices, part))
        self->incomplete = true;
}

static void add_stretch(recorder *self, slice part, run_phase phase, uint64_t nanos)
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

static uint64_t take_time(recorder *self, uint64_t moment_nanos)
{
    uint64_t nanos = moment_nanos > self->seen_nanos ? moment_nanos - self->seen_nanos : 0;
    self->seen_nanos += nanos;
    return nanos;
}

static uint64_t take_count(recorder *self, counter_kind kind)
{
    uint64_t before = self->seen_counters[kind];
    self->seen_counters[kind] = counter_get(self->counters, kind);
    return self->seen_counters[kind] - before;
}

void recording_advance(recorder *self, uint64_t moment_nanos)
{
    add_stretch(self, (slice){0}, PHASE_HOST, take_time(self, moment_nanos));
}

/* Gives the method that a launch is for, if it is known. */
static const called_method *charge_devices(recorder *self, const device_event *event)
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

static void see(void *context, const device_event *event)
{
    recorder *self = context;
    if (self->facts.simulated && event->action == DEVICE_FILE_ACCESS)
        return; /* DPUs have no files: it is the host's work */
    pthread_mutex_lock(&self->lock);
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
        add_stretch(self, part, moving, take_count(self, COUNTER_SIMULATED_TRANSFER_NANOS));
        add_stretch(self, part, PHASE_LAUNCH, take_count(self, COUNTER_SIMULATED_LAUNCH_NANOS));
        add_stretch(self, part, PHASE_COMPUTE, take_count(self, COUNTER_SIMULATED_COMPUTE_NANOS));
    } else {
        add_stretch(self, part, event->action == DEVICE_LAUNCH ? PHASE_COMPUTE : moving, measured_nanos);
    }
    pthread_mutex_unlock(&self->lock);
}

static uint32_t locate(void *context, const uint8_t *wram, uint32_t pc)
{
    const recorder_names *names = &((const recorder *)context)->names;
    uint32_t address = names->locate(names->context, wram, pc);
    return address / RECORDING_PAGE_ADDRESSES < RECORDING_CODE_PAGES ? address : 0;
}

static void charge_code(recorder *self, uint32_t dpu, const sim_cost *cost)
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

static void collect(void *context, uint32_t dpu, const sim_cost *costs, const uint16_t *pcs, size_t count,
                    const sim_work *launch)
{
    recorder *self = context;
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < count; i++)
        charge_code(self, dpu, &costs[pcs[i]]);
    if (launch)
        sim_work_add(&self->devices[dpu].work, launch);
    pthread_mutex_unlock(&self->lock);
}

device_watcher recording_watcher(recorder *self)
{
    return (device_watcher){see, self, {self->names.locate ? locate : NULL, collect, self}};
}
