/*
 * Ownership of devices. The session's lock cannot be held while a device runs, or no two threads could use
 * two devices at once. So a thread first makes itself the owner of the devices that it needs, and stays the
 * owner across the times when it lets the lock go. The owner is only ever read or changed under the lock.
 *
 * A thread takes all its devices in one step, when all are free, and holds none of them while it waits. Two
 * waits could still last for ever, and each becomes an error. A device may ask the host to run Java code,
 * such as a static initialiser, that uses the same device: the thread then finds that it is the owner
 * already. Or that code may need a Java lock that the waiting thread holds: a waiter looks for this each time
 * that its wait times out (unlocked_call.h). A thread that waits for a second device in the middle of a call
 * also looks for a ring of such threads.
 *
 * The host's accesses to fields go through a cache (calls/field_cache.h). Acquiring a device for any other
 * purpose empties that cache first, so no other user of the device needs to know of it.
 */
#include "runtime/core/remote.h"

#include <inttypes.h>

#include "base/clock.h"
#include "runtime/core/unlocked_call.h"

enum { DEADLOCK_CHECK_NANOS = NANOS_PER_SECOND / 5 };

situ_status reference_list_append(const host_thread *self, reference_list *list, const reference_list *more)
{
    VECTOR_EACH (object, more)
        if (!vector_push(list, *object))
            return situ_fail_memory(self->error);
    return SITU_OK;
}

situ_status remote_numbered(const host_thread *self, int64_t number, remote **out)
{
    situ_session *session = self->session;
    if (number < 0 || number >= session->facts.count)
        return situ_fail(self->error, SITU_INVALID, "there is no device %" PRId64, number);
    remote **place = &session->remotes[number];
    if (!*place) {
        *place = ARENA_NEW(&session->memory, remote, 1);
        if (!*place)
            return situ_fail_memory(self->error);
        (*place)->number = (uint32_t)number;
    }
    *out = *place;
    return SITU_OK;
}

/* Lives on its thread's stack. */
typedef struct waiter {
    struct waiter *next;
    const JNIEnv *thread;
    const remote *wanted;
    bool may_borrow;
} waiter;

/* Follows the owners that wait for other devices, and gives the last. One that may borrow ends a ring itself.
 */
static const JNIEnv *last_owner(const host_thread *self, const remote *device, bool may_borrow)
{
    const JNIEnv *owner = device->owner;
    for (const waiter *step = self->session->waiters; step && owner != self->env; step = step->next)
        for (const waiter *other = self->session->waiters; other && owner != self->env; other = other->next)
            if (other->thread == owner && (may_borrow || !other->may_borrow))
                owner = other->wanted->owner;
    return owner;
}

static bool closes_ring_of_borrower(const host_thread *self, const remote *device, bool may_borrow)
{
    return !may_borrow && last_owner(self, device, true) == self->env;
}

static situ_status wait_for(const host_thread *self, remote *device, bool may_borrow, bool *is_deadlock)
{
    situ_session *session = self->session;
    *is_deadlock = last_owner(self, device, may_borrow) == self->env;
    if (*is_deadlock)
        return SITU_OK;
    struct timespec until = clock_deadline(DEADLOCK_CHECK_NANOS);
    waiter waiting = {session->waiters, self->env, device, may_borrow};
    if (closes_ring_of_borrower(self, device, may_borrow))
        pthread_cond_broadcast(&session->device_released);
    session->waiters = &waiting;
    device->waiting_threads++;
    bool is_late = pthread_cond_timedwait(&session->device_released, &session->lock, &until) != 0;
    device->waiting_threads--;
    waiter **link = &session->waiters;
    while (*link != &waiting)
        link = &(*link)->next;
    *link = waiting.next;
    return is_late ? unlocked_call_waits_for_caller(self, last_owner(self, device, true), is_deadlock)
                   : SITU_OK;
}

