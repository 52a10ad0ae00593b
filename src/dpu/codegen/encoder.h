/* A module's bytes, once a linker has given each symbol its value. */
#ifndef SITU_DPU_CODEGEN_ENCODER_H
#define SITU_DPU_CODEGEN_ENCODER_H

#include "dpu/codegen/module.h"

/* The word of a STEP_PLAIN. If it has a target, it jumps to the instruction `target_place`. */
uint64_t step_encode(module *source, const step *each, uint32_t target_place);

/* Writes source->data.count bytes, with the addresses that they hold. */
void module_encode_data(const module *source, uint8_t *data);

#endif
