/* Translates whole methods into the interpreter's form. */
#ifndef SITU_RUNTIME_ENGINE_INTERPRETED_METHOD_H
#define SITU_RUNTIME_ENGINE_INTERPRETED_METHOD_H

#include "base/error.h"
#include "runtime/engine/interpreted_code.h"

/*
 * Each appends one method, or nothing if it fails, and gives the answer that stands for it. What cannot be
 * resolved becomes an instruction that fails if it is reached.
 */
situ_status interpreted_add_method(interpreted_code *code, java_method *method, uint32_t *answer,
                                   situ_error *error);

/* A constructor's entry allocates `class`. */
situ_status interpreted_add_entry(interpreted_code *code, java_method *method, java_class *class,
                                  uint32_t *answer, situ_error *error);

#endif
