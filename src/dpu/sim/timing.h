/*
 * The time model: its constants, and what the host's transfers and launches cost. docs/simulator.md explains
 * it. The estimates of loop nests use the same constants.
 */
#ifndef SITU_DPU_SIM_TIMING_H
#define SITU_DPU_SIM_TIMING_H

#include <stdbool.h>
#include <stddef.h>

#include "dpu/isa/chip.h"

/* name, default, least, greatest */
#define SIM_TIMING_CONSTANTS(X)                       \
    X(clock_megahertz, 0, 1, 1e5) /* 0: the chip's */ \
    X(pipeline_cycles, 11, 1, 64)                     \
    X(dma_setup_cycles, 36, 0, 1e4)                   \
    X(dma_cycles_per_byte, 0.545, 0, 100)             \
    X(dma_return_cycles, 10, 0, 1e4)                  \
    X(mram_call_micros, 25, 0, 1e6)                   \
    X(mram_rank_micros, 15, 0, 1e6)                   \
    X(write_gigabytes_per_second, 0.3, 1e-3, 1e4)     \
    X(write_dpu_exponent, 0.6, 0, 1)                  \
    X(write_rank_exponent, 0.35, 0, 1)                \
    X(read_gigabytes_per_second, 0.11, 1e-3, 1e4)     \
    X(read_dpu_exponent, 0.67, 0, 1)                  \
    X(read_rank_exponent, 0.47, 0, 1)                 \
    X(wram_call_micros, 20, 0, 1e6)                   \
    X(wram_byte_micros, 0.47, 0, 1e3)                 \
    X(wram_rank_exponent, 0.2, 0, 1)                  \
    X(handover_micros, 47, 0, 1e6)                    \
    X(handover_rank_micros, 13, 0, 1e6)               \
    X(launch_micros, 39, 0, 1e6)                      \
    X(launch_rank_micros, 7.6, 0, 1e6)                \
    X(load_micros, 305, 0, 1e6)                       \
    X(load_rank_micros, 15, 0, 1e6)

#define SIM_AS_MEMBER(name, value, least, greatest) double name;
typedef struct {
    SIM_TIMING_CONSTANTS(SIM_AS_MEMBER)
} sim_timing;

/* The DPUs that one call of the host reaches. */
typedef struct {
    size_t dpus;
    size_t ranks;
} sim_spread;

typedef enum { SIM_READ, SIM_WRITE, SIM_BROADCAST } sim_direction;

/* The defaults, overridden by the JSON object in the file at `path` unless that is NULL. */
situ_status sim_timing_load(const dpu_chip *chip, const char *path, sim_timing *out, situ_error *error);

double sim_transfer_micros(const sim_timing *timing, sim_spread spread, dpu_memory memory,
                           sim_direction direction, size_t bytes_each);
double sim_handover_micros(const sim_timing *timing, size_t ranks);
double sim_launch_micros(const sim_timing *timing, size_t ranks);
/* Without the transfers of the program's segments. */
double sim_load_micros(const sim_timing *timing, size_t ranks);

#endif
