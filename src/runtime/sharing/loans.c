/*
 * Java keeps the host's side of a loan, and the device keeps its own in fields of the array's replica. This
 * file only remembers those replicas, so that it can clear their fields. The next access then borrows again.
 */
#include "runtime/sharing/loans.h"

#include "bytecode/classfile/members.h"
#include "bytecode/classfile/world.h"
#include "runtime/core/exchange.h"
#include "runtime/core/transfer.h"
#include "runtime/core/unlocked_call.h"

enum { ARRAYS_BETWEEN_COLLECTIONS = 1024 };

situ_status loans_note(const host_thread *self, remote *device, vm_ref array)
{
    VECTOR_EACH (known, &device->loans.borrowers)
        if (*known == array)
            return SITU_OK;
    return vector_push(&device->loans.borrowers, array) ? SITU_OK : situ_fail_memory(self->error);
}

static bool list_fields(const host_thread *self, const remote *device, const java_class *class,
                        transfer_list *pieces)
{
    static const char *const cleared[][2] = {{"readableCount", "J"},
                                             {"readableCountOf1", "J"},
                                             {"writableCount", "J"},
                                             {"loan", "Ljava/lang/Object;"}};
    static const uint64_t zero;
    for (size_t i = 0; i < sizeof cleared / sizeof *cleared; i++) {
        const java_field *field = java_find_field(class, cleared[i][0], cleared[i][1]);
        VECTOR_EACH (array, &device->loans.borrowers) {
            transfer piece = {device->number, remote_address(self, *array) + field->offset,
                              (size_t)1 << java_kind_shift(field->kind), (uint8_t *)&zero};
            if (!vector_push(pieces, piece))
                return false;
        }
    }
    return true;
}

static situ_status clear_borrowers(const host_thread *self, const remote *device)
{
    java_class *class;
    SITU_TRY(java_load_class(self->session->world, NULL, "situ/internal/array/ResidentArray", &class,
                             self->error));
    transfer_list pieces = {0};
    situ_status status = list_fields(self, device, class, &pieces) ? transfer_bytes(self, true, &pieces)
                                                                   : situ_fail_memory(self->error);
    vector_release(&pieces);
    return status;
}

/* Runs without the lock. */
static situ_status end_on_host(const host_thread *self, const remote *device)
{
    JNIEnv *env = self->env;
    jclass class = (*env)->FindClass(env, "situ/internal/array/ArrayLoans");
    jmethodID id = class ? (*env)->GetStaticMethodID(env, class, "endAll", "(I)V") : NULL;
    if (id)
        (*env)->CallStaticVoidMethod(env, class, id, (jint)device->number);
    host_thread_drop(self, class);
    return host_thread_check(self);
}

/* No collection comes between the two steps, so the device's buffers are still there for the second. */
situ_status loans_end(const host_thread *self, remote *device)
{
    if (device->loans.borrowers.count == 0)
        return SITU_OK;
    SITU_TRY(clear_borrowers(self, device));
    unlocked_call unlocked;
    SITU_TRY(unlocked_call_begin(self, &unlocked, NULL));
    device->loans.borrowers.count = 0;
    situ_status status = end_on_host(self, device);
    unlocked_call_end(self, &unlocked);
    return status;
}

static situ_status collect(const host_thread *self, remote *device)
{
    device->loans.collected_count = device->replicas.resident_count;
    exchange_order(device, VM_ORDER_COLLECT, 0, NULL, 0);
    return exchange_run(self, &device, 1);
}

situ_status loans_collect_if_due(const host_thread *self, remote *device)
{
    bool is_due =
        device->replicas.resident_count >= device->loans.collected_count + ARRAYS_BETWEEN_COLLECTIONS;
    return is_due ? collect(self, device) : SITU_OK;
}

situ_status loans_collect_all(const host_thread *self)
{
    for (uint32_t i = 0; i < self->session->facts.count; i++) {
        remote *device = self->session->remotes[i];
        if (!device || device->owner || !device->started || device->replicas.resident_count == 0)
            continue;
        SITU_TRY(remote_acquire(self, &device, 1));
        situ_status status = collect(self, device);
        remote_release(self, &device, 1);
        SITU_TRY(status);
    }
    return SITU_OK;
}
