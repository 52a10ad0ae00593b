/*
 * Workers that run side by side must not meet in an array that they write. Nothing is known of the
 * subscripts, so Situ guesses: that one of them is the loop's counter, or lies in the counter's share of its
 * dimension, as in `i * n + j`. Each worker's view then has only that slice. If the guess is wrong, a worker
 * stops at its first access outside, and the next guess is tried.
 */
#include "runtime/loops/views.h"

#include "runtime/core/remote.h"

enum { ALWAYS_COPIED_BYTES = 1 << 16, COPIED_SHARE = 64 };

static int32_t clamped(int64_t subscript)
{
    return subscript < 0 ? 0 : subscript > INT32_MAX ? INT32_MAX : (int32_t)subscript;
}

static vm_array_view view_of_all(const loop_array *array)
{
    const array_shape *shape = array_shape_of(array->resident);
    bool is_swapped = shape->form.big_endian && shape->form.size_bytes > 1;
    bool is_converted = is_swapped || shape->form.size_bytes !=
                                          element_native_form(array_element_type(array->resident)).size_bytes;
    vm_array_view view = {.end = (int64_t)shape->length,
                          .flags = array->is_written * VM_VIEW_WRITABLE | is_converted * VM_VIEW_CONVERTED |
                                   is_swapped * VM_VIEW_SWAPPED,
                          .stored_bytes = shape->form.size_bytes,
                          .rank = (uint8_t)shape->rank,
                          .subscripts = shape->rank ? (uint8_t)shape->rank : 1,
                          .is_row_major = !shape->fortran_order || shape->rank < 2,
                          .length = (int64_t)shape->length};
    for (size_t i = 0; i < view.subscripts && i < VM_VIEW_RANK; i++) {
        uint64_t size = shape->rank ? shape->dimensions[i] : 1, stride = 1;
        for (size_t other = 0; other < shape->rank; other++)
            stride *= (shape->fortran_order ? other < i : other > i) ? shape->dimensions[other] : 1;
        view.dimensions[i].count = clamped((int64_t)size);
        view.dimensions[i].stride = (int64_t)stride;
        view.dimensions[i].size = (int64_t)size;
    }
    return view;
}

uint32_t views_forms(const loop_array *array)
{
    if (!array->resident)
        return 0;
    vm_array_view view = view_of_all(array);
    bool is_narrowed =
        view.stored_bytes != element_native_form(array_element_type(array->resident)).size_bytes;
    return (is_narrowed ? view.stored_bytes : 0) | (view.flags & VM_VIEW_SWAPPED ? VM_SOME_SWAPPED : 0) |
           (view.is_row_major ? 0 : VM_SOME_IN_FORTRAN_ORDER) | (array->lease ? VM_SOME_OPENED : 0);
}

static void narrow(vm_array_view *view, unsigned dimension, int64_t first, int64_t end)
{
    __typeof__(*view->dimensions) *part = &view->dimensions[dimension];
    first = first < 0 ? 0 : first < part->size ? first : part->size;
    end = end < first ? first : end < part->size ? end : part->size;
    int32_t high = clamped(end) < part->low + part->count ? clamped(end) : part->low + part->count;
    part->low = clamped(first) > part->low ? clamped(first) : part->low;
    part->count = high > part->low ? high - part->low : 0;
    bool is_one_run = dimension == 0 && view->is_row_major;
    view->first = is_one_run && first * part->stride > view->first ? first * part->stride : view->first;
    view->end = !is_one_run ? 0 : end * part->stride < view->end ? end * part->stride : view->end;
    view->end = view->end < view->first ? view->first : view->end;
}

static store_rows rows_on(const array_store *store, uint32_t device)
{
    if (!store->shard_count)
        return (store_rows){0, store_admits(store, device) ? shape_rows(store->shape) : 0};
    for (const array_shard *shard = store->shards; shard < store->shards + store->shard_count; shard++)
        if (shard->device == device && shard->rows.first < shard->rows.end)
            return shard->rows;
    return (store_rows){0, 0};
}

static situ_status read_all(const host_thread *home, array_store *store, uint8_t *to)
{
    situ_session *session = home->session;
    for (uint32_t i = 0; i < session->facts.count; i++)
        SITU_TRY(remote_numbered(home, i, &(remote *){NULL}));
    SITU_TRY(remote_acquire(home, session->remotes, session->facts.count));
    situ_status status =
        store_move_staged(home, store, false, &(staged_run){{0, store->shape->size_bytes}, to}, 1);
    remote_release(home, session->remotes, session->facts.count);
    return status;
}

