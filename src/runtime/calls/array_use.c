/*
 * Follows marked values through a method and its callees. The operand stack is a word of bits, its top in bit
 * 0. A local that is marked anywhere in a method counts as marked everywhere in it.
 */
#include "runtime/calls/array_use.h"

#include <stdlib.h>
#include <string.h>

#include "bytecode/classfile/bytecode.h"

enum { MAX_STACK_WORDS = 48, MAX_DEPTH = 8, MAX_STEPS = 200000 };

typedef struct {
    bool marks_fields; /* in place of arguments */
    bool has_rows;
    unsigned depth;
    unsigned long steps;
    array_use use;
} study;

typedef struct {
    study *whole;
    java_method *method;
    uint64_t *stacks; /* by offset */
    bool *locals;
    bool changed;
    java_frame here;
    java_frame returned;
} walk;

static java_frame follow_method(study *whole, java_method *method, uint64_t arguments);

static uint64_t top(uint64_t stack, unsigned words)
{
    return stack & ((UINT64_C(1) << words) - 1);
}

static uint64_t replace(uint64_t stack, unsigned taken, unsigned given, bool is_marked)
{
    return stack >> taken << given | (given == 1 && is_marked);
}

static uint64_t duplicate(uint64_t stack, unsigned words, unsigned skipped)
{
    unsigned moved = words + skipped;
    return (stack >> moved << words | top(stack, words)) << moved | top(stack, moved);
}

static uint64_t give_up(study *whole)
{
    whole->use.may_be_written = whole->use.escapes = true;
    return 0;
}

static void keep(walk *at)
{
    array_use *use = &at->whole->use;
    use->escapes = true;
    if (!use->kept.method && (!at->method->owner->is_platform || at->whole->depth == 1))
        use->kept = at->here;
}

static uint64_t access_field(walk *at, const java_instruction *instruction, uint64_t stack)
{
    java_field *field;
    situ_error ignored;
    if (java_resolve_field(at->method->owner, instruction->index, &field, &ignored) != SITU_OK)
        return give_up(at->whole);
    unsigned words = java_kind_words(field->kind), holders = !(field->access & JAVA_STATIC);
    if (instruction->opcode == BC_PUTFIELD || instruction->opcode == BC_PUTSTATIC) {
        if (stack & 1)
            keep(at);
        return stack >> (words + holders);
    }
    bool is_marked = at->whole->marks_fields ? field->kind == JAVA_REFERENCE
                                             : holders && stack & 1 && field->descriptor[0] == '[';
    return replace(stack, holders, words, is_marked);
}

static bool is_of_collection(const java_method *method)
{
    return !(method->access & JAVA_STATIC) && method->name[0] != '<' &&
           strncmp(method->owner->name, "java/util/", strlen("java/util/")) == 0 &&
           !strchr(method->descriptor, '[');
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
            method->parameter_words <= MAX_STACK_WORDS)
            follow_method(whole, method, UINT64_C(1) << (method->parameter_words - 1));
    }
}

static bool result_is_field(walk *at, java_method *callee)
{
    if (callee->result != JAVA_REFERENCE)
        return false;
    if (is_of_collection(callee))
        return strncmp(callee->name, "get", strlen("get")) == 0;
    return !callee->owner->is_platform && follow_method(at->whole, callee, 0).method;
}

