/* The timeline in the Trace Event Format of Chrome, which Perfetto opens. Its times are microseconds. */
#include "report/methods.h"
#include "report/writers.h"

enum { PROCESS = 1, NEST_TRACK = PHASE_COUNT + 1, NANOS_IN_MICRO = 1000, ENOUGH_DIGITS = 15 };

typedef struct {
    const recording *run;
    FILE *stream;
    bool started;
    bool complete;
} tracer;

static const char *const phase_names[PHASE_COUNT] = {"Host", "Loading code", "Transfers", "Launches",
                                                     "Compute"};

static double micros(uint64_t nanos)
{
    return (double)nanos / NANOS_IN_MICRO;
}

/* One at a time, so that the whole trace is never in memory. */
static void emit(tracer *self, json_t *event)
{
    (void)fputs(self->started ? ",\n" : "\n", self->stream);
    self->started = true;
    self->complete &= json_dumpf(event, self->stream, JSON_COMPACT | JSON_REAL_PRECISION(ENOUGH_DIGITS)) == 0;
    json_decref(event);
}

static void emit_name(tracer *self, const char *what, int track, json_t *name)
{
    emit(self, json_pack("{ss ss si si s{so}}", "ph", "M", "name", what, "pid", PROCESS, "tid", track, "args",
                         "name", name));
}

static void emit_tracks(tracer *self, const char *program)
{
    static const char *const if_simulated[PHASE_COUNT] = {"measured", "modelled", "modelled", "modelled",
                                                          "simulated"};
    bool simulated = self->run->facts.simulated;
    emit_name(self, "process_name", 0, value_text(program));
    for (run_phase phase = 0; phase < PHASE_COUNT; phase++)
        if (simulated || phase != PHASE_LAUNCH)
            emit_name(
                self, "thread_name", (int)phase + 1,
                json_sprintf("%s (%s)", phase_names[phase], simulated ? if_simulated[phase] : "measured"));
    if (self->run->nests.count > 0)
        emit_name(self, "thread_name", NEST_TRACK, json_string("Loop nests"));
}

static json_t *name_slice(const recording *run, const slice *part)
{
    static const char *const actions[] = {[DEVICE_LOAD] = "load code",
                                          [DEVICE_WRITE] = "write",
                                          [DEVICE_READ] = "read",
                                          [DEVICE_LAUNCH] = "launch",
                                          [DEVICE_FILE_ACCESS] = "file"};
    if (part->phase == PHASE_HOST)
        return json_string("host");
    if (part->phase != PHASE_COMPUTE)
        return json_string(actions[part->action]);
    return part->method ? value_text(methods_name(run, part->method).method) : json_string("run");
}

static json_t *describe_arguments(const slice *part)
{
    if (part->phase == PHASE_HOST)
        return json_object();
    if (part->action == DEVICE_LAUNCH)
        return json_pack("{so}", "devices", value_count(part->devices));
    return json_pack("{so so}", "devices", value_count(part->devices), "bytes", value_count(part->bytes));
}

static json_t *describe_slice(const recording *run, const slice *part)
{
    if (part->nest)
        return json_pack("{ss ss so si si sf s{sb so}}", "ph", "i", "s", "t", "name",
                         value_text(part->nest->place), "pid", PROCESS, "tid", NEST_TRACK, "ts",
                         micros(part->start_nanos), "args", "offloaded", part->nest->offloaded, "reason",
                         value_text(part->nest->reason));
    return json_pack("{ss so si si sf sf so}", "ph", "X", "name", name_slice(run, part), "pid", PROCESS,
                     "tid", part->phase + 1, "ts", micros(part->start_nanos), "dur", micros(part->nanos),
                     "args", describe_arguments(part));
}

/* These cover the whole run, also where the slices have ended. */
static void emit_shares(tracer *self)
{
    const timeline *line = &self->run->whole;
    for (size_t i = 0; i < timeline_used_buckets(line); i++) {
        uint64_t start = (uint64_t)i << line->shift;
        uint64_t end = (uint64_t)(i + 1) << line->shift;
        double length = (double)((end < line->end_nanos ? end : line->end_nanos) - start);
        for (run_phase phase = 0; phase < PHASE_COUNT; phase++)
            if (line->totals[phase] > 0)
                emit(self, json_pack("{ss ss si sf s{sf}}", "ph", "C", "name", phase_names[phase], "pid",
                                     PROCESS, "ts", micros(start), "args", "percent",
                                     100 * (double)line->buckets[i][phase] / length));
    }
}

static void emit_end_of_slices(tracer *self)
{
    const slice *last = &self->run->slices.items[self->run->slices.count - 1];
    emit(self, json_pack("{ss ss ss si si sf}", "ph", "i", "s", "p", "name",
                         "The limit of slices is reached; the counters go on", "pid", PROCESS, "tid", 1, "ts",
                         micros(last->start_nanos + last->nanos)));
}

bool report_write_trace(const recording *run, const report_request *request, FILE *stream)
{
    tracer self = {.run = run, .stream = stream, .complete = true};
    (void)fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", stream);
    emit_tracks(&self, request->program);
    VECTOR_EACH (part, &run->slices)
        emit(&self, describe_slice(run, part));
    if (run->slices.count == RECORDING_MAX_SLICES)
        emit_end_of_slices(&self);
    emit_shares(&self);
    (void)fputs("\n]}\n", stream);
    return self.complete;
}
