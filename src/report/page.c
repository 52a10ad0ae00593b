/*
 * The page is its style, its script and the run as JSON, which the script lays out. Names from the program
 * stand only in the JSON, where no '<' is left to end the element, and the script sets them only as text.
 */
#include "report/advice.h"
#include "report/methods.h"
#include "report/writers.h"

#define EMBED(symbol, file)                                                                       \
    __asm__(".pushsection .rodata\n.hidden " #symbol "\n" #symbol ": .incbin \"" PAGE_FOLDER file \
            "\"\n.byte 0\n.popsection");                                                          \
    extern const char symbol[] /* NOLINT(bugprone-macro-parentheses) */

EMBED(report_markup, "/page.html");
EMBED(report_style, "/page.css");
EMBED(report_script, "/page.js");

#define AS_NAME(name, json_name) #json_name,

static json_t *describe_counters(const recording *run)
{
    static const char *const names[] = {SITU_COUNTERS(AS_NAME)};
    json_t *pairs = json_array();
    for (counter_kind kind = 0; kind < COUNTER_COUNT; kind++)
        pairs = value_append(pairs,
                             json_pack("[so]", names[kind], value_count(counter_get(run->counters, kind))));
    return pairs;
}

static json_t *describe_phases(const uint64_t nanos[PHASE_COUNT])
{
    json_t *array = json_array();
    for (run_phase phase = 0; phase < PHASE_COUNT; phase++)
        array = value_append(array, value_count(nanos[phase]));
    return array;
}

static json_t *describe_timeline(const timeline *line)
{
    json_t *buckets = json_array();
    for (size_t i = 0; i < timeline_used_buckets(line); i++)
        buckets = value_append(buckets, describe_phases(line->buckets[i]));
    return json_pack("{so so so}", "bucket_nanos", value_count(UINT64_C(1) << line->shift), "totals",
                     describe_phases(line->totals), "buckets", buckets);
}

static json_t *describe_devices(const recording *run)
{
    json_t *array = json_array();
    for (const device_load_row *row = run->devices; row < run->devices + run->facts.count; row++)
        array = value_append(array, json_pack("{so so so so so so}", "cycles", value_count(row->work.cycles),
                                              "instructions", value_count(row->work.instructions),
                                              "dma_count", value_count(row->work.dma_count), "calls",
                                              value_count(row->calls), "launches", value_count(row->launches),
                                              "bytes", value_count(row->bytes)));
    return array;
}

static json_t *describe_nests(const recording *run)
{
    json_t *array = json_array();
    VECTOR_EACH (item, &run->nests) {
        const nest_row *nest = *item;
        array = value_append(
            array, json_pack("{so sb so so so so so so}", "place", value_text(nest->place), "offloaded",
                             nest->offloaded, "reason", value_text(nest->reason), "remedy",
                             value_text(nest->remedy), "bytes_moved", value_count(nest->bytes_moved), "runs",
                             value_count(nest->runs), "bytes_on_host", value_count(nest->bytes_on_host),
                             "bytes_offloaded", value_count(nest->bytes_offloaded)));
    }
    return array;
}

#define AS_FORMAT(member) "so"
#define AS_PAIR(member) , #member, value_count((*row)->counts.member)

static json_t *describe_caches(const recording *run)
{
    json_t *array = json_array();
    VECTOR_EACH (row, &run->caches)
        array = value_append(array, json_pack("{so" RECORDING_CACHE_COUNTERS(AS_FORMAT) "}", "name",
                                              value_text((*row)->name) RECORDING_CACHE_COUNTERS(AS_PAIR)));
    return array;
}

static json_t *describe_setting(const recording *run, const report_request *request)
{
    return json_pack("{ss so so sb sb sb sb so}", "version", SITU_VERSION, "program",
                     value_text(request->program), "device_kind", value_text(request->device_kind), "dpus",
                     run->facts.architecture == DEVICE_ARCHITECTURE_DPU, "simulated", run->facts.simulated,
                     "interpreted", request->interpreted, "incomplete", run->incomplete, "wall_nanos",
                     value_count(run->seen_nanos - run->start_nanos));
}

static json_t *describe(const recording *run, const report_request *request)
{
    return json_pack("{so so so so so so so so so}", "setting", describe_setting(run, request), "counters",
                     describe_counters(run), "advice", advice_describe(run), "whole",
                     describe_timeline(&run->whole), "without_host", describe_timeline(&run->without_host),
                     "devices", describe_devices(run), "methods", methods_describe(run), "nests",
                     describe_nests(run), "caches", describe_caches(run));
}

static int write_escaped(const char *text, size_t length, void *stream)
{
    for (size_t i = 0; i < length; i++)
        (void)(text[i] == '<' ? fputs("\\u003c", stream) : fputc(text[i], stream));
    return ferror(stream) ? -1 : 0;
}

bool report_write_page(const recording *run, const report_request *request, FILE *stream)
{
    json_t *data = describe(run, request);
    (void)fprintf(stream, "%s<style>\n%s</style>\n<script id=\"data\" type=\"application/json\">",
                  report_markup, report_style);
    bool complete = json_dump_callback(data, write_escaped, stream, JSON_COMPACT | JSON_ENSURE_ASCII) == 0;
    (void)fprintf(stream, "</script>\n<script>\n%s</script>\n", report_script);
    json_decref(data);
    return complete;
}
