/*
 * Measures which lines of the program make the arrays' caches move bytes. It does so only if a summary, an
 * explanation or a report is wanted. Thread-safe, and it never fails a run.
 */
#ifndef SITU_RUNTIME_CORE_TRAFFIC_H
#define SITU_RUNTIME_CORE_TRAFFIC_H

#include "runtime/core/session.h"

/* A place in the program, named as in a stack trace. A class's name may have dots or slashes. */
typedef struct {
    const char *class_name, *method_name;
    const char *file_name; /* may be NULL */
    int32_t line;
} program_place;

typedef struct {
    program_place place;
    bool calls_stream;
} traffic_frame;

/* One stack of the host's, and what it moved. It lasts as long as the session, and only its counts change. */
typedef struct traffic_source {
    const struct traffic_source *next;
    const char *call;      /* the array's method: "get" or "toArray", say */
    traffic_frame *frames; /* only the program's own, from the innermost */
    size_t frame_count;
    bool is_stream_worker;   /* a stream called the outermost, as in a parallel one's threads */
    const void *last_stream; /* for a worker: see traffic_note_stream */
    _Atomic uint64_t bytes;
    _Atomic uint64_t round_trips; /* of reads from another machine */
} traffic_source;

/* The reads of one cache, or its writes. */
typedef struct {
    traffic_source *source; /* of the last sample */
    uint64_t seen_bytes, unsampled_bytes;
} traffic_direction;

/* Of one cache. It starts as zero. */
typedef struct {
    traffic_direction reads, writes;
    uint64_t seen_writes, seen_messages;
} traffic_meter;

/* After each use of a cache, by the thread that used it. */
void traffic_measure(const host_thread *self, traffic_meter *meter, const cache_counters *counts);

/* Says which stream is about to run on the host, for threads whose stacks do not tell. */
void traffic_note_stream(situ_session *session, const void *stream);

/* The first of a list, or NULL. */
const traffic_source *traffic_sources(const situ_session *session);

/* What has crossed between host and devices so far, and the part of it that no array's cache moved. */
uint64_t traffic_all_bytes(const situ_session *session);
uint64_t traffic_uncached_bytes(const situ_session *session);

#endif
