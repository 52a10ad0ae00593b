/* Until here a line is a place's index plus 1, and inlining has chained the places of callers to it. */
#include "compiler/methods/sites.h"

#include "base/table.h"
#include "compiler/ir/ir.h"

typedef struct {
    compiler_unit *unit;
    compiler_sites *sites;
    table number_of_site;
} numbering;

static uint32_t number_of(numbering *self, LLVMMetadataRef location)
{
    if (!location)
        return 0;
    uint32_t caller = number_of(self, LLVMDILocationGetInlinedAt(location));
    uint32_t line = LLVMDILocationGetLine(location);
    if (!line)
        return caller;
    compiler_site site = {line - 1, caller};
    uint32_t *number = table_get(&self->number_of_site, &site, sizeof site);
    if (number)
        return *number;
    number = UNIT_NEW(self->unit, uint32_t, 1);
    if (!unit_check_memory(self->unit, number && vector_push(self->sites, site) &&
                                           table_put(&self->number_of_site, &site, sizeof site, number)))
        return 0;
    return *number = (uint32_t)self->sites->count;
}

static void renumber(void *context, LLVMValueRef instruction)
{
    numbering *self = context;
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
    LLVMMetadataRef location = NULL;
    if ((self->unit->for_dpu || ir_is_real_call(instruction)) && LLVMGetSubprogram(function))
        location = ir_line(self->unit, function, number_of(self, LLVMInstructionGetDebugLoc(instruction)));
    LLVMInstructionSetDebugLoc(instruction, location);
}

void pass_number_sites(compiler_unit *unit, compiler_sites *sites)
{
    numbering self = {.unit = unit, .sites = sites};
    IR_EACH_FUNCTION (function, unit)
        ir_visit(function, renumber, &self);
    table_release(&self.number_of_site);
}
