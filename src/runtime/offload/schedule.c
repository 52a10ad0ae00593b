/*
 * The anchor is the array with shards that would cost most to stage, among those whose rows move along with
 * the loop. Each iteration goes to the device that has its rows of the anchor. With no anchor, the devices
 * get equal shares, unless the nest must run in order or a store admits only device 0, which then gets all.
 *
 * The few iterations that reach into a neighbour's shard become pieces of their own, called edges, so that
 * only their rows are staged. For `b[i] = a[i - 1] + a[i + 1]`, with 100 rows on two devices:
 *
 *                device 0     device 1
 *     round 0    i = 1..48    i = 51..98    all rows are pinned
 *     round 1    i = 49       i = 50        three rows of a are staged for each
 *
 * A piece that would stage or pin too much is cut into equal ones, which take a round each. In a serial nest,
 * whose iterations depend on each other, every piece has a round to itself, in order. In any case the pieces
 * cover each iteration once, and no round has two on one device.
 */
#include "runtime/offload/schedule.h"

#include <math.h>

#include "compiler/nests/rows.h"
#include "runtime/offload/chunk_order.h"

/* For one piece. It bounds the memory of the host and of a node. */
static const double most_staged_bytes = 64 << 20;
/*
 * A DPU takes longer to allocate memory than to filter it, so pieces leave room for tables in its stack area.
 */
static const double most_dpu_staged_bytes = VM_STACK_BYTES * 0.45;
enum { SCRATCH_SHARE = 16, NO_ANCHOR = -1 };

typedef struct {
    schedule *out;
    const nest_facts *facts;
    index_span *rows; /* for each array, of the iterations last looked at */
    bool *is_in_place;
    ptrdiff_t anchor;
    size_t shard; /* of the anchor */
    uint32_t device;
    bool lacks_memory;
} scheduler;

void schedule_release(schedule *self)
{
    vector_release(&self->pieces);
    vector_release(&self->devices);
    arena_release(&self->memory);
}

double schedule_staging_room(const kernel_devices *devices)
{
    return kernel_devices_are_dpus(devices)
               ? most_dpu_staged_bytes
               : fmin(most_staged_bytes, (double)devices->session->facts.memory_bytes / SCRATCH_SHARE);
}

bool schedule_stages(const schedule *self, size_t array, uint32_t device, index_span rows)
{
    if (self->arrays[array].is_held)
        return false;
    return !self->is_beside_arrays || self->plan->facts->arrays[array].is_summed ||
           plan_gathers(self->plan, array) || !operand_is_on(&self->arrays[array], device, rows);
}

size_t schedule_copies(const schedule *self, const piece *work, size_t array)
{
    const nest_plan *plan = self->plan;
    bool are_apart = plan->facts->arrays[array].is_summed && !plan->passes[KERNEL_WHOLE].kernel->shares_sums;
    return are_apart ? work->range_count : 1;
}

bool schedule_sweeps(const nest_facts *facts, size_t array, index_span *scratch)
{
    facts_rows(facts, span_only(0), scratch);
    index_span first = scratch[array];
    facts_rows(facts, span_only(facts->iterations - 1), scratch);
    index_span last = scratch[array];
    return span_count(span_within(first, last)) * 2 < span_count(span_around(first, last)) &&
           !(span_count(first) && span_holds(last, first)) && !(span_count(last) && span_holds(first, last));
}

/* A written array counts twice, since staging moves it both ways. */
static void choose_anchor(scheduler *self)
{
    const schedule *out = self->out;
    double best = 0;
    self->anchor = NO_ANCHOR;
    for (size_t i = 0; i < plan_array_count(out->plan) && out->is_beside_arrays; i++) {
        const array_facts *known = &self->facts->arrays[i];
        if (!operand_shard_count(&out->arrays[i]) || known->is_summed)
            continue;
        bool is_spread = operand_shard_count(&out->arrays[i]) > 1;
        if (is_spread && self->facts->iterations > 1 && !schedule_sweeps(self->facts, i, self->rows))
            continue;
        facts_rows(self->facts, (index_span){0, self->facts->iterations}, self->rows);
        double bytes = (double)operand_bytes(&out->arrays[i], self->rows[i]) * (known->is_written ? 2 : 1);
        if (bytes > best && (is_spread || schedule_sweeps(self->facts, i, self->rows))) {
            best = bytes;
            self->anchor = (ptrdiff_t)i;
        }
    }
}

