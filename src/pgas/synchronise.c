/*
 * Fences, barriers and locks. In UPC's memory model each is a strict access: the rank's earlier accesses must
 * be complete before it, and later ones may not use older values. A flush of the cache gives both, since it
 * completes the pending writes and forgets every block.
 *
 * A barrier has two halves. situ_notify flushes, and then enters a barrier of MPI's without waiting.
 * situ_wait serves other ranks until all have entered, and flushes again, since the rank may have read in
 * between. So what any rank wrote before its notify, every rank sees after its wait. A lock does the same for
 * two ranks: the holder flushes before it releases, and the next has flushed before it is granted.
 */
#include "pgas/runtime.h"

struct situ_lock {
    uint32_t number; /* its home is the rank of this number, modulo the ranks */
    bool held;
    uint64_t run; /* the start of the library that it belongs to */
};

void situ_fence(void)
{
    RUNTIME_CALL(__func__, runtime_flush(&error));
}

static situ_status notify(situ_error *error)
{
    if (pgas.notified)
        return situ_fail(error, SITU_INVALID, "the last situ_notify has had no situ_wait");
    SITU_TRY(runtime_flush(error));
    MPI_Ibarrier(pgas.client.communicator, &pgas.barrier);
    pgas.notified = true;
    return SITU_OK;
}

static situ_status await_others(situ_error *error)
{
    if (!pgas.notified)
        return situ_fail(error, SITU_INVALID, "no situ_notify came before it");
    server_wait(pgas.client.server, &pgas.barrier, WAIT_FOR_RANKS);
    pgas.notified = false;
    return runtime_flush(error);
}

void situ_notify(void)
{
    RUNTIME_CALL(__func__, notify(&error));
}

void situ_wait(void)
{
    RUNTIME_CALL(__func__, await_others(&error));
}

void situ_barrier(void)
{
    RUNTIME_CALL(__func__, notify(&error) == SITU_OK ? await_others(&error) : error.status);
}

static situ_status allocate_lock(situ_lock **out, situ_error *error)
{
    situ_lock *lock = ARENA_NEW(&pgas.handles, situ_lock, 1);
    situ_status status =
        lock && server_add_lock(pgas.client.server, pgas.lock_count) ? SITU_OK : situ_fail_memory(error);
    SITU_TRY(runtime_agree(COLLECTIVE_LOCK, (uint64_t[COLLECTIVE_VALUES]){0}, status, error));
    SITU_TRY(status);
    *lock = (situ_lock){.number = (uint32_t)pgas.lock_count++, .run = pgas.run};
    *out = lock;
    return SITU_OK;
}

situ_lock *situ_lock_alloc(void)
{
    situ_lock *lock = NULL;
    RUNTIME_CALL(__func__, allocate_lock(&lock, &error));
    return lock;
}

/* Nothing is read between the flush and the grant, so the one flush serves both sides of the request. */
static situ_status ask(situ_lock *lock, request_kind kind, bool *granted, situ_error *error)
{
    if (!lock || lock->run != pgas.run)
        return situ_fail(error, SITU_INVALID, "the lock is NULL, or was freed by situ_pgas_finalize");
    if (lock->held != (kind == REQUEST_RELEASE))
        return situ_fail(error, SITU_INVALID, "this rank %s lock %u",
                         lock->held ? "already holds" : "does not hold", lock->number);
    SITU_TRY(runtime_flush(error));
    *granted = lock->held =
        client_ask_lock(&pgas.client, (int)(lock->number % pgas.ranks), kind, lock->number);
    return SITU_OK;
}

static bool use_lock(const char *function, situ_lock *lock, request_kind kind)
{
    bool granted = false;
    RUNTIME_CALL(function, ask(lock, kind, &granted, &error));
    return granted;
}

void situ_lock_acquire(situ_lock *lock)
{
    use_lock(__func__, lock, REQUEST_ACQUIRE);
}

int situ_lock_attempt(situ_lock *lock)
{
    return use_lock(__func__, lock, REQUEST_ATTEMPT);
}

void situ_lock_release(situ_lock *lock)
{
    use_lock(__func__, lock, REQUEST_RELEASE);
}
