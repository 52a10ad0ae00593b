/* From assembly text to a module. */
#ifndef SITU_DPU_CODEGEN_READER_H
#define SITU_DPU_CODEGEN_READER_H

#include "dpu/codegen/module.h"

/* Names that the text uses but does not define stay undefined until module_bind. */
void module_read(module *self, const char *text, size_t size_bytes);

#endif
