/*
 * A watch costs time in each call that may use its class, and holds its original. Most are soon garbage on
 * one side: a device keeps the key that it was given, and the host forgets it.
 *
 * What the device has dropped shows in each of its collections. What the host has dropped cannot simply be
 * left to weak references, because the program may write an array and then drop it. So a sweep lets the
 * originals go for the length of one collection of the host's, in such a way that it gets all back, and
 * learns which nobody else holds (situ.internal.Watchlist). It pushes a last time, and drops their
 * replicas.
 *
 * A sweep is due when comparing has taken about as long as the last sweep, or the shadows have grown by much.
 * After one that finds little, the next waits twice as long.
 */
#include "runtime/sharing/sweep.h"

#include <string.h>

#include "base/clock.h"
#include "runtime/core/exchange.h"
#include "runtime/marshal/heap_reader.h"
#include "runtime/marshal/replicas.h"
#include "runtime/sharing/push.h"
#include "runtime/sharing/twins.h"

enum {
    NANOS_PER_MEMBER = 16,
    BYTES_PER_NANO = 8,
    LEAST_NANOS = 20 * 1000 * 1000,
    LEAST_BYTES = 64 << 20,
    LEAST_MEMBERS_TO_COLLECT = 256,
    CELL_GRANULES = 32, /* vm/map.h */
};

void sweep_note_work(remote *device, const watchlist *list)
{
    device->sweep.work_nanos += list->members.count * NANOS_PER_MEMBER + list->size_bytes / BYTES_PER_NANO;
}

situ_status sweep_tidy(const host_thread *self, remote *device)
{
    VECTOR_EACH (list, &device->watched.lists) {
        twins_tidy(*list);
        SITU_TRY(watchlists_tidy(self, *list));
    }
    return SITU_OK;
}

static situ_status weaken(const host_thread *self, const watchlist *list, jweak *keeper)
{
    JNIEnv *env = self->env;
    jobject held = (*env)->CallObjectMethod(env, list->java, self->session->java.watchlist_weaken);
    SITU_TRY(host_thread_check(self));
    *keeper = (*env)->NewWeakGlobalRef(env, held);
    if (*keeper)
        host_thread_drop(self, held);
    else
        *keeper = held; /* which makes the sweep find nothing */
    return SITU_OK;
}

/* Gives NULL if Java has no memory for the answer. */
static jbooleanArray restore(const host_thread *self, const watchlist *list, jweak keeper)
{
    JNIEnv *env = self->env;
    (*env)->ExceptionClear(env);
    jobject held = (*env)->NewLocalRef(env, keeper);
    jbooleanArray dropped =
        (*env)->CallObjectMethod(env, list->java, self->session->java.watchlist_restore, held);
    (*env)->ExceptionClear(env);
    host_thread_drop(self, held);
    if (keeper && (*env)->GetObjectRefType(env, keeper) == JNIWeakGlobalRefType)
        (*env)->DeleteWeakGlobalRef(env, keeper);
    return dropped;
}

/* After a failure nothing is dropped, and only a call that uses the object at fault fails. */
static bool try_push(const host_thread *self, remote *device)
{
    bool is_pushed = push_all(self, device) == SITU_OK;
    (*self->env)->ExceptionClear(self->env);
    VECTOR_EACH (list, &device->watched.lists)
        is_pushed &= !(*list)->twins.is_unsettled;
    return is_pushed;
}

static void drop_members(const host_thread *self, remote *device, const watchlist *list, jbooleanArray answer)
{
    JNIEnv *env = self->env;
    size_t count = (size_t)(*env)->GetArrayLength(env, answer);
    jboolean *dropped = (*env)->GetBooleanArrayElements(env, answer, NULL);
    (*env)->ExceptionClear(env);
    for (size_t i = 0; dropped && i < count; i++) {
        replica *placed = dropped[i] ? replicas_at(device, list->members.items[i]->copy) : NULL;
        if (placed && !placed->is_lasting)
            replicas_drop(self, device, placed);
    }
    if (dropped)
        (*env)->ReleaseBooleanArrayElements(env, answer, dropped, JNI_ABORT);
}

