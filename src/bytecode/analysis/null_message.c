/*
 * A message says what the instruction could not do, and which expression was null:
 *
 *     Cannot read field "key" because "this.nodes[i]" is null
 *
 * Each word of the stack is labelled with the offset of the instruction that pushed it, and the expression is
 * printed by following those labels back. A local's label only says whether it may have been stored to, since
 * HotSpot then no longer calls it a parameter. To give the same words as HotSpot, the labelling goes through
 * the code in order and stops at the instruction, so it has not seen what later parts of a loop store.
 */
#include "bytecode/analysis/null_message.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "bytecode/analysis/labels.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/pool.h"
#include "bytecode/classfile/world.h"

/* How many fields and arrays a message names in a row, and how deeply indices may nest. */
enum { MAX_DETAIL = 5, MAX_NESTING = 64 };

/* HotSpot takes any later local as written. */
enum { TRACKED_LOCALS = 64 };

typedef struct {
    const java_method *method;
    labelling producers;
    char *text;
    size_t size_bytes, length;
    unsigned nesting;
} message;

__attribute__((format(printf, 2, 3))) static void print(message *self, const char *format, ...)
{
    if (self->length >= self->size_bytes)
        return;
    va_list arguments;
    va_start(arguments, format);
    self->length +=
        (size_t)vsnprintf(self->text + self->length, self->size_bytes - self->length, format, arguments);
    va_end(arguments);
}

/* In a list of parameters HotSpot also shortens names that merely begin like these two. */
static void print_class(message *self, const char *name, size_t length, bool in_list)
{
    static const char package[] = "java/lang/";
    size_t short_length = strlen("java/lang/Object");
    size_t start = 0;
    if ((in_list ? length >= short_length : length == short_length) &&
        (strncmp(name, "java/lang/Object", short_length) == 0 ||
         strncmp(name, "java/lang/String", short_length) == 0))
        start = strlen(package);
    for (size_t i = start; i < length; i++)
        print(self, "%c", name[i] == '/' ? '.' : name[i]);
}

static void print_type(message *self, const char *type)
{
    size_t dimensions = strspn(type, "[");
    type += dimensions;
    if (*type == JAVA_REFERENCE)
        print_class(self, type + 1, strcspn(type + 1, ";"), true);
    else
        print(self, "%s", java_primitive_class(self->method->owner->world, (java_kind)*type)->name);
    for (; dimensions > 0; dimensions--)
        print(self, "[]");
}

static const char *member_name(const message *self, const java_instruction *instruction)
{
    const pool_entry *member = pool_member(self->method->owner, instruction->index);
    return member ? member->text : "";
}

static void print_member(message *self, const java_instruction *instruction)
{
    const pool_entry *member = pool_member(self->method->owner, instruction->index);
    const char *class_name = pool_owner_name(self->method->owner, member);
    print_class(self, class_name, strlen(class_name), false);
    print(self, ".%s", member->text);
    if (!java_is_named_call(instruction->opcode))
        return;
    print(self, "(");
    for (const char *type = member->descriptor + 1; *type != ')'; type = java_descriptor_skip(type)) {
        if (type != member->descriptor + 1)
            print(self, ", ");
        print_type(self, type);
    }
    print(self, ")");
}

static void print_local(message *self, const java_instruction *load, const labelled_frame *at_use)
{
    const java_method *method = self->method;
    const char *name = java_local_name(method, load->index, load->offset);
    bool is_written = load->index >= TRACKED_LOCALS || at_use->words[load->index];
    if (name) {
        print(self, "%s", name);
    } else if (is_written || load->index >= method->parameter_words) {
        print(self, "<local%u>", load->index);
    } else {
        unsigned position = 0;
        for (unsigned slot = 0; slot <= load->index; position++)
            slot += java_kind_words((java_kind)method->parameters[position]);
        position -= !(method->access & JAVA_STATIC);
        print(self, position ? "<parameter%u>" : "this", position);
    }
}

static word_label label_with_offset(void *context, const java_instruction *instruction, labelled_frame *frame,
                                    word_label *operands)
{
    (void)context;
    java_opcode opcode = instruction->opcode;
    int stored = java_stores_local(opcode) ? java_opcodes[opcode].taken_words : 0;
    for (int slot = instruction->index; slot < instruction->index + stored && slot < TRACKED_LOCALS; slot++)
        frame->words[slot] = LABEL_MIXED;
    return opcode == BC_CHECKCAST ? operands[0] : (word_label)instruction->offset;
}

