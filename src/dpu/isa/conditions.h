/* The conditions that each class of instructions offers, by the codes that stand for them in a word. */
#ifndef SITU_DPU_ISA_CONDITIONS_H
#define SITU_DPU_ISA_CONDITIONS_H

#include "dpu/isa/instruction.h"

enum { DPU_CONDITION_CODES = 64 };

typedef struct {
    struct {
        bool defined;
        uint8_t condition;
    } codes[DPU_CONDITION_CODES];
} dpu_condition_class;

extern const dpu_condition_class dpu_acquire_conditions, dpu_add_nz_conditions, dpu_boot_conditions,
    dpu_count_nz_conditions, dpu_div_conditions, dpu_div_nz_conditions, dpu_ext_sub_set_conditions,
    dpu_false_conditions, dpu_imm_shift_nz_conditions, dpu_log_nz_conditions, dpu_log_set_conditions,
    dpu_mul_nz_conditions, dpu_release_conditions, dpu_shift_nz_conditions, dpu_sub_nz_conditions,
    dpu_sub_set_conditions, dpu_true_conditions, dpu_true_false_conditions;

#endif
