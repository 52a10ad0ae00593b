/* What a program built with the vendor's runtime leaves behind after a launch. */
#ifndef SITU_DPU_SIM_VENDOR_RUNTIME_H
#define SITU_DPU_SIM_VENDOR_RUNTIME_H

#include "dpu/sim/sim.h"

/* Whether the program uses printf. */
bool sim_has_log(const dpu_program *program);

/* Prints what it printed. SITU_LIMIT if its buffer overflowed, SITU_INVALID if that is damaged. */
situ_status sim_print_log(const sim_system *system, uint32_t dpu, const dpu_program *program, FILE *stream,
                          situ_error *error);

/* Fails if a tasklet went to sleep before the end of main, and none was left to wake it. */
situ_status sim_check_finished(const sim_system *system, uint32_t dpu, const dpu_program *program,
                               situ_error *error);

#endif
