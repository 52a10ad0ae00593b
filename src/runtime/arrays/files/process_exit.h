/*
 * What becomes of files when the process ends. Java cannot tell a normal end: its shutdown hooks see neither
 * the status nor that main threw. The C library's exit is given the status, so drafts are finished there.
 */
#ifndef SITU_RUNTIME_ARRAYS_FILES_PROCESS_EXIT_H
#define SITU_RUNTIME_ARRAYS_FILES_PROCESS_EXIT_H

#include "base/error.h"

/* It follows the opening of the devices, so that its work comes before their end. Only one call counts. */
situ_status process_exit_watch(situ_error *error);

/* The order is that of the Java enum Native.ExitEvent. */
typedef enum {
    PROCESS_EXIT_COMPLETED, /* all writes were completed or given up: a status of 0 finishes the drafts that
                         were left */
    PROCESS_EXIT_LOSS, /* writes or an output were lost where no call could throw, so the status will not be 0
                        */
} process_exit_event;

void process_exit_note(process_exit_event event);

#endif
