#include "objects/summary.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

#define AS_NAME(name, json_name) #json_name,
static const char *const counter_names[] = {SITU_COUNTERS(AS_NAME)};

static situ_status write_counters(const situ_counters *counters, const char *path, situ_error *error)
{
    json_t *object = json_object();
    bool complete = true;
    for (counter_kind kind = 0; kind < COUNTER_COUNT; kind++) {
        json_t *value = json_integer((json_int_t)counter_get(counters, kind));
        complete &= json_object_set_new(object, counter_names[kind], value) == 0;
    }
    situ_status status = complete ? SITU_OK : situ_fail_memory(error);
    if (complete && json_dump_file(object, path, JSON_INDENT(2)) != 0)
        status = situ_fail(error, SITU_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno));
    json_decref(object);
    return status;
}

static double milliseconds(const situ_counters *counters, counter_kind kind)
{
    return (double)counter_get(counters, kind) / 1e6;
}

static void print_simulation(const situ_counters *counters)
{
    fprintf(stderr,
            "situ: simulated %" PRIu64 " instructions, %" PRIu64 " DMAs of %" PRIu64 " bytes, %" PRIu64
            " cycles\n",
            counter_get(counters, COUNTER_INSTRUCTIONS), counter_get(counters, COUNTER_DMA_COUNT),
            counter_get(counters, COUNTER_DMA_BYTES), counter_get(counters, COUNTER_CYCLES));
    double compute = milliseconds(counters, COUNTER_SIMULATED_COMPUTE_NANOS);
    double transfers = milliseconds(counters, COUNTER_SIMULATED_TRANSFER_NANOS);
    double launches = milliseconds(counters, COUNTER_SIMULATED_LAUNCH_NANOS);
    fprintf(stderr,
            "situ: simulated time %.3f ms: %.3f computing, %.3f in transfers and %.3f in launches (the last "
            "two modelled)\n",
            compute + transfers + launches, compute, transfers, launches);
}

static void print_summary(const situ_session *session)
{
    const situ_counters *counters = &session->counters;
    fprintf(stderr,
            "situ: %" PRIu64 " calls in %" PRIu64 " launches; %" PRIu64 " bytes to devices and %" PRIu64
            " back, in %" PRIu64 " messages\n",
            counter_get(counters, COUNTER_CALLS), counter_get(counters, COUNTER_LAUNCHES),
            counter_get(counters, COUNTER_BYTES_TO_DEVICE), counter_get(counters, COUNTER_BYTES_FROM_DEVICE),
            counter_get(counters, COUNTER_MESSAGES));
    if (session->facts.simulated)
        print_simulation(counters);
}

situ_status summary_write(const situ_session *session, situ_error *error)
{
    if (session->options.summary)
        print_summary(session);
    const char *path = session->options.stats_path;
    return path ? write_counters(&session->counters, path, error) : SITU_OK;
}
