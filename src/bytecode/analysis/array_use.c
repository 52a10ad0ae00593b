/*
 * Labels the words that may be, or hold, one of the arrays in question, and follows them through a method and
 * the methods that it passes them to. A store into a marked array is a write. A marked word that is stored in
 * a field, an array or a collection is kept. Whatever cannot be followed counts as written and as escaping,
 * so only "neither" is certain:
 *
 *     int first(int[] a) { return a[0]; }        // neither, so the array need not be copied back
 *     void set(int[] a) { this.values = a; }     // kept
 *
 * For a method's result the same walk marks what is read from a field, and sees whether that is returned.
 */
#include "bytecode/analysis/array_use.h"

#include <string.h>

#include "base/text.h"
#include "bytecode/analysis/labels.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/resolve.h"

enum { MAX_ARGUMENT_WORDS = 64, MAX_DEPTH = 8, MAX_STEPS = 200000 };

/* A word that is marked on any path is marked. */
enum { UNMARKED, MARKED = LABEL_MIXED };

typedef struct {
    bool marks_fields; /* in place of arguments */
    bool has_rows;
    unsigned depth;
    unsigned long steps; /* in bytes of code */
    array_use use;
} study;

typedef struct {
    study *whole;
    java_frame here;
    java_frame returned;
} walk;

static java_frame follow_method(study *whole, java_method *method, uint64_t arguments);

static bool give_up(study *whole)
{
    whole->use.may_be_written = whole->use.escapes = true;
    return false;
}

static void keep(walk *at)
{
    array_use *use = &at->whole->use;
    use->escapes = true;
    if (!use->kept.method && (!at->here.method->owner->is_platform || at->whole->depth == 1))
        use->kept = at->here;
}

static bool access_field(walk *at, const java_instruction *instruction, const word_label *operands)
{
    java_field *field;
    situ_error ignored;
    if (java_resolve_field(at->here.method->owner, instruction->index, &field, &ignored) != SITU_OK)
        return give_up(at->whole);
    bool has_holder = instruction->opcode == BC_GETFIELD || instruction->opcode == BC_PUTFIELD;
    if (instruction->opcode == BC_PUTFIELD || instruction->opcode == BC_PUTSTATIC) {
        if (operands[has_holder])
            keep(at);
        return false;
    }
    return at->whole->marks_fields ? field->kind == JAVA_REFERENCE
                                   : has_holder && operands[0] && field->descriptor[0] == '[';
}

static bool is_of_collection(const java_method *method)
{
    return !(method->access & JAVA_STATIC) && method->name[0] != '<' && !strchr(method->descriptor, '[') &&
           jdk_facts_of(method->owner->name, method->name).traits & JDK_HOLDS_ARGUMENTS;
}

/* Such a method of a collection or a stream runs the lambda, and does not keep it. */
static bool takes_function(const java_method *method)
{
    return strstr(method->descriptor, "Ljava/util/function/") ||
           strstr(method->descriptor, "Ljava/util/Comparator;");
}

/* A new lambda holds what it captures, and stands for it from there on. */
static void follow_lambda(study *whole, java_class *lambda)
{
    whole->use.escapes = true;
    for (size_t i = 0; i < lambda->method_count; i++) {
        java_method *method = &lambda->methods[i];
        if (!(method->access & JAVA_STATIC) && method->name[0] != '<' &&
            method->parameter_words <= MAX_ARGUMENT_WORDS)
            follow_method(whole, method, UINT64_C(1) << (method->parameter_words - 1));
    }
}

static bool result_is_field(walk *at, java_method *callee)
{
    if (callee->result != JAVA_REFERENCE)
        return false;
    if (is_of_collection(callee))
        return text_starts_with(callee->name, "get");
    return !callee->owner->is_platform && follow_method(at->whole, callee, 0).method;
}

static bool result_is_argument(walk *at, const java_call *call, uint64_t arguments)
{
    enum { COPY_TARGET = 1 << 2 };
    java_method *callee = call->method;
    bool copies = jdk_operation_of(callee) == JDK_COPY_ARRAY;
    if (copies || (callee->access & JAVA_NATIVE && !callee->owner->super)) {
        at->whole->use.may_be_written |= copies && arguments & COPY_TARGET;
        at->whole->use.escapes |= at->whole->has_rows;
        return false;
    }
    if (callee->owner->is_hidden && callee->name[0] == '<') {
        follow_lambda(at->whole, callee->owner);
        return true;
    }
    if (is_of_collection(callee)) {
        at->whole->use.escapes = true;
        if (!takes_function(callee))
            keep(at);
        return false;
    }
    at->whole->use.escapes |= call->dispatched;
    return follow_method(at->whole, callee, arguments).method;
}

