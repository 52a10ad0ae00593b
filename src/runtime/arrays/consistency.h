/* The points at which files, other arrays and code on the devices get to see the writes to an array. */
#ifndef SITU_RUNTIME_ARRAYS_CONSISTENCY_H
#define SITU_RUNTIME_ARRAYS_CONSISTENCY_H

#include "runtime/arrays/array.h"

/* Completes the pending writes, as far as the file if there is one. */
situ_status array_fence(const host_thread *self, resident_array *array);

/* A fence that also waits until the writes are on the disk. */
situ_status array_sync(const host_thread *self, resident_array *array);

/*
 * Arrays that overlap share a cache while any of them may be written: the first is given itself as `other`,
 * and the rest one that has it. The last that is left may go back to its own. Their writes are complete
 * beforehand.
 */
situ_status array_share(const host_thread *self, resident_array *array, resident_array *other);
situ_status array_unshare(const host_thread *self, resident_array *array);

/*
 * Prepares for code on the devices to use the store: completes the pending writes and, if that code may
 * write, checks that it is allowed to and empties the cache. Once all of the code's arrays are leased, the
 * second follows for those that it may write.
 */
situ_status array_lease(const host_thread *self, resident_array *array, bool writes);
situ_status array_expect_writes(const host_thread *self, resident_array *array);

/* Some writes to the array are lost, so a created file that has its bytes must replace no other. */
void array_note_lost_writes(const resident_array *array);

#endif
