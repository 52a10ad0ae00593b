/*
 * A window's size is a power of two, and an array is cut into parts of that size. So the high bits of an
 * index say which part it needs, and the low bits where the element is. With 64 elements to a window, `a[i]`
 * becomes:
 *
 *     if (i >> 6 != part) { part = i >> 6; line = move the window to that part of a; }
 *     line[i & 63]
 *
 * If the loop may change `a`, the array is compared too. These variables are the window's state, which LLVM
 * keeps in registers. Setting the part to NO_PART makes the next access move the window.
 */
#include "compiler/methods/dpu/windows.h"

#include "compiler/ir/ir.h"
#include "dpu/codegen/target.h"
#include "vm/runtime.h"

/* The state has these words for each window. Its part is an index less its low bits. */
enum { STATE_PART, STATE_LINE, STATE_ARRAY, STATE_WORDS };
enum { NO_PART = -1 };

/* No more is read past the heap's last object. */
enum { LARGEST_WINDOW_BYTES = 256 };

typedef LLVMValueRef helper_builder(compiler_unit *unit, LLVMValueRef *parameters);

/* The C API cannot split a block, so code with branches is a function of its own. */
static LLVMValueRef call_helper(compiler_unit *unit, const char *name, helper_builder *build,
                                LLVMValueRef *arguments, size_t count)
{
    LLVMValueRef call = ir_call(unit, name, unit->pointer_type, arguments, count);
    LLVMValueRef function = LLVMGetCalledValue(call);
    if (!LLVMIsDeclaration(function))
        return call;
    LLVMValueRef parameters[IR_MAX_ARGUMENTS];
    LLVMGetParams(function, parameters);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_set_attribute(unit, function, "alwaysinline", 0);
    ir_begin_function(unit, function);
    LLVMBuildRet(unit->builder, build(unit, parameters));
    LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(call));
    return call;
}

static LLVMValueRef word_of(compiler_unit *unit, LLVMValueRef state, uint32_t word)
{
    return ir_offset(unit, state, (int64_t)word * (int64_t)sizeof(uint32_t));
}

static LLVMValueRef load_word(compiler_unit *unit, LLVMValueRef state, uint32_t word)
{
    return LLVMBuildLoad2(unit->builder, unit->int_type, word_of(unit, state, word), "");
}

static void store_word(compiler_unit *unit, LLVMValueRef state, uint32_t word, LLVMValueRef value)
{
    LLVMBuildStore(unit->builder, value, word_of(unit, state, word));
}

/* Both kinds of window take these. `how` is the DMA's length for a copy. */
enum { REACH_STATE, REACH_ARRAY, REACH_VARIES, REACH_PART, REACH_SIZE, REACH_HOW, REACH_LINE };

/* Ends the block, and goes on in the one that moves the window. Gives the part's offset in bytes. */
static LLVMValueRef begin_miss(compiler_unit *unit, LLVMValueRef *parameters, const ir_merge *done)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef state = parameters[REACH_STATE];
    LLVMBasicBlockRef miss = ir_new_block(unit);
    LLVMValueRef is_other =
        LLVMBuildICmp(builder, LLVMIntNE, parameters[REACH_ARRAY], load_word(unit, state, STATE_ARRAY), "");
    ir_branch_rarely_if(unit, LLVMBuildAnd(builder, parameters[REACH_VARIES], is_other, ""), miss);
    ir_branch_rarely_if(
        unit,
        LLVMBuildICmp(builder, LLVMIntNE, parameters[REACH_PART], load_word(unit, state, STATE_PART), ""),
        miss);
    ir_merge_add(unit, done, NULL);
    ir_go_to(unit, miss);
    store_word(unit, state, STATE_PART, parameters[REACH_PART]);
    store_word(unit, state, STATE_ARRAY, parameters[REACH_ARRAY]);
    return LLVMBuildMul(builder, parameters[REACH_PART], parameters[REACH_SIZE], "");
}

static LLVMValueRef build_reach_copy(compiler_unit *unit, LLVMValueRef *parameters)
{
    ir_merge done = ir_merge_new(unit, unit->void_type);
    LLVMValueRef offset = begin_miss(unit, parameters, &done);
    LLVMValueRef start =
        LLVMBuildAdd(unit->builder, LLVMBuildAdd(unit->builder, parameters[REACH_ARRAY], offset, ""),
                     ir_int(unit, VM_ELEMENTS_OFFSET), "");
    ir_assembly(unit, CODEGEN_DMA_READ, CODEGEN_DMA_CONSTRAINTS,
                IR_VALUES(parameters[REACH_LINE], start, parameters[REACH_HOW]));
    ir_merge_finish(unit, &done, NULL);
    return parameters[REACH_LINE];
}

