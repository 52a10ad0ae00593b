#include "dpu/sim/timing.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

enum { DPUS_REACHED_AT_ONCE = 8 }; /* in WRAM: one on each chip of a rank */

#define AS_DEFAULT(name, value, least, greatest) .name = (value),
#define AS_DESCRIPTION(name, value, least, greatest) {#name, offsetof(sim_timing, name), least, greatest},

static const struct {
    const char *name;
    size_t offset;
    double least;
    double greatest;
} constants[] = {SIM_TIMING_CONSTANTS(AS_DESCRIPTION)};

static situ_status override(sim_timing *timing, const char *name, const json_t *json, situ_error *error)
{
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++) {
        if (strcmp(name, constants[i].name) != 0)
            continue;
        double value = json_number_value(json);
        if (!json_is_number(json) || value < constants[i].least || value > constants[i].greatest)
            return situ_fail(error, SITU_INVALID, "%s must be a number from %g to %g", name,
                             constants[i].least, constants[i].greatest);
        memcpy((char *)timing + constants[i].offset, &value, sizeof value);
        return SITU_OK;
    }
    return situ_fail(error, SITU_INVALID, "the time model has no constant '%s'", name);
}

static situ_status override_all(sim_timing *timing, json_t *object, situ_error *error)
{
    if (!json_is_object(object))
        return situ_fail(error, SITU_INVALID, "expected a JSON object of names and numbers");
    for (void *entry = json_object_iter(object); entry; entry = json_object_iter_next(object, entry))
        SITU_TRY(override(timing, json_object_iter_key(entry), json_object_iter_value(entry), error));
    return SITU_OK;
}

situ_status sim_timing_load(const dpu_chip *chip, const char *path, sim_timing *out, situ_error *error)
{
    *out = (sim_timing){SIM_TIMING_CONSTANTS(AS_DEFAULT)};
    out->clock_megahertz = chip->clock_hertz / 1e6;
    if (!path)
        return SITU_OK;
    json_error_t problem;
    json_t *object = json_load_file(path, JSON_REJECT_DUPLICATES, &problem);
    if (!object && problem.line < 1)
        return situ_fail(error, SITU_INVALID, "%s", problem.text);
    if (!object)
        return situ_fail(error, SITU_INVALID, "%s:%d: %s", path, problem.line, problem.text);
    situ_status status = override_all(out, object, error);
    json_decref(object);
    return status == SITU_OK ? SITU_OK : situ_error_prefix(error, "%s", path);
}

static double mram_micros(const sim_timing *timing, sim_spread spread, bool reads, double bytes_each)
{
    double ranks = (double)spread.ranks;
    double per_rank = (double)spread.dpus / ranks;
    double rate = reads ? timing->read_gigabytes_per_second * pow(per_rank, timing->read_dpu_exponent) *
                              pow(ranks, timing->read_rank_exponent)
                        : timing->write_gigabytes_per_second * pow(per_rank, timing->write_dpu_exponent) *
                              pow(ranks, timing->write_rank_exponent);
    return timing->mram_call_micros + (timing->mram_rank_micros * ranks) +
           ((double)spread.dpus * bytes_each / (rate * 1e3));
}

static double wram_micros(const sim_timing *timing, sim_spread spread, bool broadcasts, double bytes_each)
{
    double ranks = (double)spread.ranks;
    double passes = broadcasts ? 1 : ceil((double)spread.dpus / ranks / DPUS_REACHED_AT_ONCE);
    return (timing->wram_call_micros + (timing->wram_byte_micros * bytes_each * passes)) *
           pow(ranks, timing->wram_rank_exponent);
}

double sim_transfer_micros(const sim_timing *timing, sim_spread spread, dpu_memory memory,
                           sim_direction direction, size_t bytes_each)
{
    if (memory == DPU_MRAM)
        return mram_micros(timing, spread, direction == SIM_READ, (double)bytes_each);
    return wram_micros(timing, spread, direction == SIM_BROADCAST, (double)bytes_each);
}

double sim_handover_micros(const sim_timing *timing, size_t ranks)
{
    return ranks ? timing->handover_micros + (timing->handover_rank_micros * (double)ranks) : 0;
}

double sim_launch_micros(const sim_timing *timing, size_t ranks)
{
    return timing->launch_micros + (timing->launch_rank_micros * (double)ranks);
}

double sim_load_micros(const sim_timing *timing, size_t ranks)
{
    return timing->load_micros + (timing->load_rank_micros * (double)ranks);
}
