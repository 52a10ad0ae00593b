/* Static fields and static initialisers, for devices that wait. The host runs every initialiser. */
#ifndef SITU_RUNTIME_REQUESTS_STATICS_H
#define SITU_RUNTIME_REQUESTS_STATICS_H

#include "runtime/core/remote.h"

/* Runs the class's static initialiser on the host, if it has not run. */
situ_status statics_initialize(const host_thread *self, remote *const *devices, size_t count,
                               java_class *class);

/* The object in a static final field, or the cell of any other (sharing/cells.h). */
situ_status statics_final_value(const host_thread *self, remote *device, const java_field *field,
                                vm_ref *out);
situ_status statics_cell(const host_thread *self, remote *device, const java_field *field, vm_ref *out);

#endif
