/*
 * A static field that may change has a cell on each device that uses it: a long[1] on the heap, which device
 * code reads and writes in place of the field.
 */
#ifndef SITU_RUNTIME_SHARING_CELLS_H
#define SITU_RUNTIME_SHARING_CELLS_H

#include "runtime/core/remote.h"

typedef struct static_cell {
    const java_field *field;
    jfieldID id;
    vm_ref array;
    bool is_sent;
    /* What the two sides had when they last agreed. */
    uint64_t bits;
    jobject object; /* global */
    /* During a call, as for a watchlist. */
    access_set use;
    bool is_current, is_written;
} static_cell;

/* The field's class is initialised. A new cell is empty until it is pushed. */
situ_status cells_find(const host_thread *self, remote *device, const java_field *field, static_cell **out);

/* Each carries one side's change, if there is one, to the other. */
situ_status cells_push(const host_thread *self, remote *device, static_cell *cell);
situ_status cells_pull(const host_thread *self, remote *device, static_cell *cell);

/* Appends the cells and the objects in them. */
situ_status cells_list(const host_thread *self, remote *device, reference_list *objects);

/* Unless the status is SITU_OK, puts the field's name before the error. */
situ_status cells_name_field(const host_thread *self, const java_field *field, situ_status status);

#endif
