/* The messages that HotSpot gives a NullPointerException (JEP 358). */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "bytecode/classfile/origins.h"

/* How many fields and arrays a message names in a row, and how deeply indices may nest. */
enum { MAX_DETAIL = 5, MAX_NESTING = 64 };

typedef struct {
    const java_method *method;
    stack_origins **stacks;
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

static bool is_named_call(java_opcode opcode)
{
    return opcode >= BC_INVOKEVIRTUAL && opcode <= BC_INVOKEINTERFACE;
}

static const char *member_name(const message *self, const java_instruction *instruction)
{
    const pool_entry *member = pool_member(self->method->owner, instruction->index);
    return member ? member->text : "";
}

static void print_member(message *self, const java_instruction *instruction)
{
    const pool_entry *member = pool_member(self->method->owner, instruction->index);
    const pool_entry *class = pool_get(self->method->owner, member->first, POOL_CLASS);
    const char *class_name = class ? class->text : "";
    print_class(self, class_name, strlen(class_name), false);
    print(self, ".%s", member->text);
    if (!is_named_call(instruction->opcode))
        return;
    print(self, "(");
    for (const char *type = member->descriptor + 1; *type != ')'; type = java_descriptor_skip(type)) {
        if (type != member->descriptor + 1)
            print(self, ", ");
        print_type(self, type);
    }
    print(self, ")");
}

static void print_local(message *self, const java_instruction *load, const stack_origins *at_use)
{
    const java_method *method = self->method;
    const char *name = java_local_name(method, load->index, load->offset);
    bool is_written = load->index >= ORIGINS_TRACKED_LOCALS || at_use->written_locals >> load->index & 1;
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

static bool find_origin(const message *self, uint32_t offset, uint32_t below_top, java_instruction *out)
{
    const stack_origins *stack = self->stacks[offset];
    if (below_top >= stack->depth || stack->origins[stack->depth - 1 - below_top] == ORIGIN_UNKNOWN)
        return false;
    *out = java_decode(self->method, stack->origins[stack->depth - 1 - below_top]);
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
    java_instruction origin;
    if (detail == 0 || self->nesting > MAX_NESTING || self->length >= self->size_bytes ||
        !find_origin(self, offset, below_top, &origin))
        return false;
    if (origin.opcode == BC_ILOAD || origin.opcode == BC_ALOAD)
        print_local(self, &origin, self->stacks[offset]);
    else if (origin.opcode == BC_ACONST_NULL)
        print(self, "null");
    else if (origin.opcode == BC_SIPUSH)
        print(self, "%d",
              self->method->code[origin.offset] == BC_SIPUSH ? (uint16_t)origin.value : origin.value);
    else if (origin.opcode == BC_IALOAD || origin.opcode == BC_AALOAD)
        print_element(self, &origin, detail);
    else if (origin.opcode == BC_GETFIELD)
        print(self, print_value(self, origin.offset, 0, detail - 1) ? ".%s" : "%s",
              member_name(self, &origin));
    else if (origin.opcode == BC_GETSTATIC || is_named_call(origin.opcode))
        print_member(self, &origin);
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
    } else if (is_named_call(opcode) && opcode != BC_INVOKESTATIC &&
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
    int taken = origins_taken_words(method, &instruction);
    if (taken < 1 || !print_action(&self, &instruction))
        return false;
    arena memory = {0};
    self.stacks = origins_find(method, offset, &memory);
    java_instruction origin;
    if (self.stacks && find_origin(&self, offset, (uint32_t)taken - 1, &origin)) {
        print(&self, " because %s\"", is_named_call(origin.opcode) ? "the return value of " : "");
        if (print_value(&self, offset, (uint32_t)taken - 1, MAX_DETAIL))
            print(&self, "\" is null");
    }
    arena_release(&memory);
    return true;
}
