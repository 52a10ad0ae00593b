/* Numbers the questions that device code asks of the host (vm/protocol.h). Equal questions share a number. */
#ifndef SITU_BYTECODE_CLASSFILE_QUESTION_H
#define SITU_BYTECODE_CLASSFILE_QUESTION_H

#include "base/error.h"
#include "bytecode/classfile/class.h"

typedef enum {
    /* Asked about a class. */
    QUESTION_DISPATCH, /* the code of `method` for such a receiver */
    QUESTION_SUBTYPE,  /* 1 if it is a subtype of `class`, else 0 */
    /* Asked about no class. */
    QUESTION_FUNCTION, /* the code of `method`; if `class` is set, for receivers of exactly that class */
    QUESTION_ENTRY,    /* a vm_entry for the same. A constructor's allocates `class` and gives the object. */
    QUESTION_INITIALIZE,   /* anything, once `class` is initialised */
    QUESTION_STRING,       /* the interned string `text` */
    QUESTION_STATIC_VALUE, /* the object in the static final `field` */
    QUESTION_STATIC_READ,  /* a long[1] whose element's first bytes hold any other static `field` */
    QUESTION_STATIC_WRITE, /* the same array, for a store */
    QUESTION_FAILURE,      /* never answered: the call ends with `text`; `detail` is the situ_status */
    QUESTION_MATH,         /* only from the interpreter: the code of vm_math_call */
    QUESTION_HOST_CALL,    /* never asked: names `method` in a VM_REPLY_HOST_CALL */
} question_kind;

/* For workers, the `detail` of a question for code has vm_array_forms, and above those a loop's own number.
 */
enum { QUESTION_FORM_BITS = 8 };

/* Members that the kind does not use are zero. */
typedef struct java_question {
    question_kind kind;
    uint32_t detail;
    java_class *class;
    java_method *method;
    java_field *field;
    const char *text; /* compared by content, and copied */
} java_question;

situ_status java_question_number(java_world *world, const java_question *question, uint16_t *out,
                                 situ_error *error);

/* NULL if no question has that number. The result lives as long as the world. */
const java_question *java_question_numbered(const java_world *world, uint32_t number);

#endif
