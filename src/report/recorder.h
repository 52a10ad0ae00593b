/*
 * Collects what a report and a trace show, in memory that does not grow with the number of calls.
 * Thread-safe. Texts are copied.
 *
 * Without a report the recorder is NULL, and the calls that record do nothing. Recording never fails a run:
 * what there is no memory for is left out, and the page says so.
 */
#ifndef SITU_REPORT_RECORDER_H
#define SITU_REPORT_RECORDER_H

#include "cache/counters.h"
#include "device/watch.h"
#include "report/names.h"

typedef struct recorder recorder;

/* The run's time starts now. The counters must outlive the recorder. */
situ_status recorder_create(const situ_counters *counters, const recorder_names *names, recorder **out,
                            situ_error *error);
void recorder_destroy(recorder *self);

/*
 * For the options of the device set; NULL for a NULL recorder. Attach the set's facts before any call on it.
 */
const device_watcher *recorder_watcher(recorder *self);
situ_status recorder_attach(recorder *self, const device_facts *facts, situ_error *error);

typedef struct {
    const void *method; /* any address that stands for it */
    uint32_t device;
    uint32_t count;
    bool batched;
    bool constructs;
} recorded_calls;

/*
 * Before their launch. True, once, when the method has been called singly so often that its caller matters.
 */
bool recorder_calls(recorder *self, const recorded_calls *calls);
void recorder_caller(recorder *self, const void *method, const char *caller);

/* One execution of a loop nest. Those with the same place and side are summed, and keep the last reason. */
typedef struct {
    const char *place; /* "Class.method(File.java:line)" */
    bool offloaded;
    const char *reason;
    uint64_t bytes_on_host;   /* the traffic that was expected with the nest on the host; 0 if not known */
    uint64_t bytes_offloaded; /* the same with it on the devices */
    const char *remedy;       /* may be NULL */
    uint64_t bytes_moved;     /* measured */
} recorded_nest;

void recorder_nest(recorder *self, const recorded_nest *nest);

/* The same for bytes that are found later to be due to a nest, or to a line outside any. It is no execution.
 */
void recorder_blame(recorder *self, const recorded_nest *nest);

/* Has the work of the functions named SYMBOL and SYMBOL.PART shown under the place of their nest. */
void recorder_kernel(recorder *self, const char *symbol, const char *place);

/* Adds what a cache has counted since `*recorded`, and updates that. Caches of one name are summed. */
void recorder_cache(recorder *self, const char *name, const cache_counters *counts, cache_counters *recorded);

/* Gives what has been collected (recording.h), which no other thread changes until it is unlocked. */
struct recording *recorder_lock(recorder *self);
void recorder_unlock(recorder *self);

#endif
