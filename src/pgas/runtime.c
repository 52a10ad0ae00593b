#include "pgas/runtime.h"

#include <stdio.h>

pgas_runtime pgas;

void runtime_report(const char *function, situ_status status, situ_error *error)
{
    if (status == SITU_OK)
        return;
    situ_error_prefix(error, "%s", function);
    if (pgas.on_error) {
        pgas.on_error(error->message);
        return;
    }
    (void)fprintf(stderr, "situ-pgas: rank %u: %s\n", pgas.rank, error->message);
    if (pgas.cache)
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

void situ_pgas_on_error(void (*handler)(const char *message))
{
    pgas.on_error = handler;
}

situ_status runtime_refuse(situ_error *error)
{
    return situ_fail(error, SITU_INVALID, "called before situ_pgas_init or after situ_pgas_finalize");
}

void runtime_close_runs(void)
{
    while (pgas.cached_run_count)
        *pgas.cached_runs[--pgas.cached_run_count] = (situ_local_run){0};
}

/* The fence orders the rank's accesses to its own elements with those that its server makes. */
void runtime_prepare_flush(void)
{
    runtime_close_runs();
    atomic_thread_fence(memory_order_seq_cst);
}

situ_status runtime_flush(situ_error *error)
{
    server_help(pgas.client.server);
    runtime_prepare_flush();
    return cache_flush(pgas.cache, error);
}

situ_status runtime_agree(collective_kind kind, const uint64_t values[COLLECTIVE_VALUES], situ_status status,
                          situ_error *error)
{
    /* All agree on a word if the greatest of it and the greatest of its complement are complements. */
    enum { WORDS = COLLECTIVE_VALUES + 1 };
    struct {
        uint64_t failed, words[WORDS], complements[WORDS];
    } most = {.failed = status != SITU_OK};
    for (size_t i = 0; i < WORDS; i++) {
        most.words[i] = i < COLLECTIVE_VALUES ? values[i] : kind;
        most.complements[i] = ~most.words[i];
    }
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &most, sizeof most / sizeof(uint64_t), MPI_UINT64_T, MPI_MAX,
                   pgas.client.communicator, &request);
    if (pgas.client.server)
        server_wait(pgas.client.server, &request, WAIT_FOR_RANKS);
    else
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    SITU_TRY(status);
    for (size_t i = 0; i < WORDS; i++)
        if (most.words[i] != ~most.complements[i])
            return situ_fail(error, SITU_INVALID,
                             "the ranks did not all make this call with these arguments");
    return most.failed ? situ_fail(error, SITU_UNAVAILABLE, "it failed on another rank") : SITU_OK;
}

void runtime_show_runs(shared_array *array)
{
    static situ_local_run empty[SITU_LOCAL_RUNS];
    for (size_t shift = 0; shift < sizeof array->handle.runs / sizeof(situ_local_run *); shift++)
        array->handle.runs[shift] = array->element_bytes == (size_t)1 << shift ? array->runs : empty;
}

void runtime_release_array(shared_array *array)
{
    runtime_close_runs();
    pgas.freed_run_hits += array->handle.run_hits;
    free(array->runs);
    free(array->local);
    free(array->segments);
    if (array->slot < pgas.slots.count && pgas.slots.items[array->slot] == array)
        pgas.slots.items[array->slot] = NULL;
    *array = (shared_array){.number = array->number};
    runtime_show_runs(array);
}

int situ_pgas_rank(void)
{
    RUNTIME_CALL(__func__, SITU_OK);
    return (int)pgas.rank;
}

int situ_pgas_ranks(void)
{
    RUNTIME_CALL(__func__, SITU_OK);
    return (int)pgas.ranks;
}

situ_pgas_counters situ_pgas_get_counters(void)
{
    RUNTIME_CALL(__func__, SITU_OK);
    if (!pgas.cache)
        return (situ_pgas_counters){0};
    uint64_t run_hits = pgas.freed_run_hits;
    VECTOR_EACH (array, &pgas.slots)
        run_hits += *array ? (*array)->handle.run_hits : 0;
    const cache_counters *counts = cache_get_counters(pgas.cache);
    return (situ_pgas_counters){.hits = counts->hits + run_hits,
                                .misses = counts->misses,
                                .evictions = counts->evictions,
                                .flushes = counts->flushes,
                                .writes = counts->writes,
                                .writes_coalesced = counts->writes_coalesced,
                                .readaheads = counts->readaheads,
                                .readaheads_unused = counts->readaheads - counts->readaheads_used,
                                .readaheads_waited = counts->readaheads_waited,
                                .messages = counts->messages,
                                .bytes_read = counts->bytes_read,
                                .bytes_written = counts->bytes_written};
}
