/*
 * HotSpot's arrays cannot be proxies, and the JDK's own accesses cannot be guarded. So neither side's writes
 * are seen as they happen. They are found afterwards, by comparing, whenever control passes from one side to
 * the other: the host's are pushed before the device runs, and the device's are pulled before the program
 * goes on. The host's object is the true one, and two devices agree by way of it.
 *
 * Only what a call may use is compared (bytecode/analysis/uses.h). That is known only of the code that
 * devices have, so it can grow each time that a device asks for more.
 *
 * Calls of different threads that may write static state take turns, so that `next++` on two devices loses
 * nothing. The turn is owned as a device is.
 */
#include "runtime/sharing/sharing.h"

#include "runtime/marshal/lent_arrays.h"
#include "runtime/sharing/cells.h"
#include "runtime/sharing/loans.h"
#include "runtime/sharing/pull.h"
#include "runtime/sharing/push.h"
#include "runtime/sharing/sweep.h"
#include "runtime/sharing/twins.h"

situ_status sharing_add_entry(const host_thread *self, remote *device, java_method *entry)
{
    VECTOR_EACH (known, &device->watched.running)
        if (*known == entry)
            return SITU_OK;
    return vector_push(&device->watched.running, entry) ? SITU_OK : situ_fail_memory(self->error);
}

static access_set uses_of_list(const call_uses *uses, const watchlist *list)
{
    if (list->is_adopted)
        return MAY_READ | MAY_WRITE;
    access_set use = list->members.count > 0 ? uses_of_instances(uses, list->shape->class) : 0;
    for (size_t i = 0; use & MAY_WRITE && i < list->members.count; i++)
        if (watch_may_be_written(list->members.items[i]))
            return use;
    return use & MAY_READ;
}

static situ_status add_uses(const host_thread *self, remote *device, java_method *entry)
{
    const call_uses *uses;
    SITU_TRY(uses_of(&self->session->sharing.uses, entry, &uses, self->error));
    VECTOR_EACH (list, &device->watched.lists)
        (*list)->use |= uses_of_list(uses, *list);
    VECTOR_EACH (cell, &device->static_cells) {
        (*cell)->use |= uses_of_static(uses, (*cell)->field);
        /* The JDK's own fields are caches, of which each side may keep its own. */
        (*cell)->is_written = (*cell)->use & MAY_WRITE && !(*cell)->field->owner->is_platform;
    }
    VECTOR_EACH (class, &device->replicas.opaque_classes)
        if (uses_of_fields(uses, *class))
            return situ_fail(self->error, SITU_UNSUPPORTED,
                             "a static field leads to a %s, which is tied to the host; use it only there",
                             class_name_of(*class).text);
    return SITU_OK;
}

static bool wants_turn(const remote *device)
{
    bool wants = false;
    VECTOR_EACH (list, &device->watched.lists)
        wants |= (*list)->is_of_statics && (*list)->use & MAY_WRITE;
    VECTOR_EACH (cell, &device->static_cells)
        wants |= (*cell)->is_written;
    return wants;
}

/* Where waiting would be a deadlock the call goes on without, and a lost write shows as a conflict. */
static situ_status take_turn(const host_thread *self, remote *device)
{
    situ_session *session = self->session;
    if (!session->sharing.turn && !(session->sharing.turn = ARENA_NEW(&session->memory, remote, 1)))
        return situ_fail_memory(self->error);
    remote_hold hold = REMOTE_TAKEN;
    if (session->sharing.turn->owner != self->env)
        SITU_TRY(remote_try_acquire(self, session->sharing.turn, false, &hold));
    device->has_turn = hold == REMOTE_TAKEN;
    session->sharing.turn_holders += device->has_turn;
    return SITU_OK;
}

void sharing_give_up_turn(const host_thread *self, remote *device)
{
    situ_session *session = self->session;
    if (device->has_turn && --session->sharing.turn_holders == 0)
        remote_release(self, &session->sharing.turn, 1);
    device->has_turn = false;
}

/* Puts an earlier failure aside, so that more can be done before it is reported. */
typedef struct {
    situ_status status;
    jthrowable exception;
    situ_error error;
} first_failure;

static void note_failure(const host_thread *self, first_failure *first, situ_status status)
{
    if (status == SITU_OK)
        return;
    if (first->status == SITU_OK)
        *first = (first_failure){status, (*self->env)->ExceptionOccurred(self->env), *self->error};
    (*self->env)->ExceptionClear(self->env);
}

static situ_status report_failure(const host_thread *self, const first_failure *first)
{
    if (first->status == SITU_OK)
        return SITU_OK;
    *self->error = first->error;
    if (first->exception)
        (*self->env)->Throw(self->env, first->exception);
    return first->status;
}

static situ_status end_loans(const host_thread *self, remote *device, situ_status before)
{
    first_failure first;
    first.status = SITU_OK;
    note_failure(self, &first, before);
    note_failure(self, &first, loans_end(self, device));
    return report_failure(self, &first);
}

/* No failure, not even the one that has come before, keeps the other changes from coming. */
static situ_status pull_all(const host_thread *self, remote *device, situ_status before)
{
    first_failure first;
    first.status = SITU_OK;
    note_failure(self, &first, before);
    note_failure(self, &first, pull_lists(self, device));
    VECTOR_EACH (cell, &device->static_cells)
        if ((*cell)->is_written)
            note_failure(self, &first, cells_pull(self, device, *cell));
    return report_failure(self, &first);
}

