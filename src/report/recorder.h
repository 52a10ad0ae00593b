/*
 * Collects what a report and a trace show. Thread-safe. Texts are copied.
 *
 * Without a report the recorder is NULL, and every call here does nothing. Recording never fails a run: what
 * there is no memory for is left out, and the page says so.
 */
#ifndef SITU_REPORT_RECORDER_H
#define SITU_REPORT_RECORDER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

typedef struct recorder recorder;

/* One execution of a loop nest. Those with the same place and side are summed, and keep the last reason. */
typedef struct {
    const char *place; /* "Class.method(File.java:line)" */
    bool offloaded;
    const char *reason;
    uint64_t bytes_on_host;   /* the traffic that was expected with the nest on the host; 0 if not known */
    uint64_t bytes_offloaded; /* the same with it on the devices */
} recorded_nest;

void recorder_nest(recorder *self, const recorded_nest *nest);

#endif
