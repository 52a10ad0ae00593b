/*
 * The class file format of chapter 4 of the Java Virtual Machine Specification. It checks all that Situ's own
 * safety needs: after it, each index, jump and local is in range. Types are the host's to verify.
 */
#include "bytecode/classfile/parse.h"

#include <string.h>

#include "bytecode/classfile/bytecode.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/details.h"
#include "bytecode/classfile/pool.h"

enum { OLDEST_VERSION = 45, NEWEST_VERSION = 69, JAVA_RELEASE_OFFSET = 44 };
enum { MEMBER_BYTES = 8, HANDLER_BYTES = 8, ATTRIBUTE_BYTES = 6, BOOTSTRAP_BYTES = 4, INNER_CLASS_BYTES = 8 };

typedef struct {
    java_class *class;
    java_method *method; /* the one being read */
    arena *memory;
    situ_error *error;
} parser;

typedef situ_status attribute_parser(parser *self, const char *name, class_reader *in);

static situ_status parse_name(parser *self, class_reader *in, pool_tag tag, const char **out)
{
    uint16_t index = reader_u16(in);
    SITU_TRY(reader_check(in, self->error));
    const pool_entry *entry = pool_get(self->class, index, tag);
    if (!entry)
        return situ_fail(self->error, SITU_INVALID, "constant %u is no name", index);
    *out = entry->text;
    return SITU_OK;
}

/* With no `parse`, skips them. */
static situ_status parse_attributes(parser *self, class_reader *in, attribute_parser *parse)
{
    for (unsigned left = reader_count(in, ATTRIBUTE_BYTES); left > 0; left--) {
        const char *name;
        SITU_TRY(parse_name(self, in, POOL_TEXT, &name));
        class_reader content = {.left_bytes = reader_u32(in)};
        content.next = reader_take(in, content.left_bytes);
        SITU_TRY(reader_check(in, self->error));
        if (parse)
            SITU_TRY(parse(self, name, &content));
        SITU_TRY(reader_check(&content, self->error));
    }
    return reader_check(in, self->error);
}

static situ_status parse_debug_table(parser *self, class_reader *in, size_t entry_bytes,
                                     const debug_table **list)
{
    debug_table *added = ARENA_NEW(self->memory, debug_table, 1);
    if (!added)
        return situ_fail_memory(self->error);
    added->count = reader_count(in, entry_bytes);
    added->entries = in->next;
    added->next = *list;
    *list = added;
    return SITU_OK;
}

static situ_status parse_code_attribute(parser *self, const char *name, class_reader *in)
{
    if (strcmp(name, "LineNumberTable") == 0)
        return parse_debug_table(self, in, LINE_ENTRY_BYTES, &self->method->details->lines);
    if (strcmp(name, "LocalVariableTable") == 0)
        return parse_debug_table(self, in, LOCAL_ENTRY_BYTES, &self->method->details->locals);
    return SITU_OK;
}

static situ_status parse_method_attribute(parser *self, const char *name, class_reader *in)
{
    if (strcmp(name, "Code") != 0)
        return SITU_OK;
    java_method *method = self->method;
    method->max_stack = reader_u16(in);
    method->max_locals = reader_u16(in);
    method->code_bytes = reader_u32(in);
    method->code = reader_take(in, method->code_bytes);
    method->handler_count = reader_count(in, HANDLER_BYTES);
    java_handler *handlers = ARENA_NEW(self->memory, java_handler, method->handler_count);
    if (!handlers)
        return situ_fail_memory(self->error);
    for (unsigned i = 0; i < method->handler_count; i++) {
        handlers[i].start = reader_u16(in);
        handlers[i].end = reader_u16(in);
        handlers[i].target = reader_u16(in);
        handlers[i].class_index = reader_u16(in);
    }
    method->handlers = handlers;
    SITU_TRY(parse_attributes(self, in, parse_code_attribute));
    if (method->code_bytes > UINT16_MAX)
        return situ_fail(self->error, SITU_INVALID, "method %s has over 65535 bytes of code", method->name);
    return java_check_code(method, self->error);
}

static situ_status parse_method(parser *self, class_reader *in, java_method *method)
{
    *method = (java_method){.owner = self->class, .access = reader_u16(in), .vtable_index = -1};
    method->details = ARENA_NEW(self->memory, java_method_details, 1);
    if (!method->details)
        return situ_fail_memory(self->error);
    SITU_TRY(parse_name(self, in, POOL_TEXT, &method->name));
    SITU_TRY(parse_name(self, in, POOL_TEXT, &method->descriptor));
    if (strcmp(method->name, "<clinit>") == 0)
        method->access = JAVA_STATIC; /* Old class files may have any flags here. */
    SITU_TRY(java_describe_method(method, self->memory, self->error));
    self->method = method;
    SITU_TRY(parse_attributes(self, in, parse_method_attribute));
    if (!method->code == !(method->access & (JAVA_NATIVE | JAVA_ABSTRACT)))
        return situ_fail(self->error, SITU_INVALID, "method %s %s", method->name,
                         method->code ? "is native or abstract, but has code" : "has no code");
    return SITU_OK;
}