static situ_status copy_to_image(const host_thread *self, array_store *store, loop_image *image,
                                 device_view *out)
{
    JNIEnv *env = self->env;
    const host_thread home = pool_home_thread(self);
    jsize size_bytes = (jsize)store->shape->size_bytes;
    jbyteArray copy = (*env)->NewByteArray(env, size_bytes);
    SITU_TRY(host_thread_check(self));
    uint8_t *bytes = malloc((size_t)size_bytes);
    session_lock(home.session);
    situ_status status = bytes ? read_all(&home, store, bytes) : situ_fail_memory(self->error);
    session_unlock(home.session);
    if (status == SITU_OK)
        (*env)->SetByteArrayRegion(env, copy, 0, size_bytes, (const jbyte *)bytes);
    free(bytes);
    SITU_TRY(status);
    vm_ref placed;
    SITU_TRY(image_add(self, image, copy, &placed));
    out->view.address = remote_address(self, placed) + VM_ELEMENTS_OFFSET;
    out->is_in_image = true;
    return SITU_OK;
}

static situ_status pin(const host_thread *self, loop_arrays *arrays, const loop_array *array, uint32_t device,
                       store_rows rows, device_view *out)
{
    const worker_pool *pool = pool_of(self);
    array_store *store = array_store_of(array->resident);
    pinned_rows pinned;
    session_lock(pool->home);
    situ_status status = store_pin(store, device, rows, &pinned, self->error);
    session_unlock(pool->home);
    SITU_TRY(status);
    out->view.address = pool->devices[device].memory + pinned.address;
    file_use file = {device, pinned.address + rows.first * shape_row_bytes(store->shape)};
    return !pinned.is_in_file || array->lease || vector_push(&arrays->files, file)
               ? SITU_OK
               : situ_fail_memory(self->error);
}

situ_status views_describe(const host_thread *self, loop_arrays *arrays, uint32_t number, uint32_t device,
                           device_view *out)
{
    const loop_array *array = &arrays->all.items[number];
    *out = (device_view){0};
    if (!array->resident)
        return SITU_OK;
    array_store *store = array_store_of(array->resident);
    uint64_t size_bytes = store->shape->size_bytes;
    store_rows rows = rows_on(store, device);
    out->view = view_of_all(array);
    if (!size_bytes)
        return SITU_OK;
    bool has_rows = rows.first < rows.end && store_has_rows(store, device, rows);
    if (has_rows && rows.end - rows.first == shape_rows(store->shape))
        return pin(self, arrays, array, device, rows, out);
    if (!array->is_written && !array->lease && size_bytes < pool_of(self)->region_bytes / 2 &&
        size_bytes <= ALWAYS_COPIED_BYTES * (array->resident != arrays_most_spread(arrays)) +
                          arrays->total_bytes / COPIED_SHARE)
        return copy_to_image(self, store, &pool_of(self)->devices[device].image, out);
    narrow(&out->view, 0, (int64_t)rows.first, has_rows ? (int64_t)rows.end : 0);
    return has_rows ? pin(self, arrays, array, device, rows, out) : SITU_OK;
}

vm_array_view views_for_worker(const worker_pool *pool, const device_view *whole, uint32_t worker)
{
    vm_array_view view = whole->view;
    view.address -= whole->is_in_image ? 0 : pool->workers[worker].memory;
    return view;
}

typedef struct {
    unsigned dimension;
    int64_t scale;
} cut;

/* A dimension as long as the loop comes first, then a longer one, and then shares of one. */
static unsigned list_cuts(const vm_array_view *view, int64_t loop_end, cut cuts[2 * VM_VIEW_RANK])
{
    unsigned count = 0;
    for (unsigned choice = 0; loop_end > 0 && choice < 3; choice++) {
        for (unsigned i = 0; i < view->subscripts && i < VM_VIEW_RANK; i++) {
            int64_t size = view->dimensions[i].size;
            if (choice == 0 ? size == loop_end : choice == 1 ? size > loop_end : size / loop_end > 1)
                cuts[count++] = (cut){i, choice == 2 ? size / loop_end : 1};
        }
    }
    return count;
}

unsigned views_cut_count(const loop_array *array, int64_t loop_end)
{
    vm_array_view view = view_of_all(array);
    return list_cuts(&view, loop_end, (cut[2 * VM_VIEW_RANK]){0});
}

void views_cut(vm_array_view *view, unsigned way, counter_range range)
{
    cut cuts[2 * VM_VIEW_RANK] = {0};
    list_cuts(view, range.loop_end, cuts);
    int64_t first = range.first < 0 ? 0 : range.first, end = range.end < first ? first : range.end;
    narrow(view, cuts[way].dimension, first * cuts[way].scale, end * cuts[way].scale);
}

int64_t views_positions_per_count(const loop_array *array, int64_t loop_end)
{
    if (!array->resident || !array->is_written || loop_end <= 0)
        return 0;
    vm_array_view view = view_of_all(array);
    int64_t rows = view.dimensions->size / loop_end;
    return view.is_row_major ? view.dimensions->stride * (rows ? rows : 1) : 0;
}
