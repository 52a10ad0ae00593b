/* The resident arrays of a general loop, while workers have them. An array's number is that of its view. */
#ifndef SITU_RUNTIME_LOOPS_ARRAYS_H
#define SITU_RUNTIME_LOOPS_ARRAYS_H

#include "runtime/arrays/array.h"
#include "runtime/loops/general_loop.h"
#include "runtime/loops/pool.h"

typedef struct {
    jobject object;           /* global; NULL if the number is free */
    resident_array *resident; /* NULL if it is closed */
    bool is_written;
    jobject lease;      /* global; only one that the loop has opened has its own */
    uint32_t opened_at; /* the round's count of checkpoints then */
} loop_array;

/* Zeroed, it is empty. */
typedef struct {
    VECTOR(loop_array) all;
    jobject lease; /* global */
    VECTOR(file_use) files;
    uint64_t total_bytes; /* of all that it has had */
} loop_arrays;

/* Locks the arrays that the image reaches, completes the host's writes, and allows those that the loop makes.
 */
situ_status arrays_lease(const host_thread *self, const loop_image *image, general_loop *loop,
                         loop_arrays *out);
void arrays_release(const host_thread *self, loop_arrays *arrays);

/* For an array that the loop opens, and only reads. */
situ_status arrays_add(const host_thread *self, loop_arrays *arrays, jobject object, uint32_t *number);
void arrays_remove(const host_thread *self, loop_arrays *arrays, uint32_t number);

/* False if the object is none of them. */
bool arrays_find(const host_thread *self, const loop_arrays *arrays, jobject object, uint32_t *number);

/* The largest array that is spread over several devices, or NULL. */
const resident_array *arrays_most_spread(const loop_arrays *arrays);

/* Whether the device sees the same files as the first. */
bool arrays_admit(const loop_arrays *arrays, uint32_t device);

/* The device that has the element at that position, or UINT32_MAX if no one alone has it. */
uint32_t arrays_device_of(const resident_array *array, int64_t position);

/* Fails if a file has been cut short while workers used it. */
situ_status arrays_check_files(const host_thread *self, const loop_arrays *arrays);
void arrays_note_lost_writes(const loop_arrays *arrays);

#endif