static situ_status parse_field(parser *self, class_reader *in, java_field *field)
{
    *field = (java_field){.owner = self->class, .access = reader_u16(in)};
    SITU_TRY(parse_name(self, in, POOL_TEXT, &field->name));
    SITU_TRY(parse_name(self, in, POOL_TEXT, &field->descriptor));
    const char *end = java_descriptor_skip(field->descriptor);
    if (!end || *end)
        return situ_fail(self->error, SITU_INVALID, "field %s has the bad descriptor %s", field->name,
                         field->descriptor);
    field->kind = java_descriptor_kind(field->descriptor);
    return parse_attributes(self, in, NULL);
}

static situ_status parse_members(parser *self, class_reader *in)
{
    java_class *class = self->class;
    class->field_count = reader_count(in, MEMBER_BYTES);
    class->fields = ARENA_NEW(self->memory, java_field, class->field_count);
    if (!class->fields)
        return situ_fail_memory(self->error);
    for (unsigned i = 0; i < class->field_count; i++)
        SITU_TRY(parse_field(self, in, &class->fields[i]));
    class->method_count = reader_count(in, MEMBER_BYTES);
    class->methods = ARENA_NEW(self->memory, java_method, class->method_count);
    if (!class->methods)
        return situ_fail_memory(self->error);
    for (unsigned i = 0; i < class->method_count; i++)
        SITU_TRY(parse_method(self, in, &class->methods[i]));
    return SITU_OK;
}

static situ_status parse_bootstraps(parser *self, class_reader *in)
{
    java_pool *pool = self->class->pool;
    pool->bootstrap_count = reader_count(in, BOOTSTRAP_BYTES);
    pool->bootstraps = ARENA_NEW(self->memory, pool_bootstrap, pool->bootstrap_count);
    if (!pool->bootstraps)
        return situ_fail_memory(self->error);
    for (unsigned i = 0; i < pool->bootstrap_count; i++) {
        pool_bootstrap *bootstrap = &pool->bootstraps[i];
        bootstrap->handle = reader_u16(in);
        bootstrap->argument_count = reader_u16(in);
        bootstrap->arguments = reader_take(in, (size_t)bootstrap->argument_count * 2);
    }
    return SITU_OK;
}

static void find_simple_name(java_class *class, class_reader *in)
{
    for (unsigned left = reader_count(in, INNER_CLASS_BYTES); left > 0; left--) {
        const uint8_t *entry = reader_take(in, INNER_CLASS_BYTES);
        const pool_entry *inner = entry ? pool_get(class, read_u16(entry), POOL_CLASS) : NULL;
        const pool_entry *name = entry ? pool_get(class, read_u16(entry + 4), POOL_TEXT) : NULL;
        if (inner && name && strcmp(inner->text, class->name) == 0)
            class->details->simple_name = name->text;
    }
}

static situ_status parse_class_attribute(parser *self, const char *name, class_reader *in)
{
    if (strcmp(name, "SourceFile") == 0)
        return parse_name(self, in, POOL_TEXT, &self->class->source_file);
    if (strcmp(name, "BootstrapMethods") == 0)
        return parse_bootstraps(self, in);
    if (strcmp(name, "InnerClasses") == 0)
        find_simple_name(self->class, in);
    return SITU_OK;
}

static situ_status parse_version(class_reader *in, situ_error *error)
{
    if (reader_u32(in) != CLASS_FILE_MAGIC)
        return situ_fail(error, SITU_INVALID, "this is no class file");
    int version = (uint16_t)reader_u32(in);
    SITU_TRY(reader_check(in, error));
    if (version < OLDEST_VERSION || version > NEWEST_VERSION)
        return situ_fail(error, SITU_UNSUPPORTED,
                         "the class file has version %d; Situ reads up to %d (Java %d)", version,
                         NEWEST_VERSION, NEWEST_VERSION - JAVA_RELEASE_OFFSET);
    return SITU_OK;
}

static situ_status parse_ancestors(parser *self, class_reader *in)
{
    java_class *class = self->class;
    class->details->super_index = reader_u16(in);
    class->interface_count = reader_count(in, 2);
    class->details->interface_indices = ARENA_NEW(self->memory, uint16_t, class->interface_count);
    if (!class->details->interface_indices)
        return situ_fail_memory(self->error);
    for (unsigned i = 0; i < class->interface_count; i++)
        class->details->interface_indices[i] = reader_u16(in);
    return SITU_OK;
}

situ_status java_parse(java_class *class, const uint8_t *bytes, size_t size_bytes, situ_error *error)
{
    parser self = {.class = class, .memory = &class->world->memory, .error = error};
    class_reader in = {.next = bytes, .left_bytes = size_bytes};
    SITU_TRY(parse_version(&in, error));
    SITU_TRY(pool_parse(class, &in, self.memory, error));
    class->access = reader_u16(&in);
    SITU_TRY(parse_name(&self, &in, POOL_CLASS, &class->name));
    SITU_TRY(parse_ancestors(&self, &in));
    SITU_TRY(parse_members(&self, &in));
    SITU_TRY(parse_attributes(&self, &in, parse_class_attribute));
    return in.left_bytes ? situ_fail(error, SITU_INVALID, "bytes follow the end of the class file") : SITU_OK;
}
