/* What a method, and all that it reaches, may do besides computing a result. */
#ifndef SITU_BYTECODE_ANALYSIS_EFFECTS_H
#define SITU_BYTECODE_ANALYSIS_EFFECTS_H

#include "bytecode/analysis/footprint.h"

/* Java has the same bits in situ.internal.Effects. */
typedef enum {
    /* It reaches a call of Situ, or one that a device refuses. */
    EFFECT_NEEDS_HOST = 1 << 0,
    /* It takes a lock, reads a volatile static field, or uses a part of the JDK that a device may lack. */
    EFFECT_PREFERS_HOST = 1 << 1,
    /* It prints, or uses what belongs to the calling thread. */
    EFFECT_USES_HOST_STATE = 1 << 2,
    /* Its footprint is not known: it could not be read, reflects, or lets another thread go on. */
    EFFECT_SEES_ALL = 1 << 3,
    /* It makes an object that does not cross by value. */
    EFFECT_MAKES_OBJECT = 1 << 4,
    /* It makes such an object of the JDK, or the JDK gives it one that may be new. */
    EFFECT_GETS_JDK_OBJECT = 1 << 5,
    /* It writes arrays, and gives one to a method that its receiver chooses. */
    EFFECT_WRITES_THROUGH_OVERRIDE = 1 << 6,
    /* Under a handler, the JDK may make calls that are not among `handled_calls`. */
    EFFECT_HANDLES_UNSEEN_CALLS = 1 << 7,
    /* It may run a static initialiser, whose calls are among `handled_calls`. */
    EFFECT_INITIALIZES = 1 << 8,
    /* It stores an object in one that it did not make. As for EFFECT_MAKES_OBJECT, guesses do not count. */
    EFFECT_STORES_OBJECT = 1 << 9,
    /* It writes an atomic or a volatile field, or releases a lock. Guesses do not count. */
    EFFECT_SIGNALS = 1 << 10,
    /* It uses the elements of a resident array. */
    EFFECT_READS_RESIDENT = 1 << 11,
    EFFECT_WRITES_RESIDENT = 1 << 12,
} effect_flag;

/* Its texts live as long as the call graph. The caller releases it, also after a failure. */
typedef struct {
    /* Why it cannot be abandoned and run again: the first thing found that must happen exactly once. */
    const char *first_effect; /* NULL if there is none */
    uint32_t flags;
    footprint accesses;
    place_set made; /* the application's classes whose constructors it may run */
    /* The names of the methods that it may call under a handler, at any depth. */
    VECTOR(const char *) handled_calls;
} method_effects;

typedef struct {
    java_class *owner; /* NULL if it cannot be read */
    const char *name, *descriptor;
    /*
     * NULL, or to ask only about the host's part of a function: the keys (call_graph.h) of the methods that
     * run on devices, each followed by a dot. They are left out, and so are the tasks of Device.call.
     */
    const char *remote_methods;
    bool has_value_key; /* for a method of the JDK: its first argument is a string or a box */
    /* Flags. Once one is found, guesses are left unread and it sees all, unless it stores new objects. */
    uint32_t decisive;
} effects_question;

/* For the method, those that override it, and the lambdas that they may be given. */
situ_status effects_find(call_graph *graph, const effects_question *question, method_effects *out,
                         situ_error *error);
void effects_release(method_effects *effects);

#endif
