/* The command line of situ sim. */
#ifndef SITU_CLI_SIM_ARGUMENTS_H
#define SITU_CLI_SIM_ARGUMENTS_H

#include "dpu/sim/sim.h"

/* One --set or --get. */
typedef struct {
    bool gets;
    const char *symbol;
    uint64_t offset;
    bool has_size;
    uint64_t size_bytes;
    const char *path;
} sim_copy;

typedef struct {
    const char *program_path;
    sim_options options;
    sim_copy *copies;
    size_t copy_count;
    const char *stats_path;
    const char *trace_path;
    bool disassemble;
    bool profile;
    bool help;
} sim_arguments;

extern const char sim_usage[];

situ_status sim_arguments_parse(int count, char **arguments, arena *memory, sim_arguments *out,
                                situ_error *error);

#endif
