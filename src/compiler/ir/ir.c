#include "compiler/ir/ir.h"

#include <string.h>

LLVMTypeRef ir_type(const compiler_unit *unit, java_kind kind)
{
    switch (kind) {
    case JAVA_VOID:
        return unit->void_type;
    case JAVA_LONG:
        return unit->long_type;
    case JAVA_FLOAT:
        return LLVMFloatTypeInContext(unit->context);
    case JAVA_DOUBLE:
        return LLVMDoubleTypeInContext(unit->context);
    default:
        return unit->int_type;
    }
}

LLVMValueRef ir_int(const compiler_unit *unit, int64_t value)
{
    return LLVMConstInt(unit->int_type, (uint32_t)value, false);
}

LLVMValueRef ir_bits(const compiler_unit *unit, java_kind kind, uint64_t bits)
{
    switch (kind) {
    case JAVA_LONG:
    case JAVA_DOUBLE:
        return LLVMConstBitCast(LLVMConstInt(unit->long_type, bits, false), ir_type(unit, kind));
    case JAVA_BYTE:
        return ir_int(unit, (int8_t)bits);
    case JAVA_SHORT:
        return ir_int(unit, (int16_t)bits);
    default:
        return LLVMConstBitCast(ir_int(unit, (uint32_t)bits), ir_type(unit, kind));
    }
}

LLVMValueRef ir_compare(compiler_unit *unit, LLVMIntPredicate predicate, LLVMValueRef left, int64_t right)
{
    return LLVMBuildICmp(unit->builder, predicate, left,
                         LLVMConstInt(LLVMTypeOf(left), (uint64_t)right, true), "");
}

LLVMValueRef ir_offset(compiler_unit *unit, LLVMValueRef pointer, int64_t bytes)
{
    LLVMValueRef index = ir_int(unit, bytes);
    return LLVMBuildInBoundsGEP2(unit->builder, unit->byte_type, pointer, &index, 1, "");
}

LLVMValueRef ir_thread_offset(compiler_unit *unit, size_t bytes)
{
    return ir_offset(unit, ir_intrinsic(unit, "llvm.thread.pointer", NULL, 0), (int64_t)bytes);
}

LLVMValueRef ir_load_volatile(compiler_unit *unit, LLVMTypeRef type, LLVMValueRef pointer)
{
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, type, pointer, "");
    LLVMSetVolatile(load, true);
    return load;
}

void ir_store_volatile(compiler_unit *unit, LLVMValueRef value, LLVMValueRef pointer)
{
    LLVMSetVolatile(LLVMBuildStore(unit->builder, value, pointer), true);
}

LLVMMetadataRef ir_line(compiler_unit *unit, LLVMValueRef function, uint32_t line)
{
    return LLVMDIBuilderCreateDebugLocation(unit->context, line, 0, LLVMGetSubprogram(function), NULL);
}

LLVMValueRef ir_function(const compiler_unit *unit)
{
    return LLVMGetBasicBlockParent(ir_here(unit));
}

LLVMBasicBlockRef ir_here(const compiler_unit *unit)
{
    return LLVMGetInsertBlock(unit->builder);
}

LLVMBasicBlockRef ir_new_block(compiler_unit *unit)
{
    return LLVMAppendBasicBlockInContext(unit->context, ir_function(unit), "");
}

void ir_go_to(compiler_unit *unit, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderAtEnd(unit->builder, block);
}

static LLVMValueRef branch(compiler_unit *unit, LLVMValueRef condition, LLVMBasicBlockRef target)
{
    LLVMBasicBlockRef next = ir_new_block(unit);
    LLVMValueRef instruction = LLVMBuildCondBr(unit->builder, condition, target, next);
    ir_go_to(unit, next);
    return instruction;
}

void ir_branch_if(compiler_unit *unit, LLVMValueRef condition, LLVMBasicBlockRef target)
{
    branch(unit, condition, target);
}

static void weigh(compiler_unit *unit, LLVMValueRef instruction, int taken, int not_taken)
{
    LLVMMetadataRef weights[] = {ir_text_node(unit, "branch_weights"),
                                 LLVMValueAsMetadata(ir_int(unit, taken)),
                                 LLVMValueAsMetadata(ir_int(unit, not_taken))};
    ir_set_metadata(unit, instruction, "prof", LLVMMDNodeInContext2(unit->context, weights, 3));
}

