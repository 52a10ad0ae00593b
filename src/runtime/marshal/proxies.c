/*
 * An object on a device has at most one proxy at a time, so `==` on proxies means what it would on the
 * objects. Each device has a table from references to weak JNI references of their proxies.
 *
 * The table also joins the two collectors. When the device collects, the objects whose proxies are still
 * alive are among its roots (requests/roots.c); so an object lives as long as its proxy, and may die after
 * it. Entries of dead proxies are swept out then, and whenever the table has about doubled.
 *
 * Making a proxy may load and initialise classes, so it is done without the session's lock.
 */
#include "runtime/marshal/proxies.h"

enum { FIRST_SWEEP_COUNT = 1024 };

typedef struct proxy {
    vm_ref object;
    jweak weak;
} proxy;

situ_status proxies_handle(const host_thread *self, jobject object, uint64_t *handle)
{
    const bridge *java = &self->session->java;
    *handle =
        (uint64_t)(*self->env)->CallStaticLongMethod(self->env, java->proxies, java->proxy_handle, object);
    return host_thread_check(self);
}

jobject proxies_find(const host_thread *self, const remote *device, vm_ref object)
{
    const proxy *known = table_get(&device->proxies.by_object, &object, sizeof object);
    return known ? (*self->env)->NewLocalRef(self->env, known->weak) : NULL;
}

static void sweep(JNIEnv *env, remote *device)
{
    size_t kept = 0;
    for (size_t i = 0; i < device->proxies.all.count; i++) {
        proxy *entry = device->proxies.all.items[i];
        if (!(*env)->IsSameObject(env, entry->weak, NULL)) {
            device->proxies.all.items[kept++] = entry;
            continue;
        }
        table_remove(&device->proxies.by_object, &entry->object, sizeof entry->object);
        (*env)->DeleteWeakGlobalRef(env, entry->weak);
        free(entry);
    }
    device->proxies.all.count = kept;
    device->proxies.sweep_count = 2 * kept + FIRST_SWEEP_COUNT;
}

static proxy *entry_for(JNIEnv *env, remote *device, vm_ref object)
{
    proxy *entry = table_get(&device->proxies.by_object, &object, sizeof object);
    if (entry)
        return entry;
    if (device->proxies.all.count >= device->proxies.sweep_count)
        sweep(env, device);
    entry = calloc(1, sizeof *entry);
    if (!entry || !vector_reserve(&device->proxies.all, device->proxies.all.count + 1) ||
        !table_put(&device->proxies.by_object, &object, sizeof object, entry)) {
        free(entry);
        return NULL;
    }
    entry->object = object;
    device->proxies.all.items[device->proxies.all.count++] = entry;
    return entry;
}

situ_status proxies_create(const host_thread *self, remote *device, vm_ref object, const java_class *class,
                           jint hash, jobject *out)
{
    JNIEnv *env = self->env;
    const bridge *java = &self->session->java;
    session_unlock(self->session);
    jobject created =
        (*env)->CallStaticObjectMethod(env, java->proxies, java->proxy_create, jvm_class_handle(class),
                                       (jlong)handle_make(class, device, object));
    session_lock(self->session);
    SITU_TRY(host_thread_check(self));
    (*env)->CallStaticVoidMethod(env, java->identities, java->give_hash, created, hash);
    SITU_TRY(host_thread_check(self));
    proxy *entry = entry_for(env, device, object);
    if (!entry)
        return situ_fail_memory(self->error);
    if (entry->weak)
        (*env)->DeleteWeakGlobalRef(env, entry->weak);
    entry->weak = (*env)->NewWeakGlobalRef(env, created);
    *out = created;
    return host_thread_check(self);
}

situ_status proxies_list(const host_thread *self, remote *device, reference_list *objects)
{
    sweep(self->env, device);
    VECTOR_EACH (entry, &device->proxies.all)
        if (!vector_push(objects, (*entry)->object))
            return situ_fail_memory(self->error);
    return SITU_OK;
}
