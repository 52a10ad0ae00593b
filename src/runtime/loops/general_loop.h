/* A loop that workers run as it is written, and what is kept of it from one entry to the next. */
#ifndef SITU_RUNTIME_LOOPS_GENERAL_LOOP_H
#define SITU_RUNTIME_LOOPS_GENERAL_LOOP_H

#include "base/vector.h"
#include "bytecode/analysis/loop_locals.h"

enum { LOOP_REASON_BYTES = 256, LOOP_REMEMBERED_ARRAYS = 64 };

typedef struct {
    uint32_t key, hash;
} asked_question;

/* The owner sets the first five members, and the rest start as zero. */
typedef struct {
    const java_method *method; /* that has the loop, in the first session */
    uint32_t number;
    const char *kinds; /* of the locals */
    loop_locals locals;
    bool is_independent; /* the program says so */

    java_method *outlined;          /* in the workers' session */
    uint16_t entry;                 /* its question */
    uint32_t forms, compiled_forms; /* vm_array_forms: that its arrays have had, and that the entry allows */
    const java_class *
        *certain; /* for each local that it never assigns: the class that the entry takes it to have */
    VECTOR(uint32_t) keys;        /* of the questions for objects that it has asked */
    VECTOR(uint32_t) code_keys;   /* and of those for code */
    size_t *told_code_counts;     /* of those, for each worker (lessons.h) */
    VECTOR(asked_question) asked; /* since it was last compiled (recollection.h) */
    bool has_unsaved_questions;
    /* Its resident arrays are known by the order in which they are found. */
    struct {
        bool is_written;
        bool is_logged; /* a write has missed its window */
        uint8_t cut;    /* how many ways to share it out among workers have failed */
    } arrays[LOOP_REMEMBERED_ARRAYS];
    bool is_probed;
    double nanos_per_iteration;
    double writes_per_iteration;                                 /* in entries of the log */
    enum { WRITES_UNKNOWN, WRITES_SPARSE, WRITES_DENSE } writes; /* in the rows that go with the counter */
    double dense_positions;                                      /* that its rounds have set out to write */
    bool needs_log;         /* since then, some array has had no window */
    unsigned failed_rounds; /* of workers side by side, lately */
    const char *serial_reason;
} general_loop;

#endif
