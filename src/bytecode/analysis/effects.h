/* What a method, and all that it reaches, may do besides computing a result. */
#ifndef SITU_BYTECODE_ANALYSIS_EFFECTS_H
#define SITU_BYTECODE_ANALYSIS_EFFECTS_H

#include "bytecode/analysis/array_kinds.h"
#include "bytecode/analysis/call_graph.h"

/* Its texts live as long as the call graph. */
typedef struct {
    /* Why it cannot be abandoned and run again: the first thing found that must happen exactly once. */
    const char *first_effect; /* NULL if there is none */
    /*
     * It reaches I/O, a call of Situ, a static field that only the host can serve, or a write to an object in
     * one.
     */
    bool needs_host;
    array_kinds used_arrays;         /* whose elements it may read or write */
    array_kinds written_arrays;      /* that others can see, and that it may write unannounced */
    array_kinds static_arrays;       /* that it may read from static fields that are not final */
    bool may_write_through_override; /* it writes arrays, and gives one to a method that its receiver chooses
                                      */
    bool may_read_any_static;
    VECTOR(const char *)
    read_statics; /* the names of the fields, each once; the caller releases it, also after a failure */
} method_effects;

typedef struct {
    java_class *owner; /* NULL if it cannot be read */
    const char *name, *descriptor;
    /*
     * NULL, or to ask only about the host's part of a function: the name and descriptor of the methods that
     * run on devices, as one text. They are left out, and so are the tasks of Device.call.
     */
    const char *remote_method;
} effects_question;

/* For the method, those that override it, and the lambdas that they may be given. */
situ_status effects_find(call_graph *graph, const effects_question *question, method_effects *out,
                         situ_error *error);

#endif
