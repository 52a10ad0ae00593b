/*
 * What the host and a *worker* agree on. A worker is a copy of the in-memory JVM that one thread of a cpu or
 * node has to itself, and that runs only general loops. Its memory is a heap and then regions of one size.
 *
 * The objects that a loop reaches are its *state*. The host keeps an image of them in the base region of a
 * device's first worker: the image's size in 8 bytes, and then objects, whose references point into the
 * state region. Each worker runs on a copy in its own state region. The image only grows during a run.
 */
#ifndef SITU_VM_CPU_LOOP_PROTOCOL_H
#define SITU_VM_CPU_LOOP_PROTOCOL_H

#include "vm/protocol.h"

typedef enum {
    VM_REGION_STATE,
    VM_REGION_SURVIVORS, /* the objects that the loop has made and that the state still reaches */
    VM_REGION_SAVED_STATE,
    VM_REGION_SAVED_SURVIVORS, /* two, used in turn */
    VM_REGION_BASE = VM_REGION_SAVED_SURVIVORS + 2,
    VM_REGION_LOG,
    VM_REGION_OUTCOME, /* three */
    VM_REGION_COUNT = VM_REGION_OUTCOME + 3,
} vm_region;

/* Addresses. situ.device.LoopArrays has the first two as well. */
enum {
    VM_LOOP_LOG_CURSOR = VM_BATCH_AREA, /* the address of the next entry, and then that of the log's end */
    VM_LOOP_VIEWS = VM_BATCH_AREA + 0x100,
    VM_LOOP_MOST_VIEWS = 2048,
    VM_LOOP_PROGRESS = VM_BATCH_AREA + 0x10, /* a long[1], in which the loop counts its iterations */
    VM_LOOP_TOUCHED =
        VM_BATCH_AREA + 0x40, /* 64 bits: the bytes of resident arrays that a stretch has used */
    VM_LOOP_TICK =
        VM_BATCH_AREA + 0x80, /* 32 bits, which the thread that watches a launch sets now and then */
    VM_LOOP_TASK = VM_BATCH_AREA + 0x60000,
    VM_LOOP_MOST_ANSWERS = 0x10000,
    VM_LOOP_MOST_LESSONS = 0x1000,
};

/* A tick is hurried once another worker of the launch needs the host. Then patience lasts no longer than
 * this. */
enum { VM_LOOP_TICKED = 1, VM_LOOP_HURRIED, VM_LOOP_HURRIED_NANOS = 4000000 };

/* In the first word of a host call: since the last one, the worker has taken a checkpoint or gone back to
 * one. */
enum { VM_LOOP_AFTER_CHECKPOINT = 1 << 16 };

/*
 * A worker does not wait for the closing of an array that has one of the first views, and that it has opened
 * since its last checkpoint. Its next host call has a bit for each such view in its first word, or else its
 * outcome has.
 */
enum { VM_LOOP_FIRST_CLOSED_BIT = 17, VM_LOOP_CLOSABLE_VIEWS = 32 - VM_LOOP_FIRST_CLOSED_BIT };

/* As the question of the order that answers a host call. */
enum {
    VM_LOOP_LASTING_ANSWER = 1, /* the same call would give the same until the run ends */
    VM_LOOP_OPENED_ANSWER,      /* plus the number of the new array's view, if that is closable */
};

enum { VM_LOOP_NEWEST_BYTES = 1024 };

/* At a host call, the region of the outcome has a copy of the newest objects, which the arguments tend to be.
 */
typedef struct {
    uint8_t bytes[VM_LOOP_NEWEST_BYTES];
    uint64_t end; /* the address after them; if that is too low, there is no copy */
} vm_loop_newest;

/* In the shape of an instance: the host cannot make one, so it must not survive. */
enum { VM_SHAPE_CANNOT_LEAVE = 1 };

/* The third word of the VM_ORDER_RUN that calls vm_loop_order. Done: the outcome's bytes, or 0 at a stop. */
typedef enum {
    VM_LOOP_RUN,
    VM_LOOP_REPLAY,  /* after a stop or a failure: as GIVE_UP, but repeats the iterations that were whole */
    VM_LOOP_GIVE_UP, /* goes back to the last checkpoint, or before a speculative run */
} vm_loop_action;