/* As in HotSpot, a handler starts afresh, with no local written. */
static bool label_producers(message *self, uint32_t goal, arena *memory)
{
    const java_method *method = self->method;
    labelling *producers = &self->producers;
    *producers = (labelling){.method = method, .rule = label_with_offset, .local_count = TRACKED_LOCALS};
    labelled_frame *first = labels_start(producers, memory);
    if (!first || !solver_add(&producers->paths, 0, first))
        return false;
    first->words[TRACKED_LOCALS + first->depth++] = LABEL_MIXED;
    for (uint32_t i = 0; i < method->handler_count; i++)
        if (!solver_add(&producers->paths, method->handlers[i].target, first))
            return false;
    return solver_run(&producers->paths, goal) && labels_before(producers, goal);
}

static bool find_producer(const message *self, uint32_t offset, uint32_t below_top, java_instruction *out)
{
    word_label producer =
        labels_below_top(&self->producers, labels_before(&self->producers, offset), below_top);
    if (producer == LABEL_MIXED)
        return false;
    *out = java_decode(self->method, producer);
    return true;
}

static bool print_value(message *self, uint32_t offset, uint32_t below_top, unsigned detail);

static void print_element(message *self, const java_instruction *load, unsigned detail)
{
    self->nesting++;
    if (!print_value(self, load->offset, 1, detail - 1))
        print(self, "<array>");
    print(self, "[");
    if (!print_value(self, load->offset, 0, detail))
        print(self, "...");
    print(self, "]");
    self->nesting--;
}

/* False, with nothing printed, unless the value comes from a simple expression. */
static bool print_value(message *self, uint32_t offset, uint32_t below_top, unsigned detail)
{
    java_instruction producer;
    if (detail == 0 || self->nesting > MAX_NESTING || self->length >= self->size_bytes ||
        !find_producer(self, offset, below_top, &producer))
        return false;
    if (producer.opcode == BC_ILOAD || producer.opcode == BC_ALOAD)
        print_local(self, &producer, labels_before(&self->producers, offset));
    else if (producer.opcode == BC_ACONST_NULL)
        print(self, "null");
    else if (producer.opcode == BC_SIPUSH)
        print(self, "%d",
              self->method->code[producer.offset] == BC_SIPUSH ? (uint16_t)producer.value : producer.value);
    else if (producer.opcode == BC_IALOAD || producer.opcode == BC_AALOAD)
        print_element(self, &producer, detail);
    else if (producer.opcode == BC_GETFIELD)
        print(self, print_value(self, producer.offset, 0, detail - 1) ? ".%s" : "%s",
              member_name(self, &producer));
    else if (producer.opcode == BC_GETSTATIC || java_is_named_call(producer.opcode))
        print_member(self, &producer);
    else
        return false;
    return true;
}

static bool print_action(message *self, const java_instruction *instruction)
{
    static const char *const elements[] = {"int",    "long",         "float", "double",
                                           "object", "byte/boolean", "char",  "short"};
    java_opcode opcode = instruction->opcode;
    if (opcode >= BC_IALOAD && opcode <= BC_SALOAD) {
        print(self, "Cannot load from %s array", elements[opcode - BC_IALOAD]);
    } else if (opcode >= BC_IASTORE && opcode <= BC_SASTORE) {
        print(self, "Cannot store to %s array", elements[opcode - BC_IASTORE]);
    } else if (opcode == BC_GETFIELD || opcode == BC_PUTFIELD) {
        print(self, "Cannot %s field \"%s\"", opcode == BC_GETFIELD ? "read" : "assign",
              member_name(self, instruction));
    } else if (opcode == BC_MONITORENTER || opcode == BC_MONITOREXIT) {
        print(self, "Cannot %s synchronized block", opcode == BC_MONITORENTER ? "enter" : "exit");
    } else if (opcode == BC_ARRAYLENGTH || opcode == BC_ATHROW) {
        print(self, "Cannot %s", opcode == BC_ATHROW ? "throw exception" : "read the array length");
    } else if (java_is_named_call(opcode) && opcode != BC_INVOKESTATIC &&
               member_name(self, instruction)[0] != '<') {
        print(self, "Cannot invoke \"");
        print_member(self, instruction);
        print(self, "\"");
    } else {
        return false;
    }
    return true;
}

bool java_null_message(const java_method *method, uint32_t offset, char *text, size_t size_bytes)
{
    if (offset >= method->code_bytes || method->owner->is_hidden)
        return false;
    message self = {.method = method, .text = text, .size_bytes = size_bytes};
    java_instruction instruction = java_decode(method, offset);
    int taken = labels_taken_words(method, &instruction);
    if (taken < 1 || !print_action(&self, &instruction))
        return false;
    arena memory = {0};
    java_instruction producer;
    if (label_producers(&self, offset, &memory) &&
        find_producer(&self, offset, (uint32_t)taken - 1, &producer)) {
        print(&self, " because %s\"", java_is_named_call(producer.opcode) ? "the return value of " : "");
        if (print_value(&self, offset, (uint32_t)taken - 1, MAX_DETAIL))
            print(&self, "\" is null");
    }
    arena_release(&memory);
    return true;
}
