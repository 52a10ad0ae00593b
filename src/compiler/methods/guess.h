/*
 * Guesses which classes a call or a cast will meet. Unless a guess is certain, the code must test it at run
 * time.
 */
#ifndef SITU_COMPILER_METHODS_GUESS_H
#define SITU_COMPILER_METHODS_GUESS_H

#include "bytecode/classfile/resolve.h"
#include "compiler/methods/unit.h"

enum { GUESS_MAX_CLASSES = 6 };

situ_status guess_note_instance(known_classes *known, java_class *class, situ_error *error);

/* The known subtypes, or none if there are more than `limit`. */
size_t guess_classes(const known_classes *known, const java_class *ancestor, size_t limit,
                     java_class *classes[GUESS_MAX_CLASSES]);

/* True if no other class can be a subtype. */
bool class_is_leaf(const java_class *class);

typedef struct {
    bool is_certain; /* then there is one target, and no class to test for */
    size_t count;
    java_class *classes[GUESS_MAX_CLASSES];
    unit_callee targets[GUESS_MAX_CLASSES]; /* for each of the classes */
} call_guess;

/* `exact` is the receiver's class if that is known, and `caller` is the function that makes the call. */
call_guess guess_call(const known_classes *known, const java_call *call, java_class *exact,
                      unit_callee caller);

/*
 * Whether its objects mostly pass a call on to those in their fields, as lambdas and a stream's stages do.
 * The class then says little of what runs, and the object says all.
 */
bool guess_is_link(const java_class *class);

/* Makes the example's class the first that an uncertain call tests for. */
void guess_add_example(call_guess *guess, const java_call *call, const example *receiver);

/* NULL unless the unit takes examples. */
const example *guess_example_of_class(compiler_unit *unit, java_class *class);

#endif
