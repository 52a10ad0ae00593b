/* The linker routes reads that enter the library through here, so that they can be counted. */
#include "tests/pgas/check.h"

enum { BLOCK = 2048 };

static size_t entries;

void real_read(situ_shared *array, size_t i, void *to, size_t size) __asm__("__real_situ_pgas_read");
void counted_read(situ_shared *array, size_t i, void *to, size_t size) __asm__("__wrap_situ_pgas_read");

void counted_read(situ_shared *array, size_t i, void *to, size_t size)
{
    entries++;
    real_read(array, i, to, size);
}

static size_t entries_of_a_scan(situ_shared *array, size_t owner)
{
    entries = 0;
    for (size_t i = 0; i < BLOCK; i++)
        CHECK(situ_get_i64(array, owner * BLOCK + i) == 0);
    return entries;
}

/* Neither a local access nor a hit asks the library anything, such as whether the cache is on. */
void check_inline_accesses(bool cached)
{
    size_t own = (size_t)situ_pgas_rank(), ranks = (size_t)situ_pgas_ranks(), other = (own + 1) % ranks;
    situ_shared *array = situ_shared_alloc(ranks * BLOCK, sizeof(int64_t), BLOCK);
    CHECK(entries_of_a_scan(array, own) > 0);
    CHECK(entries_of_a_scan(array, own) == 0);
    for (int pass = 0; cached && pass < 2; pass++)
        CHECK(entries_of_a_scan(array, other) < BLOCK / 100);
    uint64_t messages = situ_pgas_get_counters().messages;
    CHECK(entries_of_a_scan(array, other) == (cached ? 0 : BLOCK));
    CHECK(situ_pgas_get_counters().messages - messages == (cached ? 0 : BLOCK));
    situ_shared_free(array);
}
