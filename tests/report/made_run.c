#include "tests/report/made_run.h"

#include <stdio.h>

#include "base/clock.h"

enum { LINES_EACH = 10, TRANSFER_NANOS = 30000, LAUNCH_NANOS = 47000, CYCLE_NANOS = 3 };

static void name_method(void *context, const void *method, code_place *place)
{
    (void)context;
    (void)snprintf(place->method, sizeof place->method, "%s", (const char *)method);
    (void)snprintf(place->file, sizeof place->file, "%s.java", (const char *)method);
    place->is_java = true;
}

static void name_code(void *context, uint32_t device, uint32_t address, code_place *place)
{
    (void)device;
    const made_run *self = context;
    if (address / LINES_EACH < self->method_count) {
        name_method(NULL, self->methods[address / LINES_EACH], place);
        place->line = (int32_t)(address % LINES_EACH);
    } else {
        (void)snprintf(place->method, sizeof place->method, "runtime_%u", address);
    }
}

situ_status made_run_open(made_run *self, uint32_t dpus, const char *const *methods, size_t method_count)
{
    *self = (made_run){.methods = methods, .method_count = method_count};
    SITU_TRY(recorder_create(&self->counters, &(recorder_names){NULL, name_code, name_method, self},
                             &self->recorder, &self->error));
    return recorder_attach(self->recorder, &(device_facts){.count = dpus, .simulated = true}, &self->error);
}

void made_run_launch(made_run *self, recorded_calls calls, uint32_t address, sim_work work)
{
    const device_watcher *watcher = recorder_watcher(self->recorder);
    counter_add(&self->counters, COUNTER_CALLS, calls.count);
    if (recorder_calls(self->recorder, &calls))
        recorder_caller(self->recorder, calls.method, "Main.main(Main.java:7)");

    device_event event = {DEVICE_WRITE,   clock_nanos(), &calls.device, sizeof calls.device, 1,
                          8 * calls.count};
    counter_add(&self->counters, COUNTER_MESSAGES, 1);
    counter_add(&self->counters, COUNTER_BYTES_TO_DEVICE, event.bytes_each);
    counter_add(&self->counters, COUNTER_SIMULATED_TRANSFER_NANOS, TRANSFER_NANOS);
    watcher->see(watcher->context, &event);

    sim_cost cost = {.work = work, .address = address};
    cost.work.cycles <<= SIM_CYCLE_FRACTION_BITS;
    watcher->profiler.collect(watcher->profiler.context, calls.device, &cost, &(uint16_t){0}, 1, &work);
    counter_add(&self->counters, COUNTER_LAUNCHES, 1);
    counter_add(&self->counters, COUNTER_SIMULATED_LAUNCH_NANOS, LAUNCH_NANOS);
    counter_add(&self->counters, COUNTER_SIMULATED_COMPUTE_NANOS, work.cycles * CYCLE_NANOS);
    event.action = DEVICE_LAUNCH;
    event.bytes_each = 0;
    watcher->see(watcher->context, &event);
}