typedef bool iteration_test(scheduler *self, int64_t iteration);

/*
 * How many iterations pass the test, going from `start` in the direction of `step`, if the first `passed`
 * do. It gallops, since the answer is usually near.
 */
static int64_t count_passing(scheduler *self, iteration_test *test, int64_t start, int step, int64_t passed,
                             int64_t most)
{
    int64_t failed = most + 1;
    for (int64_t stride = 1; passed + 1 < failed; stride *= failed > most && stride < most ? 2 : 1) {
        int64_t count =
            failed > most && stride < failed - passed ? passed + stride : passed + (failed - passed) / 2;
        if (test(self, start + step * (count - 1)))
            passed = count;
        else
            failed = count;
    }
    return passed;
}

/* An iteration that touches none of the anchor goes with its neighbours. */
static size_t shard_of(scheduler *self, int64_t iteration)
{
    facts_rows(self->facts, span_only(iteration), self->rows);
    index_span rows = self->rows[self->anchor];
    return span_count(rows) ? operand_shard_of(&self->out->arrays[self->anchor], span_middle(rows))
                            : self->shard;
}

static bool is_in_shard(scheduler *self, int64_t iteration)
{
    return shard_of(self, iteration) == self->shard;
}

static bool is_at_edge(scheduler *self, int64_t iteration)
{
    facts_rows(self->facts, span_only(iteration), self->rows);
    for (size_t i = 0; i < plan_array_count(self->out->plan); i++) {
        if (self->is_in_place[i] && schedule_stages(self->out, i, self->device, self->rows[i]))
            return true;
    }
    return false;
}

static index_span most_appended(const schedule *self, size_t array, int64_t iterations)
{
    return span_between(0, facts_most_appends(self->plan->facts, array, iterations));
}

static index_span most_rows(const schedule *self, size_t array, index_span iterations, index_span touched)
{
    if (!plan_appends(self->plan, array))
        return touched;
    index_span rows = most_appended(self, array, span_count(iterations));
    return plan_gathers(self->plan, array) ? rows : span_within(rows, operand_all_rows(&self->arrays[array]));
}

static bool may_stage(const schedule *self, size_t array, uint32_t device, index_span touched)
{
    return schedule_stages(self, array, device,
                           plan_appends(self->plan, array) ? operand_all_rows(&self->arrays[array])
                                                           : touched);
}

/*
 * What an iteration writes of staged arrays may cross twice for each piece, as a mean over time does. A piece
 * may pin so much that this stays below a hundredth of it.
 */
static double least_pinned_bytes(scheduler *self, int64_t iteration)
{
    enum { PINNED_PER_WRITTEN = 256 };
    double bytes = 0;
    facts_rows(self->facts, span_only(iteration), self->rows);
    for (size_t i = 0; i < plan_array_count(self->out->plan); i++) {
        if (self->facts->arrays[i].is_written && schedule_stages(self->out, i, self->device, self->rows[i]) &&
            !plan_appends(self->out->plan, i))
            bytes += (double)operand_bytes(&self->out->arrays[i], self->rows[i]);
    }
    return bytes * PINNED_PER_WRITTEN;
}

/*
 * How many times over the iterations fill what one piece may stage or pin. A far node pins any amount, since
 * each piece would take a round trip, and it drops a file's pages as it goes.
 */
static double load_of(scheduler *self, index_span iterations)
{
    const schedule *out = self->out;
    double room = schedule_staging_room(out->plan->devices);
    double load = 0;
    double least_pinned = least_pinned_bytes(self, span_middle(iterations));
    facts_rows(self->facts, iterations, self->rows);
    for (size_t i = 0; i < plan_array_count(out->plan); i++) {
        const array_operand *array = &out->arrays[i];
        double bytes = (double)operand_bytes(array, most_rows(out, i, iterations, self->rows[i]));
        if (may_stage(out, i, self->device, self->rows[i]))
            load += bytes / room;
        else if (!array->is_held && !out->plan->devices->session->facts.is_remote)
            load += bytes / fmax(operand_store(array)->most_pinned_bytes, least_pinned);
    }
    return load;
}

