/* Each translates the frame's current instruction, which must be one of those named. */
#ifndef SITU_COMPILER_METHODS_INSTRUCTIONS_H
#define SITU_COMPILER_METHODS_INSTRUCTIONS_H

#include "compiler/methods/frame.h"

/* arithmetic.c */
void translate_arithmetic(frame *self); /* iadd to lxor */
void translate_conversion(frame *self); /* i2l to i2s */

/* branches.c */
void translate_comparison(frame *self); /* lcmp to dcmpg; it takes in an if that follows */
void translate_if(frame *self);
void translate_switch(frame *self);
void translate_subroutine_return(frame *self);

/* members.c */
void translate_constant(frame *self);
void translate_field(frame *self);
void translate_new(frame *self);

/* arrays.c */
void translate_element_load(frame *self);
void translate_element_store(frame *self);
void translate_new_array(frame *self); /* all three */

/* casts.c */
void translate_cast(frame *self); /* checkcast and instanceof */

/* calls.c */
void translate_call(frame *self);

#endif
