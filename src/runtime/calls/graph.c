/*
 * A deep copy takes all that an object reaches, whether values or not. To a device it is one heap image, and
 * the program gets a proxy of the root. From a device it is one unpacking in large blocks. Hash tables need
 * care, since a key may hash by its identity. On the way there, the copies keep the host's identity hashes
 * (pack_and_place). On the way back they cannot, so the JDK's tables are built again.
 */
#include "runtime/calls/graph.h"

#include "runtime/core/exchange.h"
#include "runtime/marshal/pack.h"
#include "runtime/marshal/proxies.h"
#include "runtime/marshal/singletons.h"
#include "runtime/marshal/unpack.h"
#include "runtime/sharing/push.h"

static situ_status rehash(const host_thread *self, jobject fetched)
{
    const bridge *java = &self->session->java;
    session_unlock(self->session);
    (*self->env)->CallStaticVoidMethod(self->env, java->device_results, java->rehash, fetched);
    session_lock(self->session);
    return host_thread_check(self);
}

static situ_status list_parts(const unpacker *unpacking, jobjectArray parts)
{
    const host_thread *self = unpacking->source.self;
    JNIEnv *env = self->env;
    jintArray references = (*env)->NewIntArray(env, (jsize)unpacking->objects.count);
    SITU_TRY(host_thread_check(self));
    for (size_t i = 0; i < unpacking->objects.count; i++)
        (*env)->SetIntArrayRegion(env, references, (jsize)i, 1, &(jint){(jint)unpack_original(unpacking, i)});
    (*env)->SetObjectArrayElement(env, parts, 0, unpacking->numbering);
    (*env)->SetObjectArrayElement(env, parts, 1, references);
    return host_thread_check(self);
}

situ_status graph_fetch(const host_thread *self, uint64_t handle, jobject *out)
{
    return graph_fetch_parts(self, handle, NULL, out);
}

situ_status graph_fetch_parts(const host_thread *self, uint64_t handle, jobjectArray parts, jobject *out)
{
    remote *device;
    SITU_TRY(remote_numbered(self, handle_device(handle), &device));
    SITU_TRY(singletons_note_sentinels(self));
    SITU_TRY(exchange_begin(self, &device, 1));
    unpacker unpacking = unpacker_make(self, device, HEAP_READER_LARGE_BLOCK_BYTES);
    unpacking.keeps_originals = parts != NULL;
    situ_status status = push_all(self, device);
    if (status == SITU_OK)
        status = unpack(&unpacking, (vm_ref)handle, UNPACK_GRAPH, out);
    remote_release(self, &device, 1);
    if (status == SITU_OK && unpacking.numbering)
        status = rehash(self, unpacking.numbering);
    if (status == SITU_OK && parts)
        status = list_parts(&unpacking, parts);
    unpacker_release(&unpacking);
    return status;
}

static situ_status check_root(const host_thread *self, jobject graph)
{
    layout *shape;
    SITU_TRY(layout_of_object(self, graph, &shape));
    if (shape->form == CROSS_ARRAY && shape->class->component->kind != JAVA_REFERENCE)
        return situ_fail(
            self->error, SITU_INVALID,
            "an array of %s can have no proxy; copy an object that holds it, or use a resident array",
            shape->class->component->name);
    return SITU_OK;
}

situ_status graph_copy_to(const host_thread *self, jint device_number, jobject graph, jobject *proxy)
{
    *proxy = NULL;
    if (!graph)
        return SITU_OK;
    uint64_t handle;
    SITU_TRY(proxies_handle(self, graph, &handle));
    if (handle)
        SITU_TRY(graph_fetch(self, handle, &graph));
    SITU_TRY(check_root(self, graph));
    SITU_TRY(singletons_note_sentinels(self));
    remote *device;
    SITU_TRY(remote_numbered(self, device_number, &device));
    SITU_TRY(exchange_begin(self, &device, 1));
    vm_ref copy;
    situ_status status = pack_and_place(self, device, PACK_GRAPH, graph, &copy);
    if (status == SITU_OK)
        status = unpack_one(self, device, copy, UNPACK_PROXY, proxy);
    remote_release(self, &device, 1);
    return status;
}
