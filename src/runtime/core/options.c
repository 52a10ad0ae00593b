#include "runtime/core/options.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/option_table.h"

static const uint64_t usual_scratch_bytes = UINT64_C(64) << 30;

static situ_status parse_number(const char *key, const char *value, uint64_t limit, uint64_t *out,
                                situ_error *error)
{
    uint64_t number;
    if (!number_parse(value, &number) || number == 0 || number > limit)
        return situ_fail(error, SITU_INVALID, "%s must be a number from 1 to %" PRIu64 ", not '%s'", key,
                         limit, value);
    *out = number;
    return SITU_OK;
}

static situ_status parse_count(const char *key, const char *value, uint32_t *out, situ_error *error)
{
    uint64_t count;
    SITU_TRY(parse_number(key, value, UINT32_MAX, &count, error));
    *out = (uint32_t)count;
    return SITU_OK;
}

static situ_status parse_choice(const char *key, const char *value, const char *no, const char *yes,
                                bool *out, situ_error *error)
{
    if (strcmp(value, no) != 0 && strcmp(value, yes) != 0)
        return situ_fail(error, SITU_INVALID, "%s must be %s or %s, not '%s'", key, no, yes, value);
    *out = strcmp(value, yes) == 0;
    return SITU_OK;
}

static situ_status parse_offload(const char *value, offload_mode *out, situ_error *error)
{
    static const char *const names[] = {"auto", "always", "never", "sizes", "elements"};
    for (offload_mode mode = 0; mode < sizeof names / sizeof *names; mode++) {
        if (strcmp(value, names[mode]) == 0) {
            *out = mode;
            return SITU_OK;
        }
    }
    return situ_fail(error, SITU_INVALID, "offload must be auto, always, never, sizes or elements, not '%s'",
                     value);
}

/* The JVM has set the user's locale, whose decimal point may be another. */
static situ_status parse_ratio(const char *value, offload_options *out, situ_error *error)
{
    out->ratio_is_largest = strcmp(value, "largest") == 0;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return situ_fail_memory(error);
    char *end;
    out->filter_ratio = strtod_l(value, &end, plain);
    freelocale(plain);
    if (!out->ratio_is_largest && (*end || !isfinite(out->filter_ratio) || out->filter_ratio <= 0))
        return situ_fail(error, SITU_INVALID, "filter-ratio must be a number above 0 or 'largest', not '%s'",
                         value);
    return SITU_OK;
}

static situ_status keep_text(const char *value, const char **out)
{
    *out = value;
    return SITU_OK;
}

static situ_status set_option(session_options *options, const char *key, const char *value, situ_error *error)
{
    option_key known;
    if (!option_key_find(key, &known))
        return situ_fail(error, SITU_INVALID, "there is no option '%s'", key);
    switch (known) {
    case OPTION_KEY_DEVICE:
        return keep_text(value, &options->devices.kind);
    case OPTION_KEY_COUNT:
        return parse_count(key, value, &options->devices.count, error);
    case OPTION_KEY_HOSTS:
        return keep_text(value, &options->devices.hosts);
    case OPTION_KEY_VIA:
        return keep_text(value, &options->devices.via);
    case OPTION_KEY_MEMORY:
        return parse_number(key, value, INT64_MAX, &options->devices.memory_bytes, error);
    case OPTION_KEY_DECODE_MEMORY:
        return parse_number(key, value, INT64_MAX, &options->decoding.memory_bytes, error);
    case OPTION_KEY_SCRATCH:
        options->decoding.scratch_bytes = 0;
        return strcmp(value, "0") == 0
                   ? SITU_OK
                   : parse_number(key, value, INT64_MAX, &options->decoding.scratch_bytes, error);
    case OPTION_KEY_CHIP:
        return keep_text(value, &options->devices.chip);
    case OPTION_KEY_TIMING:
        return keep_text(value, &options->devices.timing_path);
    case OPTION_KEY_CYCLE_LIMIT:
        return parse_number(key, value, INT64_MAX, &options->devices.cycle_limit, error);
    case OPTION_KEY_ENGINE:
        return parse_choice(key, value, "compiler", "interpreter", &options->code.interpreter, error);
    case OPTION_KEY_OVERLAYS:
        return parse_choice(key, value, "device", "host", &options->code.host_loads_overlays, error);
    case OPTION_KEY_CODE_BYTES:
        return parse_number(key, value, INT64_MAX, &options->code.code_bytes, error);
    case OPTION_KEY_DUMP:
        return keep_text(value, &options->code.dump_folder);
    case OPTION_KEY_CACHE:
        return parse_choice(key, value, "true", "false", &options->no_cache, error);
    case OPTION_KEY_COLLECT:
        return parse_choice(key, value, "auto", "always", &options->collect_always, error);
    case OPTION_KEY_OFFLOAD:
        return parse_offload(value, &options->offload.mode, error);
    case OPTION_KEY_FILTER_RATIO:
        return parse_ratio(value, &options->offload, error);
    case OPTION_KEY_FLOAT_ORDER:
        return parse_choice(key, value, "java", "any", &options->offload.may_reorder, error);
    case OPTION_KEY_MATH:
        return parse_choice(key, value, "host", "strict", &options->has_strict_math, error);
    case OPTION_KEY_CHECK_ROWS:
        return parse_choice(key, value, "false", "true", &options->offload.checks_rows, error);
    case OPTION_KEY_EXPLAIN:
        return keep_text(value, &options->offload.explained_path);
    case OPTION_KEY_STATS:
        return keep_text(value, &options->stats_path);
    case OPTION_KEY_REPORT:
        return keep_text(value, &options->report_path);
    case OPTION_KEY_TRACE:
        return keep_text(value, &options->trace_path);
    case OPTION_KEY_SUMMARY:
        return parse_choice(key, value, "false", "true", &options->summary, error);
    }
    __builtin_unreachable();
}

situ_status session_options_init(session_options *options, const char *const *settings, size_t count,
                                 situ_error *error)
{
    *options = (session_options){.devices.kind = option_default(OPTION_KEY_DEVICE, settings, count),
                                 .decoding.scratch_bytes = usual_scratch_bytes};
    return parse_offload(option_default(OPTION_KEY_OFFLOAD, settings, count), &options->offload.mode, error);
}

situ_status session_options_set(session_options *options, const char *text, arena *memory, situ_error *error)
{
    char *key = arena_copy(memory, text, strlen(text));
    if (!key)
        return situ_fail_memory(error);
    char *sign = strchr(key, '=');
    if (!sign)
        return situ_fail(error, SITU_INVALID, "the option '%s' has no value", text);
    *sign = '\0';
    return set_option(options, key, sign + 1, error);
}
