/*
 * Until its workers start, a round has done nothing that the program could see. From then on a worker either
 * reaches a checkpoint, whose changes are applied, or is taken back. Only a device that fails leaves an
 * error.
 */
#include "runtime/loops/round_run.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "device/batch.h"
#include "runtime/loops/additions.h"
#include "runtime/loops/constants.h"
#include "runtime/loops/host_calls.h"
#include "runtime/loops/independence.h"
#include "runtime/loops/lessons.h"
#include "runtime/loops/outcomes.h"
#include "runtime/loops/tasks.h"

enum {
    LEAST_PATIENCE_NANOS = VM_LOOP_HURRIED_NANOS,
    FAR_PATIENCE_NANOS = 2 * NANOS_PER_SECOND,
    PATIENCE_PER_ROUND_TRIP = 16
};

static situ_status add_constants(const host_thread *self, loop_round *round, loop_image *image,
                                 round_device *device)
{
    VECTOR_EACH (key, &pool_of(self)->keys) {
        vm_loop_answer answer = {*key, VM_FORGOTTEN};
        if (constants_are_remembered(round->loop, *key))
            SITU_TRY(constants_add(self, image, *key, &answer.value));
        if (!vector_push(&device->answers, answer))
            return situ_fail_memory(self->error);
    }
    device->first_answer_count = device->answers.count;
    return SITU_OK;
}

static situ_status fill_image(const host_thread *self, loop_round *round, uint32_t number)
{
    worker_pool *pool = pool_of(self);
    loop_image *image = &pool->devices[number].image;
    round_device *device = &round->devices[number];
    device->is_used = true;
    image_begin(self, image,
                round->most_state_bytes < pool->region_bytes ? round->most_state_bytes : pool->region_bytes);
    SITU_TRY(image_add(self, image, round->bits, &device->bits));
    SITU_TRY(image_add(self, image, round->references, &device->references));
    situ_status status = add_constants(self, round, image, device);
    if (status != SITU_OK) /* Another entry may never ask for that one. */
        round->loop->keys.count = 0;
    SITU_TRY(status);
    return additions_check_threads(self, image);
}

situ_status loop_round_begin(const host_thread *self, loop_round *round, uint32_t device)
{
    pool_of(self)->round = round;
    round->devices = calloc(pool_of(self)->home->facts.count, sizeof *round->devices);
    if (!round->devices)
        return situ_fail_memory(self->error);
    SITU_TRY(fill_image(self, round, device));
    return arrays_lease(self, &pool_of(self)->devices[device].image, round->loop, &round->arrays);
}

static situ_status add_views(const host_thread *self, loop_round *round, uint32_t number)
{
    loop_image *image = &pool_of(self)->devices[number].image;
    round_device *device = &round->devices[number];
    if (!vector_reserve(&device->views, round->arrays.all.count))
        return situ_fail_memory(self->error);
    for (uint32_t i = 0; i < round->arrays.all.count; i++)
        SITU_TRY(
            views_describe(self, &round->arrays, i, number, &device->views.items[device->views.count++]));
    VECTOR_EACH (resident, &image->residents) {
        uint32_t view = (uint32_t)(resident - image->residents.items);
        bool is_in_order =
            view < round->arrays.all.count &&
            (*self->env)->IsSameObject(self->env, round->arrays.all.items[view].object, (*resident)->host);
        if (!is_in_order)
            return situ_fail(self->error, SITU_UNSUPPORTED, "another thread is changing its objects");
        SITU_TRY(image_set_view(self, image, *resident, view * (uint32_t)sizeof(vm_array_view)));
    }
    return SITU_OK;
}

/* A device's shares begin with its first worker, which has the image. Far workers all get ready at once,
 * since a later round would need a round trip for it. */
static situ_status prepare_workers(const host_thread *self, const loop_round *round)
{
    const device_facts *facts = &self->session->facts;
    uint32_t *workers = malloc(facts->count * sizeof *workers);
    if (!workers)
        return situ_fail_memory(self->error);
    size_t count = facts->is_remote ? facts->count : round->shares.count;
    for (uint32_t i = 0; i < count; i++)
        workers[i] = facts->is_remote ? i : round->shares.items[i].worker;
    device_batch batch;
    device_batch_begin(&batch);
    situ_status status = pool_load(self, workers, count);
    if (status == SITU_OK)
        status = lessons_install(self, round->loop, workers, count);
    device_batch_close(&batch);
    if (status == SITU_OK)
        status = pool_start(self, workers, count);
    free(workers);
    return device_batch_finish(&batch, status, self->error);
}

