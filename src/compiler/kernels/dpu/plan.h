/*
 * How a nest runs on one DPU: on how many tasklets, and by which path each access reaches MRAM.
 *
 * Each tasklet has an area: its own part of WRAM. A tile is a buffer there, over part of an array. A copy is
 * a whole array in WRAM. A granule is 8 aligned bytes, the least that a DMA moves.
 *
 * A stream is a group of accesses with linear addresses that move along together, and its leader is the first
 * of them. Its loop runs in strips, which are runs of iterations. Before each strip the stream's tile is
 * moved over all that the strip may touch, so the accesses need no check. An array that is written has one
 * tile at most, so no access sees a stale element.
 */
#ifndef SITU_COMPILER_KERNELS_DPU_PLAN_H
#define SITU_COMPILER_KERNELS_DPU_PLAN_H

#include "compiler/kernels/request.h"
#include "dpu/sim/timing.h"

typedef enum {
    DPU_PATH_NONE,    /* it moves no element */
    DPU_PATH_STREAM,  /* with no check */
    DPU_PATH_CHECKED, /* through a tile that each access checks, and moves if it must */
    DPU_PATH_COPY,    /* the whole array is in WRAM */
    DPU_PATH_DIRECT,  /* a DMA of 8 bytes */
} dpu_path;

typedef enum { DPU_EDGE_NONE, DPU_EDGE_FIRST, DPU_EDGE_LAST } dpu_edge;

typedef struct {
    bool is_computed; /* its value or its effect; an access may instead be only checked */
    bool is_deferred; /* computed by its one user, and so only under that user's conditions */
    uint32_t user_count;

    /* Of an access. */
    bool is_linear;    /* if so, `address` holds, in bytes from element 0 */
    bool is_scattered; /* one element says little of where the next is */
    linear_form address;
    dpu_path path;
    uint32_t stream, tile;

    /* Of a comparison such as `i == 0`, which has its usual value except near one end of its loop. */
    dpu_edge edge;
    int slope; /* of the right side less the left: 1 or -1 an iteration */

    /* Of a NEST_LOOP. */
    bool is_counted; /* it can find its number of iterations before the first */
    double most_iterations;
    uint32_t unrolling;
    uint32_t strip; /* in iterations; 0 if it has no streams */
} dpu_node;

typedef enum { DPU_COPY_NONE, DPU_COPY_SHARED, DPU_COPY_PRIVATE } dpu_copy;

/* Only an array that is its own identity, and whose elements the kernel moves, has these. */
typedef struct {
    const nest_node *access; /* any one */
    java_kind element;
    uint32_t element_bytes;
    int64_t row_bytes, size_bytes;
    bool is_written, is_summed, is_appended;
    bool is_reused;    /* by many outer iterations */
    bool has_own_rows; /* no two iteration ranges touch one row */
    int filling;       /* 1 or -1 if it is only written, upwards or downwards and with no gap */

    dpu_copy copy;
    uint32_t copy_bytes;
    uint32_t copy_place; /* an address in WRAM, or for a private copy an offset in an area */
    uint32_t rows_place; /* of a summed copy: the offset of its vm_summed_rows in an area */
} dpu_array;

typedef struct {
    const nest_node *leader;
    const nest_loop *loop;
    int64_t step;      /* in bytes, for an iteration of the loop */
    int64_t low, high; /* what one iteration may touch, in bytes from the leader's first element in it */
    uint32_t tile;
} dpu_stream;

typedef struct {
    uint32_t array;
    uint32_t size_bytes;
    uint32_t place; /* in an area */
} dpu_tile;

typedef struct {
    arena memory;
    const kernel_request *request;
    const sim_timing *timing;
    const nest_facts *facts;
    const nest *source;
    dpu_node *nodes; /* by number */
    dpu_array *arrays;
    dpu_stream *streams;
    dpu_tile *tiles;
    uint32_t stream_count, tile_count;

    uint32_t tasklets;
    uint32_t frame_bytes;      /* the most that the kernel's own function may take of a stack */
    uint32_t math_stack_bytes; /* below that frame, for the functions of vm/math */
    uint32_t first_area;       /* its address */
    uint32_t area_bytes;       /* with a stack */
    bool fixes_factors; /* those of dpu_is_fixed_factor become constants; set before the kernel is built */
    double cycles;      /* an estimate, for one outer iteration with all tasklets busy */
} dpu_plan;

/*
 * An area has its head, a granule for direct accesses, the iteration range's words, and then what the plan
 * places.
 */
enum { DPU_GRANULE_BYTES = 8, DPU_GRANULE_PLACE = 32, DPU_WORDS_PLACE = 40 };

static inline dpu_node *dpu_node_of(const dpu_plan *self, const nest_node *node)
{
    return &self->nodes[node->number];
}

static inline dpu_array *dpu_array_of(const dpu_plan *self, const nest_node *access)
{
    return &self->arrays[facts_array_of(self->facts, access)];
}

static inline bool dpu_moves_element(const dpu_plan *self, const nest_node *node)
{
    return (node->operation == NEST_LOAD || node->operation == NEST_STORE) &&
           dpu_node_of(self, node)->is_computed;
}

static inline int64_t dpu_round_up(int64_t value, int64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

#endif
