#include "runtime/core/options.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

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

static bool set_text(session_options *options, const char *key, const char *value)
{
    const struct {
        const char *key;
        const char **place;
    } texts[] = {
        {"device", &options->devices.kind},
        {"hosts", &options->devices.hosts},
        {"chip", &options->devices.chip},
        {"timing", &options->devices.timing_path},
        {"dump", &options->code.dump_folder},
        {"stats", &options->stats_path},
        {"report", &options->report_path},
        {"trace", &options->trace_path},
        {"explain", &options->offload.explained_path},
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        if (strcmp(key, texts[i].key) == 0) {
            *texts[i].place = value;
            return true;
        }
    }
    return false;
}

static situ_status set_option(session_options *options, const char *key, const char *value, situ_error *error)
{
    if (set_text(options, key, value))
        return SITU_OK;
    if (strcmp(key, "count") == 0) {
        uint64_t count;
        SITU_TRY(parse_number(key, value, UINT32_MAX, &count, error));
        options->devices.count = (uint32_t)count;
        return SITU_OK;
    }
    if (strcmp(key, "memory") == 0)
        return parse_number(key, value, INT64_MAX, &options->devices.memory_bytes, error);
    if (strcmp(key, "cache") == 0)
        return parse_choice(key, value, "true", "false", &options->no_cache, error);
    if (strcmp(key, "code-bytes") == 0)
        return parse_number(key, value, INT64_MAX, &options->code.code_bytes, error);
    if (strcmp(key, "cycle-limit") == 0)
        return parse_number(key, value, INT64_MAX, &options->devices.cycle_limit, error);
    if (strcmp(key, "engine") == 0)
        return parse_choice(key, value, "compiler", "interpreter", &options->code.interpreter, error);
    if (strcmp(key, "overlays") == 0)
        return parse_choice(key, value, "device", "host", &options->code.host_loads_overlays, error);
    if (strcmp(key, "offload") == 0)
        return parse_offload(value, &options->offload.mode, error);
    if (strcmp(key, "filter-ratio") == 0)
        return parse_ratio(value, &options->offload, error);
    if (strcmp(key, "float-order") == 0)
        return parse_choice(key, value, "java", "any", &options->offload.may_reorder, error);
    if (strcmp(key, "summary") == 0)
        return parse_choice(key, value, "false", "true", &options->summary, error);
    if (strcmp(key, "check-rows") == 0)
        return parse_choice(key, value, "false", "true", &options->offload.checks_rows, error);
    if (strcmp(key, "collect") == 0)
        return parse_choice(key, value, "auto", "always", &options->collect_always, error);
    return situ_fail(error, SITU_INVALID, "there is no option '%s'", key);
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
