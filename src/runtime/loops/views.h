/* What each worker may use of a resident array, and where that lies. */
#ifndef SITU_RUNTIME_LOOPS_VIEWS_H
#define SITU_RUNTIME_LOOPS_VIEWS_H

#include "runtime/loops/arrays.h"

/*
 * All that the device has of the array, at an address in its process. If it has only part of a small one that
 * the loop only reads, the whole is copied into the image, and the address is one of the worker's.
 */
typedef struct {
    vm_array_view view;
    bool is_in_image;
} device_view;

situ_status views_describe(const host_thread *self, loop_arrays *arrays, uint32_t number, uint32_t device,
                           device_view *out);

/* Its vm_array_forms. */
uint32_t views_forms(const loop_array *array);

vm_array_view views_for_worker(const worker_pool *pool, const device_view *whole, uint32_t worker);

/* The values of a loop's counter: those of one worker, and the end of all. */
typedef struct {
    int64_t first, end, loop_end;
} counter_range;

/* How many ways are tried to give each worker its own part of an array that the loop writes. */
unsigned views_cut_count(const loop_array *array, int64_t loop_end);

/* Narrows the view to the part that one of those ways gives to these iterations. */
void views_cut(vm_array_view *view, unsigned way, counter_range range);

/* How many positions go with each value of the counter, if it goes along the rows; else 0. */
int64_t views_positions_per_count(const loop_array *array, int64_t loop_end);

#endif
