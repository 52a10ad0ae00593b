/*
 * A depth-first search finds a backward edge in each cycle of blocks, and the poll goes there. A loop that
 * LLVM has vectorised or unrolled is counted, and needs none. A function that calls polls as it starts, for
 * recursion.
 */
#include "compiler/methods/polls.h"

#include <llvm-c/DebugInfo.h>

#include "base/table.h"
#include "base/vector.h"
#include "compiler/methods/runtime.h"

typedef struct {
    LLVMBasicBlockRef block;
    unsigned next_successor;
    bool has_poll;
} visit;

typedef struct {
    compiler_unit *unit;
    table seen; /* from a block to the mark that it is on the path, or that it is done */
    VECTOR(visit) path;
    bool calls;
} search;

static void poll_before(compiler_unit *unit, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(unit->builder, instruction);
    LLVMSetCurrentDebugLocation2(unit->builder, ir_line(unit, ir_function(unit), 0));
    ir_call(unit, PLACEHOLDER_POLL, unit->int_type, NULL, 0);
}

static bool is_counted(const compiler_unit *unit, LLVMValueRef jump)
{
    static const char name[] = "llvm.loop";
    unsigned kind = LLVMGetMDKindIDInContext(unit->context, name, sizeof name - 1);
    return LLVMGetMetadata(jump, kind) != NULL;
}

static bool enter(search *self, LLVMBasicBlockRef block)
{
    return unit_check_memory(self->unit,
                             table_put(&self->seen, (const void *)&block, sizeof(void *), &self->path) &&
                                 vector_push(&self->path, (visit){.block = block}));
}

static void step(search *self)
{
    visit *last = &self->path.items[self->path.count - 1];
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(last->block);
    if (last->next_successor == LLVMGetNumSuccessors(jump)) {
        unit_check_memory(self->unit,
                          table_put(&self->seen, (const void *)&last->block, sizeof(void *), self));
        self->path.count--;
        return;
    }
    LLVMBasicBlockRef next = LLVMGetSuccessor(jump, last->next_successor++);
    const void *mark = table_get(&self->seen, (const void *)&next, sizeof(void *));
    if (!mark) {
        enter(self, next);
    } else if (mark == &self->path && !last->has_poll && !is_counted(self->unit, jump)) {
        poll_before(self->unit, jump);
        last->has_poll = true;
    }
}

static void note_call(void *context, LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction))
        return;
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    ((search *)context)->calls |=
        !LLVMIsAInlineAsm(callee) && !(LLVMIsAFunction(callee) && LLVMIsDeclaration(callee));
}

void pass_add_polls(compiler_unit *unit, LLVMValueRef function)
{
    if (!LLVMGetSubprogram(function)) /* One of Math's, which always ends. */
        return;
    search self = {.unit = unit};
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    ir_visit(function, note_call, &self);
    if (self.calls)
        poll_before(unit, LLVMGetBasicBlockTerminator(entry));
    for (enter(&self, entry); self.path.count && !unit_failed(unit);)
        step(&self);
    vector_release(&self.path);
    table_release(&self.seen);
}
