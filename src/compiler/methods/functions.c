#include "compiler/methods/functions.h"

#include <string.h>

#include "compiler/ir/ir.h"
#include "dpu/codegen/target.h"

static bool takes_pointer(const java_method *method)
{
    return method->parameter_words > IR_MAX_ARGUMENTS;
}

static LLVMTypeRef type_of_method(compiler_unit *unit, const java_method *method)
{
    LLVMTypeRef types[IR_MAX_ARGUMENTS] = {unit->pointer_type};
    unsigned count = takes_pointer(method);
    for (const char *kind = method->parameters; *kind && !takes_pointer(method); kind++)
        types[count++] = ir_type(unit, (java_kind)*kind);
    return LLVMFunctionType(ir_type(unit, method->result), types, count, false);
}

LLVMValueRef function_add(compiler_unit *unit, const char *name, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMAddFunction(unit->module, name ? name : "", type);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    /* A frame that is dropped would turn endless recursion into an endless loop. */
    ir_set_text_attribute(unit, function, "disable-tail-calls", "true");
    ir_set_text_attribute(unit, function, "no-builtins", "");
    if (unit->for_dpu)
        ir_set_text_attribute(unit, function, CODEGEN_NO_TABLES, "true");
    return function;
}

static bool is_plain(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '.';
}

/* A name for people, that any assembler takes. A hidden class's own name differs from run to run. */
static const char *name_of_method(compiler_unit *unit, const java_method *method)
{
    const char *class = method->owner->is_hidden ? "lambda" : method->owner->name;
    char *name = arena_format(&unit->memory, "%.60s.%.60s", java_name_in_package(class), method->name);
    if (!unit_check_memory(unit, name != NULL))
        return NULL;
    for (char *letter = name; *letter; letter++) {
        if (!is_plain(*letter) || (letter == name && *letter <= '9'))
            *letter = '_';
    }
    return name;
}

LLVMValueRef function_declare(compiler_unit *unit, const java_method *method)
{
    LLVMValueRef function = function_add(unit, name_of_method(unit, method), type_of_method(unit, method));
    if (!(method->access & JAVA_STATIC) && !takes_pointer(method))
        ir_set_not_zero(unit, function, 1);
    return function;
}

void function_begin(compiler_unit *unit, LLVMValueRef function)
{
    method_unit *methods = method_unit_of(unit);
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(methods->debug_builder, methods->debug_file,
                                                             NULL, 0, LLVMDIFlagZero);
    LLVMSetSubprogram(function, LLVMDIBuilderCreateFunction(methods->debug_builder, methods->debug_file,
                                                            "java", 4, "", 0, methods->debug_file, 0, type,
                                                            true, true, 0, LLVMDIFlagZero, true));
    ir_begin_function(unit, function);
    LLVMSetCurrentDebugLocation2(unit->builder, ir_line(unit, function, 0));
    methods->is_cold = false;
}

void function_set_place(compiler_unit *unit, const java_method *method, uint32_t offset)
{
    method_unit *methods = method_unit_of(unit);
    if (!unit_check_memory(unit, vector_push(&methods->places, (java_frame){method, offset})))
        return;
    LLVMSetCurrentDebugLocation2(unit->builder,
                                 ir_line(unit, ir_function(unit), (uint32_t)methods->places.count));
}

void function_load_words(compiler_unit *unit, const java_method *method, LLVMValueRef words,
                         LLVMValueRef *values)
{
    int64_t offset = 0;
    for (const char *kind = method->parameters; *kind; kind++) {
        /* Read at once: on a DPU, the caller's frame may leave WRAM at the next call. */
        *values = ir_load_volatile(unit, ir_type(unit, (java_kind)*kind), ir_offset(unit, words, offset));
        LLVMSetAlignment(*values++, 4);
        offset += (int64_t)java_kind_words((java_kind)*kind) * 4;
    }
}

LLVMValueRef function_store_words(compiler_unit *unit, const java_method *method, LLVMValueRef *values)
{
    LLVMValueRef words = ir_frame_slot(unit, LLVMArrayType2(unit->int_type, method->parameter_words));
    int64_t offset = 0;
    for (const char *kind = method->parameters; *kind; kind++) {
        LLVMSetAlignment(LLVMBuildStore(unit->builder, *values++, ir_offset(unit, words, offset)), 4);
        offset += (int64_t)java_kind_words((java_kind)*kind) * 4;
    }
    return words;
}

void function_parameters(compiler_unit *unit, const java_method *method, LLVMValueRef *values)
{
    if (takes_pointer(method))
        function_load_words(unit, method, LLVMGetParam(ir_function(unit), 0), values);
    else
        LLVMGetParams(ir_function(unit), values);
}

LLVMValueRef function_call(compiler_unit *unit, const java_method *method, LLVMValueRef code,
                           LLVMValueRef *values)
{
    unsigned count = (unsigned)strlen(method->parameters);
    LLVMValueRef words;
    if (takes_pointer(method)) {
        words = function_store_words(unit, method, values);
        values = &words;
        count = 1;
    }
    LLVMValueRef call = LLVMBuildCall2(unit->builder, type_of_method(unit, method), code, values, count, "");
    ir_set_attribute(unit, call, "nomerge", 0); /* Each call keeps its own place. */
    if (method_unit_of(unit)->is_cold)
        ir_set_attribute(unit, call, "cold", 0);
    return call;
}

void function_return(compiler_unit *unit, java_kind kind, LLVMValueRef value)
{
    if (kind == JAVA_VOID)
        LLVMBuildRetVoid(unit->builder);
    else
        LLVMBuildRet(unit->builder, value);
}
