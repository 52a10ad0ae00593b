/*
 * The list of the kinds of device, and device_set_open, which picks one by its name. The first is the
 * default.
 *
 * A new kind implements device/backend.h in a folder beside this one, and gets a row here. Its name must also
 * be one of the choices of --device, in cli/run_options.c.
 */
#include <inttypes.h>
#include <string.h>

#include "device/backend.h"
#include "device/cpu/cpu.h"
#include "device/dpu/dpus.h"
#include "device/node/job.h"

static const struct {
    const char *name;
    device_opener *open;
    uint32_t default_count;
} kinds[] = {
    {"sim", device_open_sim, DPU_RANK_SIZE},
    {"upmem", device_open_upmem, DPU_RANK_SIZE},
    {"cpu", device_open_cpu, 1},
    {"node", device_open_node, 0},
};

situ_status device_set_open(const device_options *options, situ_counters *counters, device_set **out,
                            situ_error *error)
{
    if (options->count > DEVICE_LIMIT)
        return situ_fail(error, SITU_LIMIT, "the count of devices is at most %d, not %" PRIu32, DEVICE_LIMIT,
                         options->count);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (options->kind && strcmp(options->kind, kinds[i].name) != 0)
            continue;
        device_options complete = *options;
        complete.count = options->count ? options->count : kinds[i].default_count;
        SITU_TRY(kinds[i].open(&complete, counters, out, error));
        (*out)->watcher = options->watcher;
        return SITU_OK;
    }
    return situ_fail(error, SITU_INVALID, "there is no kind of device '%s'; choose sim, upmem, cpu or node",
                     options->kind);
}
