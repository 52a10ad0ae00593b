/* One proxy for each remote object, for as long as the host's collector leaves it alive. */
#ifndef SITU_OBJECTS_PROXIES_H
#define SITU_OBJECTS_PROXIES_H

#include "objects/remote.h"

/* 0 for an object of the host. */
situ_status proxies_handle(const actor *self, jobject object, uint64_t *handle);

/* NULL if the object has none. */
jobject proxies_find(const actor *self, const remote *device, vm_ref object);

/* For an object that has none. */
situ_status proxies_create(const actor *self, remote *device, vm_ref object, const java_class *class,
                           jobject *out);

/* Appends the objects whose proxies live. */
situ_status proxies_list(const actor *self, remote *device, reference_list *objects);

#endif
