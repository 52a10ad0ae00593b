#include "runtime/offload/outcome_notes.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "report/recorder.h"
#include "runtime/offload/explain.h"

static uint64_t bytes_so_far(const situ_session *session)
{
    return counter_get(&session->counters, COUNTER_BYTES_TO_DEVICE) +
           counter_get(&session->counters, COUNTER_BYTES_FROM_DEVICE);
}

void outcome_notes_begin(attempt *self)
{
    self->bytes_before = bytes_so_far(attempt_owner(self)->session);
}

void outcome_notes_add_obstacle(attempt *self, const char *remedy, const char *format, ...)
{
    obstacle added = {.remedy = remedy};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(added.reason, sizeof added.reason, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < self->obstacle_count; i++) {
        if (strcmp(self->obstacles[i].reason, added.reason) == 0)
            return;
    }
    if (self->obstacle_count < MOST_OBSTACLES)
        self->obstacles[self->obstacle_count++] = added;
}

static const char *use_of(const array_facts *known)
{
    if (known->is_summed)
        return "adds into";
    return !known->is_written ? "reads" : known->is_read ? "updates" : "writes";
}

static void print_sizes(const attempt *self, FILE *out)
{
    const nest_facts *facts = self->facts;
    fprintf(out, "%" PRId64 " iteration%s", facts->iterations, facts->iterations == 1 ? "" : "s");
    for (size_t i = 0; i < facts->nest->arrays.count; i++) {
        if (facts->arrays[i].is_read || facts->arrays[i].is_written) {
            fprintf(out, "; %s ", use_of(&facts->arrays[i]));
            operand_print(&self->frame.arrays[i], out);
        }
    }
}

static void print_reason(const attempt *self, FILE *out)
{
    fputs(self->reason, out);
    if (self->outcome > OUTCOME_SPLIT || !self->facts)
        return;
    const nest_facts *facts =
        self->outcome == OUTCOME_SPLIT ? self->loop->on_devices.plan.facts : self->facts;
    if (facts->serial_reason)
        fprintf(out, "; serial, since %s", facts->serial_reason);
    else
        fprintf(out, "; parallel, in %zu range%s on %zu device%s", self->range_count,
                self->range_count == 1 ? "" : "s", self->device_count, self->device_count == 1 ? "" : "s");
    if (self->completed_share < 1)
        fputs("; the host took over where it left the loop early", out);
}

/* NULL if memory ran out. */
static char *text_of(const attempt *self, void print(const attempt *, FILE *))
{
    char *text = NULL;
    size_t size_bytes;
    FILE *out = open_memstream(&text, &size_bytes);
    if (out) {
        print(self, out);
        fclose(out);
    }
    return text;
}

static void print_place(const attempt *self, FILE *out)
{
    explain_print_place(self->loop, out);
}

static void report_kernels(const attempt *self, recorder *events, const char *place)
{
    const nest_plan *plan =
        self->outcome == OUTCOME_SPLIT ? &self->loop->on_devices.plan : &self->loop->whole.plan;
    for (const planned_pass *pass = plan->passes; pass < plan->passes + KERNEL_MODE_COUNT; pass++)
        if (pass->kernel && pass->kernel->symbol)
            recorder_kernel(events, pass->kernel->symbol, place);
}

static void report(const attempt *self, recorder *events)
{
    char *place = text_of(self, print_place);
    char *reason = text_of(self, print_reason);
    if (place && reason)
        recorder_nest(events,
                      &(recorded_nest){place, self->outcome <= OUTCOME_SPLIT, reason,
                                       (uint64_t)self->on_host.bytes, (uint64_t)self->on_devices.bytes});
    if (place && self->outcome <= OUTCOME_SPLIT)
        report_kernels(self, events, place);
    free(reason);
    free(place);
}

void outcome_notes_take(const attempt *self)
{
    situ_session *session = attempt_owner(self)->session;
    loop_note *note = &self->loop->notes[self->outcome];
    if (session->recorder)
        report(self, session->recorder);
    session_lock(session);
    if (session->options.offload.explained_path && (!note->count || self->on_host.seconds > note->work)) {
        free(note->sizes);
        free(note->reason);
        note->work = self->on_host.seconds;
        note->sizes = self->facts ? text_of(self, print_sizes) : NULL;
        note->reason = text_of(self, print_reason);
    }
    note->count += !self->is_resumed || !note->count;
    session_unlock(session);
}
