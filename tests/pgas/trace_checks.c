/* Seeded traces against a plain array. All ranks replay them all; between barriers each has its own range. */
#include "tests/pgas/check.h"
#include "tests/unit.h"

enum { COUNT = 70001, PHASES = 3, STEPS = 40 };

typedef struct {
    uint64_t seed;
    situ_shared *array;
    int32_t model[COUNT], buffer[COUNT];
} trace;

static size_t below(trace *run, size_t limit)
{
    return random_next(&run->seed) % limit;
}

static void step(trace *run, size_t start, size_t length, bool is_mine)
{
    size_t kind = below(run, 6), first = start + below(run, length);
    size_t count = below(run, start + length - first + 1);
    size_t stride = count / 300 + 1 + below(run, 2) * below(run, 1500);
    int32_t *model = run->model;
    for (size_t i = first; kind < 3 && i < first + count; i += kind ? stride : 1) {
        model[i] = (int32_t)random_next(&run->seed);
        if (is_mine && kind)
            (kind == 2 && i == first ? situ_put_strict_i32 : situ_put_i32)(run->array, i, model[i]);
    }
    if (is_mine && kind == 0)
        situ_memput(run->array, first, model + first, count);
    if (is_mine && kind == 3) {
        situ_memget(run->buffer, run->array, first, count);
        CHECK(!memcmp(run->buffer, model + first, count * sizeof *model));
    }
    if (is_mine && kind == 4)
        situ_prefetch(run->array, first, count);
    for (size_t i = first; is_mine && kind >= 4 && i < first + count; i += stride)
        CHECK(situ_get_i32(run->array, i) == model[i]);
}

static void check_trace(size_t block)
{
    trace *run = calloc(1, sizeof *run);
    CHECK(run);
    run->seed = block;
    run->array = situ_shared_alloc(COUNT, sizeof(int32_t), block);
    size_t ranks = (size_t)situ_pgas_ranks(), length = COUNT / ranks;
    CHECK((size_t)situ_shared_owner(run->array, COUNT - 1) == (block ? (COUNT - 1) / block % ranks : 0));
    for (size_t phase = 0; phase < PHASES; phase++) {
        for (size_t i = 0; i < STEPS * ranks; i++)
            step(run, (i + phase) % ranks * length, length, i % ranks == (size_t)situ_pgas_rank());
        situ_barrier();
    }
    situ_memget(run->buffer, run->array, 0, COUNT);
    CHECK(!memcmp(run->buffer, run->model, sizeof run->model));
    for (size_t i = 0; i < COUNT; i++)
        CHECK(situ_get_i32(run->array, i) == run->model[i]);
    situ_shared_free(run->array);
    free(run);
}

#define CHECK_TYPE(suffix, type)                                               \
    array = situ_shared_alloc(ranks, sizeof(type), 1);                         \
    situ_put_##suffix(array, (rank + 1) % ranks, (type)(100 + rank));          \
    situ_barrier();                                                            \
    CHECK(situ_get_strict_##suffix(array, 1 % ranks) == (type)100);            \
    CHECK(situ_get_##suffix(array, (rank + 1) % ranks) == (type)(100 + rank)); \
    situ_shared_free(array);

static void check_types(void)
{
    size_t rank = (size_t)situ_pgas_rank(), ranks = (size_t)situ_pgas_ranks();
    situ_shared *array;
    SITU_PGAS_TYPES(CHECK_TYPE)
}

static void check_counters(void)
{
    situ_shared *array = situ_shared_alloc(COUNT, sizeof(double), 0);
    situ_pgas_counters before = situ_pgas_get_counters();
    for (size_t i = 0; i < COUNT; i++)
        CHECK(situ_get_f64(array, i) == 0);
    situ_pgas_counters after = situ_pgas_get_counters();
    CHECK(after.hits + after.misses - before.hits - before.misses == (situ_pgas_rank() ? COUNT : 0));
    CHECK(after.messages - before.messages <= 24);
    situ_shared_free(array);
}

void check_traces(void)
{
    static const size_t blocks[] = {0, 1, 7, 1024, 20000, SIZE_MAX};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        check_trace(blocks[i]);
    check_types();
    check_counters();
}
