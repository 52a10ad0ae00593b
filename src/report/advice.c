/*
 * Each check_ function is one rule. It compares some sums of the run, and may add a finding with its remedy
 * and the section of the page that shows it. Each rule has a floor, below which a run is too small for its
 * shape to matter.
 *
 * A cause is named before its symptoms, and silences them. Many single calls also leave the DPUs' pipelines
 * idle and make many small messages; so once those calls are blamed, the rules about the pipeline and about
 * transfers say nothing. Blaming the cache likewise silences the rule about transfers.
 */
#include "report/advice.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "report/methods.h"

enum {
    MANY_CYCLES = 1000000,
    MANY_CALLS = 10000,
    MANY_MISSES = 1000,
    MANY_BYTES = 1000000,
    LONG_NANOS = 20000000,
    SMALL_MESSAGE_BYTES = 4096,
    MOST_BLAMED = 3,
    FINDING_BYTES = 2048,
};

typedef struct {
    const recording *run;
    json_t *list;
    bool blames_calls;
    bool blames_cache;
} advisor;

typedef struct {
    char text[sizeof "18,446,744,073,709,551,615"];
} number_text;

/* The JVM's locale must not decide how the page reads. */
static number_text grouped(uint64_t number)
{
    char digits[sizeof(number_text)];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, number);
    number_text out = {0};
    char *end = out.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    return out;
}

static unsigned percent(uint64_t part, uint64_t whole)
{
    return (unsigned)lround(100.0 * (double)part / (double)whole);
}

__attribute__((format(printf, 4, 5))) static void advise(advisor *self, const char *section,
                                                         const char *remedy, const char *format, ...)
{
    char finding[FINDING_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(finding, sizeof finding, format, arguments);
    va_end(arguments);
    self->list = value_append(self->list, json_pack("{so ss ss}", "finding", value_text(finding), "remedy",
                                                    remedy, "section", section));
}

static void blame_method(advisor *self, const called_method *method)
{
    advise(
        self, "methods",
        method->constructs
            ? "Make many objects in one launch: build them inside Device.call, or copy a whole graph with "
              "Device.copyOf."
            : "Wrap this loop in Situ.map, or in Situ.batch if the calls return nothing, so that one launch "
              "serves many calls on all devices.",
        "%s launches of one call each to %s%s%s", grouped(method->single_calls).text,
        methods_name(self->run, method).method, method->caller ? ", from " : "",
        method->caller ? method->caller : "");
}

/* Names the worst few, in order. */
static void check_single_calls(advisor *self)
{
    const called_method *worst[MOST_BLAMED] = {0};
    VECTOR_EACH (item, &self->run->methods) {
        const called_method *method = (*item)->single_calls >= RECORDING_MANY_SINGLE_CALLS ? *item : NULL;
        for (size_t i = 0; i < MOST_BLAMED && method; i++) {
            if (worst[i] && worst[i]->single_calls >= method->single_calls)
                continue;
            const called_method *displaced = worst[i];
            worst[i] = method;
            method = displaced;
        }
    }
    for (size_t i = 0; i < MOST_BLAMED && worst[i]; i++)
        blame_method(self, worst[i]);
    self->blames_calls = worst[0] != NULL;
}

/* Cycles where they are known, and otherwise calls. */
static uint64_t load_of(const recording *run, uint32_t device)
{
    return run->facts.simulated ? run->devices[device].work.cycles : run->devices[device].calls;
}

static void check_skew(advisor *self)
{
    const recording *run = self->run;
    uint32_t count = run->facts.count;
    uint32_t busiest = 0;
    uint32_t used = 0;
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += load_of(run, i);
        used += run->devices[i].launches > 0;
        busiest = load_of(run, i) > load_of(run, busiest) ? i : busiest;
    }
    uint64_t most = load_of(run, busiest);
    if (most < (run->facts.simulated ? MANY_CYCLES : MANY_CALLS))
        return;
    uint64_t tenths = (percent(most * count, total) + 5) / 10;
    if (used * 2 <= count)
        advise(self, "load", "Spread the objects over all of Situ.devices(), or lower --count.",
               "Only %s of %s devices did any work", grouped(used).text, grouped(count).text);
    else if (most * count >= 2 * total)
        advise(self, "load",
               "A launch lasts as long as its slowest device. Cut the data into more and smaller parts, and "
               "deal the popular ones out over the devices.",
               "Device %" PRIu32 " had %" PRIu64 ".%" PRIu64 " times as many %s as the mean", busiest,
               tenths / 10, tenths % 10, run->facts.simulated ? "cycles" : "calls");
}

