/*
 * Shares WRAM out among the tasklets:
 *
 *     | shared copies | stack, area | stack, area | ... | the stack of tasklet 0 |
 *     an area: | head | granule | words | private copies | tiles |
 *
 * For a given number of tasklets, the arrays that gain from a copy get one while there is room, smallest
 * first. The tiles then get what is left: their greatest size shrinks until all of them fit. With no room for
 * tiles every access is direct, so a plan exists whenever the stacks and the words fit.
 *
 * More tasklets keep the pipeline full, but fewer leave room for larger tiles and more copies. So several
 * numbers are laid out, and the estimate of cost.c chooses among them.
 */
#include "compiler/kernels/dpu/planner.h"

#include "compiler/kernels/dpu/cost.h"
#include "compiler/kernels/dpu/streams.h"
#include "compiler/kernels/dpu/survey.h"
#include "vm/dpu/layout.h"
#include "vm/kernels/support.h"
#include "vm/math/functions.h"

_Static_assert(DPU_GRANULE_PLACE >= (int)VM_AREA_HEAD_BYTES, "an area starts with its head");

enum {
    LEAST_FRAME_BYTES = 112,
    MOST_FRAME_BYTES = 2032,
    NODE_FRAME_BYTES = 4,
    COPY_UNIT_BYTES = 64,       /* so that arrays of nearly the same size give the same code */
    LEAST_ROOM_FOR_TILES = 256, /* the bytes of each area that copies leave */
    LEAST_TILE_BYTES = 16,
    SUMMED_ROWS_BYTES = 16,
};

_Static_assert(sizeof(vm_summed_rows) <= SUMMED_ROWS_BYTES, "the rows of a sum");

/* Fewer tasklets must gain this much, since the estimate is rough. */
static const double clear_gain = 0.97;

/* WRAM as it is handed out. */
typedef struct {
    int64_t shared_end; /* an address */
    int64_t area_end;   /* an offset */
} room;

static uint32_t stack_bytes(const dpu_plan *self)
{
    return self->frame_bytes + self->math_stack_bytes + VM_GROUP_CALLS_BYTES;
}

/* What each tasklet could still have. */
static int64_t spare_bytes(const dpu_plan *self, room taken)
{
    int64_t share = (VM_WRAM_BYTES - VM_GROUP_LEADER_BYTES - taken.shared_end) / self->tasklets;
    return share - share % VM_AREA_ALIGNMENT - stack_bytes(self) - taken.area_end;
}

static bool try_copy(dpu_plan *self, dpu_array *array, dpu_copy copy, room *taken)
{
    int64_t size_bytes = dpu_round_up(array->size_bytes + DPU_GRANULE_BYTES, COPY_UNIT_BYTES);
    room after = *taken;
    after.area_end += array->is_summed ? SUMMED_ROWS_BYTES : 0;
    int64_t *end = copy == DPU_COPY_PRIVATE ? &after.area_end : &after.shared_end;
    *end += size_bytes;
    if (spare_bytes(self, after) < LEAST_ROOM_FOR_TILES)
        return false;
    array->copy = copy;
    array->copy_bytes = (uint32_t)size_bytes;
    array->copy_place = (uint32_t)(*end - size_bytes);
    array->rows_place = (uint32_t)taken->area_end;
    *taken = after;
    return true;
}

/* The smallest array above `size_bytes`, or as large and later, that gains from a copy. */
static dpu_array *next_to_copy(const dpu_plan *self, const dpu_array *last)
{
    dpu_array *best = NULL;
    for (dpu_array *array = self->arrays; array < self->arrays + self->source->arrays.count; array++) {
        bool gains = array->is_written ? array->is_summed : array->is_reused;
        bool follows = !last || array->size_bytes > last->size_bytes ||
                       (array->size_bytes == last->size_bytes && array > last);
        if (gains && follows && (!best || array->size_bytes < best->size_bytes))
            best = array;
    }
    return best;
}

static void place_copies(dpu_plan *self, room *taken)
{
    for (dpu_array *array = next_to_copy(self, NULL); array; array = next_to_copy(self, array)) {
        array->copy = DPU_COPY_NONE;
        if (!array->is_summed || !try_copy(self, array, DPU_COPY_PRIVATE, taken))
            try_copy(self, array, DPU_COPY_SHARED, taken);
    }
}

/* With no room for tiles, every access is direct. */
static void place_tiles(dpu_plan *self, room *taken)
{
    uint32_t most_bytes = VM_MOST_DMA_BYTES;
    while (dpu_choose_paths(self, most_bytes) > spare_bytes(self, *taken))
        most_bytes = most_bytes > LEAST_TILE_BYTES ? (most_bytes - most_bytes / 16 - 1) & ~7U : 0;
    for (dpu_tile *tile = self->tiles; tile < self->tiles + self->tile_count; tile++) {
        tile->place = (uint32_t)taken->area_end;
        taken->area_end += (int64_t)sizeof(vm_tile) + tile->size_bytes;
    }
}

