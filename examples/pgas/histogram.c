/*
 * Counts samples into shared bins, with scattered updates. Each rank's bins have a lock; the ranks go round
 * them from different starts, so they seldom wait.
 */
#include <situ/pgas.h>
#include <stdio.h>
#include <stdlib.h>

enum { BINS = 10000, SAMPLES = 400000 };

static size_t bin_of(uint64_t sample)
{
    uint64_t mixed = sample * sample * 0x9e3779b97f4a7c15U;
    return ((mixed >> 48) + (mixed >> 32 & 0xffff)) * BINS >> 17;
}

static void report(situ_shared *bins)
{
    long long total = 0;
    size_t fullest = 0;
    for (size_t bin = 0; bin < BINS; bin++) {
        total += situ_get_i64(bins, bin);
        if (situ_get_i64(bins, bin) > situ_get_i64(bins, fullest))
            fullest = bin;
    }
    printf("%lld samples; bin %zu is the fullest\n", total, fullest);
}

int main(int argc, char **argv)
{
    if (situ_pgas_init(&argc, &argv) != 0)
        return 1;
    int rank = situ_pgas_rank(), ranks = situ_pgas_ranks();
    situ_shared *bins = situ_shared_alloc(BINS, sizeof(int64_t), 100);
    situ_lock **locks = malloc(ranks * sizeof(situ_lock *));
    if (!locks)
        return 1;
    for (int owner = 0; owner < ranks; owner++)
        locks[owner] = situ_lock_alloc();
    for (int turn = 0; turn < ranks; turn++) {
        int owner = (rank + turn) % ranks;
        situ_lock_acquire(locks[owner]);
        for (int sample = rank; sample < SAMPLES; sample += ranks) {
            size_t bin = bin_of(sample);
            if (situ_shared_owner(bins, bin) == owner)
                situ_put_i64(bins, bin, situ_get_i64(bins, bin) + 1);
        }
        situ_lock_release(locks[owner]);
    }
    situ_barrier();
    if (rank == 0)
        report(bins);
    free(locks);
    situ_pgas_finalize();
    return 0;
}