static void add_pieces(scheduler *self, index_span iterations, bool is_edge)
{
    if (!span_count(iterations))
        return;
    schedule *out = self->out;
    double load = load_of(self, iterations);
    if (load > 1)
        load -= load_of(self, span_only(span_middle(iterations)));
    int64_t count = (int64_t)fmin(fmax(ceil(load), 1), (double)span_count(iterations));
    for (int64_t i = 0; i < count && !self->lacks_memory; i++) {
        piece work = {self->device, is_edge, .iterations = span_part(iterations, i, count),
                      .rows = ARENA_NEW(&out->memory, index_span, plan_array_count(out->plan))};
        self->lacks_memory = !work.rows || !vector_push(&out->pieces, work);
    }
}

static void add_with_edges(scheduler *self, index_span iterations)
{
    int64_t middle = span_middle(iterations);
    facts_rows(self->facts, span_only(middle), self->rows);
    for (size_t i = 0; i < plan_array_count(self->out->plan); i++)
        self->is_in_place[i] = !schedule_stages(self->out, i, self->device, self->rows[i]);
    index_span inner = iterations;
    inner.first += count_passing(self, is_at_edge, iterations.first, 1, 0, middle - iterations.first);
    inner.end -= count_passing(self, is_at_edge, iterations.end - 1, -1, 0, iterations.end - 1 - middle);
    add_pieces(self, (index_span){iterations.first, inner.first}, true);
    add_pieces(self, inner, false);
    add_pieces(self, (index_span){inner.end, iterations.end}, true);
}

static void follow_anchor(scheduler *self)
{
    int64_t count = 1;
    for (int64_t first = 0; first < self->facts->iterations && !self->lacks_memory; first += count) {
        int64_t most = self->facts->iterations - first;
        self->shard = shard_of(self, first);
        self->device = operand_store(&self->out->arrays[self->anchor])->shards[self->shard].device;
        bool is_as_long = count <= most && is_in_shard(self, first + count - 1);
        count = count_passing(self, is_in_shard, first, 1, is_as_long ? count : 1, most);
        add_with_edges(self, (index_span){first, first + count});
    }
}

/* Otherwise device 0, which every store admits, runs the whole nest. */
static bool admit_all_devices(const schedule *self)
{
    uint32_t device_count = self->plan->devices->session->facts.count;
    for (size_t i = 0; i < plan_array_count(self->plan); i++) {
        for (uint32_t device = 1; self->arrays[i].resident && device < device_count; device++) {
            if (!store_admits(operand_store(&self->arrays[i]), device))
                return false;
        }
    }
    return true;
}

static void spread_evenly(scheduler *self, int64_t count)
{
    index_span all = {0, self->facts->iterations};
    int64_t workers = self->out->plan->workers;
    int64_t useful = (span_count(all) + workers - 1) / workers;
    count = count < useful ? count : useful;
    for (self->device = 0; self->device < count; self->device++)
        add_pieces(self, span_part(all, self->device, count), false);
}

static size_t count_ranges(const scheduler *self, bool *sweeps)
{
    const schedule *out = self->out;
    for (size_t i = 0; i < plan_array_count(out->plan); i++)
        sweeps[i] = out->arrays[i].resident && operand_store(&out->arrays[i])->files.description &&
                    self->facts->iterations && schedule_sweeps(self->facts, i, self->rows);
    return chunk_order_most_ranges(out->plan, out->arrays, sweeps);
}

static void cut_ranges(scheduler *self, piece *work, size_t most)
{
    schedule *out = self->out;
    size_t iterations = (size_t)span_count(work->iterations);
    work->range_count = iterations < most ? iterations : most;
    work->first_range = out->range_count;
    out->range_count += work->range_count;
    facts_rows(self->facts, work->iterations, work->rows);
}

static uint64_t slot_bytes(const schedule *self, const piece *work, size_t array)
{
    const array_operand *source = &self->arrays[array];
    if (plan_gathers(self->plan, array)) {
        index_span longest =
            most_appended(self, array, span_count(work->iterations) / (int64_t)work->range_count + 1);
        return round_to_words(operand_bytes(source, longest)) * self->plan->workers;
    }
    index_span rows = most_rows(self, array, work->iterations, work->rows[array]);
    return round_to_words(operand_bytes(source, rows)) * schedule_copies(self, work, array);
}

