/*
 * Static fields and static initialisers, for devices. The host runs every initialiser and holds the true
 * values.
 */
#ifndef SITU_RUNTIME_REQUESTS_STATICS_H
#define SITU_RUNTIME_REQUESTS_STATICS_H

#include "runtime/core/remote.h"

/* Runs the class's static initialiser on the host, if it has not run, for devices that wait. */
situ_status statics_initialize(const host_thread *self, remote *const *devices, size_t count,
                               java_class *class);

situ_status statics_final_value(const host_thread *self, remote *device, const java_field *field,
                                vm_ref *out);
situ_status statics_cell(const host_thread *self, remote *device, java_field *field, bool for_writing,
                         vm_ref *out);

/* Before a call: sends the values that have changed on the host. */
situ_status statics_refresh(const host_thread *self, remote *device);

/* Appends the cells and the objects in them. */
situ_status statics_list(const host_thread *self, remote *device, reference_list *objects);

#endif
