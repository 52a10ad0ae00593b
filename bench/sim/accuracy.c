/*
 * Compares simulated times with a table of hardware measurements, and prints each row and each kind's errors.
 * It fails if the kernels on one DPU are off by more than 5% on average, or if one whose code is known is off
 * by more than 15%.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/sim/harness.h"

enum { ADDED_ELEMENTS = 1 << 20, BLOCK_BYTES = 1024, COPIED_BYTES = 31 << 20, COPY_DISTANCE = 32 << 20 };

typedef double predictor(int width, int bytes);

static double kernel_micros(const dpu_instruction *code, size_t count)
{
    harness *rig = harness_open((sim_options){.count = 1});
    harness_load(rig, code, count);
    harness_launch(rig);
    double micros = (double)counter_get(&rig->counters, COUNTER_SIMULATED_COMPUTE_NANOS) / 1e3;
    harness_close(rig);
    return micros;
}

static int divide_up(int dividend, int divisor)
{
    return (dividend + divisor - 1) / divisor;
}

/*
 * Adds a scalar to blocks in WRAM, in 6 instructions an int32 and 7 an int64, as the vendor's compiler does.
 */
static double add(int tasklets, int bytes)
{
    int blocks = divide_up(ADDED_ELEMENTS * bytes / BLOCK_BYTES, tasklets);
    const dpu_instruction narrow[] = {BOOT_TASKLETS(tasklets),
                                      MOVE(0, blocks),
                                      RI(LSL, 1, DPU_ID, 10),
                                      MOVE(2, 0),
                                      RR(LSL_ADD, 3, 2, 1, .immediate = 2),
                                      LOAD(LW, 5, 3, 0),
                                      RR(ADD, 5, 5, 7),
                                      STORE(SW, 3, 0, 5),
                                      RI(ADD, 2, 2, 1),
                                      RI(SUB, DPU_ZERO, 2, BLOCK_BYTES / 4, IF(NZ, 5)),
                                      RI(ADD, 0, 0, -1, IF(NZ, 4)),
                                      STOP};
    const dpu_instruction wide[] = {BOOT_TASKLETS(tasklets),
                                    MOVE(0, blocks),
                                    RI(LSL, 1, DPU_ID, 10),
                                    MOVE(2, 0),
                                    RR(LSL_ADD, 3, 2, 1, .immediate = 3),
                                    LOAD(LD, 4, 3, 0),
                                    RR(ADD, 5, 5, 7),
                                    RR(ADDC, 4, 4, 6),
                                    STORE(SD, 3, 0, 4),
                                    RI(ADD, 2, 2, 1),
                                    RI(SUB, DPU_ZERO, 2, BLOCK_BYTES / 8, IF(NZ, 5)),
                                    RI(ADD, 0, 0, -1, IF(NZ, 4)),
                                    STOP};
    return bytes == 4 ? kernel_micros(narrow, COUNT_OF(narrow)) : kernel_micros(wide, COUNT_OF(wide));
}

/* Each tasklet runs the body once a block. r0 is its buffer, r1 and r2 its places in MRAM, r3 a counter. */
static double dma_loop(int tasklets, int bytes, const dpu_instruction *body, size_t count)
{
    enum { TOP = 8, MOST = 24 };
    dpu_instruction code[MOST] = {BOOT_TASKLETS(tasklets),
                                  RI(LSL, 0, DPU_ID, 11),
                                  MOVE(1, 0),
                                  MOVE(2, COPY_DISTANCE),
                                  MOVE(3, 0),
                                  MOVE(4, divide_up(COPIED_BYTES / bytes, tasklets)),
                                  NOP};
    memcpy(&code[TOP], body, count * sizeof *body);
    const dpu_instruction end[] = {RI(ADD, 1, 1, bytes), RI(ADD, 3, 3, 1),
                                   RR(SUB, DPU_ZERO, 3, 4, IF(LTU, TOP)), STOP};
    memcpy(&code[TOP + count], end, sizeof end);
    return kernel_micros(code, TOP + count + COUNT_OF(end));
}

/* The published loop: two DMAs and four other instructions. */
static double dma_copy(int tasklets, int bytes)
{
    const dpu_instruction body[] = {DMA(LDMA, 0, 1, bytes), DMA(SDMA, 0, 2, bytes), RI(ADD, 2, 2, bytes)};
    return dma_loop(tasklets, bytes, body, COUNT_OF(body));
}

/* The published loop with six other instructions. */
static double dma_copy_slow(int tasklets, int bytes)
{
    const dpu_instruction body[] = {NOP, DMA(LDMA, 0, 1, bytes), DMA(SDMA, 0, 2, bytes), NOP,
                                    RI(ADD, 2, 2, bytes)};
    return dma_loop(tasklets, bytes, body, COUNT_OF(body));
}

/* The code of the one-way loops is not published. These are the copy loop with one side taken out. */
static double dma_read(int tasklets, int bytes)
{
    return dma_loop(tasklets, bytes, &(dpu_instruction)DMA(LDMA, 0, 1, bytes), 1);
}

static double dma_write(int tasklets, int bytes)
{
    return dma_loop(tasklets, bytes, &(dpu_instruction)DMA(SDMA, 0, 1, bytes), 1);
}