/* A filter keeps no more than its array holds. A DPU's transfers are all as long as the longest. */
static double appended_bytes(const schedule *self, size_t array)
{
    double guess = kernel_devices_are_dpus(self->plan->devices) ? 0.5 : 0.125;
    double rows = (double)span_count(most_appended(self, array, self->plan->facts->iterations));
    rows = fmin(rows * (self->kept_share > 0 ? self->kept_share : guess),
                (double)self->arrays[array].dimensions[0]);
    return rows * (double)self->arrays[array].row_bytes;
}

static void measure_slots(schedule *self)
{
    self->slots[0] = self->held_bytes;
    for (size_t i = 0; i < plan_array_count(self->plan); i++) {
        const array_facts *known = &self->plan->facts->arrays[i];
        double crossings = (known->is_written && !known->is_covered) + 1 + (self->arrays[i].resident != NULL);
        uint64_t size_bytes = 0;
        VECTOR_EACH (work, &self->pieces) {
            uint64_t bytes = may_stage(self, i, work->device, work->rows[i]) ? slot_bytes(self, work, i) : 0;
            size_bytes = bytes > size_bytes ? bytes : size_bytes;
            self->staged_bytes[i] += (double)bytes * crossings;
        }
        if (size_bytes && plan_appends(self->plan, i))
            self->staged_bytes[i] = appended_bytes(self, i) * crossings;
        self->slots[i + 1] = self->slots[i] + size_bytes;
    }
}

/* Edges come last, so that all the long pieces run at once. */
static bool number_rounds(schedule *self)
{
    const kernel_devices *devices = self->plan->devices;
    size_t *next = ARENA_NEW(&self->memory, size_t, devices->session->facts.count);
    if (!next)
        return false;
    for (int edges = 0; edges <= 1; edges++) {
        size_t first = self->round_count;
        VECTOR_EACH (work, &self->pieces) {
            if (work->is_edge != edges)
                continue;
            size_t *round = &next[work->device];
            if (!*round && !vector_push(&self->devices, devices->remotes[work->device]))
                return false;
            *round = (*round < first ? first : *round) + 1;
            work->round = self->plan->facts->serial_reason ? (size_t)(work - self->pieces.items) : *round - 1;
            self->round_count = work->round < self->round_count ? self->round_count : work->round + 1;
        }
    }
    return true;
}

situ_status schedule_make(schedule *self, situ_error *error)
{
    uint32_t device_count = self->plan->devices->session->facts.count;
    size_t array_count = plan_array_count(self->plan);
    scheduler maker = {self,
                       self->plan->facts,
                       ARENA_NEW(&self->memory, index_span, array_count),
                       ARENA_NEW(&self->memory, bool, array_count),
                       .anchor = NO_ANCHOR,
                       .device = self->device};
    self->slots = ARENA_NEW(&self->memory, uint64_t, array_count + 1);
    self->staged_bytes = ARENA_NEW(&self->memory, double, array_count);
    bool *sweeps = ARENA_NEW(&self->memory, bool, array_count);
    if (!sweeps || !maker.rows || !maker.is_in_place || !self->slots || !self->staged_bytes)
        return situ_fail_memory(error);
    bool needs_one_device = self->is_beside_arrays && !admit_all_devices(self);
    if (!needs_one_device && !self->has_one_device)
        choose_anchor(&maker);
    if (self->has_one_device)
        add_pieces(&maker, (index_span){0, maker.facts->iterations}, false);
    else if (maker.anchor != NO_ANCHOR)
        follow_anchor(&maker);
    else
        spread_evenly(&maker, needs_one_device || maker.facts->serial_reason ? 1 : device_count);
    if (maker.lacks_memory || !number_rounds(self))
        return situ_fail_memory(error);
    size_t most_ranges = count_ranges(&maker, sweeps);
    VECTOR_EACH (work, &self->pieces)
        cut_ranges(&maker, work, most_ranges);
    measure_slots(self);
    return SITU_OK;
}
