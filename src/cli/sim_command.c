/*
 * `situ sim`: loads an executable into one simulated DPU, copies files into its symbols, launches it, and
 * copies symbols out to files. The host can transfer only aligned ranges, so each copy is widened to one; a
 * write fills the extra bytes with what they held.
 */
#include "cli/sim_command.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/progress.h"
#include "cli/sim_arguments.h"
#include "cli/sim_watch.h"
#include "cli/usage.h"
#include "dpu/sim/vendor_runtime.h"

typedef struct {
    arena memory;
    sim_arguments arguments;
    dpu_program program;
    situ_counters counters;
    sim_system *system;
    sim_watch *watch;
} sim_run;

/* The range of a copy, and around it the aligned range that the host can transfer. */
typedef struct {
    dpu_memory memory;
    uint64_t address;
    uint64_t size_bytes;
    uint64_t outer_address;
    uint64_t outer_bytes;
} region;

static const uint32_t only_dpu = 0;

/* A signal handler can reach nothing but a global. This is the command's own process. */
static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number)
{
    interrupted = signal_number;
}

static situ_status fail_file(const char *action, const char *path, situ_error *error)
{
    return situ_fail(error, SITU_UNAVAILABLE, "cannot %s %s: %s", action, path, strerror(errno));
}

static FILE *open_output(const char *path)
{
    return strcmp(path, "-") == 0 ? stdout : fopen(path, "we");
}

static situ_status close_output(FILE *stream, const char *path, situ_error *error)
{
    bool is_standard = strcmp(path, "-") == 0;
    bool failed = ferror(stream);
    failed = (is_standard ? fflush(stream) : fclose(stream)) != 0 || failed;
    return failed ? fail_file("write", is_standard ? "standard output" : path, error) : SITU_OK;
}

static void set_size(region *place, uint64_t size_bytes)
{
    uint64_t alignment = dpu_memory_alignment(place->memory);
    place->size_bytes = size_bytes;
    place->outer_address = place->address & -alignment;
    place->outer_bytes = ((place->address + size_bytes + alignment - 1) & -alignment) - place->outer_address;
}

/* Without a size, the region is the rest of the symbol. */
static situ_status locate(const sim_run *run, const sim_copy *copy, region *place, situ_error *error)
{
    const dpu_symbol *symbol = dpu_program_symbol(&run->program, copy->symbol);
    if (!symbol)
        return situ_fail(error, SITU_NOT_FOUND, "%s has no symbol '%s'", run->arguments.program_path,
                         copy->symbol);
    if (copy->offset > symbol->size_bytes || copy->size_bytes > symbol->size_bytes - copy->offset)
        return situ_fail(error, SITU_INVALID, "the range goes past the %" PRIu32 " bytes of '%s'",
                         symbol->size_bytes, copy->symbol);
    *place = (region){.memory = symbol->memory, .address = symbol->address + copy->offset};
    set_size(place, copy->has_size ? copy->size_bytes : symbol->size_bytes - copy->offset);
    return dpu_chip_check_range(sim_chip(run->system), place->memory, place->outer_address,
                                place->outer_bytes, error);
}

static situ_status move(sim_run *run, sim_direction direction, const region *place, void *buffer,
                        situ_error *error)
{
    counter_add(&run->counters, COUNTER_MESSAGES, 1);
    counter_add(&run->counters, direction == SIM_READ ? COUNTER_BYTES_FROM_DEVICE : COUNTER_BYTES_TO_DEVICE,
                place->outer_bytes);
    return sim_move(run->system, direction, place->memory, place->outer_address, place->outer_bytes,
                    &(sim_transfer){only_dpu, buffer}, 1, error);
}

/* The buffer has a byte more than the region, to notice a file that is too long. */
static situ_status set_from_file(sim_run *run, const sim_copy *copy, region *place, uint8_t *buffer,
                                 situ_error *error)
{
    FILE *stream = fopen(copy->path, "re");
    if (!stream)
        return fail_file("read", copy->path, error);
    size_t before = place->address - place->outer_address;
    size_t size_bytes = fread(buffer + before, 1, place->size_bytes + 1, stream);
    situ_status status = ferror(stream) ? fail_file("read", copy->path, error) : SITU_OK;
    (void)fclose(stream);
    SITU_TRY(status);
    if (size_bytes > place->size_bytes)
        return situ_fail(error, SITU_INVALID,
                         "%s is longer than the %" PRIu64 " bytes that '%s' has room for", copy->path,
                         place->size_bytes, copy->symbol);
    set_size(place, size_bytes);
    const uint8_t *present = sim_memory(run->system, only_dpu, place->memory) + place->outer_address;
    size_t end = before + size_bytes;
    memcpy(buffer, present, before);
    memcpy(buffer + end, present + end, place->outer_bytes - end);
    return move(run, SIM_WRITE, place, buffer, error);
}

static situ_status get_into_file(sim_run *run, const sim_copy *copy, const region *place, uint8_t *buffer,
                                 situ_error *error)
{
    SITU_TRY(move(run, SIM_READ, place, buffer, error));
    FILE *stream = open_output(copy->path);
    if (!stream)
        return fail_file("write", copy->path, error);
    (void)fwrite(buffer + (place->address - place->outer_address), 1, place->size_bytes, stream);
    return close_output(stream, copy->path, error); /* NOLINT(clang-analyzer-unix.Stream): closed there */
}

/* Does the copies of one direction. It locates all, so that a wrong --get fails before the run. */
static situ_status copy_files(sim_run *run, bool gets, situ_error *error)
{
    for (size_t i = 0; i < run->arguments.copy_count; i++) {
        const sim_copy *copy = &run->arguments.copies[i];
        region place;
        SITU_TRY(locate(run, copy, &place, error));
        if (copy->gets != gets)
            continue;
        uint8_t *buffer = malloc(place.outer_bytes + 1);
        if (!buffer)
            return situ_fail_memory(error);
        situ_status status = gets ? get_into_file(run, copy, &place, buffer, error)
                                  : set_from_file(run, copy, &place, buffer, error);
        free(buffer);
        SITU_TRY(status);
    }
    return SITU_OK;
}