static bool result_is_argument(walk *at, const java_call *call, uint64_t arguments)
{
    java_method *callee = call->method;
    if (strcmp(callee->owner->name, "java/lang/System") == 0 && strcmp(callee->name, "arraycopy") == 0) {
        at->whole->use.may_be_written |= arguments >> 2 & 1;
        at->whole->use.escapes |= at->whole->has_rows;
        return false;
    }
    if (callee->access & JAVA_NATIVE && strcmp(callee->owner->name, "java/lang/Object") == 0) {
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

static uint64_t invoke(walk *at, const java_instruction *instruction, uint64_t stack)
{
    java_call call;
    situ_error ignored;
    if (java_resolve_call(at->method->owner, instruction->opcode, instruction->index, &call, &ignored) !=
            SITU_OK ||
        call.method->parameter_words > MAX_STACK_WORDS)
        return give_up(at->whole);
    unsigned words = call.method->parameter_words;
    uint64_t arguments = top(stack, words);
    bool is_marked = at->whole->marks_fields ? result_is_field(at, call.method)
                                             : arguments && result_is_argument(at, &call, arguments);
    if (call.method->name[0] == '<')
        return stack >> words | is_marked; /* the new object is left on top */
    return replace(stack, words, java_kind_words(call.method->result), is_marked);
}

static uint64_t apply(walk *at, const java_instruction *instruction, uint64_t stack)
{
    java_opcode opcode = instruction->opcode;
    unsigned taken = (unsigned)java_opcodes[opcode].taken_words,
             given = (unsigned)java_opcodes[opcode].given_words;
    if (opcode >= BC_GETSTATIC && opcode <= BC_PUTFIELD)
        return access_field(at, instruction, stack);
    if (opcode >= BC_INVOKEVIRTUAL && opcode <= BC_INVOKEDYNAMIC)
        return invoke(at, instruction, stack);
    if (opcode >= BC_DUP && opcode <= BC_DUP2_X2)
        return duplicate(stack, given - taken, 2 * taken - given);
    if (opcode >= BC_IASTORE && opcode <= BC_SASTORE) {
        at->whole->use.may_be_written |= stack >> (taken - 1) & 1;
        if (stack & 1)
            keep(at);
        return stack >> taken;
    }
    switch (opcode) {
    case BC_ALOAD:
        return replace(stack, 0, 1, at->locals[instruction->index]);
    case BC_ASTORE:
        at->changed |= stack & 1 && !at->locals[instruction->index];
        at->locals[instruction->index] |= stack & 1;
        return stack >> 1;
    case BC_AALOAD:
        return replace(stack, 2, 1, stack & 2 && at->whole->has_rows);
    case BC_CHECKCAST:
        return stack;
    case BC_SWAP:
        return duplicate(stack, 1, 1) >> 1;
    case BC_ARETURN:
        if (stack & 1)
            at->returned = at->here;
        return 0;
    case BC_MULTIANEWARRAY:
        return replace(stack, (unsigned)instruction->value, 1, false);
    case BC_LDC: {
        java_constant constant;
        situ_error ignored;
        if (java_resolve_constant(at->method->owner, instruction->index, &constant, &ignored) != SITU_OK)
            return give_up(at->whole);
        return stack << java_kind_words(constant.kind);
    }
    case BC_JSR:
        return give_up(at->whole);
    default:
        return replace(stack, taken, given, false);
    }
}

static void flow_to(walk *at, uint32_t offset, uint64_t stack)
{
    at->changed |= offset <= at->here.offset && (stack & ~at->stacks[offset]);
    at->stacks[offset] |= stack;
}

static void walk_once(walk *at)
{
    const java_method *method = at->method;
    for (at->here.offset = 0; at->here.offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, at->here.offset);
        uint64_t stack = apply(at, &instruction, at->stacks[at->here.offset]);
        if (java_has_target(instruction.opcode))
            flow_to(at, instruction.target, stack);
        for (uint32_t i = 0; stack && i < instruction.case_count; i++) {
            int32_t key;
            uint32_t target;
            java_switch_case(method, &instruction, i, &key, &target);
            flow_to(at, target, stack);
        }
        if (java_falls_through(instruction.opcode))
            flow_to(at, instruction.next, stack);
        at->here.offset = instruction.next;
    }
}

/* Gives where it returns a marked value. */
static java_frame follow_method(study *whole, java_method *method, uint64_t arguments)
{
    walk at = {.whole = whole, .method = method, .here = {method, 0}, .changed = true};
    if (method->code && method->max_stack <= MAX_STACK_WORDS && method->parameter_words <= MAX_STACK_WORDS &&
        whole->depth < MAX_DEPTH && whole->steps < MAX_STEPS) {
        at.stacks = calloc((size_t)method->code_bytes + 1, sizeof *at.stacks);
        at.locals = calloc((size_t)method->max_locals + method->parameter_words + 1, sizeof *at.locals);
    }
    if (at.stacks && at.locals) {
        for (unsigned i = 0; i < method->parameter_words; i++)
            at.locals[i] = arguments >> (method->parameter_words - 1 - i) & 1;
        whole->depth++;
        for (; at.changed && whole->steps < MAX_STEPS; whole->steps += method->code_bytes) {
            at.changed = false;
            walk_once(&at);
        }
        whole->depth--;
    }
    if (at.changed)
        give_up(whole);
    free(at.stacks);
    free(at.locals);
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
        return (java_frame){strncmp(method->name, "get", strlen("get")) == 0 ? method : NULL, 0};
    study whole = {.marks_fields = true, .has_rows = true};
    return follow_method(&whole, method, 0);
}
