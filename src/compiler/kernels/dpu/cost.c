/*
 * Estimates a kernel's cycles, closely enough to compare two plans and to decide where a nest runs. It adds
 * up the instructions and the DMA engine's cycles of the whole nest, by the constants of the run's time
 * model, and takes the worst of three bounds: the pipeline issues one instruction a cycle; the engine does
 * one DMA at a time; and each tasklet issues only once in so many cycles, and waits for its own DMAs, which
 * tells when there are few tasklets.
 */
#include "compiler/kernels/dpu/cost.h"

#include <math.h>

#include "vm/math/functions.h"

static const double queueing = 1.25; /* tasklets do not take their turns at the DMA engine evenly */

enum { MOVE_INSTRUCTIONS = 32, STRIP_INSTRUCTIONS = 12, LOCK_INSTRUCTIONS = 16, LOOP_INSTRUCTIONS = 3 };

typedef struct {
    double instructions, dma_cycles;
} work;

/*
 * Products and quotients cost what docs/benchmarks.md counts. Small prices also decide how far a loop is
 * unrolled (survey.c), so that of a sum of doubles is above its count of 55. A remainder's depends on its
 * operands.
 */
static uint32_t floating_instructions(nest_operation operation, uint32_t words)
{
    bool is_double = words == 2;
    switch (operation) {
    case NEST_ADD:
    case NEST_SUBTRACT:
        return 45 * words;
    case NEST_MULTIPLY:
        return is_double ? 272 : 93;
    case NEST_DIVIDE:
        return is_double ? 909 : 249;
    case NEST_SQRT:
        return is_double ? 1300 : 249;
    case NEST_REMAINDER:
        return 200 * words;
    case NEST_NEGATE:
    case NEST_ABS:
    case NEST_SAME_BITS:
    case NEST_CHOOSE:
        return words;
    default:
        return 20 * words;
    }
}

static uint32_t integer_instructions(const nest_node *node)
{
    bool by_constant = node->operand_count > 1 && node->operands[1]->operation == NEST_CONSTANT;
    uint64_t constant = by_constant ? node->operands[1]->bits : 0;
    bool shifts = by_constant && !(constant & (constant - 1));
    switch (node->operation) {
    case NEST_MULTIPLY:
        return by_constant ? 2 : node->kind == JAVA_LONG ? 25 : 9;
    case NEST_DIVIDE:
    case NEST_REMAINDER:
        return shifts ? 2 : node->kind == JAVA_LONG ? 80 : by_constant ? 16 : 32;
    case NEST_MIN:
    case NEST_MAX:
    case NEST_ABS:
        return 2;
    default:
        return 1;
    }
}

static uint32_t words_of(java_kind kind)
{
    return kind == JAVA_LONG || kind == JAVA_DOUBLE ? 2 : 1;
}

uint32_t dpu_instructions_of(const nest_node *node)
{
#define AS_INSTRUCTIONS(name, operands, cycles, instructions) instructions,
    static const uint32_t math_instructions[] = {VM_MATH_FUNCTIONS(AS_INSTRUCTIONS)};
    if (node->operation == NEST_MATH)
        return math_instructions[node->index];
    if (nest_is_access(node))
        return words_of(node->stored ? node->stored->kind : node->kind);
    if (!node->operand_count || node->operation >= NEST_CARRIED ||
        (node->operation == NEST_CHOOSE && node->kind == JAVA_BOOLEAN))
        return 0;
    java_kind kind = node->operation == NEST_CHOOSE ? node->kind : node->operands[0]->kind;

    bool is_floating = java_kind_is_floating(kind) || java_kind_is_floating(node->kind);
    return is_floating ? floating_instructions(node->operation, words_of(kind))
                       : words_of(kind) * integer_instructions(node);
}

/* How long it keeps the engine from other DMAs. */
static double dma_cycles(const dpu_plan *self, double size_bytes)
{
    return self->timing->dma_setup_cycles + self->timing->dma_cycles_per_byte * size_bytes;
}

static void add_moves(const dpu_plan *self, work *total, double count, double size_bytes,
                      const dpu_array *array)
{
    int transfers = array->is_written && !array->filling ? 2 : 1;
    total->instructions += count * transfers * MOVE_INSTRUCTIONS;
    total->dma_cycles += count * transfers * dma_cycles(self, size_bytes);
}

static void add_access(const dpu_plan *self, const nest_node *access, double runs, work *total)
{
    const dpu_node *planned = dpu_node_of(self, access);
    const dpu_array *array = dpu_array_of(self, access);
    bool stores = access->operation == NEST_STORE;
    if (planned->path == DPU_PATH_CHECKED) {
        double size_bytes = self->tiles[planned->tile].size_bytes;
        total->instructions += 4 * runs;
        add_moves(self, total, runs * array->element_bytes / size_bytes, size_bytes, array);
    } else if (planned->path == DPU_PATH_DIRECT) {
        total->instructions += 5 * runs;
        total->dma_cycles += runs * (stores && array->element_bytes < DPU_GRANULE_BYTES ? 2 : 1) *
                             dma_cycles(self, DPU_GRANULE_BYTES);
    }
    if (stores && self->tasklets > 1 && (planned->path == DPU_PATH_DIRECT || array->copy == DPU_COPY_SHARED))
        total->instructions += LOCK_INSTRUCTIONS * runs;
}

static double iterations_of(const dpu_plan *self, const nest_loop *loop)
{
    return loop->body.count ? self->facts->nodes[loop->body.items[0]->number].runs : 0;
}

static void add_stream(const dpu_plan *self, const dpu_stream *stream, work *total)
{
    double size_bytes = self->tiles[stream->tile].size_bytes;
    double step = (double)llabs(stream->step);
    double iterations = iterations_of(self, stream->loop);
    double entries = stream->loop->depth ? self->facts->nodes[stream->loop->node->number].runs : 0;
    double advance = fmax(size_bytes - (double)(stream->high - stream->low), 0) + step;
    double moves = step > 0 ? iterations * step / advance : 0;
    add_moves(self, total, fmax(moves, entries), size_bytes, dpu_array_of(self, stream->leader));
    total->instructions += STRIP_INSTRUCTIONS * iterations / dpu_node_of(self, stream->loop->node)->strip;
}

double dpu_estimate_cycles(const dpu_plan *self)
{
    work total = {0};
    VECTOR_EACH (node, &self->source->nodes) {
        const node_facts *known = &self->facts->nodes[(*node)->number];
        bool only_counts = known->range.is_linear && !java_kind_is_floating((*node)->kind);
        if (!dpu_node_of(self, *node)->is_computed || !(*node)->loop || only_counts)
            continue;
        total.instructions += known->runs * (dpu_instructions_of(*node) + known->needs_check);
        if (dpu_moves_element(self, *node))
            add_access(self, *node, known->runs, &total);
    }
    VECTOR_EACH (loop, &self->source->loops) {
        const dpu_node *planned = dpu_node_of(self, (*loop)->node);
        if (planned->is_computed || !(*loop)->depth)
            total.instructions += LOOP_INSTRUCTIONS * iterations_of(self, *loop) / planned->unrolling;
    }
    for (uint32_t i = 0; i < self->stream_count; i++)
        add_stream(self, &self->streams[i], &total);
    double in_turn =
        (queueing * self->timing->pipeline_cycles * total.instructions + total.dma_cycles) / self->tasklets;
    return fmax(fmax(total.instructions, total.dma_cycles), in_turn) /
           fmax((double)self->facts->iterations, 1);
}
