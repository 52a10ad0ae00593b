/* The state of this rank. The interface has no handle for it, so it is the library's one global. */
#ifndef SITU_PGAS_RUNTIME_H
#define SITU_PGAS_RUNTIME_H

#include <situ/pgas.h>
#include <stdatomic.h>

#include "base/arena.h"
#include "base/vector.h"
#include "pgas/client.h"

enum { MAX_CACHED_RUNS = 2 * SITU_LOCAL_RUNS };

/* Outlives situ_shared_free and situ_pgas_finalize, so that a later use is an error and not a crash. */
typedef struct shared_array {
    situ_shared handle;
    situ_local_run *runs;
    size_t count; /* 0 once it is freed */
    size_t element_bytes, block;
    uint8_t *local;
    cache_segment *segments; /* by rank; NULL once it is freed */
    size_t number, slot;
} shared_array;

typedef struct {
    cache *cache; /* NULL unless the library is running */
    uint32_t rank, ranks;
    client client;
    situ_local_run *cached_runs[MAX_CACHED_RUNS];
    size_t cached_run_count;
    uint64_t freed_run_hits;
    VECTOR(shared_array *) slots;
    size_t array_count, lock_count;
    MPI_Request barrier;
    bool notified;
    bool owns_mpi;
    uint64_t run; /* how often the library has ended */
    void (*on_error)(const char *message);
    arena handles;
} pgas_runtime;

extern __attribute__((visibility("hidden"))) pgas_runtime pgas;

/* Hands a failure of a public function to the program. */
void runtime_report(const char *function, situ_status status, situ_error *error);

/* Evaluates the call with an error named `error`, if the library is running, and reports its failure. */
#define RUNTIME_CALL(function, call)                                                      \
    do {                                                                                  \
        situ_error error;                                                                 \
        runtime_report((function), pgas.cache ? (call) : runtime_refuse(&error), &error); \
    } while (0)

situ_status runtime_refuse(situ_error *error);

/* Must precede whatever may evict a block or empty the cache. */
void runtime_close_runs(void);
void runtime_prepare_flush(void);
situ_status runtime_flush(situ_error *error);

/*
 * The barrier inside a collective call. Fails on every rank unless all make the same call with the same
 * values, and `status` is SITU_OK on each.
 */
typedef enum {
    COLLECTIVE_INIT,
    COLLECTIVE_FINALIZE,
    COLLECTIVE_ALLOC,
    COLLECTIVE_FREE,
    COLLECTIVE_LOCK
} collective_kind;
enum { COLLECTIVE_VALUES = 3 };
situ_status runtime_agree(collective_kind kind, const uint64_t values[COLLECTIVE_VALUES], situ_status status,
                          situ_error *error);

/* Points the handle at the array's runs for its own element size, and at empty ones for the others. */
void runtime_show_runs(shared_array *array);

/* Frees an array's memory, which no rank may use any more. */
void runtime_release_array(shared_array *array);

#endif