static situ_status pause_objects(const host_thread *self, remote *device)
{
    if (!sharing_is_needed(device))
        return SITU_OK;
    SITU_TRY(pull_all(self, device, SITU_OK));
    VECTOR_EACH (list, &device->watched.lists)
        (*list)->is_current = false;
    VECTOR_EACH (cell, &device->static_cells)
        (*cell)->is_current = false;
    return SITU_OK;
}

situ_status sharing_pause(const host_thread *self, remote *device)
{
    SITU_TRY(loans_end(self, device));
    return pause_objects(self, device);
}

/* Pushing may add lists. */
static situ_status push_used(const host_thread *self, remote *device)
{
    VECTOR_EACH (cell, &device->static_cells) {
        if ((*cell)->use && !(*cell)->is_current)
            SITU_TRY(cells_push(self, device, *cell));
        (*cell)->is_current = (*cell)->use;
    }
    for (size_t i = 0; i < device->watched.lists.count; i++) {
        watchlist *list = device->watched.lists.items[i];
        if (!list->use || list->is_current)
            continue;
        sweep_note_work(device, list);
        SITU_TRY(push_list(self, device, list));
        list->is_current = true;
    }
    return SITU_OK;
}

static situ_status expect_writes(const host_thread *self, remote *device)
{
    for (size_t i = 0; i < device->watched.lists.count; i++) {
        watchlist *list = device->watched.lists.items[i];
        if (list->is_written || !(list->use & MAY_WRITE))
            continue;
        sweep_note_work(device, list);
        SITU_TRY(twins_prepare(self, device, list));
        list->is_written = true;
    }
    return SITU_OK;
}

static situ_status find_uses(const host_thread *self, remote *device)
{
    VECTOR_EACH (entry, &device->watched.running)
        SITU_TRY(add_uses(self, device, *entry));
    return SITU_OK;
}

static situ_status take_turn_and_push(const host_thread *self, remote *device, bool has_pushed)
{
    if (!device->has_turn && wants_turn(device)) {
        SITU_TRY(take_turn(self, device));
        if (has_pushed)
            SITU_TRY(pause_objects(self, device));
    }
    return push_used(self, device);
}

/* What is pushed may be of classes that had no members, and these may need the turn. */
static situ_status prepare(const host_thread *self, remote *device)
{
    bool has_pushed = device->watched.has_run;
    for (uint64_t seen = UINT64_MAX;
         seen != device->watched.added_bytes + device->replicas.opaque_classes.count;) {
        seen = device->watched.added_bytes + device->replicas.opaque_classes.count;
        SITU_TRY(find_uses(self, device));
        SITU_TRY(take_turn_and_push(self, device, has_pushed));
        has_pushed = true;
    }
    return expect_writes(self, device);
}

situ_status sharing_resume(const host_thread *self, remote *device)
{
    situ_status status =
        sharing_is_needed(device) && device->watched.running.count > 0 ? prepare(self, device) : SITU_OK;
    /* After a failure the device may yet run a handler. */
    VECTOR_EACH (list, &device->watched.lists) {
        (*list)->is_written |= (*list)->use & MAY_WRITE;
        (*list)->is_current |= status == SITU_OK && (*list)->use;
    }
    device->watched.has_run = true;
    return status;
}

situ_status sharing_begin(const host_thread *self, heap_image *arguments)
{
    remote *device = arguments->device;
    device->watched.arguments = arguments;
    replicas_purge(self, device);
    SITU_TRY(loans_collect_if_due(self, device));
    if (device->watched.lists.count > 0) {
        SITU_TRY(sweep_tidy(self, device));
        SITU_TRY(sweep_if_due(self, device));
    }
    return sharing_resume(self, device);
}

situ_status sharing_end(const host_thread *self, remote *device, situ_status status)
{
    status = end_loans(self, device, status);
    if (sharing_is_needed(device) && device->watched.has_run) {
        vm_reply reply = device->control.reply;
        status = pull_all(self, device, status);
        device->control.reply = reply;
    }
    lent_arrays_unshare(self, device);
    if (status == SITU_OK)
        status = sweep_tidy(self, device);
    VECTOR_EACH (list, &device->watched.lists) {
        (*list)->use = 0;
        (*list)->is_adopted = (*list)->is_current = false;
        (*list)->is_written = (*list)->twins.is_unsettled;
    }
    VECTOR_EACH (cell, &device->static_cells) {
        (*cell)->use = 0;
        (*cell)->is_current = (*cell)->is_written = false;
    }
    sharing_give_up_turn(self, device);
    device->watched.running.count = 0;
    device->watched.arguments = NULL;
    device->watched.has_run = false;
    device->watched.call_count++;
    return status;
}

situ_status sharing_list_roots(const host_thread *self, remote *device, bool is_last_try,
                               reference_list *roots)
{
    SITU_TRY(pull_all(self, device, SITU_OK));
    VECTOR_EACH (list, &device->watched.lists) {
        if (is_last_try)
            twins_release(*list);
        SITU_TRY(reference_list_append(self, roots, &(*list)->twins.blocks));
    }
    SITU_TRY(cells_list(self, device, roots));
    SITU_TRY(reference_list_append(self, roots, &device->loans.borrowers));
    return reference_list_append(self, roots, &device->replicas.lasting);
}