/* False if there is no room for that many tasklets. */
static bool lay_out(dpu_plan *self, uint32_t workspace, uint32_t tasklets)
{
    room taken = {dpu_round_up(workspace, VM_AREA_ALIGNMENT),
                  DPU_WORDS_PLACE + (int64_t)(kernel_word_count(self->source) * sizeof(uint64_t))};
    self->tasklets = tasklets;
    if (spare_bytes(self, taken) < 0)
        return false;
    place_copies(self, &taken);
    place_tiles(self, &taken);
    self->first_area = (uint32_t)taken.shared_end + stack_bytes(self);
    self->area_bytes = (uint32_t)dpu_round_up(taken.area_end, VM_AREA_ALIGNMENT) + stack_bytes(self);
    self->cycles = dpu_estimate_cycles(self);
    return true;
}

static bool choose_layout(dpu_plan *self, uint32_t workspace)
{
    static const uint32_t counts[] = {VM_GROUP_TASKLETS, 13, 11, 8, 6, 4, 2, 1};
    uint32_t best = 0;
    double best_cycles = 0;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        if ((counts[i] > 1 && self->facts->serial_reason) || !lay_out(self, workspace, counts[i]))
            continue;
        if (!best || self->cycles < clear_gain * best_cycles) {
            best = counts[i];
            best_cycles = self->cycles;
        }
    }
    return best && lay_out(self, workspace, best);
}

/* As if every value were spilled. */
static uint32_t guess_frame_bytes(const dpu_plan *self)
{
    int64_t size_bytes = LEAST_FRAME_BYTES;
    VECTOR_EACH (node, &self->source->nodes) {
        const dpu_node *planned = dpu_node_of(self, *node);
        bool is_wide = (*node)->kind == JAVA_LONG || (*node)->kind == JAVA_DOUBLE;
        if (planned->is_computed && !planned->is_deferred)
            size_bytes += (int64_t)NODE_FRAME_BYTES * (1 + is_wide + 2 * nest_is_access(*node));
        if (planned->is_computed && (*node)->inner)
            size_bytes += (int64_t)NODE_FRAME_BYTES * 4;
    }
    return (uint32_t)(size_bytes < MOST_FRAME_BYTES ? dpu_round_up(size_bytes, VM_AREA_ALIGNMENT)
                                                    : MOST_FRAME_BYTES);
}

static situ_status fill(dpu_plan *self, uint32_t workspace, situ_error *error)
{
    const nest *source = self->source;
    self->nodes = ARENA_NEW(&self->memory, dpu_node, source->nodes.count);
    self->arrays = ARENA_NEW(&self->memory, dpu_array, source->arrays.count + 1);
    self->streams = ARENA_NEW(&self->memory, dpu_stream, source->nodes.count);
    self->tiles = ARENA_NEW(&self->memory, dpu_tile, source->nodes.count);
    if (!self->nodes || !self->arrays || !self->streams || !self->tiles || !dpu_survey(self))
        return situ_fail_memory(error);
    self->frame_bytes = guess_frame_bytes(self);
    VECTOR_EACH (node, &source->nodes) {
        if ((*node)->operation == NEST_MATH && dpu_node_of(self, *node)->is_computed)
            self->math_stack_bytes = VM_MATH_STACK_BYTES;
    }
    if (kernel_word_count(source) * sizeof(uint64_t) > VM_MOST_DMA_BYTES || !choose_layout(self, workspace))
        return situ_fail(error, SITU_UNSUPPORTED,
                         "it uses more arrays and variables than a DPU has room for");
    return SITU_OK;
}

situ_status dpu_plan_create(const kernel_request *request, const sim_timing *timing, uint32_t workspace,
                            dpu_plan *out, situ_error *error)
{
    if (request->facts->iterations > INT32_MAX)
        return situ_fail(error, SITU_UNSUPPORTED, "its outer loop has more than %d iterations", INT32_MAX);
    dpu_plan plan = {
        .request = request, .timing = timing, .facts = request->facts, .source = request->facts->nest};
    situ_status status = fill(&plan, workspace, error);
    if (status == SITU_OK)
        *out = plan;
    else
        dpu_plan_release(&plan);
    return status;
}

void dpu_plan_release(dpu_plan *self)
{
    arena_release(&self->memory);
}

bool dpu_plan_stop_unrolling(dpu_plan *self)
{
    bool changes = false;
    VECTOR_EACH (loop, &self->source->loops) {
        dpu_node *planned = dpu_node_of(self, (*loop)->node);
        changes |= planned->unrolling > 1;
        planned->unrolling = 1;
    }
    return changes;
}