void ir_branch_mostly_if(compiler_unit *unit, LLVMValueRef condition, LLVMBasicBlockRef target)
{
    weigh(unit, branch(unit, condition, target), 100, 1);
}

void ir_branch_rarely_if(compiler_unit *unit, LLVMValueRef condition, LLVMBasicBlockRef target)
{
    weigh(unit, branch(unit, condition, target), 1, 1000000);
}

ir_merge ir_merge_new(compiler_unit *unit, LLVMTypeRef type)
{
    LLVMBasicBlockRef here = ir_here(unit);
    ir_merge merge = {ir_new_block(unit), NULL};
    if (type != unit->void_type) {
        ir_go_to(unit, merge.block);
        merge.value = LLVMBuildPhi(unit->builder, type, "");
        ir_go_to(unit, here);
    }
    return merge;
}

static void add_incoming(compiler_unit *unit, const ir_merge *merge, LLVMValueRef value)
{
    LLVMBasicBlockRef here = ir_here(unit);
    if (merge->value)
        LLVMAddIncoming(merge->value, &value, &here, 1);
}

void ir_merge_add(compiler_unit *unit, const ir_merge *merge, LLVMValueRef value)
{
    add_incoming(unit, merge, value);
    LLVMBuildBr(unit->builder, merge->block);
}

void ir_merge_add_if(compiler_unit *unit, const ir_merge *merge, LLVMValueRef condition, LLVMValueRef value)
{
    add_incoming(unit, merge, value);
    ir_branch_if(unit, condition, merge->block);
}

LLVMValueRef ir_merge_finish(compiler_unit *unit, const ir_merge *merge, LLVMValueRef value)
{
    ir_merge_add(unit, merge, value);
    ir_go_to(unit, merge->block);
    return merge->value;
}

static LLVMTypeRef type_of_call(LLVMTypeRef result, LLVMValueRef *arguments, size_t count)
{
    LLVMTypeRef types[IR_MAX_ARGUMENTS];
    for (size_t i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    return LLVMFunctionType(result, types, (unsigned)count, false);
}

LLVMValueRef ir_call(compiler_unit *unit, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                     size_t count)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (!function)
        function = LLVMAddFunction(unit->module, name, type_of_call(result, arguments, count));
    return ir_call_function(unit, function, arguments, count);
}

LLVMValueRef ir_call_function(compiler_unit *unit, LLVMValueRef function, LLVMValueRef *arguments,
                              size_t count)
{
    return LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function, arguments,
                          (unsigned)count, "");
}

LLVMValueRef ir_intrinsic(compiler_unit *unit, const char *name, LLVMValueRef *arguments, size_t count)
{
    unsigned number = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMTypeRef type = count ? LLVMTypeOf(arguments[0]) : NULL;
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(unit->module, number, &type, LLVMIntrinsicIsOverloaded(number) ? 1 : 0);
    return ir_call_function(unit, function, arguments, count);
}

void ir_assembly(compiler_unit *unit, const char *text, const char *constraints, LLVMValueRef *arguments,
                 size_t count)
{
    LLVMTypeRef type = type_of_call(unit->void_type, arguments, count);
    LLVMValueRef assembly = LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints), true,
                                             false, LLVMInlineAsmDialectATT, false);
    LLVMBuildCall2(unit->builder, type, assembly, arguments, (unsigned)count, "");
}

static void add_attribute(LLVMValueRef value, LLVMAttributeRef attribute)
{
    if (LLVMIsAFunction(value))
        LLVMAddAttributeAtIndex(value, LLVMAttributeFunctionIndex, attribute);
    else
        LLVMAddCallSiteAttribute(value, LLVMAttributeFunctionIndex, attribute);
}

void ir_set_attribute(compiler_unit *unit, LLVMValueRef value, const char *name, uint64_t number)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    add_attribute(value, LLVMCreateEnumAttribute(unit->context, kind, number));
}

void ir_set_text_attribute(compiler_unit *unit, LLVMValueRef value, const char *name, const char *text)
{
    add_attribute(value, LLVMCreateStringAttribute(unit->context, name, (unsigned)strlen(name), text,
                                                   (unsigned)strlen(text)));
}

