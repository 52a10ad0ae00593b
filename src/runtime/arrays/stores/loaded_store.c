/*
 * The host reads the copy, and writes both the files and the copy. A loop uses the copy alone, so the files
 * get its writes later.
 *
 * DPUs do not tell what a loop wrote, and other processes may be writing other elements of the files. So from
 * the first write on, the host keeps a third version: the elements as the copy and the files last agreed on
 * them. What differs from that in the copy was written by a loop, and saving writes it to the files. What
 * differs in the files was written by someone else, and refreshing sends it to the copy.
 *
 *     agreed  1 2 3
 *     copy    1 7 3     saving writes only the 7
 *     files   1 2 9     refreshing then sends the 9, and all three hold 1 7 9
 *
 * Until the first write the host keeps only a digest of what it loaded, so that reading costs it no memory.
 */
#include "runtime/arrays/stores/loaded_store.h"

#include <string.h>
#include <xxhash.h>

#include "runtime/arrays/stores/changes.h"
#include "runtime/arrays/stores/heap_store.h"

enum { STEP_BYTES = 32 << 20 };

typedef struct {
    array_store base;
    array_store *files;
    array_store *copy; /* NULL until it is loaded */
    uint8_t *agreed;   /* NULL until needed */
    uint64_t digest;   /* of the elements that were loaded */
    bool is_ahead;     /* a loop may have written what the files lack */
} loaded_store;

/*
 * A scan goes through all elements, and has one step's worth in its buffer. The visitor may overwrite that.
 */
typedef struct {
    const host_thread *user;
    loaded_store *store;
    array_store *destination; /* of the visitor's writes */
    byte_range range;
    uint8_t *bytes;
    uint64_t digest; /* of the steps so far, where that is wanted */
} element_scan;

typedef situ_status scan_visitor(element_scan *scan);

static cache_request request_for(element_scan *scan, bool is_write)
{
    return (cache_request){.is_write = is_write,
                           .ranges = &scan->range,
                           .range_count = 1,
                           .data = scan->bytes,
                           .size_bytes = scan->range.size_bytes};
}

/* A step is whole shards where they fit, since those travel in parallel. */
static situ_status scan_all(element_scan *scan, array_store *origin, scan_visitor *visit)
{
    const array_store *copy = scan->store->copy;
    uint64_t total = copy->shape->size_bytes, each = copy->shards[0].rows.end * shape_row_bytes(copy->shape);
    uint64_t step = each && each < STEP_BYTES ? STEP_BYTES / each * each : STEP_BYTES;
    scan->bytes = malloc(step < total ? step : total);
    situ_status status = scan->bytes ? SITU_OK : situ_fail_memory(scan->user->error);
    for (uint64_t done = 0; status == SITU_OK && done < total; done += step) {
        scan->range = (byte_range){done, total - done < step ? total - done : step};
        cache_request request = request_for(scan, false);
        status = store_move(scan->user, origin, &request);
        if (status == SITU_OK)
            status = visit(scan);
    }
    free(scan->bytes);
    return status;
}

static void note_agreed(const loaded_store *store, const cache_request *request)
{
    const uint8_t *data = request->data;
    for (size_t i = 0; store->agreed && i < request->range_count; data += request->ranges[i++].size_bytes)
        memcpy(store->agreed + request->ranges[i].address, data, request->ranges[i].size_bytes);
}

/* The other side has these bytes already. */
static situ_status write_and_agree(void *context, const cache_request *request)
{
    const element_scan *scan = context;
    SITU_TRY(store_move(scan->user, scan->destination, request));
    note_agreed(scan->store, request);
    return SITU_OK;
}

static situ_status send_all(element_scan *scan)
{
    cache_request request = request_for(scan, true);
    return write_and_agree(scan, &request);
}

static void add_to_digest(element_scan *scan)
{
    scan->digest = XXH3_64bits_withSeed(scan->bytes, scan->range.size_bytes, scan->digest);
}

static situ_status digest_and_send(element_scan *scan)
{
    add_to_digest(scan);
    return send_all(scan);
}

static situ_status digest_and_agree(element_scan *scan)
{
    cache_request request = request_for(scan, true);
    add_to_digest(scan);
    note_agreed(scan->store, &request);
    return SITU_OK;
}

static situ_status write_differences(element_scan *scan, size_t unit_bytes)
{
    changed_bytes changed = {scan->range, scan->bytes, scan->store->agreed + scan->range.address, unit_bytes};
    return changes_write(&changed, write_and_agree, scan, scan->user->error);
}

static situ_status save_changes(element_scan *scan)
{
    return write_differences(scan, scan->store->base.shape->form.size_bytes);
}

static situ_status send_changes(element_scan *scan)
{
    return write_differences(scan, CHANGES_BLOCK_BYTES);
}

