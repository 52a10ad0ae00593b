/*
 * The cache against the same library with the cache off. Rank 0 works on rank 1's elements while rank 1 waits
 * in a barrier. The two settings take turns, and each figure is the median of its rounds, in wall time.
 *
 *     scripts/mpiexec-local tcp 2 build/bench/pgas/pgas_bench
 */
#include <mpi.h>
#include <situ/pgas.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    PER_RANK = 1 << 24, /* 128 MiB, against 8 MiB of cache */
    SCANNED = 1 << 22,
    HOT = 1 << 12,
    REPEATS = 1 << 21,
    ROUND_TRIPS = 2000,
    ROW = 1000,
    ROUNDS = 7,
};

typedef struct {
    situ_shared *array;
    situ_shared *cyclic; /* dealt out one element at a time */
    int64_t *buffer;
    uint64_t seed;
} workspace;

/* Makes `count` accesses to the elements from `first` on, and gives a sum of what it read. */
typedef int64_t kernel(workspace *space, size_t first, size_t count);

static size_t random_below(uint64_t *seed, size_t power_of_two)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (*seed >> 36) & (power_of_two - 1);
}

static int64_t scan(workspace *space, size_t first, size_t count)
{
    situ_shared *array = space->array;
    int64_t sum = 0;
    for (size_t i = first; i < first + count; i++)
        sum += situ_get_i64(array, i);
    return sum;
}

static int64_t rescan(workspace *space, size_t first, size_t count)
{
    int64_t sum = 0;
    for (size_t done = 0; done < count; done += HOT)
        sum += scan(space, first, HOT);
    return sum;
}

static int64_t read_within(workspace *space, size_t first, size_t count, size_t span)
{
    uint64_t seed = space->seed++;
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += situ_get_i64(space->array, first + random_below(&seed, span));
    return sum;
}

static int64_t read_hot(workspace *space, size_t first, size_t count)
{
    return read_within(space, first, count, HOT);
}

static int64_t read_cold(workspace *space, size_t first, size_t count)
{
    return read_within(space, first, count, PER_RANK);
}

static int64_t read_column(workspace *space, size_t first, size_t count)
{
    int64_t sum = 0;
    for (size_t row = 0; row < count; row++)
        sum += situ_get_i64(space->array, first + row * ROW);
    return sum;
}

static int64_t scatter(workspace *space, size_t first, size_t count)
{
    uint64_t seed = space->seed++;
    for (size_t i = 0; i < count; i++)
        situ_put_i64(space->array, first + random_below(&seed, SCANNED), 1);
    return 0;
}

static int64_t copy(workspace *space, size_t first, size_t count)
{
    situ_memget(space->buffer, space->array, first, count);
    return space->buffer[0];
}

static int64_t copy_and_sum(workspace *space, size_t first, size_t count)
{
    int64_t sum = copy(space, first, count);
    for (size_t i = 1; i < count; i++)
        sum += space->buffer[i];
    return sum;
}

static int64_t rescan_private(workspace *space, size_t first, size_t count)
{
    const volatile int64_t *elements = space->buffer + first;
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += elements[i % HOT];
    return sum;
}

static int64_t rescan_cyclic(workspace *space, size_t first, size_t count)
{
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += situ_get_i64(space->cyclic, i % HOT * 2 + first / PER_RANK);
    return sum;
}

static int64_t scan_cyclic(workspace *space, size_t first, size_t count)
{
    (void)first;
    return scan(&(workspace){.array = space->cyclic}, 0, count);
}

static int64_t copy_cyclic(workspace *space, size_t first, size_t count)
{
    (void)first;
    return copy(&(workspace){.array = space->cyclic, .buffer = space->buffer}, 0, count);
}

typedef struct {
    const char *name;
    kernel *run;
    size_t owner;
    size_t counts[2]; /* with the cache off and on; 0 to skip */
} measure;

