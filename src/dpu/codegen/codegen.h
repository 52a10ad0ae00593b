/*
 * The code generator turns the assembly text that LLVM prints for RV32 (target.h) into optimised DPU
 * instructions. It gives nothing an address, and does not choose how a call is made. That is left to a
 * linker, which takes a module (module.h) through these passes:
 *
 *     module_read          reader.h       text to steps and data
 *     module_bind          binding.h      names to their definitions
 *     module_optimize      optimizer.h    fewer steps
 *     module_find_frames   frames.h       the size of each stack frame
 *     (the linker gives symbols values, and turns calls and returns into instructions)
 *     step_encode          encoder.h      steps to words
 *
 * This header is for those who only have a question about a text.
 */
#ifndef SITU_DPU_CODEGEN_CODEGEN_H
#define SITU_DPU_CODEGEN_CODEGEN_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/*
 * The stack that one function of the text takes for itself, without its callees. These need not be defined.
 */
situ_status codegen_frame_bytes(const char *text, size_t size_bytes, const char *name, uint32_t *out,
                                situ_error *error);

#endif