static bool invoke(walk *at, const java_instruction *instruction, const labelled_frame *frame,
                   word_label *operands)
{
    java_call call;
    situ_error ignored;
    if (java_resolve_call(at->here.method->owner, instruction->opcode, instruction->index, &call, &ignored) !=
            SITU_OK ||
        call.method->parameter_words > MAX_ARGUMENT_WORDS)
        return give_up(at->whole);
    uint64_t arguments = 0;
    for (unsigned i = 0; i < call.method->parameter_words; i++)
        arguments = arguments << 1 | (operands[i] == MARKED);
    bool is_marked = at->whole->marks_fields ? result_is_field(at, call.method)
                                             : arguments && result_is_argument(at, &call, arguments);
    if (is_marked && call.method->name[0] == '<' && frame->depth)
        operands[-1] = MARKED; /* the new object, which is left on top */
    return is_marked && call.method->result == JAVA_REFERENCE;
}

static bool gives_marked(walk *at, const java_instruction *instruction, labelled_frame *frame,
                         word_label *operands)
{
    java_opcode opcode = instruction->opcode;
    if (opcode >= BC_GETSTATIC && opcode <= BC_PUTFIELD)
        return access_field(at, instruction, operands);
    if (opcode >= BC_INVOKEVIRTUAL && opcode <= BC_INVOKEDYNAMIC)
        return invoke(at, instruction, frame, operands);
    if (opcode >= BC_IASTORE && opcode <= BC_SASTORE) {
        at->whole->use.may_be_written |= operands[0] == MARKED;
        if (operands[2])
            keep(at);
    } else if (opcode == BC_ASTORE) {
        frame->words[instruction->index] = operands[0];
    } else if (opcode == BC_ARETURN && operands[0]) {
        at->returned = at->here;
    } else if (opcode == BC_JSR) {
        give_up(at->whole);
    }
    return (opcode == BC_ALOAD && frame->words[instruction->index]) ||
           (opcode == BC_CHECKCAST && operands[0]) ||
           (opcode == BC_AALOAD && operands[0] && at->whole->has_rows);
}

static word_label mark_result(void *context, const java_instruction *instruction, labelled_frame *frame,
                              word_label *operands)
{
    walk *at = context;
    at->here.offset = instruction->offset;
    at->whole->steps += instruction->next - instruction->offset;
    return gives_marked(at, instruction, frame, operands) ? MARKED : UNMARKED;
}

static bool walk_method(walk *at, uint64_t arguments, arena *memory)
{
    const java_method *method = at->here.method;
    labelling marks = {.method = method,
                       .rule = mark_result,
                       .context = at,
                       .local_count = method->max_locals,
                       .follows_exceptions = true};
    labelled_frame *first = labels_start(&marks, memory);
    if (!first)
        return false;
    for (unsigned i = 0; i < method->parameter_words; i++)
        first->words[i] = arguments >> (method->parameter_words - 1 - i) & 1 ? MARKED : UNMARKED;
    return solver_add(&marks.paths, 0, first) && solver_run(&marks.paths, SOLVER_NO_GOAL);
}

/* Gives where it returns a marked value. */
static java_frame follow_method(study *whole, java_method *method, uint64_t arguments)
{
    walk at = {.whole = whole, .here = {method, 0}};
    arena memory = {0};
    whole->depth++;
    if (!method->code || method->parameter_words > MAX_ARGUMENT_WORDS || whole->depth > MAX_DEPTH ||
        whole->steps >= MAX_STEPS || !walk_method(&at, arguments, &memory))
        give_up(whole);
    whole->depth--;
    arena_release(&memory);
    return at.returned;
}

array_use array_use_of_arguments(java_method *method, uint64_t words, bool has_rows)
{
    if (is_of_collection(method) && takes_function(method))
        return (array_use){.may_be_written = true, .escapes = true};
    if (is_of_collection(method))
        return (array_use){.escapes = true, .kept = {method, 0}};
    study whole = {.has_rows = has_rows};
    follow_method(&whole, method, words);
    return whole.use;
}

java_frame array_use_of_result(java_method *method)
{
    if (is_of_collection(method))
        return (java_frame){text_starts_with(method->name, "get") ? method : NULL, 0};
    study whole = {.marks_fields = true, .has_rows = true};
    return follow_method(&whole, method, 0);
}