static const measure measures[] = {
    {"local, in order", rescan, 0, {0, REPEATS}},
    {"local, at random", read_hot, 0, {0, REPEATS}},
    {"hit, in order", rescan, 1, {0, REPEATS}},
    {"hit, at random", read_hot, 1, {0, REPEATS}},
    {"one situ_memget", copy, 1, {0, SCANNED}},
    {"situ_memget and sum", copy_and_sum, 1, {0, SCANNED}},
    {"private, in order", rescan_private, 0, {0, REPEATS}},
    {"scan", scan, 1, {ROUND_TRIPS, SCANNED}},
    {"strided scan", read_column, 1, {ROUND_TRIPS, PER_RANK / ROW}},
    {"scattered writes", scatter, 1, {ROUND_TRIPS, REPEATS / 4}},
    {"random reads, no reuse", read_cold, 1, {ROUND_TRIPS, ROUND_TRIPS}},
    {"block 1: local", rescan_cyclic, 0, {0, REPEATS}},
    {"block 1: hit", rescan_cyclic, 1, {0, REPEATS}},
    {"block 1: one situ_memget", copy_cyclic, 0, {0, REPEATS}},
    {"block 1: scan", scan_cyclic, 0, {ROUND_TRIPS, REPEATS}},
};

enum { MEASURES = sizeof measures / sizeof *measures };

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* From an empty cache to the end of a fence. Every element holds 1. */
static double nanos_each(workspace *space, const measure *what, size_t count)
{
    (void)situ_get_strict_i64(space->array, PER_RANK);
    double start = seconds_on(CLOCK_MONOTONIC);
    int64_t sum = what->run(space, what->owner * PER_RANK, count);
    situ_fence();
    double nanos = (seconds_on(CLOCK_MONOTONIC) - start) * 1e9 / (double)count;
    if (sum > 1 && sum != (int64_t)count)
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    return nanos;
}

static void run_round(workspace *space, int cached, size_t round, double nanos[MEASURES][2][ROUNDS])
{
    setenv("SITU_CACHE", cached ? "1" : "0", 1);
    if (situ_pgas_init(NULL, NULL) != 0 || situ_pgas_ranks() != 2)
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    space->array = situ_shared_alloc((size_t)2 * PER_RANK, sizeof(int64_t), PER_RANK);
    for (size_t i = 0; i < PER_RANK; i++)
        situ_put_i64(space->array, (size_t)situ_pgas_rank() * PER_RANK + i, 1);
    space->cyclic = situ_shared_alloc(REPEATS, sizeof(int64_t), 1);
    for (size_t i = (size_t)situ_pgas_rank(); i < REPEATS; i += 2)
        situ_put_i64(space->cyclic, i, 1);
    situ_barrier();
    if (situ_pgas_rank() == 0)
        (void)scan(space, PER_RANK, cached ? SCANNED : 1); /* The cache's pages are touched once. */
    for (size_t i = 0; situ_pgas_rank() == 0 && i < MEASURES; i++)
        if (measures[i].counts[cached])
            nanos[i][cached][round] = nanos_each(space, &measures[i], measures[i].counts[cached]);
    situ_pgas_finalize();
}

static int compare(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) - (*(const double *)one < *(const double *)other);
}

static double median(double *rounds)
{
    qsort(rounds, ROUNDS, sizeof *rounds, compare);
    return rounds[ROUNDS / 2];
}

static void report_idle_cost(void)
{
    if (situ_pgas_init(NULL, NULL) != 0)
        return;
    double start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    if (situ_pgas_rank() == 1)
        sleep(1);
    situ_barrier();
    if (situ_pgas_rank() == 0)
        printf("a rank that waits in a barrier uses %.1f%% of a core\n",
               (seconds_on(CLOCK_PROCESS_CPUTIME_ID) - start) * 100);
    situ_pgas_finalize();
}

int main(int argc, char **argv)
{
    static double nanos[MEASURES][2][ROUNDS];
    static int64_t buffer[SCANNED];
    workspace space = {.buffer = memset(buffer, 1, sizeof buffer)};
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (size_t round = 0; round < ROUNDS; round++)
        for (int cached = 0; cached < 2; cached++)
            run_round(&space, cached, round, nanos);
    if (rank == 0)
        printf("%-24s %10s %10s %9s\n", "ns per 8-byte element", "cache on", "cache off", "off / on");
    for (size_t i = 0; rank == 0 && i < MEASURES; i++) {
        double on = median(nanos[i][1]), off = median(nanos[i][0]);
        printf(off > 0 ? "%-24s %10.2f %10.0f %9.2f\n" : "%-24s %10.2f\n", measures[i].name, on, off,
               off / on);
    }
    report_idle_cost();
    MPI_Finalize();
    return 0;
}
