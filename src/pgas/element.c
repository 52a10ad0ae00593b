/*
 * Accesses to one element that the inline functions of situ/pgas.h could not make.
 *
 * Those look in a table of local runs, by the page of the array that the element is in. A local run is a
 * series of consecutive elements with the address of their bytes, in the rank's own memory or in its cache.
 * An access that finds its element in one of those two places leaves a run of it and its neighbours, so that
 * the next accesses near it need no call. A remote element is never written through a run.
 *
 * A run into the cache is good only while its block stays there. So all such runs are listed, and are
 * closed before anything that may evict a block or empty the cache.
 */
#include "base/copy.h"
#include "pgas/shared.h"

static situ_status check(const shared_array *array, size_t i, size_t size, situ_error *error)
{
    SITU_TRY(shared_check(array, i, 1, error));
    if (size != array->element_bytes)
        return situ_fail(error, SITU_INVALID,
                         "wrong element type: array %zu has elements of %zu bytes, not %zu", array->number,
                         array->element_bytes, size);
    return SITU_OK;
}

static bool is_valid(const shared_array *array, size_t i, size_t size)
{
    return array && i < array->count && size == array->element_bytes;
}

/* Opens a run of the owner's bytes, as far as they lie in element i's block. Gives that element. */
static inline uint8_t *open_run(const shared_array *array, size_t i, element_place place, cache_run owned)
{
    situ_local_run *run = situ_local_run_of(&array->handle, i, array->element_bytes);
    bool is_cached = place.owner != pgas.rank;
    if (is_cached && !run->is_cached) {
        if (pgas.cached_run_count == MAX_CACHED_RUNS)
            runtime_close_runs();
        pgas.cached_runs[pgas.cached_run_count++] = run;
    }
    unsigned shift = (unsigned)__builtin_ctzll(array->element_bytes);
    size_t before = place.local_index - (owned.offset >> shift);
    size_t after = (owned.size_bytes >> shift) - before;
    uint8_t *element = (uint8_t *)owned.bytes + (before << shift);
    before = before < place.phase ? before : place.phase;
    after = after < array->block - place.phase ? after : array->block - place.phase;
    *run = (situ_local_run){i - before, before + after, element - (before << shift), is_cached};
    return element;
}

static cache_run own_bytes(const shared_array *array)
{
    return (cache_run){array->local, 0, array->segments[pgas.rank].size_bytes};
}

static situ_status read_through_cache(shared_array *array, size_t i, void *to, size_t size, situ_error *error)
{
    SITU_TRY(check(array, i, size, error));
    element_place place = shared_locate(array, i);
    runtime_close_runs();
    return cache_read(pgas.cache, &array->segments[place.owner], place.local_index * size, to, size, error);
}

static __attribute__((noinline)) void read_slowly(shared_array *array, size_t i, void *to, size_t size)
{
    memset(to, 0, size);
    RUNTIME_CALL("situ_get", read_through_cache(array, i, to, size, &error));
}

void situ_pgas_read(situ_shared *handle, size_t i, void *to, size_t size)
{
    shared_array *array = (shared_array *)handle;
    if (!is_valid(array, i, size)) {
        read_slowly(array, i, to, size);
        return;
    }
    element_place place = shared_locate(array, i);
    bool is_remote = place.owner != pgas.rank;
    cache_run owned;
    if (!is_remote) {
        owned = own_bytes(array);
    } else if (!cache_peek(pgas.cache, &array->segments[place.owner], place.local_index * size, &owned)) {
        read_slowly(array, i, to, size);
        return;
    }
    handle->run_hits += is_remote;
    copy_small(to, open_run(array, i, place, owned), size);
}

static situ_status write_relaxed(shared_array *array, size_t i, const void *from, size_t size,
                                 situ_error *error)
{
    if (!is_valid(array, i, size))
        return check(array, i, size, error);
    element_place place = shared_locate(array, i);
    if (place.owner != pgas.rank)
        return cache_write(pgas.cache, &array->segments[place.owner], place.local_index * size, from, size,
                           error);
    copy_small(open_run(array, i, place, own_bytes(array)), from, size);
    return SITU_OK;
}

void situ_pgas_write(situ_shared *array, size_t i, const void *from, size_t size)
{
    RUNTIME_CALL("situ_put", write_relaxed((shared_array *)array, i, from, size, &error));
}

static situ_status access_strictly(shared_array *array, size_t i, bool is_write, void *value, size_t size,
                                   situ_error *error)
{
    SITU_TRY(check(array, i, size, error));
    element_place place = shared_locate(array, i);
    if (place.owner != pgas.rank) {
        cache_piece piece = {&array->segments[place.owner], place.local_index * size, value, size};
        runtime_prepare_flush();
        return (is_write ? cache_write_strict : cache_read_strict)(pgas.cache, &piece, error);
    }
    uint8_t *element = array->local + place.local_index * size;
    SITU_TRY(runtime_flush(error));
    server_copy(pgas.client.server, is_write ? element : value, is_write ? value : element, size);
    atomic_thread_fence(memory_order_seq_cst);
    return SITU_OK;
}

void situ_pgas_read_strict(situ_shared *array, size_t i, void *to, size_t size)
{
    memset(to, 0, size);
    RUNTIME_CALL("situ_get_strict", access_strictly((shared_array *)array, i, false, to, size, &error));
}

void situ_pgas_write_strict(situ_shared *array, size_t i, const void *from, size_t size)
{
    RUNTIME_CALL("situ_put_strict",
                 access_strictly((shared_array *)array, i, true, (void *)from, size, &error));
}