void ir_set_not_zero(compiler_unit *unit, LLVMValueRef function, LLVMAttributeIndex index)
{
    unsigned kind = LLVMGetEnumAttributeKindForName("range", strlen("range"));
    const uint64_t from = 1;
    const uint64_t wrapping_to = 0;
    LLVMAddAttributeAtIndex(function, index,
                            LLVMCreateConstantRangeAttribute(unit->context, kind, 32, &from, &wrapping_to));
}

void ir_set_metadata(compiler_unit *unit, LLVMValueRef instruction, const char *name, LLVMMetadataRef node)
{
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(unit->context, name, (unsigned)strlen(name)),
                    node ? LLVMMetadataAsValue(unit->context, node) : NULL);
}

LLVMMetadataRef ir_text_node(compiler_unit *unit, const char *text)
{
    return LLVMMDStringInContext2(unit->context, text, strlen(text));
}

LLVMMetadataRef ir_loop_hint(compiler_unit *unit, const char *name, int32_t number)
{
    LLVMMetadataRef hint[] = {ir_text_node(unit, name), LLVMValueAsMetadata(ir_int(unit, number))};
    LLVMMetadataRef parts[] = {LLVMTemporaryMDNode(unit->context, NULL, 0),
                               LLVMMDNodeInContext2(unit->context, hint, 2)};
    LLVMMetadataRef loop = LLVMMDNodeInContext2(unit->context, parts, 2);
    LLVMMetadataReplaceAllUsesWith(parts[0], loop); /* A loop's node starts with itself. */
    return loop;
}

LLVMMetadataRef ir_alias_set(compiler_unit *unit, const char *family, const char *name)
{
    LLVMMetadataRef root_name = ir_text_node(unit, family);
    LLVMMetadataRef zero = LLVMValueAsMetadata(LLVMConstNull(unit->long_type));
    LLVMMetadataRef root = LLVMMDNodeInContext2(unit->context, &root_name, 1);
    LLVMMetadataRef type =
        LLVMMDNodeInContext2(unit->context, (LLVMMetadataRef[]){ir_text_node(unit, name), root, zero}, 3);
    return LLVMMDNodeInContext2(unit->context, (LLVMMetadataRef[]){type, type, zero}, 3);
}

void ir_set_invariant(compiler_unit *unit, LLVMValueRef load)
{
    ir_set_metadata(unit, load, "invariant.load", LLVMMDNodeInContext2(unit->context, NULL, 0));
}

void ir_set_pure(compiler_unit *unit, LLVMValueRef call)
{
    ir_set_attribute(unit, call, "memory", IR_MEMORY_NONE);
    ir_set_attribute(unit, call, "nounwind", 0);
    ir_set_attribute(unit, call, "willreturn", 0);
}

void ir_begin_function(compiler_unit *unit, LLVMValueRef function)
{
    ir_go_to(unit, LLVMAppendBasicBlockInContext(unit->context, function, ""));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
}

LLVMValueRef ir_frame_slot(compiler_unit *unit, LLVMTypeRef type)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(ir_here(unit)));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(unit->context);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef slot = LLVMBuildAlloca(builder, type, "");
    LLVMDisposeBuilder(builder);
    return slot;
}

bool ir_is_call_of(LLVMValueRef value, const char *name)
{
    size_t length;
    return LLVMIsACallInst(value) && strcmp(LLVMGetValueName2(LLVMGetCalledValue(value), &length), name) == 0;
}

bool ir_is_real_call(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction) &&
           !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
}

LLVMValueRef ir_accessed_pointer(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction))
        return LLVMGetOperand(instruction, 0);
    return LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 1) : NULL;
}

LLVMTypeRef ir_accessed_type(LLVMValueRef instruction)
{
    return LLVMTypeOf(LLVMIsALoadInst(instruction) ? instruction : LLVMGetOperand(instruction, 0));
}

void ir_visit(LLVMValueRef function, void (*visit)(void *context, LLVMValueRef instruction), void *context)
{
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef next;
        for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction; instruction = next) {
            next = LLVMGetNextInstruction(instruction);
            visit(context, instruction);
        }
    }
}

int64_t ir_step_bytes(LLVMValueRef address)
{
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInstructionParent(address)));
    return (int64_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGetGEPSourceElementType(address));
}
