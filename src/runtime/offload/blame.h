/* Puts the bytes and round trips of the arrays' caches on the loops, streams and calls that caused them. */
#ifndef SITU_RUNTIME_OFFLOAD_BLAME_H
#define SITU_RUNTIME_OFFLOAD_BLAME_H

#include "runtime/offload/offered_method.h"

/* So many are worth a word, however few bytes they move. */
enum { BLAME_MANY_ROUND_TRIPS = 200 };

typedef struct {
    const offered_loop *loop;  /* that stayed; NULL for a call outside any such loop */
    const offered_loop *outer; /* if not NULL, a loop around it, whose bytes include these */
    program_place place;       /* these two are a call's */
    const char *call;
    uint64_t bytes, round_trips;
} blamed;

/* Zero it, and release it with vector_release. */
typedef VECTOR(blamed) blame_list;

/* The caller has the session's lock. If memory runs out, the list is incomplete. */
void blame_find(const situ_session *session, blame_list *out);

/* The note that says why the loop stayed, or NULL if it never did, or is not shown. */
const loop_note *blame_note_of(const offered_loop *loop);

#endif
