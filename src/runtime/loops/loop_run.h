/* Runs as many iterations of a general loop on workers as they can. */
#ifndef SITU_RUNTIME_LOOPS_LOOP_RUN_H
#define SITU_RUNTIME_LOOPS_LOOP_RUN_H

#include "runtime/loops/general_loop.h"
#include "runtime/loops/pool.h"

typedef struct {
    jlongArray bits; /* the locals, which are advanced */
    jobjectArray references;
    int64_t distance;           /* from the counter to its bound, if the loop has one; a hint */
    uint64_t most_state_bytes;  /* that may be looked at, */
    uint64_t most_sent_bytes;   /* and sent at first */
    uint64_t most_opened_bytes; /* of an array that it opens */
    bool keeps_little;       /* it ends once the objects that it has made cost more to bring than its data */
    uint64_t survivor_bytes; /* that earlier runs of this entry have brought */
} loop_request;

typedef struct {
    uint64_t iterations;
    uint64_t touched_bytes;             /* of resident arrays, by those */
    uint64_t round_count, object_count; /* but for rounds that go on after one that was cut short */
    uint64_t survivor_bytes;            /* with those of the request */
    size_t device_count, worker_count;  /* the most at a time */
    bool needs_host;                    /* for the next iteration, after which the loop may go on */
    bool opens_large_array;             /* the next iteration does, and so needs the host */
    bool is_final;                      /* the host would be needed for all further iterations too */
    char reason[LOOP_REASON_BYTES];     /* why it needs the host */
} loop_result;

/* It needs the home session's lock. */
situ_status loop_run_open(const host_thread *home, worker_pool **out);

/* Without that lock. Whatever keeps workers from an iteration is a result, and an error is a device's
 * failure. */
situ_status loop_run(const host_thread *home, worker_pool *pool, general_loop *loop,
                     const loop_request *request, loop_result *out);

#endif
