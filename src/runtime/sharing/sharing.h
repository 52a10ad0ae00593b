/*
 * Keeps static fields and watched objects the same on the host and on a device. The caller owns the device.
 * A call or a batch goes:
 *
 *     sharing_add_entry for each method, sharing_begin, the launch, sharing_end
 *
 * and each request that the device makes in between ends with sharing_resume.
 */
#ifndef SITU_RUNTIME_SHARING_SHARING_H
#define SITU_RUNTIME_SHARING_SHARING_H

#include "runtime/marshal/heap_image.h"

situ_status sharing_add_entry(const host_thread *self, remote *device, java_method *entry);

/* Sends what the entries may use. The image has their arguments, and is placed afterwards. */
situ_status sharing_begin(const host_thread *self, heap_image *arguments);

/* Before Java code goes on: sends what it may now use besides. It may run orders on the device. */
situ_status sharing_resume(const host_thread *self, remote *device);

/* Before the host runs the program's code for a device that waits: takes its changes and its loans. */
situ_status sharing_pause(const host_thread *self, remote *device);

/* After sharing_pause, for code that waits for another thread. */
void sharing_give_up_turn(const host_thread *self, remote *device);

/*
 * Takes the device's changes, whatever became of the call, and leaves its reply as it was. `status` and a
 * pending exception are the call's so far, and come before a failure here.
 */
situ_status sharing_end(const host_thread *self, remote *device, situ_status status);

/* As the device begins to collect. Takes its changes, since objects that it frees may have some. */
situ_status sharing_list_roots(const host_thread *self, remote *device, bool is_last_try,
                               reference_list *roots);

/* False if the device has never had anything to keep the same. */
static inline bool sharing_is_needed(const remote *device)
{
    return device->watched.lists.count > 0 || device->static_cells.count > 0 ||
           device->replicas.opaque_classes.count > 0;
}

#endif