static void drop_host_garbage(const host_thread *self, remote *device, jobject *handles, size_t count)
{
    size_t weakened = 0;
    while (weakened < count &&
           weaken(self, device->watched.lists.items[weakened], &handles[weakened]) == SITU_OK)
        weakened++;
    if (weakened == count)
        host_thread_collect(self);
    for (size_t i = 0; i < weakened; i++)
        handles[i] = restore(self, device->watched.lists.items[i], handles[i]);
    (*self->env)->ExceptionClear(self->env);
    /* Another thread may have written since the first push, and a new replica may refer to the garbage. */
    uint64_t added_bytes = device->watched.added_bytes;
    size_t replica_count = device->replicas.by_copy.count;
    if (!try_push(self, device) || added_bytes != device->watched.added_bytes ||
        replica_count != device->replicas.by_copy.count)
        return;
    for (size_t i = 0; i < weakened; i++)
        if (handles[i])
            drop_members(self, device, device->watched.lists.items[i], handles[i]);
}

typedef struct {
    size_t count, size_bytes;
} census;

static census take_census(const remote *device)
{
    census found = {0};
    VECTOR_EACH (list, &device->watched.lists)
        VECTOR_EACH (member, &(*list)->members) {
            found.count += !(*member)->is_dropped;
            found.size_bytes += (*member)->is_dropped ? 0 : (*member)->size_bytes;
        }
    return found;
}

static situ_status sweep_host(const host_thread *self, remote *device)
{
    JNIEnv *env = self->env;
    if (!try_push(self, device))
        return SITU_OK;
    size_t count = device->watched.lists.count, before = take_census(device).count;
    jobject *handles = (jobject *)calloc(count, sizeof(jobject));
    if (!handles || (*env)->PushLocalFrame(env, (jint)(2 * count + 1)) != JNI_OK) {
        free((void *)handles);
        return situ_fail_memory(self->error);
    }
    drop_host_garbage(self, device, handles, count);
    (*env)->PopLocalFrame(env, NULL);
    free((void *)handles);
    if (take_census(device).count == before)
        return SITU_OK;
    /* A record that only the garbage held must go too, or it could come back with an array that is stale. */
    SITU_TRY(sweep_tidy(self, device));
    return host_thread_collect(self);
}

static situ_status sweep(const host_thread *self, remote *device, census before, census *after)
{
    SITU_TRY(sweep_host(self, device));
    *after = take_census(device);
    if (2 * after->count < before.count ||
        after->count < 2 * device->sweep.collected_count + LEAST_MEMBERS_TO_COLLECT)
        return SITU_OK;
    exchange_order(device, VM_ORDER_COLLECT, 0, NULL, 0);
    SITU_TRY(exchange_run(self, &device, 1));
    *after = take_census(device);
    device->sweep.collected_count = after->count;
    return SITU_OK;
}

situ_status sweep_if_due(const host_thread *self, remote *device)
{
    if (device->sweep.work_nanos < device->sweep.most_nanos + LEAST_NANOS &&
        device->watched.added_bytes < device->sweep.kept_bytes + LEAST_BYTES)
        return SITU_OK;
    census before = take_census(device), after = before;
    uint64_t started = clock_nanos();
    situ_status status = sweep(self, device, before, &after);
    bool found_little = 2 * after.count > before.count && 2 * after.size_bytes > before.size_bytes;
    device->sweep.most_nanos = (found_little ? 2 * device->sweep.work_nanos : 0) + (clock_nanos() - started);
    device->sweep.kept_bytes = after.size_bytes;
    device->sweep.work_nanos = device->watched.added_bytes = 0;
    return status;
}

typedef struct {
    heap_reader source;
    uint32_t map_address;
    situ_status status;
} marks;

static bool is_unmarked(void *context, const replica *placed)
{
    marks *map = context;
    const host_thread *self = map->source.self;
    uint64_t granule = remote_address(self, placed->copy) / VM_OBJECT_ALIGNMENT;
    uint64_t cell = map->map_address + granule / CELL_GRANULES * sizeof(uint64_t);
    const uint8_t *bytes;
    uint32_t used;
    if (map->status != SITU_OK || placed->is_lasting)
        return false;
    map->status = heap_reader_bytes(&map->source, (vm_ref)(cell >> self->session->reference_shift),
                                    sizeof cell, &bytes);
    if (map->status != SITU_OK)
        return false;
    memcpy(&used, bytes, sizeof used);
    return !(used >> granule % CELL_GRANULES & 1);
}

situ_status sweep_unmarked(const host_thread *self, remote *device, uint32_t map_address)
{
    marks map = {.source = {.self = self, .device = device, .block_bytes = HEAP_READER_SMALL_BLOCK_BYTES},
                 .map_address = map_address};
    replicas_drop_if(self, device, is_unmarked, &map);
    heap_reader_release(&map.source);
    return map.status;
}
