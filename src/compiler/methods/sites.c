/*
 * A stack trace must show the Java frames of methods that were inlined, and LLVM's debug locations carry them
 * through its passes. Until this pass, an instruction's line is the index of its place in the unit's list,
 * plus 1, and inlining has chained the lines of the calls around it to that.
 *
 * Here each such chain becomes a site: a place and the site of its caller. If f at place 4 calls g, which
 * throws at place 9, the sites are 1 = (4, none) and 2 = (9, 1), and the throw gets line 2. The line table of
 * the machine code thus leads from an address to a site, and the site to all of its frames.
 */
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