static situ_status take(const host_thread *self, remote *const *devices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (devices[i]->owner == self->env)
            return situ_fail(
                self->error, SITU_UNSUPPORTED,
                "device %u cannot be used here: it waits for this very code, which a call on it made "
                "the host run (a static initialiser, for example); use that class on the host first",
                devices[i]->number);
    for (size_t free_count = 0; free_count < count;) {
        if (devices[free_count]->owner) {
            bool is_deadlock;
            SITU_TRY(wait_for(self, devices[free_count], false, &is_deadlock));
            if (is_deadlock)
                return situ_fail(
                    self->error, SITU_UNSUPPORTED,
                    "device %u cannot be used here: another thread's call on it waits for a device or "
                    "a lock that this thread holds, or for a class that it initialises",
                    devices[free_count]->number);
            free_count = 0;
        } else {
            free_count++;
        }
    }
    for (size_t i = 0; i < count; i++) {
        devices[i]->owner = self->env;
        devices[i]->taken_within = unlocked_call_of(self->session, self->env);
    }
    return SITU_OK;
}

static bool is_stopped(const host_thread *self, const remote *device)
{
    if (!device->owner || device->owner == self->env)
        return true;
    for (const waiter *other = self->session->waiters; other; other = other->next)
        if (other->thread == device->owner)
            return true;
    return unlocked_call_of(self->session, device->owner) != device->taken_within;
}

situ_status remote_await_stopped(const host_thread *self, remote *const *devices, size_t count,
                                 bool *are_free)
{
    for (size_t stopped_count = 0; stopped_count < count;) {
        if (is_stopped(self, devices[stopped_count])) {
            stopped_count++;
        } else {
            SITU_TRY(wait_for(self, devices[stopped_count], true, &(bool){false}));
            stopped_count = 0;
        }
    }
    *are_free = true;
    for (size_t i = 0; i < count; i++)
        *are_free &= !devices[i]->owner;
    return SITU_OK;
}

situ_status remote_flush_fields(const host_thread *self, remote *device)
{
    if (device->fields.is_in_use)
        SITU_TRY(cache_flush(device->fields.blocks, self->error));
    device->fields.is_in_use = false;
    return SITU_OK;
}

situ_status remote_acquire(const host_thread *self, remote *const *devices, size_t count)
{
    SITU_TRY(take(self, devices, count));
    situ_status status = SITU_OK;
    for (size_t i = 0; status == SITU_OK && i < count; i++)
        status = remote_flush_fields(self, devices[i]);
    if (status != SITU_OK)
        remote_release(self, devices, count);
    return status;
}

situ_status remote_acquire_for_fields(const host_thread *self, remote *device)
{
    return take(self, &device, 1);
}

situ_status remote_try_acquire(const host_thread *self, remote *device, bool may_borrow, remote_hold *out)
{
    bool is_deadlock = false;
    while (device->owner && !is_deadlock)
        SITU_TRY(wait_for(self, device, may_borrow, &is_deadlock));
    *out = REMOTE_TAKEN;
    if (!is_deadlock)
        return remote_acquire(self, &device, 1);
    *out = may_borrow && last_owner(self, device, true) == self->env ? REMOTE_BORROWED : REMOTE_REFUSED;
    return SITU_OK;
}

void remote_release(const host_thread *self, remote *const *devices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        devices[i]->owner = NULL;
    pthread_cond_broadcast(&self->session->device_released);
}

uint32_t *remote_numbers(remote *const *devices, size_t count)
{
    uint32_t *numbers = malloc(count * sizeof *numbers);
    for (size_t i = 0; numbers && i < count; i++)
        numbers[i] = devices[i]->number;
    return numbers;
}

situ_status remote_read(const host_thread *self, const remote *device, uint64_t address, void *to,
                        size_t size_bytes)
{
    device_transfer transfer = {device->number, to};
    if (size_bytes == 0)
        return SITU_OK;
    return device_read(self->session->devices, DEVICE_MEMORY, address, size_bytes, &transfer, 1, self->error);
}

situ_status remote_write(const host_thread *self, const remote *device, uint64_t address, const void *from,
                         size_t size_bytes)
{
    device_transfer transfer = {device->number, (void *)from};
    if (size_bytes == 0)
        return SITU_OK;
    return device_write(self->session->devices, DEVICE_MEMORY, address, size_bytes, &transfer, 1,
                        self->error);
}
