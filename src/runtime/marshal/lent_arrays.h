/* Keeps a lent array one array when something besides its call reaches it. */
#ifndef SITU_RUNTIME_MARSHAL_LENT_ARRAYS_H
#define SITU_RUNTIME_MARSHAL_LENT_ARRAYS_H

#include "runtime/marshal/heap_image.h"

/* The copy that an earlier call of the image only reads, if the array is still the same; else NULL. */
situ_status lent_arrays_find(const host_thread *self, heap_image *image, jobject array,
                             const heap_image_array **out);

/* Lets lent_arrays_find see the arrays of the calls so far. */
situ_status lent_arrays_index(const host_thread *self, heap_image *image);

/* Does nothing unless the device runs a call with lent arrays, and only once in a call. */
situ_status lent_arrays_share(const host_thread *self, remote *device);

/* After the call's last pull. Drops those replicas, unless the device has got another reference to one. */
void lent_arrays_unshare(const host_thread *self, remote *device);

#endif