situ_status loop_round_prepare(const host_thread *self, loop_round *round, uint64_t *unsent_bytes)
{
    worker_pool *pool = pool_of(self);
    uint32_t prepared = UINT32_MAX;
    *unsent_bytes = 0;
    SITU_TRY(prepare_workers(self, round));
    VECTOR_EACH (share, &round->shares) {
        uint32_t device = share->worker / pool->threads;
        if (device == prepared)
            continue;
        if (!round->devices[device].is_used)
            SITU_TRY(fill_image(self, round, device));
        SITU_TRY(add_views(self, round, device));
        SITU_TRY(image_seal(self, &pool->devices[device].image));
        *unsent_bytes += image_unsent_bytes(&pool->devices[device].image);
        prepared = device;
    }
    return SITU_OK;
}

static remote *give_order(const host_thread *self, const loop_share *share, vm_loop_action action)
{
    remote *worker = self->session->remotes[share->worker];
    uint64_t function = pool_of(self)->workers[share->worker].order_function;
    exchange_order(worker, VM_ORDER_RUN, 0,
                   (uint32_t[]){(uint32_t)function, (uint32_t)(function >> 32), action}, 3);
    return worker;
}

/* A launch of several nodes holds up each until all have ended, so it waits for their other users. */
static situ_status exchange_owning_devices(const host_thread *self, remote *const *workers, size_t count)
{
    const host_thread home = pool_home_thread(self);
    uint32_t threads = pool_of(self)->threads;
    size_t owned =
        workers[0]->number / threads != workers[count - 1]->number / threads ? home.session->facts.count : 0;
    session_lock(home.session);
    situ_status status = remote_acquire(&home, home.session->remotes, owned);
    session_unlock(home.session);
    SITU_TRY(status);
    status = exchange_run_each(self, workers, count);
    session_lock(home.session);
    remote_release(&home, home.session->remotes, owned);
    session_unlock(home.session);
    return status;
}

static situ_status order_shares(const host_thread *self, loop_round *round, size_t first, size_t end,
                                vm_loop_action action)
{
    if (first >= end)
        return SITU_OK;
    remote **workers = (remote **)calloc(end - first, sizeof(remote *));
    if (!workers)
        return situ_fail_memory(self->error);
    for (size_t i = first; i < end; i++)
        workers[i - first] = give_order(self, &round->shares.items[i], action);
    situ_status status = exchange_owning_devices(self, workers, end - first);
    free((void *)workers);
    return status;
}

static situ_status start_shares(const host_thread *self, loop_round *round)
{
    worker_pool *pool = pool_of(self);
    double bytes_per_second, round_trip_seconds;
    device_link(pool->home->devices, &bytes_per_second, &round_trip_seconds);
    round->is_on_one_far_node =
        pool->home->facts.is_remote && round->shares.items[round->shares.count - 1].worker / pool->threads ==
                                           round->shares.items->worker / pool->threads;
    if (round->shares.count > 1 && round->is_on_one_far_node)
        round->least_patience_nanos = FAR_PATIENCE_NANOS;
    else if (round->shares.count > 1)
        round->least_patience_nanos =
            LEAST_PATIENCE_NANOS +
            (uint64_t)(PATIENCE_PER_ROUND_TRIP * round_trip_seconds * NANOS_PER_SECOND);
    VECTOR_EACH (share, &round->shares)
        SITU_TRY(tasks_send(self, round, share));
    round->has_started = true;
    round->started_nanos = round->asked_nanos = clock_nanos();
    return order_shares(self, round, 0, round->shares.count, VM_LOOP_RUN);
}

static situ_status settle_first(const host_thread *self, loop_round *round)
{
    loop_share *share = round->shares.items;
    if (self->session->remotes[share->worker]->control.reply.kind == VM_REPLY_THREW)
        snprintf(round->reason, sizeof round->reason, "it throws an exception");
    for (vm_loop_action action = VM_LOOP_REPLAY; action <= VM_LOOP_GIVE_UP && !outcomes_has(self, share);
         action++)
        SITU_TRY(order_shares(self, round, 0, 1, action));
    return outcomes_read(self, round, share);
}

static bool is_complete(const loop_share *share)
{
    const vm_loop_outcome *outcome = share->changes.outcome;
    return outcome->ending == VM_LOOP_AT_LIMIT && outcome->iterations == share->most_iterations;
}

static bool has_answer(const round_device *device, uint32_t key)
{
    VECTOR_EACH (answer, &device->answers)
        if (answer->key == key && answer->value != VM_FORGOTTEN)
            return true;
    return false;
}

