/*
 * A general loop is compiled when it is entered, so its objects are there to be looked at. An *example* is
 * what an operand is likely to be: an object of the host, or only a class. It is no more than a guess, which
 * the code tests, but for the locals whose classes the host tests before each run.
 */
#ifndef SITU_COMPILER_METHODS_EXAMPLES_H
#define SITU_COMPILER_METHODS_EXAMPLES_H

#include "bytecode/classfile/class.h"

typedef struct {
    java_class *class;
    void *object; /* the source's, or NULL */
} example;

/* Its functions give one example for each object, and NULL for null or whatever else is in the way. */
typedef struct example_source {
    const example *(*field_of)(struct example_source *self, const example *holder, const java_field *field);
    const example *(*element_of)(struct example_source *self, const example *array, uint32_t index);
    const example *const *arguments;  /* of the unit's root */
    const example *locals;            /* the one of those that holds the loop's objects */
    const java_class *const *certain; /* for each element of that: the class that it always has, or NULL */
} example_source;

#endif
