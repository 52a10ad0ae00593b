/* How fast the simulator runs, with timing on, and what idle DPUs and launches cost the host. */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "bench/sim/harness.h"

enum {
    REPEATS = 5,
    IDLE_DPUS = 2560,
    LAUNCHES = 200000,
    VECTOR_BYTES = 8 << 20,
    BLOCK_BYTES = 1024,
    TREE_NODES = 1 << 16,
    SEARCHES = 1 << 18,
    KEY_STEP = 0x3779b1
};

typedef void preparation(harness *rig, int tasklets);

static double seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

/* Adds one vector of int32 to another, in blocks. */
static void prepare_vector_add(harness *rig, int tasklets)
{
    const dpu_instruction code[] = {
        BOOT_TASKLETS(tasklets),
        RI(LSL, 0, DPU_ID, 11),
        RI(ADD, 1, 0, BLOCK_BYTES),
        RI(LSL, 2, DPU_ID, 10),
        MOVE(8, VECTOR_BYTES),
        RR(ADD, 3, 2, 8), /* 6: a block */
        DMA(LDMA, 0, 2, BLOCK_BYTES),
        DMA(LDMA, 1, 3, BLOCK_BYTES),
        RI(OR, 4, 0, 0),
        LOAD(LW, 5, 4, 0), /* 10: an element */
        LOAD(LW, 6, 4, BLOCK_BYTES),
        RR(ADD, 5, 5, 6),
        STORE(SW, 4, BLOCK_BYTES, 5),
        RI(ADD, 4, 4, 4),
        RR(SUB, DPU_ZERO, 4, 1, IF(NZ, 10)),
        DMA(SDMA, 1, 3, BLOCK_BYTES),
        RI(ADD, 2, 2, tasklets * BLOCK_BYTES),
        RR(SUB, DPU_ZERO, 2, 8, IF(LTU, 6)),
        STOP,
    };
    harness_load(rig, code, COUNT_OF(code));
}

typedef struct {
    uint32_t key;
    uint32_t value;
    uint32_t children[2];
} node;

/* Node n is at address 16 n, and node 1 is the root. */
static node *build_tree(void)
{
    node *nodes = calloc(TREE_NODES, sizeof *nodes);
    harness_require(nodes != NULL, "out of memory");
    unsigned short seed[3] = {1, 2, 3};
    for (uint32_t added = 1; added < TREE_NODES; added++) {
        nodes[added].key = (uint32_t)jrand48(seed);
        uint32_t root = added > 1 ? sizeof *nodes : 0;
        uint32_t *link = &root;
        while (*link) {
            node *parent = &nodes[*link / sizeof *nodes];
            link = &parent->children[nodes[added].key > parent->key];
        }
        *link = added * sizeof *nodes;
    }
    return nodes;
}

/* Looks up scattered keys in a random binary tree: a DMA and five other instructions a node. */
static void prepare_tree_search(harness *rig, int tasklets)
{
    const dpu_instruction code[] = {
        BOOT_TASKLETS(tasklets),
        RI(LSL, 0, DPU_ID, 4),
        MOVE(1, SEARCHES / tasklets),
        RI(LSL, 2, DPU_ID, 27),
        RI(ADD, 2, 2, KEY_STEP), /* 5: a search */
        RR(LSL_ADD, 2, 2, 2, .immediate = 2),
        MOVE(3, sizeof(node)),
        DMA(LDMA, 0, 3, sizeof(node)), /* 8: a node */
        LOAD(LW, 4, 0, offsetof(node, key)),
        RR(SUB, DPU_ZERO, 2, 4, IF(Z, 17)),
        RR(SUB, DPU_ZERO, 2, 4, IF(GTU, 15)),
        LOAD(LW, 3, 0, offsetof(node, children[0])),
        RI(SUB, DPU_ZERO, 3, 0, IF(NZ, 8)),
        JUMP(17),
        LOAD(LW, 3, 0, offsetof(node, children[1])), /* 15 */
        RI(SUB, DPU_ZERO, 3, 0, IF(NZ, 8)),
        RI(ADD, 1, 1, -1, IF(NZ, 5)), /* 17 */
        STOP,
    };
    harness_load(rig, code, COUNT_OF(code));
    node *nodes = build_tree();
    harness_move(rig, SIM_BROADCAST, DPU_MRAM, 0, nodes, TREE_NODES * sizeof *nodes);
    free(nodes);
}

/* Million instructions a second, the best of some launches. */
static double rate(preparation *prepare, int tasklets, sim_options options, clockid_t clock)
{
    harness *rig = harness_open(options);
    prepare(rig, tasklets);
    double least = 0;
    for (int i = 0; i < REPEATS; i++) {
        double start = seconds(clock);
        harness_launch(rig);
        double taken = seconds(clock) - start;
        least = i == 0 || taken < least ? taken : least;
    }
    double instructions = (double)counter_get(&rig->counters, COUNTER_INSTRUCTIONS) / REPEATS;
    harness_close(rig);
    return instructions / least / 1e6;
}

static void report_kernel(const char *name, preparation *prepare)
{
    double shared = rate(prepare, 16, (sim_options){.count = 1}, CLOCK_THREAD_CPUTIME_ID);
    double lone = rate(prepare, 1, (sim_options){.count = 1}, CLOCK_THREAD_CPUTIME_ID);
    double lockstep = rate(prepare, 16, (sim_options){.count = 1, .lockstep = true}, CLOCK_THREAD_CPUTIME_ID);
    double one_core = rate(prepare, 16, (sim_options){.count = 16, .threads = 1}, CLOCK_MONOTONIC);
    double all_cores = rate(prepare, 16, (sim_options){.count = 16}, CLOCK_MONOTONIC);
    printf("%s, million instructions a second of CPU time: 16 tasklets %.0f, one %.0f, lockstep %.0f\n", name,
           shared, lone, lockstep);
    printf("%s, 16 DPUs: all cores are %.2f times as fast as one\n", name, all_cores / one_core);
}

static void report_idle_dpus(void)
{
    double start = seconds(CLOCK_PROCESS_CPUTIME_ID);
    harness *rig = harness_open((sim_options){.count = IDLE_DPUS});
    harness_load(rig, &(dpu_instruction)STOP, 1);
    harness_launch(rig);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%d DPUs made, loaded and launched: %.3f s of CPU time, %ld MB resident\n", IDLE_DPUS,
           seconds(CLOCK_PROCESS_CPUTIME_ID) - start, usage.ru_maxrss / 1024);
    harness_close(rig);
}

static void report_launch(void)
{
    harness *rig = harness_open((sim_options){.count = 1});
    harness_load(rig, &(dpu_instruction)STOP, 1);
    uint32_t words[4] = {0};
    double start = seconds(CLOCK_THREAD_CPUTIME_ID);
    for (int i = 0; i < LAUNCHES; i++) {
        harness_move(rig, SIM_WRITE, DPU_WRAM, 0, words, sizeof words);
        harness_launch(rig);
        harness_move(rig, SIM_READ, DPU_WRAM, 0, words, sizeof words);
    }
    printf("write, launch and read on one DPU: %.2f us of CPU time\n",
           (seconds(CLOCK_THREAD_CPUTIME_ID) - start) / LAUNCHES * 1e6);
    harness_close(rig);
}

int main(void)
{
    report_idle_dpus();
    report_launch();
    report_kernel("vector add", prepare_vector_add);
    report_kernel("tree search", prepare_tree_search);
    return EXIT_SUCCESS;
}
