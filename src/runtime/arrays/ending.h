/*
 * What becomes of files when the process ends. Java cannot tell a normal end: its shutdown hooks see neither
 * the status nor that main threw. The C library's exit is given the status, so drafts are finished there.
 */
#ifndef SITU_RUNTIME_ARRAYS_ENDING_H
#define SITU_RUNTIME_ARRAYS_ENDING_H

#include "base/error.h"

/* It follows the opening of the devices, so that its work comes before their end. Only one call counts. */
situ_status ending_watch(situ_error *error);

/* The order is that of the Java enum NativeArrays.ExitEvent. */
typedef enum {
    ENDING_COMPLETED, /* all writes were completed or given up: a status of 0 finishes the drafts that were
                         left */
    ENDING_LOSS, /* writes or an output were lost where no call could throw, so the status will not be 0 */
} ending_event;

void ending_note(ending_event event);

#endif
