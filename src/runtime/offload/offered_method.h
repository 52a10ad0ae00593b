/*
 * What is kept from one entry to the next about the loops of a method that may use resident arrays. The Java
 * caller locks the method.
 */
#ifndef SITU_RUNTIME_OFFLOAD_OFFERED_METHOD_H
#define SITU_RUNTIME_OFFLOAD_OFFERED_METHOD_H

#include "bytecode/analysis/loop_survey.h"
#include "bytecode/analysis/regions.h"
#include "runtime/core/traffic.h"
#include "runtime/loops/general_loop.h"
#include "runtime/loops/pool.h"
#include "runtime/offload/cost.h"
#include "runtime/offload/frame.h"

typedef struct offered_method offered_method;

/* Of the nests that have run on the devices. The seconds and bytes are modelled. */
typedef struct {
    double count, host_seconds, host_bytes, moved_bytes;
} nest_totals;

/* One for a session, and as lasting. The session's lock guards it. */
typedef struct offloader {
    situ_session *session;
    nest_frame_bridge java;
    kernel_devices *devices;
    kernel_devices *host; /* a cpu in this process, for the host's part of a split nest; opened when needed */
    worker_pool *workers; /* opened when needed */
    nest_totals nests;
    VECTOR(offered_method *) methods;
} offloader;

typedef enum {
    OUTCOME_DEVICES,
    OUTCOME_SPLIT,  /* some statements on the devices, and the others on the host */
    OUTCOME_INSIDE, /* the loop runs on the host, and offers the loops inside it */
    OUTCOME_HOST,   /* by choice, which also holds for the loops inside it */
    OUTCOME_UNABLE,
    OUTCOME_COUNT,
} loop_outcome;

typedef struct {
    char *reason;
    const char *remedy; /* NULL if the loop ran on the devices */
} noted_obstacle;

/* How often a loop had one outcome, and an account of the largest such run. */
typedef struct {
    uint64_t count;
    uint64_t bytes; /* that crossed during those attempts */
    double work;
    char *sizes;
    VECTOR(noted_obstacle)
    obstacles;       /* or the one reason why it went; empty if the note is not to be shown */
    bool is_trivial; /* it only had no iterations */
} loop_note;

typedef struct {
    nest *source;
    nest_plan plan;
} nest_part;

/* The iteration that the host runs before it sends a general loop (general_attempt.c). */
typedef enum {
    SAMPLE_NOT_TAKEN,
    SAMPLE_AWAITS_LARGE_ARRAY,
    SAMPLE_UNDER_WAY,
    SAMPLE_OF_LONG_LOOP, /* under way too */
    SAMPLE_HAD_LONG_NESTS,
    SAMPLE_DONE,
} loop_sample;

typedef struct {
    offered_method *method;
    bytecode_loop bytecode;
    char *locals;
    bool is_independent, may_reorder;

    nest_part whole;
    nest_part on_devices, on_host; /* if the whole's plan splits it */
    unsigned failed_lifts;
    uint32_t refusals;    /* in a row */
    uint32_t early_stops; /* in a row, so early that the host would have been faster */
    int64_t budget;       /* the least for a range, raised whenever one truly needs more */
    loop_history history;
    bool is_no_nest; /* nor will it become one */

    general_loop general; /* it has no method until the survey is made */
    loop_survey survey;
    loop_sample sample;
    nest_totals nests_before_sample;
    unsigned wasted_runs;                            /* in a row */
    uint64_t entry_iterations, entry_survivor_bytes; /* from workers, in the latest entry */
    unsigned caught_stops; /* of its nest, after which a handler inside the loop may have gone on */
    bool has_run_generally;
    bool is_half_run; /* the host is running an iteration, between two runs of one entry */

    bool is_hopeless, holds_inner;
    loop_note notes[OUTCOME_COUNT];
    decoding_counts decoded;
} offered_loop;

/* A producer and its only consumer. A host array between them is stood in for by a resident one. */
typedef struct {
    intermediate link;
    bool is_produced; /* on the devices, and not consumed yet */
    bool was_joined;
    array_operand device_copy; /* its object is a weak reference */
} map_region;

struct offered_method {
    offloader *owner;
    const java_method *code;
    program_place stream; /* if it has a class: where the pipeline starts that this method of Situ's runs */
    arena memory;
    offered_loop *loops;
    size_t loop_count;
    map_region *regions;
    size_t region_count;
};

/* These need the session's lock. */
situ_status offloader_open(const host_thread *self, offloader **out);
situ_status offloader_add_method(offloader *self, const host_thread *user, jclass owner, const char *name,
                                 const char *descriptor, offered_method **out);
situ_status method_describe_loop(offered_method *self, uint32_t number, const char *locals,
                                 bool is_independent, bool may_reorder, situ_error *error);
/* The user is told of the method's loops as a stream at that place. The names are copied. */
situ_status method_show_as_stream(offered_method *self, const program_place *place, situ_error *error);

/* These take it. */
situ_status offloader_open_host(offloader *self, const host_thread *user);
situ_status loop_lift(const offered_loop *self, nest **out, situ_error *error);

void nest_part_release(nest_part *part);

static inline uint32_t loop_number(const offered_loop *self)
{
    return (uint32_t)(self - self->method->loops);
}

#endif
