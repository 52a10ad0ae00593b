#include "bytecode/classfile/builder.h"

#include <string.h>

#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/details.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/world.h"

/* Enough for the parameters again, or for a few operands. */
enum { EXTRA_STACK_WORDS = 8 };

bool builder_note(builder *self, situ_status status)
{
    if (self->status == SITU_OK)
        self->status = status;
    return self->status == SITU_OK;
}

static void note_memory(builder *self, bool allocated)
{
    if (!allocated && self->status == SITU_OK)
        self->status = situ_fail_memory(self->error);
}

static void emit_byte(builder *self, size_t value)
{
    note_memory(self, vector_push(&self->code, (uint8_t)value));
}

static void emit_with_short(builder *self, java_opcode opcode, size_t operand)
{
    emit_byte(self, opcode);
    emit_byte(self, operand >> 8);
    emit_byte(self, operand);
}

static void emit_with_entry(builder *self, java_opcode opcode, pool_entry entry)
{
    emit_with_short(self, opcode, self->pool.count);
    note_memory(self, vector_push(&self->pool, entry));
}

void builder_start(builder *self, java_class *origin, const char *name, const char *descriptor,
                   situ_error *error)
{
    *self = (builder){.origin = origin, .error = error};
    self->method = (java_method){.owner = origin,
                                 .name = name,
                                 .descriptor = descriptor,
                                 .parameters = "",
                                 .access = JAVA_STATIC | JAVA_SYNTHETIC,
                                 .vtable_index = -1};
    self->status = java_describe_method(&self->method, &origin->world->memory, error);
    note_memory(self, vector_push(&self->pool, (pool_entry){0}));
}

void builder_emit(builder *self, java_opcode opcode)
{
    emit_byte(self, opcode);
}

/* Typed instructions come in the order int, long, float, double, reference. */
static unsigned typed_form(java_kind kind)
{
    static const char order[] = "IJFDL";
    const char *found = strchr(order, (int)kind);
    return found ? (unsigned)(found - order) : 0;
}

void builder_load(builder *self, java_kind kind, unsigned slot)
{
    emit_byte(self, BC_ILOAD + typed_form(kind));
    emit_byte(self, slot);
}

void builder_load_parameters(builder *self)
{
    unsigned slot = 0;
    for (const char *kind = self->method.parameters; *kind; kind++) {
        builder_load(self, (java_kind)*kind, slot);
        slot += java_kind_words((java_kind)*kind);
    }
}

void builder_return(builder *self)
{
    java_kind result = self->method.result;
    emit_byte(self, result == JAVA_VOID ? BC_RETURN : BC_IRETURN + typed_form(result));
}

void builder_int(builder *self, int32_t value)
{
    emit_with_entry(self, BC_LDC_W, (pool_entry){.tag = POOL_INT, .bits = (uint32_t)value});
}

void builder_text(builder *self, const char *text, size_t length)
{
    const char *copy = arena_copy(&self->origin->world->memory, text, length);
    note_memory(self, copy);
    emit_with_entry(self, BC_LDC_W, (pool_entry){.tag = POOL_STRING, .text = copy});
}

void builder_class(builder *self, java_opcode opcode, java_class *class)
{
    if (class)
        emit_with_entry(self, opcode, (pool_entry){.tag = POOL_CLASS, .text = class->name, .class = class});
}

void builder_field(builder *self, java_opcode opcode, java_field *field)
{
    emit_with_entry(self, opcode,
                    (pool_entry){.tag = POOL_FIELD,
                                 .text = field->name,
                                 .descriptor = field->descriptor,
                                 .class = field->owner,
                                 .field = field});
}

void builder_call(builder *self, java_opcode opcode, java_method *method)
{
    emit_with_entry(self, opcode,
                    (pool_entry){.tag = POOL_METHOD,
                                 .text = method->name,
                                 .descriptor = method->descriptor,
                                 .class = method->owner,
                                 .method = method});
}

java_class *builder_platform_class(builder *self, const char *name)
{
    java_class *class = NULL;
    if (self->status == SITU_OK)
        self->status = java_load_class(self->origin->world, NULL, name, &class, self->error);
    return class;
}

void builder_call_platform(builder *self, const char *class_name, const char *name, const char *descriptor)
{
    java_class *class = builder_platform_class(self, class_name);
    if (!class)
        return;
    java_method *method = java_find_method(class, name, descriptor);
    if (!method)
        self->status = situ_fail(self->error, SITU_NOT_FOUND, "class %s has no method %s%s", class_name, name,
                                 descriptor);
    else if (method->access & JAVA_STATIC)
        builder_call(self, BC_INVOKESTATIC, method);
    else
        builder_call(self, name[0] == '<' ? BC_INVOKESPECIAL : BC_INVOKEVIRTUAL, method);
}

size_t builder_jump(builder *self, java_opcode opcode)
{
    size_t jump = self->code.count;
    emit_with_short(self, opcode, 0);
    return jump;
}

void builder_land(builder *self, size_t jump)
{
    if (self->status != SITU_OK)
        return;
    size_t distance = self->code.count - jump;
    self->code.items[jump + 1] = (uint8_t)(distance >> 8);
    self->code.items[jump + 2] = (uint8_t)distance;
}

static situ_status make_class(builder *self, java_method **out)
{
    java_world *world = self->origin->world;
    arena *memory = &world->memory;
    if (self->code.count > UINT16_MAX)
        return situ_fail(self->error, SITU_LIMIT, "the call site %s in %s needs over 65535 bytes of code",
                         self->method.name, self->origin->name);
    java_class *class = java_class_allocate(world);
    java_method *method = arena_copy(memory, &self->method, sizeof *method);
    if (!class || !method)
        return situ_fail_memory(self->error);
    method->owner = class;
    method->code = arena_copy(memory, self->code.items, self->code.count);
    method->code_bytes = (uint32_t)self->code.count;
    method->max_locals = method->parameter_words;
    method->max_stack = method->parameter_words + EXTRA_STACK_WORDS;
    method->details = ARENA_NEW(memory, java_method_details, 1);
    class->name = arena_format(memory, "%s$$Site", self->origin->name);
    class->pool->entries = arena_copy(memory, self->pool.items, self->pool.count * sizeof(pool_entry));
    if (!method->code || !method->details || !class->name || !class->pool->entries)
        return situ_fail_memory(self->error);
    class->pool->count = (uint32_t)self->pool.count;
    class->access = JAVA_FINAL | JAVA_SYNTHETIC;
    class->is_hidden = true;
    class->is_platform = self->origin->is_platform;
    class->methods = method;
    class->method_count = 1;
    SITU_TRY(java_load_class(world, NULL, "java/lang/Object", &class->super, self->error));
    SITU_TRY(java_class_register(class, self->error));
    *out = method;
    return SITU_OK;
}

situ_status builder_finish(builder *self, java_method **out)
{
    situ_status status = self->status == SITU_OK ? make_class(self, out) : self->status;
    vector_release(&self->code);
    vector_release(&self->pool);
    return status;
}