static situ_status prepare(sim_run *run, situ_error *error)
{
    run->watch = ARENA_NEW(&run->memory, sim_watch, 1);
    if (!run->watch)
        return situ_fail_memory(error);
    dpu_program_map_code(&run->program, run->watch->owners);
    sim_options options = run->arguments.options;
    options.interrupted = &interrupted;
    options.observer = run->arguments.trace_path || run->arguments.profile ? sim_watch_step : NULL;
    options.observer_context = run->watch;
    SITU_TRY(sim_create(&options, &run->counters, &run->system, error));
    SITU_TRY(sim_load(run->system, &only_dpu, 1, &run->program, error));
    counter_add(&run->counters, COUNTER_MESSAGES, 1);
    counter_add(&run->counters, COUNTER_BYTES_TO_DEVICE, dpu_program_bytes(&run->program));
    SITU_TRY(copy_files(run, false, error));
    const char *trace_path = run->arguments.trace_path;
    run->watch->trace = trace_path ? open_output(trace_path) : NULL;
    return trace_path && !run->watch->trace ? fail_file("write", trace_path, error) : SITU_OK;
}

static situ_status launch(sim_run *run, situ_error *error)
{
    struct sigaction previous;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESETHAND | SA_RESTART},
              &previous);
    counter_add(&run->counters, COUNTER_LAUNCHES, 1);
    progress *line = run->watch->trace ? NULL : progress_create(&run->counters);
    progress_begin(line);
    situ_status status = sim_launch(run->system, &only_dpu, 1, error);
    progress_destroy(line);
    sigaction(SIGINT, &previous, NULL);
    uint32_t pc = 0;
    if (sim_faulted(run->system, only_dpu, &pc) && pc < DPU_MAX_INSTRUCTIONS && run->watch->owners[pc])
        return situ_error_prefix(error, "in %s", run->watch->owners[pc]->name);
    return status == SITU_OK ? sim_check_finished(run->system, only_dpu, &run->program, error) : status;
}

static void print_summary(const situ_counters *counters)
{
    (void)fprintf(stderr,
                  "situ: %" PRIu64 " instructions, %" PRIu64 " DMAs of %" PRIu64 " bytes, %" PRIu64
                  " cycles\n"
                  "situ: simulated time: compute %.3f ms, transfer %.3f ms, launch %.3f ms\n",
                  counter_get(counters, COUNTER_INSTRUCTIONS), counter_get(counters, COUNTER_DMA_COUNT),
                  counter_get(counters, COUNTER_DMA_BYTES), counter_get(counters, COUNTER_CYCLES),
                  counter_milliseconds(counters, COUNTER_SIMULATED_COMPUTE_NANOS),
                  counter_milliseconds(counters, COUNTER_SIMULATED_TRANSFER_NANOS),
                  counter_milliseconds(counters, COUNTER_SIMULATED_LAUNCH_NANOS));
}

/* Prints the error of a step, if any, and gives whether it succeeded. */
static bool succeeded(situ_status status, const situ_error *error)
{
    if (status != SITU_OK)
        (void)fprintf(stderr, "situ: %s\n", error->message);
    return status == SITU_OK;
}

/* After a fault, the log, trace, profile and counters still tell what led to it. */
static bool simulate(sim_run *run)
{
    const sim_arguments *arguments = &run->arguments;
    situ_error error;
    situ_error fault;
    if (!succeeded(prepare(run, &error), &error))
        return false;
    situ_status outcome = launch(run, &fault);
    bool fine = !run->watch->trace ||
                succeeded(close_output(run->watch->trace, arguments->trace_path, &error), &error);
    fine &= succeeded(sim_print_log(run->system, only_dpu, &run->program, stdout, &error), &error);
    fine &= succeeded(close_output(stdout, "-", &error), &error);
    if (outcome == SITU_OK)
        fine &= succeeded(copy_files(run, true, &error), &error);
    if (arguments->stats_path)
        fine &= succeeded(counters_write_json(&run->counters, arguments->stats_path, &error), &error);
    if (arguments->profile)
        sim_watch_print_profile(run->watch, stderr);
    print_summary(&run->counters);
    return succeeded(outcome, &fault) && fine;
}

static int perform(sim_run *run, int count, char **arguments)
{
    situ_error error;
    if (sim_arguments_parse(count, arguments, &run->memory, &run->arguments, &error) != SITU_OK) {
        (void)fprintf(stderr, "situ: %s\nTry 'situ sim --help'.\n", error.message);
        return EXIT_USAGE;
    }
    if (run->arguments.help)
        return fputs(sim_usage, stdout) == EOF;
    if (!succeeded(dpu_program_read_path(run->arguments.program_path, &run->memory, &run->program, &error),
                   &error))
        return EXIT_FAILURE;
    if (!run->arguments.disassemble)
        return simulate(run) ? EXIT_SUCCESS : EXIT_FAILURE;
    dpu_program_list(&run->program, stdout);
    return succeeded(close_output(stdout, "-", &error), &error) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int sim_command(int count, char **arguments)
{
    (void)signal(SIGXFSZ, SIG_IGN); /* a write past `ulimit -f` then fails like any other */
    sim_run run = {0};
    int status = perform(&run, count, arguments);
    sim_destroy(run.system);
    arena_release(&run.memory);
    if (interrupted)
        (void)raise(interrupted); /* so that a shell's loop ends too */
    return status;
}
