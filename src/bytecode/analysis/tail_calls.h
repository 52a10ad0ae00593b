/* Finds the methods whose result a function only ever returns unchanged, however deep the call. */
#ifndef SITU_BYTECODE_ANALYSIS_TAIL_CALLS_H
#define SITU_BYTECODE_ANALYSIS_TAIL_CALLS_H

#include "bytecode/analysis/call_graph.h"

typedef struct {
    size_t count;
    java_class *classes[];
} cast_list;

/*
 * What becomes of the results of the calls with one key (call_graph.h). Its parts live as long as the graph.
 */
typedef struct {
    const char *key;
    const char *use;        /* a place where the result is used; NULL if there is none */
    const cast_list *casts; /* that may fail, on the way to the return; NULL if it is never returned */
    bool has_other_casts;   /* on another way */
} call_outcome;

typedef struct {
    VECTOR(call_outcome *) outcomes; /* the caller releases it, also after a failure */
    /*
     * The JDK may call the application or a proxy, or not all was read: so there may be calls that were not
     * seen.
     */
    bool has_unseen_calls;
    bool indexes_lists; /* of the JDK's, which may call the proxy of another list and nothing else */
} tail_calls;

/* For the method of exactly that class, which is NULL if it cannot be read. */
situ_status tail_calls_find(call_graph *graph, java_class *function, const char *name, const char *descriptor,
                            tail_calls *out, situ_error *error);

/*
 * Whether the class's methods of that name make a call with the key, and return each such result unchanged.
 */
bool tail_calls_pass_on(call_graph *graph, const java_class *owner, const char *name, const char *key);

#endif
