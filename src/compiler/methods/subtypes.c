/*
 * A class with no possible subclass takes one comparison of class numbers. For any other, the likely classes
 * (guess.h) are compared first, and then the runtime is asked, which remembers the host's answers.
 */
#include "compiler/methods/subtypes.h"

#include "compiler/methods/guess.h"
#include "compiler/methods/runtime.h"
#include "vm/protocol.h"

enum { MAX_GUESSES = 2 };

static LLVMValueRef bit(const compiler_unit *unit, bool value)
{
    return LLVMConstInt(LLVMInt1TypeInContext(unit->context), value, false);
}

LLVMValueRef subtype_test(compiler_unit *unit, LLVMValueRef number, java_class *ancestor)
{
    if (ancestor->number == VM_CLASS_OBJECT)
        return bit(unit, true);
    if (class_is_leaf(ancestor))
        return ir_compare(unit, LLVMIntEQ, number, ancestor->number);
    java_class *likely[GUESS_MAX_CLASSES] = {ancestor};
    size_t count = ancestor->component
                       ? 1
                       : guess_classes(method_unit_of(unit)->instantiated, ancestor, MAX_GUESSES, likely);
    ir_merge result = ir_merge_new(unit, LLVMInt1TypeInContext(unit->context));
    for (size_t i = 0; i < count && !method_unit_of(unit)->is_cold; i++)
        ir_merge_add_if(unit, &result, ir_compare(unit, LLVMIntEQ, number, likely[i]->number),
                        bit(unit, true));
    LLVMValueRef question =
        runtime_question(unit, (java_question){.kind = QUESTION_SUBTYPE, .class = ancestor});
    return ir_merge_finish(unit, &result,
                           ir_compare(unit, LLVMIntNE, runtime_ask(unit, number, question), 0));
}
