/*
 * The executor only stops at an instruction that it cannot run. The cause is worked out here, from the same
 * state.
 */
#include "dpu/sim/fault.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "dpu/sim/alu.h"

situ_status sim_fault(sim_dpu *dpu, const sim_tasklet *tasklet, situ_error *error, const char *format, ...)
{
    char cause[SITU_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    dpu->fault_pc = tasklet->pc;
    char text[DPU_TEXT_BYTES] = "no instruction";
    if (tasklet->pc < dpu->instruction_limit)
        dpu_disassemble(dpu->iram[tasklet->pc], text);
    return situ_fail(error, SITU_DEVICE_FAULT, "tasklet %td, pc 0x%" PRIx32 " (%s): %s",
                     tasklet - dpu->tasklets, tasklet->pc, text, cause);
}

static situ_status explain_code(sim_dpu *dpu, const sim_tasklet *tasklet, situ_error *error)
{
    static const char *const meanings[] = {NULL,
                                           "a full heap",
                                           "division by zero",
                                           "a failed assertion",
                                           "a trap",
                                           "printf overflow",
                                           "misused profiling",
                                           "misused profiling",
                                           "unaligned MRAM access"};
    uint32_t code = tasklet->event.immediate;
    if (code == 0 || code >= sizeof meanings / sizeof *meanings)
        return sim_fault(dpu, tasklet, error, "the program raised fault %" PRId32, (int32_t)code);
    return sim_fault(dpu, tasklet, error, "the program raised fault %" PRIu32 ", the vendor's code for %s",
                     code, meanings[code]);
}

static situ_status explain_access(sim_dpu *dpu, const sim_tasklet *tasklet, situ_error *error)
{
    uint32_t address = tasklet->registers[tasklet->event.ra] + tasklet->event.immediate;
    return sim_fault(dpu, tasklet, error, "the %" PRIu32 "-byte access at 0x%" PRIx32 " is %s",
                     sim_access_bytes(tasklet->event.opcode), address,
                     address < dpu->wram_bytes ? "misaligned" : "outside WRAM");
}

situ_status sim_explain_fault(sim_dpu *dpu, const sim_tasklet *tasklet, situ_error *error)
{
    const sim_operation *event = &tasklet->event;
    if (event->opcode == SIM_ILLEGAL)
        return sim_fault(dpu, tasklet, error, "illegal instruction");
    if (event->opcode == SIM_PAST_IRAM)
        return sim_fault(dpu, tasklet, error, "ran past the end of IRAM");
    if (event->unknown)
        return sim_fault(dpu, tasklet, error, "the meaning of this form of %s is not publicly known",
                         dpu_opcode_name(event->opcode));
    if (event->opcode == DPU_FAULT)
        return explain_code(dpu, tasklet, error);
    if (sim_access_bytes(event->opcode))
        return explain_access(dpu, tasklet, error);
    sim_outcome sources = {.a = tasklet->registers[event->ra], .b = tasklet->registers[event->rb]};
    if (sim_is_uncertain(event->condition, &sources))
        return sim_fault(dpu, tasklet, error,
                         "the meaning of '%s' for operands wider than 16 bits is not publicly known",
                         dpu_condition_name(event->condition));
    uint32_t target = event->opcode == DPU_CALL ? sources.a + sources.b + event->immediate : event->target;
    return sim_fault(dpu, tasklet, error, "the jump to 0x%" PRIx32 " leaves IRAM", target);
}
