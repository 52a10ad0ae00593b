/*
 * Labels the words that may be one of the arrays in question, and follows them through a method and the
 * methods that it passes them to. A store into a marked array is a write. A marked word that is stored in a
 * field or an array escapes. Whatever cannot be followed counts as both, so only "no" is certain:
 *
 *     int first(int[] a) { return a[0]; }        // neither, so the array need not be copied back
 *     void set(int[] a) { this.values = a; }     // it escapes
 *
 * For a method's result the same walk marks the arrays that the method makes. All that it returns must be
 * marked on every path, and nothing marked may escape.
 */
#include "bytecode/analysis/array_use.h"

#include <string.h>

#include "bytecode/analysis/labels.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/resolve.h"

enum { MAX_ARGUMENT_WORDS = 64, MAX_DEPTH = 8, MAX_STEPS = 200000 };

/* A word that is marked only on some paths has LABEL_MIXED. */
enum { UNMARKED, MARKED };

typedef struct {
    bool has_rows;
    const java_field *field; /* whose value is marked */
    unsigned depth;
    unsigned long steps; /* in bytes of code */
    array_use use;
} study;

typedef struct {
    study *whole;
    java_method *method;
    bool marks_new_arrays;
    bool returns_marked, returns_others;
} walk;

static walk follow_method(study *whole, java_method *method, uint64_t arguments, bool marks_new_arrays);

static word_label give_up(study *whole)
{
    whole->use.may_be_written = whole->use.escapes = true;
    return LABEL_MIXED;
}

static bool is_of_object(const java_method *method, const char *name)
{
    return !method->owner->super && strcmp(method->name, name) == 0;
}

static word_label pass(walk *at, const java_call *call, uint64_t arguments)
{
    enum { COPY_TARGET = 1 << 2 };
    java_method *callee = call->method;
    bool copies = jdk_operation_of(callee) == JDK_COPY_ARRAY;
    if (copies || is_of_object(callee, "clone") || is_of_object(callee, "getClass")) {
        at->whole->use.may_be_written |= copies && arguments & COPY_TARGET;
        at->whole->use.escapes |= at->whole->has_rows;
        return UNMARKED;
    }
    if (call->dispatched)
        return give_up(at->whole);
    return follow_method(at->whole, callee, arguments, false).returns_marked ? LABEL_MIXED : UNMARKED;
}

static bool makes_array(const walk *at, const java_call *call)
{
    if (call->named->component)
        return is_of_object(call->method, "clone");
    if (call->dispatched || !strstr(call->method->descriptor, ")["))
        return false;
    study inner = {.depth = at->whole->depth, .steps = at->whole->steps};
    bool is_new = !follow_method(&inner, call->method, 0, true).returns_others && !inner.use.escapes;
    at->whole->steps = inner.steps;
    return is_new;
}

static word_label invoke(walk *at, const java_instruction *instruction, const word_label *operands)
{
    int count = labels_taken_words(at->method, instruction);
    uint64_t arguments = 0;
    bool has_marked = false;
    for (int i = 0; i < count; i++) {
        arguments = arguments << 1 | (operands[i] != UNMARKED);
        has_marked |= operands[i] != UNMARKED;
    }
    if (!has_marked && !at->marks_new_arrays)
        return UNMARKED;
    java_call call;
    situ_error ignored;
    if (count > MAX_ARGUMENT_WORDS || java_resolve_call(at->method->owner, instruction->opcode,
                                                        instruction->index, &call, &ignored) != SITU_OK)
        return give_up(at->whole);
    word_label result = has_marked ? pass(at, &call, arguments) : UNMARKED;
    return at->marks_new_arrays && makes_array(at, &call) ? MARKED : result;
}

static void note_use(walk *at, java_opcode opcode, const word_label *operands)
{
    array_use *use = &at->whole->use;
    if (opcode >= BC_IASTORE && opcode <= BC_SASTORE)
        use->may_be_written |= operands[0] != UNMARKED;
    use->escapes |= (opcode == BC_AASTORE && operands[2]) || (opcode == BC_PUTFIELD && operands[1]) ||
                    (opcode == BC_PUTSTATIC && operands[0]);
    if (opcode == BC_ARETURN) {
        at->returns_marked |= operands[0] != UNMARKED;
        at->returns_others |= operands[0] != MARKED;
    }
    if (opcode == BC_JSR)
        give_up(at->whole);
}

static bool reads_field(const walk *at, const java_instruction *instruction)
{
    java_field *field;
    situ_error ignored;
    return at->whole->field && instruction->opcode == BC_GETSTATIC &&
           (java_resolve_field(at->method->owner, instruction->index, &field, &ignored) != SITU_OK ||
            field == at->whole->field);
}

static word_label mark_result(void *context, const java_instruction *instruction, labelled_frame *frame,
                              word_label *operands)
{
    walk *at = context;
    java_opcode opcode = instruction->opcode;
    at->whole->steps += instruction->next - instruction->offset;
    note_use(at, opcode, operands);
    if (opcode >= BC_INVOKEVIRTUAL && opcode <= BC_INVOKEDYNAMIC)
        return invoke(at, instruction, operands);
    if (reads_field(at, instruction))
        return LABEL_MIXED;
    if (opcode == BC_ASTORE)
        frame->words[instruction->index] = operands[0];
    if (opcode == BC_ALOAD)
        return frame->words[instruction->index];
    if (opcode == BC_CHECKCAST || (opcode == BC_AALOAD && at->whole->has_rows))
        return operands[0];
    return at->marks_new_arrays && (opcode == BC_NEWARRAY || opcode == BC_ANEWARRAY) ? MARKED : UNMARKED;
}

static bool walk_method(walk *at, uint64_t arguments, arena *memory)
{
    const java_method *method = at->method;
    labelling marks = {.method = method,
                       .rule = mark_result,
                       .context = at,
                       .local_count = method->max_locals,
                       .follows_exceptions = true};
    labelled_frame *first = labels_start(&marks, memory);
    if (!first)
        return false;
    for (unsigned i = 0; i < method->parameter_words; i++)
        first->words[i] = arguments >> (method->parameter_words - 1 - i) & 1 ? LABEL_MIXED : UNMARKED;
    return solver_add(&marks.paths, 0, first) && solver_run(&marks.paths, SOLVER_NO_GOAL);
}

static walk follow_method(study *whole, java_method *method, uint64_t arguments, bool marks_new_arrays)
{
    walk at = {.whole = whole, .method = method, .marks_new_arrays = marks_new_arrays};
    arena memory = {0};
    whole->depth++;
    if (!method->code || method->parameter_words > MAX_ARGUMENT_WORDS || whole->depth > MAX_DEPTH ||
        whole->steps >= MAX_STEPS || !walk_method(&at, arguments, &memory))
        give_up(whole);
    whole->depth--;
    arena_release(&memory);
    return at;
}

array_use array_use_of_arguments(java_method *method, uint64_t words, bool has_rows)
{
    study whole = {.has_rows = has_rows};
    follow_method(&whole, method, words, false);
    return whole.use;
}

array_use array_use_of_static(java_method *method, const java_field *field)
{
    study whole = {.has_rows = field->descriptor[1] == '[', .field = field};
    bool is_returned = follow_method(&whole, method, 0, false).returns_marked;
    whole.use.escapes |= is_returned;
    return whole.use;
}

bool array_use_result_is_new(java_method *method)
{
    study whole = {0};
    return !follow_method(&whole, method, 0, true).returns_others && !whole.use.escapes;
}
