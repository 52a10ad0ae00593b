/*
 * Chooses which accesses to arrays get windows (windows.h), and where those are open.
 *
 * It takes each outermost loop that calls nothing on its usual paths. An access there gets a window if it
 * walks its array in short strides. In `c[i] = a[i] + table[b[i]]` those to a, b and c do, and that to the
 * table remains a DMA of its own.
 *
 * No access may see a stale element. Two references may be to one array, so if the loop stores to arrays of
 * some type, the windows on that type are the runtime's, which keeps them coherent. An access with no window
 * first closes them if it is to the same array. Windows are also closed when the loop is left, and before a
 * rare call inside it, which may use the arrays or the windows.
 */
#include "compiler/methods/dpu/loop_windows.h"

#include <string.h>

#include "base/text.h"
#include "compiler/ir/ir.h"
#include "compiler/methods/dpu/loops.h"
#include "compiler/methods/dpu/marks.h"
#include "compiler/methods/dpu/strips.h"
#include "compiler/methods/dpu/windows.h"
#include "vm/runtime.h"

/* With longer steps, a window would serve too few accesses. */
enum { MAX_STRIDE_BYTES = 16, MAX_ACCESSES = 64 };

typedef struct {
    compiler_unit *unit;
    const loop_forest *forest;
    const ir_loop *loop;
    element_access accesses[MAX_ACCESSES];
    size_t access_count;
    array_window windows[VM_MAX_WINDOWS];
    size_t window_count;
    bool uses_runtime;
    window_frame frame;
} window_choice;

#define EACH_ACCESS(access, self)                                                                          \
    for (element_access * (access) = (self)->accesses; (access) < (self)->accesses + (self)->access_count; \
         (access)++)

/* The check of a write touches no array. */
static bool disturbs(LLVMValueRef instruction)
{
    return ir_is_real_call(instruction) && !ir_is_call_of(instruction, "vm_check_write") &&
           !ir_is_call_of(instruction, HEAP_ZEROED);
}

static bool is_cold(LLVMValueRef call)
{
    return LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex,
                                        LLVMGetEnumAttributeKindForName("cold", strlen("cold")));
}

/* Takes the pointer apart if it is an array's elements plus constants and at most one index. */
static void find_array_and_index(compiler_unit *unit, LLVMValueRef pointer, array_window *out)
{
    int64_t element_bytes = INT64_C(1) << out->element_shift;
    int64_t offset = -VM_ELEMENTS_OFFSET;
    LLVMValueRef index = NULL;
    for (; LLVMIsAGetElementPtrInst(pointer) && LLVMGetNumOperands(pointer) == 2;
         pointer = LLVMGetOperand(pointer, 0)) {
        LLVMValueRef steps = LLVMGetOperand(pointer, 1);
        if (LLVMIsAConstantInt(steps))
            offset += LLVMConstIntGetSExtValue(steps) * ir_step_bytes(pointer);
        else if (index || ir_step_bytes(pointer) != element_bytes || LLVMTypeOf(steps) != unit->int_type)
            return;
        else
            index = steps;
    }
    bool is_bare_address = !index && offset < 0; /* as that of a hoisted load, which names no array */
    if (!LLVMIsAIntToPtrInst(pointer) || LLVMTypeOf(LLVMGetOperand(pointer, 0)) != unit->int_type ||
        offset % element_bytes || is_bare_address)
        return;
    out->array = LLVMGetOperand(pointer, 0);
    out->index = index ? index : ir_int(unit, 0);
    out->displacement = offset / element_bytes;
}

static element_access describe(const window_choice *self, const access_block *block, LLVMValueRef instruction)
{
    compiler_unit *unit = self->unit;
    LLVMValueRef pointer = ir_accessed_pointer(instruction);
    uint64_t bytes =
        LLVMStoreSizeOfType(LLVMGetModuleDataLayout(unit->module), ir_accessed_type(instruction));
    array_window wanted = {
        .alias_set = heap_alias_set_of(unit, instruction),
        .element_shift = (uint32_t)__builtin_ctzll(bytes),
        .writes = LLVMIsAStoreInst(instruction),
    };
    find_array_and_index(unit, pointer, &wanted);
    wanted.array_varies = wanted.array && loop_computes(self->forest, self->loop, wanted.array);
    bool walks = wanted.array && loop_stride(self->forest, self->forest->innermost[block->order], pointer) <=
                                     MAX_STRIDE_BYTES;
    return (element_access){instruction, wanted, walks, NULL};
}

/* False if the loop is not fit for windows, or if an inner one, whose arrays may be steady, is fitter. */
static bool list_accesses(window_choice *self)
{
    LOOP_EACH_BLOCK (block, self->forest, self->loop) {
        IR_EACH_INSTRUCTION (instruction, (*block)->block) {
            bool accesses = heap_is_element_access(instruction);
            if ((disturbs(instruction) && !is_cold(instruction)) ||
                (accesses && self->access_count == MAX_ACCESSES))
                return false;
            if (!accesses)
                continue;
            element_access access = self->accesses[self->access_count++] =
                describe(self, *block, instruction);
            if (access.walks && access.wanted.array_varies &&
                self->forest->innermost[(*block)->order] != self->loop)
                return false;
        }
    }
    return true;
}

static bool may_overlap(const array_window *one, const array_window *other)
{
    return !one->alias_set || !other->alias_set || one->alias_set == other->alias_set;
}

