/* Where the objects that a method works on come from, as far as that method shows. */
#ifndef SITU_BYTECODE_ANALYSIS_ORIGINS_H
#define SITU_BYTECODE_ANALYSIS_ORIGINS_H

#include "bytecode/analysis/labels.h"

typedef enum {
    ORIGIN_THIS,
    ORIGIN_NEW,    /* made by this method */
    ORIGIN_CURSOR, /* an iterator or a stream that this method asked for: new too, but perhaps a proxy */
    ORIGIN_LAMBDA, /* a lambda that this method made */
    ORIGIN_VALUE,  /* a string, a box or a class */
    ORIGIN_UNREACHED,
    ORIGIN_OTHER = LABEL_MIXED,
} object_origin;

/* For a receiver of that origin. False if memory ran out or the code cannot be followed. */
bool origins_find(labelling *out, const java_method *method, object_origin receiver, arena *memory);

/* Of the word that an instruction takes at that position; the deepest, such as a receiver, is at 0. */
object_origin origins_of_operand(const labelling *origins, const java_instruction *instruction, int position);

/* Whether nothing outside the method can have seen the object yet. */
static inline bool origin_is_own(object_origin origin)
{
    return origin == ORIGIN_NEW || origin == ORIGIN_CURSOR || origin == ORIGIN_UNREACHED;
}

#endif