static situ_status start_agreeing(const host_thread *self, loaded_store *store)
{
    if (!(store->agreed = calloc(store->base.shape->size_bytes, 1)))
        return situ_fail_memory(self->error);
    element_scan scan = {self, store, .destination = store->copy};
    situ_status status = scan_all(&scan, store->files, digest_and_agree);
    if (status == SITU_OK && scan.digest != store->digest) {
        store->digest = 0; /* A failure would leave the DPUs with some of each. */
        status = scan_all(&scan, store->files, send_all);
    }
    if (status != SITU_OK) {
        free(store->agreed);
        store->agreed = NULL;
    }
    return status;
}

static situ_status save(const host_thread *self, loaded_store *store)
{
    if (store->is_ahead)
        SITU_TRY(
            scan_all(&(element_scan){self, store, .destination = store->files}, store->copy, save_changes));
    store->is_ahead = false;
    return SITU_OK;
}

static situ_status refresh(const host_thread *self, loaded_store *store)
{
    if (!store->agreed)
        return start_agreeing(self, store);
    SITU_TRY(save(self, store));
    return scan_all(&(element_scan){self, store, .destination = store->copy}, store->files, send_changes);
}

static situ_status reconcile(const host_thread *self, array_store *base, store_event event)
{
    loaded_store *store = (loaded_store *)base;
    if (!store->copy)
        return SITU_OK;
    switch (event) {
    case STORE_HOST_WILL_WRITE:
        return store->agreed ? SITU_OK : start_agreeing(self, store);
    case STORE_LOOP_WILL_WRITE:
        /* Its write is told by the change that it makes, so it starts from what the files have now. */
        return store->is_ahead ? SITU_OK : refresh(self, store);
    case STORE_LOOP_STARTS_WRITING:
        store->is_ahead = true;
        break;
    case STORE_FILES_ARE_NEEDED:
        return save(self, store);
    case STORE_FILES_WERE_WRITTEN:
        return refresh(self, store);
    }
    return SITU_OK;
}

static void take_copy(loaded_store *store, array_store *copy)
{
    store->copy = copy;
    store->base.shards = copy->shards;
    store->base.shard_count = copy->shard_count;
}

static situ_status load(const host_thread *self, array_store *base)
{
    loaded_store *store = (loaded_store *)base;
    if (store->copy)
        return SITU_OK;
    array_store *copy;
    SITU_TRY(heap_store_create(self, base->shape, &copy));
    take_copy(store, copy);
    element_scan scan = {self, store, .destination = copy};
    SITU_TRY(scan_all(&scan, store->files, digest_and_send));
    store->digest = scan.digest;
    return SITU_OK;
}

/* The files are written first, so that a write which they refuse is nowhere. */
static situ_status move(const host_thread *self, array_store *base, const cache_request *request)
{
    loaded_store *store = (loaded_store *)base;
    if (!request->is_write)
        return store_move(self, store->copy, request);
    SITU_TRY(store_move(self, store->files, request));
    return write_and_agree(&(element_scan){self, store, .destination = store->copy}, request);
}

static situ_status move_staged(const host_thread *self, array_store *base, bool is_write,
                               const staged_run *runs, size_t count)
{
    return store_move_staged(self, ((loaded_store *)base)->copy, is_write, runs, count);
}

static bool has_rows(const array_store *base, uint32_t device, store_rows rows)
{
    return store_has_rows(((const loaded_store *)base)->copy, device, rows);
}

static situ_status pin(array_store *base, uint32_t device, store_rows rows, pinned_rows *out,
                       situ_error *error)
{
    return store_pin(((loaded_store *)base)->copy, device, rows, out, error);
}

static situ_status make_writable(array_store *base, situ_error *error)
{
    return store_make_writable(((loaded_store *)base)->files, error);
}

static situ_status sync_files(const host_thread *self, array_store *base, bool has_written)
{
    return store_sync(self, ((loaded_store *)base)->files, has_written);
}

static void close_store(const host_thread *self, array_store *base)
{
    loaded_store *store = (loaded_store *)base;
    store_close(self, store->copy);
    store_close(self, store->files);
    free(store->agreed);
    free(store);
}

static const store_operations operations = {
    .move = move,
    .move_staged = move_staged,
    .has_rows = has_rows,
    .pin = pin,
    .close = close_store,
    .load = load,
    .make_writable = make_writable,
    .reconcile = reconcile,
    .sync = sync_files,
};

situ_status loaded_store_create(array_store *files, array_store *zeros, array_store **out, situ_error *error)
{
    loaded_store *store = malloc(sizeof *store);
    uint8_t *agreed = zeros ? calloc(files->shape->size_bytes, 1) : NULL;
    if (!store || (zeros && !agreed)) {
        free(store);
        free(agreed);
        return situ_fail_memory(error);
    }
    *store = (loaded_store){.base = *files, .files = files, .agreed = agreed};
    store->base.operations = &operations;
    if (zeros)
        take_copy(store, zeros);
    *out = &store->base;
    return SITU_OK;
}
