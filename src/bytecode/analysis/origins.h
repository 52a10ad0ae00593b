/* Where the objects that a method works on come from, as far as that method shows. */
#ifndef SITU_BYTECODE_ANALYSIS_ORIGINS_H
#define SITU_BYTECODE_ANALYSIS_ORIGINS_H

#include "bytecode/analysis/labels.h"

typedef enum {
    ORIGIN_THIS,
    ORIGIN_NEW,      /* made by this method */
    ORIGIN_CURSOR,   /* an iterator or a stream that this method asked for: new too, but perhaps a proxy */
    ORIGIN_LAMBDA,   /* a lambda that this method made */
    ORIGIN_VALUE,    /* a string, a box or a class */
    ORIGIN_ARGUMENT, /* an array that a remote call was given */
    ORIGIN_UNREACHED,
    ORIGIN_OTHER = LABEL_MIXED,
} object_origin;

/* The parameters' words are counted from the receiver's; `arguments` has a bit for each of the first 32. */
typedef struct {
    object_origin receiver;
    uint32_t arguments; /* the words that have ORIGIN_ARGUMENT */
} parameter_origins;

static inline uint32_t origins_bit(uint32_t word)
{
    return word < 32 ? UINT32_C(1) << word : 0;
}

/* False if memory ran out or the code cannot be followed. */
bool origins_find(labelling *out, const java_method *method, parameter_origins given, arena *memory);

/* Of the word that an instruction takes at that position; the deepest, such as a receiver, is at 0. */
object_origin origins_of_operand(const labelling *origins, const java_instruction *instruction, int position);

/* Whether nothing outside the method can have seen the object yet. */
static inline bool origin_is_own(object_origin origin)
{
    return origin == ORIGIN_NEW || origin == ORIGIN_CURSOR || origin == ORIGIN_UNREACHED;
}

#endif