static void check_pipeline(advisor *self)
{
    sim_work total = {0};
    for (uint32_t i = 0; i < self->run->facts.count; i++)
        sim_work_add(&total, &self->run->devices[i].work);
    if (self->blames_calls || self->run->whole.totals[PHASE_COMPUTE] < LONG_NANOS ||
        total.instructions * 8 >= total.cycles)
        return;
    advise(
        self, "methods",
        "One tasklet can use only one cycle in 11. Calls that write run alone on a DPU; calls that only read "
        "share its tasklets inside Situ.map, and so do loop nests.",
        "The DPUs issued an instruction in only %u%% of their cycles",
        percent(total.instructions, total.cycles));
}

static void check_cache(advisor *self)
{
    uint64_t misses = counter_get(self->run->counters, COUNTER_CACHE_MISSES);
    uint64_t reads = misses + counter_get(self->run->counters, COUNTER_CACHE_HITS);
    if (misses < MANY_MISSES || misses * 4 < reads)
        return;
    self->blames_cache = true;
    advise(self, "cache",
           "Each miss is a message. Read in order, copy a small array once with toArray, or move the loop to "
           "the data.",
           "%u%% of the host's %s reads of remote data missed the cache", percent(misses, reads),
           grouped(reads).text);
}

static void check_nests(advisor *self)
{
    const nest_row *worst = NULL;
    VECTOR_EACH (nest, &self->run->nests) {
        if (!(*nest)->offloaded && (!worst || (*nest)->bytes_moved > worst->bytes_moved))
            worst = *nest;
    }
    if (worst && worst->bytes_moved >= MANY_BYTES)
        advise(self, "nests", "The table of loops has a remedy for each obstacle.",
               "%s bytes crossed because %s ran on the host: %s", grouped(worst->bytes_moved).text,
               worst->place, worst->reason);
}

static void check_transfers(advisor *self)
{
    const recording *run = self->run;
    uint64_t nanos = run->without_host.totals[PHASE_TRANSFER];
    uint64_t messages = counter_get(run->counters, COUNTER_MESSAGES);
    if (self->blames_calls || self->blames_cache || messages == 0 || nanos < LONG_NANOS ||
        nanos * 3 < run->without_host.end_nanos * 2 || nanos * 10 < run->whole.end_nanos)
        return;
    uint64_t bytes = counter_get(run->counters, COUNTER_BYTES_TO_DEVICE) +
                     counter_get(run->counters, COUNTER_BYTES_FROM_DEVICE);
    advise(
        self, "timeline",
        bytes / messages < SMALL_MESSAGE_BYTES
            ? "Each message has a fixed cost. Pass one array in place of many values, and use larger batches."
            : "Keep data on the devices between calls and loops, and bring back only results. Look for a "
              "loop nest that stayed on the host.",
        "Transfers took %u%% of the devices' time, in %s messages of %s bytes on average",
        percent(nanos, run->without_host.end_nanos), grouped(messages).text, grouped(bytes / messages).text);
}

json_t *advice_describe(const recording *run)
{
    advisor self = {.run = run, .list = json_array()};
    check_single_calls(&self);
    check_cache(&self);
    check_nests(&self);
    check_skew(&self);
    check_pipeline(&self);
    check_transfers(&self);
    return self.list;
}
