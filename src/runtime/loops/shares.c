/*
 * If an array is spread over the devices, Situ guesses that the counter goes along its rows, and gives each
 * device the iterations for its own. Otherwise all devices that see the files get as many. A device's
 * iterations are cut evenly among its workers. A speculative share cannot drop its log of writes, so the
 * round ends where that would grow too long.
 */
#include "runtime/loops/shares.h"

#include <math.h>

enum { MOST_SPECULATIVE_WRITES = 1 << 21 };

/* How many rows an iteration takes, or how many iterations a row. */
static double rows_per_count(const resident_array *array, int64_t end)
{
    const array_shape *shape = array_shape_of(array);
    double rows = (double)shape_rows(shape);
    if (end > 0 && (uint64_t)end == shape->length)
        return rows / (double)end;
    return end > 0 && rows >= 2 * (double)end ? floor(rows / (double)end) : 1;
}

uint32_t shares_likely_device(const loop_round *round, expected_counter counter, uint32_t otherwise)
{
    const resident_array *spread = arrays_most_spread(&round->arrays);
    if (!spread)
        return arrays_admit(&round->arrays, otherwise) ? otherwise : 0;
    const array_store *store = array_store_of(spread);
    double row = counter.first > 0 ? (double)counter.first * rows_per_count(spread, counter.end) : 0;
    return store->shards[store_shard_of(store, row < (double)INT64_MAX ? (uint64_t)row : 0)].device;
}

situ_status shares_deal_one(const host_thread *self, loop_round *round, uint32_t device,
                            uint64_t most_iterations)
{
    loop_share share = {.worker = device * pool_of(self)->threads, .most_iterations = most_iterations};
    return vector_push(&round->shares, share) ? SITU_OK : situ_fail_memory(self->error);
}

typedef struct {
    const host_thread *self;
    loop_round *round;
    expected_counter counter;
    uint64_t dealt, most_each; /* iterations */
    bool is_cut_short;
} dealer;

static uint64_t iterations_before(const dealer *self, int64_t counter)
{
    counter = counter < self->counter.end ? counter : self->counter.end;
    uint64_t step = (uint64_t)self->round->loop->locals.step;
    return counter > self->counter.first
               ? ((uint64_t)counter - (uint64_t)self->counter.first + step - 1) / step
               : 0;
}

static int64_t counter_after(const dealer *self, uint64_t iterations)
{
    return (int64_t)((uint64_t)self->counter.first + iterations * (uint64_t)self->round->loop->locals.step);
}

static situ_status deal_to(dealer *self, uint32_t device, uint64_t end)
{
    uint32_t threads = pool_of(self->self)->threads;
    VECTOR_EACH (share, &self->round->shares)
        self->is_cut_short |= share->worker / threads == device;
    bool was_cut_short = self->is_cut_short;
    for (uint32_t thread = 0; !was_cut_short && thread < threads && self->dealt < end; thread++) {
        uint64_t count = (end - self->dealt + (threads - thread) - 1) / (threads - thread);
        self->is_cut_short |= count > self->most_each;
        count = count < self->most_each ? count : self->most_each;
        loop_share share = {device * threads + thread, count,
                            .counter = {counter_after(self, self->dealt),
                                        counter_after(self, self->dealt + count), self->counter.end}};
        if (!vector_push(&self->round->shares, share))
            return situ_fail_memory(self->self->error);
        self->dealt += count;
    }
    return SITU_OK;
}

static situ_status deal_by_rows(dealer *self, const resident_array *spread)
{
    const array_store *store = array_store_of(spread);
    double scale = rows_per_count(spread, self->counter.end);
    for (size_t i = 0; i < store->shard_count; i++) {
        double end = (double)store->shards[i].rows.end / scale;
        bool is_last = i + 1 == store->shard_count || end >= (double)self->counter.end;
        SITU_TRY(deal_to(self, store->shards[i].device,
                         iterations_before(self, is_last ? self->counter.end : (int64_t)end)));
    }
    return SITU_OK;
}

static situ_status deal_evenly(dealer *self)
{
    const worker_pool *pool = pool_of(self->self);
    uint64_t total = iterations_before(self, self->counter.end);
    uint32_t left = 0;
    for (uint32_t device = 0; device < pool->home->facts.count; device++)
        left += arrays_admit(&self->round->arrays, device);
    if (left && total / left / pool->threads >= self->most_each)
        total = self->most_each * left * pool->threads;
    for (uint32_t device = 0; left; device++) {
        if (!arrays_admit(&self->round->arrays, device))
            continue;
        SITU_TRY(deal_to(self, device, self->dealt + (total - self->dealt + left - 1) / left));
        left--;
    }
    return SITU_OK;
}

static bool can_cut_arrays(const loop_round *round, int64_t end)
{
    for (size_t i = 0; i < round->arrays.all.count; i++) {
        const loop_array *array = &round->arrays.all.items[i];
        if (array->is_written && array->resident &&
            (i >= LOOP_REMEMBERED_ARRAYS || round->loop->arrays[i].cut >= views_cut_count(array, end)))
            return false;
    }
    return true;
}

situ_status shares_deal_many(const host_thread *self, loop_round *round, expected_counter counter)
{
    double most_each = MOST_SPECULATIVE_WRITES / (round->loop->writes_per_iteration + 1e-9);
    if (round->loop->nanos_per_iteration > 0)
        most_each = fmin(most_each, (double)round->most_nanos / round->loop->nanos_per_iteration);
    dealer dealing = {self, round, counter, .most_each = (uint64_t)most_each + 1};
    const resident_array *spread = arrays_most_spread(&round->arrays);
    if (!can_cut_arrays(round, counter.end))
        return SITU_OK;
    SITU_TRY(spread ? deal_by_rows(&dealing, spread) : deal_evenly(&dealing));
    round->shares.count = round->shares.count > 1 ? round->shares.count : 0;
    return SITU_OK;
}
