/*
 * Devices cannot reach each other, so whatever two of them share must have an original on the host. A proxy
 * has its object's fields, empty. Promotion fills them from the device, and records the remote object as a
 * replica of the proxy. From then on the proxy is an original like any other, of which a second device can
 * have a replica too. Its methods still run on the first device.
 */
#include "runtime/marshal/promotion.h"

#include "runtime/marshal/unpack.h"

static situ_status fill(const host_thread *self, remote *home, jobject proxy, vm_ref object)
{
    host_thread_drop(self, replicas_original(self, home, object));
    unpacker unpacking = unpacker_make(self, home, HEAP_READER_SMALL_BLOCK_BYTES);
    situ_status status = replicas_at(home, object) ? SITU_OK : unpack_into(&unpacking, object, proxy);
    unpacker_release(&unpacking);
    return status;
}

situ_status promotion_make_original(const host_thread *self, jobject proxy, uint64_t handle)
{
    remote *home;
    SITU_TRY(remote_numbered(self, handle_device(handle), &home));
    if (replicas_find(self, home, proxy, NULL))
        return SITU_OK;
    remote_hold hold;
    SITU_TRY(remote_try_acquire(self, home, true, &hold));
    if (hold == REMOTE_REFUSED)
        return situ_fail(
            self->error, SITU_UNSUPPORTED,
            "an object of device %u is needed, but another thread's call there waits for this one; "
            "let one thread at a time make such calls",
            home->number);
    situ_status status = fill(self, home, proxy, (vm_ref)handle);
    if (hold == REMOTE_TAKEN)
        remote_release(self, &home, 1);
    return status;
}