/*
 * The runtime's windows need every array of their type to be known, and none of theirs to be used without
 * one.
 */
static bool is_wanted(window_choice *self, element_access *access)
{
    bool is_stored = false;
    bool is_unsafe = false;
    EACH_ACCESS (other, self) {
        if (!may_overlap(&access->wanted, &other->wanted))
            continue;
        is_stored |= other->wanted.writes;
        is_unsafe |= !other->wanted.array || !other->wanted.alias_set ||
                     (!other->walks && other->wanted.array == access->wanted.array);
    }
    access->wanted.is_copy = !is_stored;
    return access->walks && !(is_stored && is_unsafe);
}

static array_window *window_for(window_choice *self, const array_window *wanted)
{
    for (array_window *window = self->windows; window < self->windows + self->window_count; window++) {
        if (window->array == wanted->array && window->index == wanted->index &&
            window->displacement == wanted->displacement && window->alias_set == wanted->alias_set) {
            window->writes |= wanted->writes;
            return window;
        }
    }
    if (self->window_count == VM_MAX_WINDOWS)
        return NULL;
    array_window *window = &self->windows[self->window_count];
    *window = *wanted;
    window->number = (uint32_t)self->window_count++;
    return window;
}

/*
 * Gives windows to one kind of access. False if there are too few for the runtime's kind, which needs all or
 * none.
 */
static bool choose_windows(window_choice *self, bool copies)
{
    EACH_ACCESS (access, self) {
        if (!is_wanted(self, access) || access->wanted.is_copy != copies)
            continue;
        access->window = window_for(self, &access->wanted);
        if (!access->window && !copies)
            return false;
        self->uses_runtime |= !copies;
    }
    return true;
}

static void lower_access(const window_choice *self, const element_access *access)
{
    LLVMValueRef instruction = access->instruction;
    LLVMPositionBuilderBefore(self->unit->builder, instruction);
    if (access->window) {
        LLVMValueRef near = window_reach(&self->frame, access->window);
        LLVMSetOperand(instruction, access->wanted.writes, near);
        ir_set_metadata(self->unit, instruction, "tbaa", NULL);
        return;
    }
    for (const array_window *window = self->windows; window < self->windows + self->window_count; window++)
        if (!window->is_copy && may_overlap(window, &access->wanted) &&
            (window->writes || access->wanted.writes))
            window_avoid(&self->frame, window, access->wanted.array);
}

static void close_before(const window_choice *self, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(self->unit->builder, instruction);
    if (self->uses_runtime)
        window_close_all(&self->frame);
    window_forget_all(&self->frame);
}

/* The runtime closes the windows when it raises an exception, which keeps the code of checks small. */
static void close_at_exit(const window_choice *self, LLVMBasicBlockRef outside)
{
    static const char raising[] = "vm_raise_";
    LLVMValueRef first = LLVMGetFirstInstruction(outside);
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    size_t length;
    if (!ir_is_real_call(first) ||
        !text_starts_with(LLVMGetValueName2(LLVMGetCalledValue(first), &length), raising))
        close_before(self, first);
}

static void close_where_needed(const window_choice *self, const access_block *block)
{
    IR_EACH_INSTRUCTION (instruction, block->block)
        if (disturbs(instruction))
            close_before(self, instruction);
    for (size_t i = 0; i < block->successor_count; i++)
        if (!loop_holds(self->forest, self->loop, block->successors[i]))
            close_at_exit(self, block->successors[i]->block);
}

static void lower_loop(window_choice *self)
{
    const access_block *header = self->loop->header;
    ir_go_to(self->unit, header->block);
    self->frame = window_frame_create(self->unit, self->window_count);
    for (size_t i = 0; i < header->predecessor_count; i++) {
        if (loop_holds(self->forest, self->loop, header->predecessors[i]))
            continue;
        LLVMPositionBuilderBefore(self->unit->builder,
                                  LLVMGetBasicBlockTerminator(header->predecessors[i]->block));
        window_forget_all(&self->frame);
    }
    LOOP_EACH_BLOCK (block, self->forest, self->loop)
        close_where_needed(self, *block);
    EACH_ACCESS (access, self)
        lower_access(self, access);
    LOOP_EACH_BLOCK (block, self->forest, self->loop) {
        const ir_loop *inner = self->forest->innermost[(*block)->order];
        if (inner->header == *block)
            strips_add(&self->frame, self->forest, inner, self->accesses, self->access_count);
    }
}

static bool give_windows_to_loop(compiler_unit *unit, const loop_forest *forest, const ir_loop *loop)
{
    window_choice self = {.unit = unit, .forest = forest, .loop = loop};
    if (!list_accesses(&self) || !choose_windows(&self, false) || !choose_windows(&self, true) ||
        !self.window_count)
        return false;
    lower_loop(&self);
    return true;
}

bool pass_give_windows(compiler_unit *unit, LLVMValueRef function)
{
    loop_forest forest;
    bool has_windows = false;
    bool *is_served =
        loop_forest_find(unit, function, &forest) ? UNIT_NEW(unit, bool, forest.graph.block_count) : NULL;
    for (size_t i = 0; is_served && i < forest.graph.block_count; i++) {
        const ir_loop *loop = forest.innermost[i];
        if (loop && loop->header->order == i)
            is_served[i] = (loop->outer && is_served[loop->outer->header->order]) ||
                           give_windows_to_loop(unit, &forest, loop);
        has_windows |= is_served[i];
    }
    loop_forest_release(&forest);
    return has_windows;
}
