#include "runtime/core/summary.h"

#include <inttypes.h>
#include <stdio.h>

#include "runtime/core/reporting.h"

static void print_simulation(const situ_counters *counters)
{
    fprintf(stderr,
            "situ: simulated %" PRIu64 " instructions, %" PRIu64 " DMAs of %" PRIu64 " bytes, %" PRIu64
            " cycles\n",
            counter_get(counters, COUNTER_INSTRUCTIONS), counter_get(counters, COUNTER_DMA_COUNT),
            counter_get(counters, COUNTER_DMA_BYTES), counter_get(counters, COUNTER_CYCLES));
    double compute = counter_milliseconds(counters, COUNTER_SIMULATED_COMPUTE_NANOS);
    double transfers = counter_milliseconds(counters, COUNTER_SIMULATED_TRANSFER_NANOS);
    double launches = counter_milliseconds(counters, COUNTER_SIMULATED_LAUNCH_NANOS);
    fprintf(stderr,
            "situ: simulated time %.3f ms: %.3f computing, %.3f in transfers and %.3f in launches (the last "
            "two modelled)\n",
            compute + transfers + launches, compute, transfers, launches);
}

static void print_summary(const situ_session *session, const char *verdict)
{
    const situ_counters *counters = &session->counters;
    fprintf(stderr,
            "situ: %" PRIu64 " calls in %" PRIu64 " launches; %" PRIu64 " bytes to devices and %" PRIu64
            " back, in %" PRIu64 " messages",
            counter_get(counters, COUNTER_CALLS), counter_get(counters, COUNTER_LAUNCHES),
            counter_get(counters, COUNTER_BYTES_TO_DEVICE), counter_get(counters, COUNTER_BYTES_FROM_DEVICE),
            counter_get(counters, COUNTER_MESSAGES));
    uint64_t round_trips = counter_get(counters, COUNTER_ROUND_TRIPS);
    if (round_trips)
        fprintf(stderr, " and %" PRIu64 " round trips", round_trips);
    fputc('\n', stderr);
    if (session->facts.simulated)
        print_simulation(counters);
    if (*verdict)
        fprintf(stderr, "situ: %s\n", verdict);
}

situ_status summary_write(situ_session *session, const char *verdict, situ_error *error)
{
    progress_stop(session->progress);
    if (session->options.summary)
        print_summary(session, verdict);
    const char *path = session->options.stats_path;
    situ_status report = reporting_write(session, error);
    if (path)
        SITU_TRY(counters_write_json(&session->counters, path, error));
    return report;
}
