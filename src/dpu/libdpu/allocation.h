/*
 * What the handles of dpu.h point to. Each allocation is a simulated system of its own.
 *
 * Calls on different ranks may come from different threads. An asynchronous call does its work at once, which
 * keeps the order of the vendor's queues, and its error waits for the rank's next synchronous call.
 */
#ifndef SITU_DPU_LIBDPU_ALLOCATION_H
#define SITU_DPU_LIBDPU_ALLOCATION_H

#include "dpu/libdpu/errors.h"
#include "dpu/sim/sim.h"

typedef struct allocation allocation;

struct dpu_program_t {
    arena memory;
    dpu_program contents;
    _Atomic uint32_t holders;
};

struct dpu_t {
    allocation *owner;
    uint32_t number;
    bool faulted; /* until it is freed, as on hardware */
    struct dpu_program_t *program;
    void *prepared;
};

struct dpu_rank_t {
    struct dpu_t *first;
    uint32_t count;
    dpu_error_t deferred;
};

struct allocation {
    sim_system *system;
    situ_counters *counters; /* of the whole process */
    uint32_t count;
    uint32_t numbers[SIM_MAX_DPUS]; /* 0, 1, 2 ...: a list for any span */
    struct dpu_rank_t ranks[SIM_MAX_DPUS / DPU_RANK_SIZE];
    struct dpu_rank_t *rank_list[SIM_MAX_DPUS / DPU_RANK_SIZE];
    struct dpu_t dpus[];
};

/* The DPUs of a set, which lie in a row. */
typedef struct {
    allocation *owner;
    struct dpu_t *dpus;
    const uint32_t *numbers;
    uint32_t count;
} span;

#define LIBDPU_TRY(call)                  \
    do {                                  \
        dpu_error_t tried_error = (call); \
        if (tried_error != DPU_OK)        \
            return tried_error;           \
    } while (0)

dpu_error_t span_of(struct dpu_set_t set, span *out);

/* Ends a call that the vendor's library would have queued, and gives what the call returns. */
dpu_error_t span_complete(const span *dpus, bool synchronous, dpu_error_t error);

/* Takes one holder from a program, which may be NULL, and frees it after the last. */
void libdpu_release_program(struct dpu_program_t *program);

/* Makes the DPU hold this program, or none. */
void libdpu_hold_program(struct dpu_t *dpu, struct dpu_program_t *program);

#endif