/* The first three are the results of a loop's method, and situ.agent.LoopMethods has them as well. */
typedef enum {
    VM_LOOP_AT_LIMIT,
    VM_LOOP_FINISHED,
    VM_LOOP_LEAVES,     /* in the middle of an iteration */
    VM_LOOP_OUTSIDE,    /* an element is outside the view, or the access is wrong */
    VM_LOOP_NOT_LEASED, /* a write to a view that does not allow it */
    VM_LOOP_LOG_FULL,
    VM_LOOP_NOT_SAVED, /* a write outside the window that was saved ahead */
    VM_LOOP_FAILED,    /* at a request, or by an exception */
} vm_loop_ending;

enum { VM_VIEW_RANK = 4, VM_VIEW_WRITABLE = 1, VM_VIEW_CONVERTED = 2, VM_VIEW_SWAPPED = 4 };

/* What a loop's code must allow for in its arrays. Each of 1, 2 and 4 says that wider elements may be stored
 * in so many bytes. */
typedef enum {
    VM_SOME_SWAPPED = 8,
    VM_SOME_IN_FORTRAN_ORDER = 16,
    VM_SOME_OPENED = 32, /* by the loop itself, which may also close those */
    VM_ALL_SAVED = 64,   /* each that it writes has a window, so the code needs no log */
} vm_array_forms;

/* The part of a resident array that a worker may use. situ.device.LoopArrays knows the order of the words. */
typedef struct {
    uint64_t address;   /* that the first element has or would have */
    int64_t first, end; /* the positions, in the order of storage, that may be used without subscripts */
    uint8_t flags, stored_bytes, rank, subscripts;
    uint32_t is_row_major;
    int64_t length;
    struct {
        int32_t low, count; /* of the subscripts that may be used */
        int64_t stride, size;
    } dimensions[VM_VIEW_RANK];
    /* If it is not 0, writes go unlogged to so many positions for each value of the counter. The worker sets
     * the window of those for each stretch, and saves it ahead. */
    int64_t positions_per_count;
    int64_t window_first, window_count;
} vm_array_view;

enum { VM_FORGOTTEN = UINT32_MAX };

/* Gives or replaces an answer that is a reference, since objects have other places in each run. */
typedef struct {
    uint32_t key;
    vm_ref value; /* or VM_FORGOTTEN */
} vm_loop_answer;

/* Any other answer, before it is asked for. */
typedef struct {
    uint32_t key;
    uint32_t words[2];
} vm_loop_lesson;

typedef struct {
    uint64_t heap_bytes, first_region, region_bytes;
    uint64_t base; /* the address of the image, modulo 2^64 */
    uint64_t most_iterations;
    uint64_t most_nanos, most_survivor_bytes; /* it ends at a checkpoint soon after either */
    uint64_t patience_nanos; /* after which it pauses, for others to be served; 0 if it runs alone */
    uint32_t counter;        /* its index in `bits` */
    uint32_t view_count;
    int64_t counter_step, counter_value; /* a speculative run starts with that value */
    uint32_t entry;
    vm_ref bits, references;
    uint32_t is_speculative; /* then it takes one checkpoint, at its end, and can still give up */
    uint32_t answer_count, lesson_count;
    vm_loop_answer answers[]; /* and then the lessons */
} vm_loop_task;

/* It is followed by the changes, each a vm_loop_change and its bytes, and then by the survivors. */
typedef struct {
    uint64_t iterations;
    uint64_t nanos, written_count, touched_bytes; /* of those iterations */
    uint64_t change_bytes, survivor_bytes;
    uint16_t ending, closed_views;
    uint32_t view;    /* at which it stopped, */
    int64_t position; /* and where in it, in the order of storage */
} vm_loop_outcome;

/* In units of 8 bytes, from the start of the image. */
typedef struct {
    uint32_t first, count;
} vm_loop_change;

#endif
