/*
 * A window ends where the sweep's rows of its largest sharded array pass to another shard. Iterations that
 * reach into two shards, as those of `t[d][c] - t[d - 1][c]` do, make a window of their own, so that only
 * their rows are staged. A window also ends before it would pin or stage too much.
 *
 * An even phase runs where the partial results are, and the first where they will be needed. Windows only
 * choose a device: the schedule stages whatever rows that does not have.
 */
#include "runtime/offload/windows.h"

#include <math.h>

static const double most_staged_bytes = 32 << 20;

typedef struct {
    const nest_facts *facts;
    const array_operand *arrays;
    const nest_loop *sweep;
    const array_operand *anchor; /* NULL if it follows no shards */
} window_finder;

/* The shards of the first and the last row that an iteration touches. */
typedef struct {
    size_t first, last;
} shard_pair;

int64_t windows_row_step(const nest_facts *facts, const nest_loop *sweep, const nest_node *node)
{
    if (!facts_moves_element(facts, node) || !nest_is_inside(node, sweep))
        return 0;
    const nest_range *row = facts->nodes[node->number].subscripts;
    return row->is_linear ? row->form.coefficients[sweep->depth] : 0;
}

static const array_operand *array_of(const window_finder *self, const nest_node *access)
{
    return &self->arrays[facts_array_of(self->facts, access)];
}

static double step_bytes(const window_finder *self, const nest_node *node)
{
    int64_t step = windows_row_step(self->facts, self->sweep, node);
    return step ? (double)llabs(step) * (double)array_of(self, node)->row_bytes : 0;
}

static void choose_anchor(window_finder *self)
{
    double most = 0;
    VECTOR_EACH (node, &self->facts->nest->nodes) {
        if (step_bytes(self, *node) > most && operand_shard_count(array_of(self, *node))) {
            most = step_bytes(self, *node);
            self->anchor = array_of(self, *node);
        }
    }
}

static index_span rows_at(const window_finder *self, const nest_node *access, int64_t iteration)
{
    const linear_form *form = &self->facts->nodes[access->number].subscripts->form;
    wide least = form->constant + (wide)form->coefficients[self->sweep->depth] * iteration, most = least;
    for (const nest_loop *loop = access->loop; loop; loop = loop->outer) {
        int64_t last = loop == self->sweep ? 0 : self->facts->nodes[loop->node->number].most_iterations - 1;
        least += wide_lesser((wide)form->coefficients[loop->depth] * last, 0);
        most += wide_greater((wide)form->coefficients[loop->depth] * last, 0);
    }
    return span_between(wide_greater(least, 0), wide_greater(most, 0) + 1);
}

static shard_pair shards_at(const window_finder *self, int64_t iteration)
{
    if (!self->anchor)
        return (shard_pair){0};
    index_span rows = {0};
    VECTOR_EACH (node, &self->facts->nest->nodes) {
        if (step_bytes(self, *node) > 0 && array_of(self, *node) == self->anchor)
            rows = span_around(rows, rows_at(self, *node, iteration));
    }
    return (shard_pair){operand_shard_of(self->anchor, rows.first),
                        operand_shard_of(self->anchor, rows.end - 1)};
}

static bool has_shards(const window_finder *self, int64_t iteration, shard_pair shards)
{
    shard_pair found = shards_at(self, iteration);
    return found.first == shards.first && found.last == shards.last;
}

/* The most iterations that a window from there may have. */
static double room_at(const window_finder *self, int64_t iteration, uint32_t device, bool is_edge)
{
    double room = INFINITY;
    VECTOR_EACH (node, &self->facts->nest->nodes) {
        if (step_bytes(self, *node) == 0 || array_of(self, *node)->is_held)
            continue;
        const array_operand *array = array_of(self, *node);
        index_span rows = span_within(rows_at(self, *node, iteration), operand_all_rows(array));
        bool is_pinned = !is_edge && operand_is_on(array, device, rows);
        room = fmin(room, (is_pinned ? operand_store(array)->most_pinned_bytes : most_staged_bytes) /
                              step_bytes(self, *node));
    }
    return fmax(room, 1);
}

static phase_window window_from(const window_finder *self, uint32_t phase, index_span left)
{
    shard_pair shards = shards_at(self, left.first);
    uint32_t device = self->anchor ? operand_store(self->anchor)->shards[shards.last].device : 0;
    double room = room_at(self, left.first, device, shards.first != shards.last);
    int64_t end = left.first + 1;
    for (int64_t most = left.first + (int64_t)fmin(room, (double)span_count(left)); end < most;) {
        int64_t middle = end + (most - end + 1) / 2;
        if (has_shards(self, middle - 1, shards))
            end = middle;
        else
            most = middle - 1;
    }
    return (phase_window){phase, device, {left.first, end}};
}

static bool add_sweep(const nest_phasing *phasing, const array_operand *arrays, uint32_t phase,
                      phase_windows *out)
{
    window_finder self = {phasing->facts, arrays, .sweep = phasing_sweep(phasing, phase)};
    choose_anchor(&self);
    for (index_span left = {0, self.facts->nodes[self.sweep->node->number].most_iterations};
         span_count(left);) {
        phase_window next = window_from(&self, phase, left);
        if (!vector_push(out, next))
            return false;
        left.first = next.iterations.end;
    }
    return true;
}

bool windows_find(const nest_phasing *phasing, const array_operand *arrays, phase_windows *out)
{
    for (uint32_t phase = 0; phase <= phasing_last(phasing); phase++) {
        uint32_t device = phase ? out->items[out->count - 1].device : 0;
        if (phase % 2 ? !add_sweep(phasing, arrays, phase, out)
                      : !vector_push(out, (phase_window){phase, .device = device}))
            return false;
    }
    out->items[0].device = out->items[1].device;
    return true;
}
