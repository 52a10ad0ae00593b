/*
 * Shared arrays over MPI, with the memory model of UPC 1.3 and a software cache.
 *
 * Build with `pkg-config --cflags --libs situ-pgas`, and start with mpiexec. One thread of a rank uses the
 * library at a time. Every rank makes the collective calls, in the same order and with the same arguments.
 */
#ifndef SITU_PGAS_H
#define SITU_PGAS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct situ_shared situ_shared;
typedef struct situ_lock situ_lock;

/* Collective. Starts MPI unless the program has. Gives 0, or -1 on every rank after printing the cause. */
int situ_pgas_init(int *argc, char ***argv);

/* Collective. Completes all writes and frees all arrays and locks. Ends MPI unless the program started it. */
void situ_pgas_finalize(void);
int situ_pgas_rank(void);
int situ_pgas_ranks(void);

/*
 * By default, misuse prints its cause and ends the job with status 1. A handler gets the message instead; if
 * it returns, the call has had no effect and gives 0 or NULL. NULL restores the default.
 */
void situ_pgas_on_error(void (*handler)(const char *message));

/*
 * Collective. `count` zeroed elements of `size` bytes, dealt to the ranks `block` at a time. With a block of
 * 0, all are on rank 0.
 */
situ_shared *situ_shared_alloc(size_t count, size_t size, size_t block);
void situ_shared_free(situ_shared *array);
int situ_shared_owner(situ_shared *array, size_t i);

/* Relaxed bulk copies of whole elements. They go round the cache, and are complete when they return. */
void situ_memget(void *to, situ_shared *array, size_t first, size_t count);
void situ_memput(situ_shared *array, size_t first, const void *from, size_t count);

/* A hint that these elements will be read before the next synchronisation. */
void situ_prefetch(situ_shared *array, size_t first, size_t count);

/* Each of these completes the rank's writes and empties its cache. A barrier is a notify, then a wait. */
void situ_fence(void);
void situ_barrier(void);
void situ_notify(void);
void situ_wait(void);

/* Collective. A lock is granted in the order of the requests, and is not recursive. */
situ_lock *situ_lock_alloc(void);
void situ_lock_acquire(situ_lock *lock);
void situ_lock_release(situ_lock *lock);

/* Gives 1 if it took the lock, and 0 if another rank holds it. */
int situ_lock_attempt(situ_lock *lock);

/* This rank's counts since situ_pgas_init. */
typedef struct {
    uint64_t hits, misses; /* relaxed reads of remote elements */
    uint64_t evictions, flushes;
    uint64_t writes, writes_coalesced;      /* relaxed writes of remote elements */
    uint64_t readaheads, readaheads_unused; /* in blocks, prefetches included */
    uint64_t readaheads_waited;             /* messages that had not arrived when they were needed */
    uint64_t messages, bytes_read, bytes_written;
} situ_pgas_counters;

situ_pgas_counters situ_pgas_get_counters(void);

/*
 * For each SUFFIX and TYPE below, on an array whose elements have the size of TYPE:
 *
 *     TYPE situ_get_SUFFIX(situ_shared *array, size_t i);
 *     void situ_put_SUFFIX(situ_shared *array, size_t i, TYPE value);
 *     TYPE situ_get_strict_SUFFIX(situ_shared *array, size_t i);
 *     void situ_put_strict_SUFFIX(situ_shared *array, size_t i, TYPE value);
 */
#define SITU_PGAS_TYPES(X) \
    X(i8, int8_t)          \
    X(u8, uint8_t)         \
    X(i16, int16_t)        \
    X(u16, uint16_t)       \
    X(i32, int32_t)        \
    X(u32, uint32_t)       \
    X(i64, int64_t)        \
    X(u64, uint64_t)       \
    X(f32, float)          \
    X(f64, double)

/* The rest serves the inline functions, and is not for programs. */

/* A run of elements that lie end to end, in the rank's own memory or in its cache. */
typedef struct {
    size_t first, count;
    unsigned char *bytes;
    size_t is_cached;
} situ_local_run;

/* A run is found by the page of the array that an element is in. */
enum { SITU_LOCAL_RUNS = 2048, SITU_RUN_PAGE_BYTES = 4096 };

struct situ_shared {
    situ_local_run *runs[4]; /* by the logarithm of the element size; a wrong type finds empty ones */
    uint64_t run_hits;
};

void situ_pgas_read(situ_shared *handle, size_t i, void *to, size_t size);
void situ_pgas_write(situ_shared *array, size_t i, const void *from, size_t size);
void situ_pgas_read_strict(situ_shared *array, size_t i, void *to, size_t size);
void situ_pgas_write_strict(situ_shared *array, size_t i, const void *from, size_t size);

static inline situ_local_run *situ_local_run_of(const situ_shared *array, size_t i, size_t size)
{
    int shift = __builtin_ctzll(size);
    return &array->runs[shift][(i << shift) / SITU_RUN_PAGE_BYTES % SITU_LOCAL_RUNS];
}

#define SITU_PGAS_ACCESSORS(suffix, type)                                                     \
    static inline type situ_get_##suffix(situ_shared *array, size_t i)                        \
    {                                                                                         \
        const situ_local_run *run = array ? situ_local_run_of(array, i, sizeof(type)) : NULL; \
        if (run && i - run->first < run->count) {                                             \
            type held;                                                                        \
            memcpy(&held, run->bytes + (i - run->first) * sizeof held, sizeof held);          \
            array->run_hits += run->is_cached;                                                \
            return held;                                                                      \
        }                                                                                     \
        type value;                                                                           \
        situ_pgas_read(array, i, &value, sizeof value);                                       \
        return value;                                                                         \
    }                                                                                         \
    static inline void situ_put_##suffix(situ_shared *array, size_t i, type value)            \
    {                                                                                         \
        const situ_local_run *run = array ? situ_local_run_of(array, i, sizeof(type)) : NULL; \
        if (run && i - run->first < run->count && !run->is_cached)                            \
            memcpy(run->bytes + (i - run->first) * sizeof value, &value, sizeof value);       \
        else                                                                                  \
            situ_pgas_write(array, i, &value, sizeof value);                                  \
    }                                                                                         \
    static inline type situ_get_strict_##suffix(situ_shared *array, size_t i)                 \
    {                                                                                         \
        type value;                                                                           \
        situ_pgas_read_strict(array, i, &value, sizeof value);                                \
        return value;                                                                         \
    }                                                                                         \
    static inline void situ_put_strict_##suffix(situ_shared *array, size_t i, type value)     \
    {                                                                                         \
        situ_pgas_write_strict(array, i, &value, sizeof value);                               \
    }

SITU_PGAS_TYPES(SITU_PGAS_ACCESSORS)

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