static sim_timing default_timing(void)
{
    const dpu_chip *chip = NULL;
    sim_timing timing = {0};
    situ_error error;
    harness_require(dpu_chip_find(NULL, &chip, &error) == SITU_OK &&
                        sim_timing_load(chip, NULL, &timing, &error) == SITU_OK,
                    error.message);
    return timing;
}

static size_t ranks(int dpus)
{
    return (size_t)divide_up(dpus, DPU_RANK_SIZE);
}

static double transfer(int dpus, dpu_memory memory, sim_direction direction, int bytes)
{
    sim_timing timing = default_timing();
    return sim_transfer_micros(&timing, (sim_spread){(size_t)dpus, ranks(dpus)}, memory, direction,
                               (size_t)bytes);
}

static double handover(int dpus)
{
    sim_timing timing = default_timing();
    return sim_handover_micros(&timing, ranks(dpus));
}

static double launch(int dpus, int bytes)
{
    (void)bytes;
    sim_timing timing = default_timing();
    return sim_launch_micros(&timing, ranks(dpus));
}

static double load(int dpus, int bytes)
{
    (void)bytes;
    sim_timing timing = default_timing();
    return sim_load_micros(&timing, ranks(dpus));
}

static double mram_write(int dpus, int bytes)
{
    return transfer(dpus, DPU_MRAM, SIM_WRITE, bytes);
}

static double mram_read(int dpus, int bytes)
{
    return transfer(dpus, DPU_MRAM, SIM_READ, bytes);
}

/* This and the next were measured just after a launch. */
static double mram_broadcast(int dpus, int bytes)
{
    return handover(dpus) + transfer(dpus, DPU_MRAM, SIM_BROADCAST, bytes);
}

static double mram_serial_write(int dpus, int bytes)
{
    return ((double)ranks(dpus) * handover(1)) + (dpus * mram_write(1, bytes));
}

static double wram_write(int dpus, int bytes)
{
    return transfer(dpus, DPU_WRAM, SIM_WRITE, bytes);
}

static double wram_broadcast(int dpus, int bytes)
{
    return transfer(dpus, DPU_WRAM, SIM_BROADCAST, bytes);
}

typedef enum { HOST_CALL, KNOWN_KERNEL, ASSUMED_KERNEL } subject;

static const struct {
    const char *name;
    predictor *predict;
    subject subject;
} kinds[] = {
    {"add", add, KNOWN_KERNEL},
    {"dma-copy", dma_copy, KNOWN_KERNEL},
    {"dma-copy-slow", dma_copy_slow, KNOWN_KERNEL},
    {"dma-read", dma_read, ASSUMED_KERNEL},
    {"dma-write", dma_write, ASSUMED_KERNEL},
    {"launch", launch, HOST_CALL},
    {"load", load, HOST_CALL},
    {"mram-write", mram_write, HOST_CALL},
    {"mram-read", mram_read, HOST_CALL},
    {"mram-broadcast", mram_broadcast, HOST_CALL},
    {"mram-serial-write", mram_serial_write, HOST_CALL},
    {"wram-write", wram_write, HOST_CALL},
    {"wram-broadcast", wram_broadcast, HOST_CALL},
};

/* In percent of the measurement. */
typedef struct {
    int rows;
    double sum;
    double worst;
} errors;

static void add_error(errors *so_far, double error)
{
    so_far->rows++;
    so_far->sum += fabs(error);
    so_far->worst = fabs(error) > fabs(so_far->worst) ? error : so_far->worst;
}

static void print_errors(const char *name, const errors *of_kind)
{
    printf("%-18s %3d rows, mean error %5.1f%%, worst %+6.1f%%\n", name, of_kind->rows,
           of_kind->sum / of_kind->rows, of_kind->worst);
}

static void compare_row(char *line, errors *by_kind, errors *kernels)
{
    char *rest = line;
    const char *name = strsep(&rest, "\t");
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && strcmp(name, kinds[kind].name) != 0)
        kind++;
    harness_require(rest && kind < COUNT_OF(kinds), "a row is of no known kind");
    int width = (int)strtol(rest, &rest, 10);
    int bytes = (int)strtol(rest, &rest, 10);
    double measured = strtod(rest, NULL);
    double simulated = kinds[kind].predict(width, bytes);
    double error = 100 * (simulated - measured) / measured;
    printf("%-18s %5d %8d B  measured %10.1f us  simulated %10.1f us  %+6.1f%%\n", name, width, bytes,
           measured, simulated, error);
    add_error(&by_kind[kind], error);
    if (kinds[kind].subject != HOST_CALL)
        add_error(kernels, error);
}

int main(int argc, char **argv)
{
    FILE *table = argc == 2 ? fopen(argv[1], "r") : NULL;
    harness_require(table != NULL, "usage: bench_sim_accuracy bench/sim/measurements.tsv");
    errors by_kind[COUNT_OF(kinds)] = {0};
    errors kernels = {0};
    char line[256];
    while (fgets(line, sizeof line, table))
        if (line[0] != '#')
            compare_row(line, by_kind, &kernels);
    (void)fclose(table);
    bool within_bounds = kernels.rows > 0 && kernels.sum <= 5 * kernels.rows;
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        print_errors(kinds[kind].name, &by_kind[kind]);
        within_bounds &= kinds[kind].subject != KNOWN_KERNEL || fabs(by_kind[kind].worst) <= 15;
    }
    print_errors("all kernels", &kernels);
    return within_bounds ? EXIT_SUCCESS : EXIT_FAILURE;
}
