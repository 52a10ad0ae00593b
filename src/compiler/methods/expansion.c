/*
 * Gives each placeholder a body, which LLVM then inlines. Each has a short usual path, and calls the runtime
 * otherwise:
 *
 *     asking      if the line of the answer cache has this key, its answer; else vm_lookup
 *     allocating  if the tasklet's free run has room, move its top; else vm_allocate_slowly
 *     writing     nothing, unless calls are running side by side; then vm_check_write
 *     polling     nothing, unless time has passed; then vm_loop_poll
 *
 * The runtime's variables that change are read as volatile, since the calls that change them were declared to
 * LLVM as having no such effect.
 */
#include "compiler/methods/expansion.h"

#include "compiler/ir/ir.h"
#include "compiler/methods/dpu/marks.h"
#include "compiler/methods/heap.h"
#include "compiler/methods/runtime.h"
#include "compiler/methods/stored_elements.h"
#include "vm/cpu/loop_protocol.h"
#include "vm/runtime.h"

static void drop_hint(void *context, LLVMValueRef instruction)
{
    bool is_needless =
        ir_is_call_of(instruction, HEAP_WRITING) && heap_is_new(LLVMGetOperand(instruction, 0));
    if (is_needless || ir_is_call_of(instruction, "llvm.assume"))
        LLVMInstructionEraseFromParent(instruction);
    else if (LLVMIsALoadInst(instruction)) /* A header is about to get its store. */
        ir_set_metadata(context, instruction, "invariant.load", NULL);
}

static LLVMValueRef parameter(const compiler_unit *unit, unsigned index)
{
    return LLVMGetParam(ir_function(unit), index);
}

/* Goes on where the condition does not hold. The two paths meet again at the result. */
static ir_merge begin_slow_path(compiler_unit *unit, LLVMValueRef condition, LLVMTypeRef type,
                                LLVMBasicBlockRef *slow)
{
    ir_merge result = ir_merge_new(unit, type);
    *slow = ir_new_block(unit);
    ir_branch_rarely_if(unit, condition, *slow);
    return result;
}

static LLVMValueRef finish_with_call(compiler_unit *unit, const ir_merge *result, LLVMBasicBlockRef slow,
                                     const char *name, LLVMValueRef argument)
{
    ir_go_to(unit, slow);
    LLVMValueRef call =
        runtime_call(unit, name, result->value ? LLVMTypeOf(result->value) : unit->void_type, &argument, 1);
    ir_set_attribute(unit, call, "cold", 0);
    return ir_merge_finish(unit, result, call);
}

static LLVMValueRef build_ask(compiler_unit *unit)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef key = runtime_key(unit, parameter(unit, 0), parameter(unit, 1));
    LLVMValueRef row = LLVMBuildMul(builder, parameter(unit, 0), ir_int(unit, VM_CACHE_STRIDE), "");
    LLVMValueRef lines = ir_int(unit, unit->for_dpu ? VM_DPU_CACHE_LINES : VM_CPU_CACHE_LINES);
    LLVMValueRef index =
        LLVMBuildURem(builder, LLVMBuildAdd(builder, row, parameter(unit, 1), ""), lines, "");
    LLVMTypeRef type =
        LLVMStructTypeInContext(unit->context, (LLVMTypeRef[]){unit->int_type, unit->intptr_type}, 2, false);
    LLVMValueRef line = LLVMBuildInBoundsGEP2(builder, type, runtime_symbol(unit, "vm_cache"), &index, 1, "");

    LLVMValueRef misses =
        LLVMBuildICmp(builder, LLVMIntNE, ir_load_volatile(unit, unit->int_type, line), key, "");
    LLVMBasicBlockRef slow;
    ir_merge result = begin_slow_path(unit, misses, unit->intptr_type, &slow);
    ir_merge_add(unit, &result,
                 ir_load_volatile(unit, unit->intptr_type, LLVMBuildStructGEP2(builder, type, line, 1, "")));
    return finish_with_call(unit, &result, slow, "vm_lookup", key);
}

static LLVMValueRef build_allocate(compiler_unit *unit)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef size = parameter(unit, 1);
    LLVMValueRef top_address = runtime_tasklet(unit, offsetof(vm_tasklet, top));
    LLVMValueRef top = ir_load_volatile(unit, unit->int_type, top_address);
    LLVMValueRef limit =
        ir_load_volatile(unit, unit->int_type, runtime_tasklet(unit, offsetof(vm_tasklet, limit)));
    LLVMValueRef is_full =
        LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildSub(builder, limit, top, ""), size, "");
    LLVMBasicBlockRef slow;
    ir_merge result = begin_slow_path(unit, is_full, unit->int_type, &slow);
    ir_store_volatile(unit, LLVMBuildAdd(builder, top, size, ""), top_address);
    ir_merge_add(unit, &result, top);
    LLVMValueRef object = finish_with_call(unit, &result, slow, "vm_allocate_slowly", size);
    if (unit->for_dpu)
        ir_call(unit, HEAP_ZEROED, unit->void_type, &object, 1);
    LLVMBuildStore(builder, LLVMBuildTrunc(builder, parameter(unit, 0), unit->short_type, ""),
                   heap_pointer(unit, object, VM_CLASS_OFFSET));
    return object;
}

static LLVMValueRef build_writing(compiler_unit *unit)
{
    LLVMValueRef shared = LLVMBuildLoad2(unit->builder, unit->int_type,
                                         runtime_tasklet(unit, offsetof(vm_tasklet, shared)), "");
    ir_set_invariant(unit, shared);
    LLVMBasicBlockRef slow;
    ir_merge result = begin_slow_path(unit, ir_compare(unit, LLVMIntNE, shared, 0), unit->void_type, &slow);
    ir_merge_add(unit, &result, NULL);
    finish_with_call(unit, &result, slow, "vm_check_write", parameter(unit, 0));
    return ir_int(unit, 0);
}

static LLVMValueRef build_poll(compiler_unit *unit)
{
    LLVMValueRef tick = ir_load_volatile(unit, unit->int_type,
                                         ir_offset(unit, runtime_symbol(unit, "vm_memory"), VM_LOOP_TICK));
    LLVMBasicBlockRef slow;
    ir_merge result = begin_slow_path(unit, ir_compare(unit, LLVMIntNE, tick, 0), unit->void_type, &slow);
    ir_merge_add(unit, &result, NULL);
    ir_go_to(unit, slow);
    LLVMValueRef call = runtime_call(unit, "vm_loop_poll", unit->void_type, NULL, 0);
    ir_set_attribute(unit, call, "cold", 0);
    LLVMSetInstructionCallConv(call, LLVMPreserveMostCallConv);
    LLVMSetFunctionCallConv(LLVMGetCalledValue(call), LLVMPreserveMostCallConv);
    ir_merge_finish(unit, &result, call);
    return tick;
}

static void define(compiler_unit *unit, const char *name, LLVMValueRef (*build)(compiler_unit *unit))
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (!function)
        return;
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_set_attribute(unit, function, "alwaysinline", 0);
    ir_begin_function(unit, function);
    LLVMBuildRet(unit->builder, build(unit));
}

void pass_expand(compiler_unit *unit)
{
    IR_EACH_FUNCTION (function, unit)
        ir_visit(function, drop_hint, unit);
    define(unit, PLACEHOLDER_ASK, build_ask);
    define(unit, PLACEHOLDER_ALLOCATE, build_allocate);
    define(unit, PLACEHOLDER_VIEW, stored_expand_view);
    define(unit, PLACEHOLDER_POLL, build_poll);
    define(unit, HEAP_WRITING, build_writing);
}
