/* A proxy is the Java object that stands on the host for an object on a device, and holds its handle. */
#ifndef SITU_RUNTIME_MARSHAL_PROXIES_H
#define SITU_RUNTIME_MARSHAL_PROXIES_H

#include "runtime/core/remote.h"

/* 0 for an object of the host. */
situ_status proxies_handle(const host_thread *self, jobject object, uint64_t *handle);

/* NULL if the object has none. */
jobject proxies_find(const host_thread *self, const remote *device, vm_ref object);

/* For an object that has none. */
situ_status proxies_create(const host_thread *self, remote *device, vm_ref object, const java_class *class,
                           jint hash, jobject *out);

/* False only if no object of the device has a proxy. */
static inline bool proxies_exist(const remote *device)
{
    return device->proxies.all.count > 0;
}

/* Appends the objects whose proxies live. */
situ_status proxies_list(const host_thread *self, remote *device, reference_list *objects);

#endif