/* Then the images of earlier shares lack a root, through which this one may have seen their objects. */
static bool has_further_roots(const host_thread *self, const loop_round *round, const loop_share *share)
{
    uint32_t threads = pool_of(self)->threads;
    const round_device *own = &round->devices[share->worker / threads];
    for (const loop_share *earlier = round->shares.items; earlier < share; earlier++) {
        const round_device *other = &round->devices[earlier->worker / threads];
        for (size_t i = own->first_answer_count; other != own && i < own->answers.count; i++)
            if (!has_answer(other, own->answers.items[i].key))
                return true;
    }
    return false;
}

/* Counts the shares that are right. The changes of the others are not even read. */
static situ_status validate(const host_thread *self, loop_round *round)
{
    for (round->valid_count = 1;; round->valid_count++) {
        loop_share *last = &round->shares.items[round->valid_count - 1];
        if (!is_complete(last))
            return SITU_OK;
        round->dependence = independence_of_changes(self, round, last);
        if (round->dependence || round->valid_count == round->shares.count || !outcomes_has(self, last + 1))
            return SITU_OK;
        if (has_further_roots(self, round, last + 1)) {
            round->needs_restart = true;
            return SITU_OK;
        }
        SITU_TRY(outcomes_read(self, round, last + 1));
    }
}

/* Each share has added to the sums that the round began with. */
static situ_status apply_share(const host_thread *self, const loop_round *round, const loop_share *share,
                               jlong *sums)
{
    JNIEnv *env = self->env;
    const general_loop *loop = round->loop;
    loop_image *image = image_of(self, share->worker);
    const image_object *bits =
        image_object_of(image, round->devices[share->worker / pool_of(self)->threads].bits);
    SITU_TRY(changes_apply(self, image, self->session->remotes[share->worker],
                           pool_region(pool_of(self), VM_REGION_SURVIVORS), &share->changes));
    for (size_t i = 0; round->shares.count > 1 && loop->kinds[i]; i++) {
        if (loop->locals.roles[i] != LOCAL_SUM)
            continue;
        uint64_t sum = (uint64_t)sums[i] + (uint64_t)changes_long(&share->changes, image, bits, i) -
                       (uint64_t)changes_long(&(loop_changes){0}, image, bits, i);
        sums[i] = loop->kinds[i] == JAVA_INT ? (jint)sum : (jlong)sum;
        (*env)->SetLongArrayRegion(env, round->bits, (jsize)i, 1, &sums[i]);
    }
    if (round->shares.count == 1)
        changes_note_in_image(&share->changes, image);
    return SITU_OK;
}

static situ_status apply_valid(const host_thread *self, const loop_round *round)
{
    size_t local_count = strlen(round->loop->kinds);
    jlong *sums = calloc(local_count + 1, sizeof *sums);
    if (!sums)
        return situ_fail_memory(self->error);
    (*self->env)->GetLongArrayRegion(self->env, round->bits, 0, (jsize)local_count, sums);
    situ_status status = SITU_OK;
    for (size_t i = 0; status == SITU_OK && i < round->valid_count; i++)
        status = apply_share(self, round, &round->shares.items[i], sums);
    free(sums);
    return status;
}

static bool writes_arrays(const loop_round *round)
{
    VECTOR_EACH (array, &round->arrays.all)
        if (array->is_written)
            return true;
    return false;
}

static situ_status run(const host_thread *self, loop_round *round)
{
    SITU_TRY(start_shares(self, round));
    SITU_TRY(settle_first(self, round));
    SITU_TRY(validate(self, round));
    if (writes_arrays(round))
        SITU_TRY(order_shares(self, round, round->valid_count, round->shares.count, VM_LOOP_GIVE_UP));
    SITU_TRY(outcomes_check_files(self, round));
    SITU_TRY(apply_valid(self, round));
    return host_calls_close(self, round->shares.items->changes.outcome->closed_views);
}

situ_status loop_round_run(const host_thread *self, loop_round *round)
{
    situ_status status = run(self, round);
    if (status == SITU_OK)
        return SITU_OK;
    if (round->has_started)
        arrays_note_lost_writes(&round->arrays);
    VECTOR_EACH (share, &round->shares)
        image_distrust(image_of(self, share->worker));
    return status == SITU_UNSUPPORTED ? self->error->status = SITU_INTERNAL : status;
}

void loop_round_end(const host_thread *self, loop_round *round)
{
    worker_pool *pool = pool_of(self);
    VECTOR_EACH (share, &round->shares) {
        changes_release(&share->changes);
        free(share->outcome_start);
    }
    for (uint32_t i = 0; round->devices && i < pool->home->facts.count; i++) {
        image_end(self, &pool->devices[i].image);
        vector_release(&round->devices[i].views);
        vector_release(&round->devices[i].answers);
    }
    arrays_release(self, &round->arrays);
    vector_release(&round->shares);
    free(round->devices);
    pool->round = NULL;
}