static LLVMValueRef build_reach(compiler_unit *unit, LLVMValueRef *parameters)
{
    ir_merge done = ir_merge_new(unit, unit->void_type);
    LLVMValueRef offset = begin_miss(unit, parameters, &done);
    LLVMValueRef line =
        ir_call(unit, "vm_move_window", unit->int_type,
                IR_VALUES(parameters[REACH_ARRAY], offset, parameters[REACH_SIZE], parameters[REACH_HOW]));
    ir_set_attribute(unit, line, "cold", 0);
    store_word(unit, parameters[REACH_STATE], STATE_LINE, line);
    ir_merge_finish(unit, &done, NULL);
    return LLVMBuildIntToPtr(unit->builder, load_word(unit, parameters[REACH_STATE], STATE_LINE),
                             unit->pointer_type, "");
}

/* (the frame's state, condition) */
static LLVMValueRef build_avoid(compiler_unit *unit, LLVMValueRef *parameters)
{
    ir_merge done = ir_merge_new(unit, unit->void_type);
    ir_branch_mostly_if(unit, LLVMBuildNot(unit->builder, parameters[1], ""), done.block);
    window_frame frame = {.unit = unit, .state = parameters[0]};
    window_close_all(&frame);
    window_forget_all(&frame);
    ir_merge_finish(unit, &done, NULL);
    return LLVMConstNull(unit->pointer_type);
}

window_frame window_frame_create(compiler_unit *unit, size_t window_count)
{
    uint32_t size_bytes = LARGEST_WINDOW_BYTES;
    while (size_bytes * window_count > VM_WINDOW_BYTES)
        size_bytes /= 2;
    return (window_frame){
        unit, ir_frame_slot(unit, LLVMArrayType2(unit->int_type, (uint64_t)VM_MAX_WINDOWS * STATE_WORDS)),
        size_bytes};
}

LLVMValueRef window_reach(const window_frame *self, const array_window *window)
{
    compiler_unit *unit = self->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef index = LLVMBuildAdd(builder, window->index, ir_int(unit, window->displacement), "");
    uint32_t elements = self->size_bytes >> window->element_shift;
    uint32_t how = window->number | (window->writes ? VM_WINDOW_WRITES : 0) | window->element_shift << 16;
    LLVMValueRef arguments[] = {
        [REACH_STATE] = word_of(unit, self->state, window->number * STATE_WORDS),
        [REACH_ARRAY] = window->array,
        [REACH_VARIES] = LLVMConstInt(LLVMInt1TypeInContext(unit->context), window->array_varies, false),
        [REACH_PART] = LLVMBuildLShr(builder, index, ir_int(unit, __builtin_ctz(elements)), ""),
        [REACH_SIZE] = ir_int(unit, self->size_bytes),
        [REACH_HOW] = ir_int(unit, window->is_copy ? CODEGEN_DMA_LENGTH(self->size_bytes) : how),
        [REACH_LINE] = ir_thread_offset(unit, offsetof(vm_tasklet, windows.bytes) +
                                                  (size_t)window->number * self->size_bytes),
    };
    LLVMValueRef line =
        window->is_copy ? call_helper(unit, "situ.reach.copy", build_reach_copy, arguments, REACH_LINE + 1)
                        : call_helper(unit, "situ.reach", build_reach, arguments, REACH_LINE);
    LLVMValueRef within = LLVMBuildAnd(builder, index, ir_int(unit, elements - 1), "");
    return LLVMBuildGEP2(builder, LLVMIntTypeInContext(unit->context, 8U << window->element_shift), line,
                         &within, 1, "");
}

bool window_is_reach(LLVMValueRef instruction)
{
    return ir_is_call_of(instruction, "situ.reach.copy") || ir_is_call_of(instruction, "situ.reach");
}

LLVMValueRef window_room(const window_frame *self, const array_window *window, bool above)
{
    compiler_unit *unit = self->unit;
    LLVMValueRef index = LLVMBuildAdd(unit->builder, window->index, ir_int(unit, window->displacement), "");
    LLVMValueRef last = ir_int(unit, (self->size_bytes >> window->element_shift) - 1);
    LLVMValueRef below = LLVMBuildAnd(unit->builder, index, last, "");
    return above ? LLVMBuildXor(unit->builder, below, last, "") : below;
}

void window_forget_all(const window_frame *self)
{
    for (uint32_t number = 0; number < VM_MAX_WINDOWS; number++) {
        store_word(self->unit, self->state, number * STATE_WORDS + STATE_PART, ir_int(self->unit, NO_PART));
        store_word(self->unit, self->state, number * STATE_WORDS + STATE_ARRAY, ir_int(self->unit, 0));
    }
}

void window_close_all(const window_frame *self)
{
    ir_call(self->unit, "vm_close_windows", self->unit->void_type, NULL, 0);
}

void window_avoid(const window_frame *self, const array_window *window, LLVMValueRef array)
{
    compiler_unit *unit = self->unit;
    LLVMValueRef shown = window->array_varies
                             ? load_word(unit, self->state, window->number * STATE_WORDS + STATE_ARRAY)
                             : window->array;
    call_helper(unit, "situ.avoid", build_avoid,
                IR_VALUES(self->state, LLVMBuildICmp(unit->builder, LLVMIntEQ, array, shown, "")));
}

bool window_is_call(LLVMValueRef instruction)
{
    return ir_is_call_of(instruction, "vm_move_window") || ir_is_call_of(instruction, "vm_close_windows");
}
