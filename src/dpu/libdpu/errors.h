/* The error codes of the vendor's library. */
#ifndef SITU_DPU_LIBDPU_ERRORS_H
#define SITU_DPU_LIBDPU_ERRORS_H

#include "dpu/isa/program.h"
#include "dpu/libdpu/include/dpu.h"

/* A code cannot carry the cause, so this prints it on standard error. Gives the code. */
dpu_error_t libdpu_explain(dpu_error_t code, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The code for a bad access to that memory. */
dpu_error_t libdpu_access_error(dpu_memory memory);

#endif
