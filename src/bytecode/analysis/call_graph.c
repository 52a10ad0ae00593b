/*
 * A call that depends on its receiver may run the method of any loaded class that is a subtype of the one
 * that it names. So `shape.area()` has the targets Circle.area and Square.area if those are the shapes loaded
 * so far, and the answer holds only until the application gains a class or a lambda. A lambda is a class like
 * any other, whose one method calls the lambda's code.
 *
 * The graph ends where the JDK begins. What lies beyond is known only from the table in classfile/jdk.c.
 * Edges are found when first asked for, so an analysis reads only the classes that it reaches.
 */
#include "bytecode/analysis/call_graph.h"

#include <string.h>

#include "base/text.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/desugar.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/pool.h"

enum { HANDLE_OF_VIRTUAL = 5, HANDLE_OF_STATIC = 6, HANDLE_OF_INTERFACE = 9, LAMBDA_IMPLEMENTATION = 1 };

typedef situ_status class_lister(void *context, const java_class *class, token_list *out, situ_error *error);

void call_graph_release(call_graph *self)
{
    table_release(&self->subtypes);
    table_release(&self->packages);
    table_release(&self->targets);
    table_release(&self->owners);
    table_release(&self->sentinels);
    arena_release(&self->memory);
}

bool call_graph_has_memory(call_graph *self, bool allocated)
{
    if (!allocated)
        (void)situ_fail_memory(&self->failure);
    return allocated;
}

bool call_graph_is_new(call_graph *self, table *seen, const void *key, size_t key_bytes)
{
    return !table_get(seen, key, key_bytes) &&
           call_graph_has_memory(self, table_put(seen, key, key_bytes, self));
}

situ_status call_graph_status(const call_graph *self, situ_error *error)
{
    if (self->failure.status != SITU_OK)
        *error = self->failure;
    return self->failure.status;
}

bool call_has_key(const char *name, const char *descriptor, const char *key)
{
    return text_starts_with(key, name) && strcmp(key + strlen(name), descriptor) == 0;
}

static bool describe_call(const java_class *from, const pool_entry *member, bool is_dispatched,
                          bool is_static, named_call *out)
{
    if (!member || java_descriptor_parameter_words(member->descriptor) < 0)
        return false;
    *out = (named_call){pool_owner_name(from, member), member->text, member->descriptor, is_dispatched,
                        is_static};
    return true;
}

bool call_named_by(const java_method *caller, const java_instruction *instruction, named_call *out)
{
    java_opcode opcode = instruction->opcode;
    return describe_call(caller->owner, pool_member(caller->owner, instruction->index),
                         opcode == BC_INVOKEVIRTUAL || opcode == BC_INVOKEINTERFACE,
                         opcode == BC_INVOKESTATIC, out);
}

const char *call_factory(const java_method *caller, const java_instruction *instruction)
{
    const pool_entry *site = pool_get(caller->owner, instruction->index, POOL_CALL_SITE);
    const pool_entry *factory = pool_bootstrap_method(caller->owner, site);
    return factory ? pool_owner_name(caller->owner, factory) : "";
}

bool call_of_lambda(const java_method *caller, const java_instruction *instruction, named_call *out)
{
    const java_class *from = caller->owner;
    const pool_bootstrap *bootstrap =
        pool_bootstrap_of(from, pool_get(from, instruction->index, POOL_CALL_SITE));
    const pool_entry *handle =
        pool_get(from, pool_bootstrap_argument(bootstrap, LAMBDA_IMPLEMENTATION), POOL_HANDLE);
    return handle && strcmp(call_factory(caller, instruction), JAVA_LAMBDA_FACTORY) == 0 &&
           describe_call(from, pool_member(from, handle->second),
                         handle->first == HANDLE_OF_VIRTUAL || handle->first == HANDLE_OF_INTERFACE,
                         handle->first == HANDLE_OF_STATIC, out);
}

/* A missing class is the JVM's to report, if its use is ever reached. */
static bool has_loaded(call_graph *self, situ_status status, const situ_error *error)
{
    if (status == SITU_NO_MEMORY || status == SITU_JAVA_EXCEPTION)
        self->failure = *error;
    self->has_unread_class |= status != SITU_OK && status != SITU_NOT_FOUND;
    return status == SITU_OK;
}

java_class *call_graph_class(call_graph *self, const java_class *from, const char *name)
{
    java_class *class;
    situ_error error;
    return has_loaded(self, java_load_class(self->program.world, from, name, &class, &error), &error) ? class
                                                                                                      : NULL;
}

java_class *call_graph_class_of_token(call_graph *self, void *token)
{
    java_class *class;
    situ_error error;
    return has_loaded(self, java_class_of_token(self->program.world, token, &class, &error), &error) ? class
                                                                                                     : NULL;
}

java_class *call_graph_type(call_graph *self, const java_class *from, const char *type)
{
    const char *end = java_descriptor_skip(type);
    if (!end || java_descriptor_kind(type) != JAVA_REFERENCE)
        return NULL;
    bool is_wrapped = *type == JAVA_REFERENCE;
    const char *name = arena_copy(&self->memory, type + is_wrapped, (size_t)(end - type) - (2 * is_wrapped));
    return call_graph_has_memory(self, name) ? call_graph_class(self, from, name) : NULL;
}

static class_list find_classes(call_graph *self, class_lister *lister, const java_class *class)
{
    token_list tokens = {0};
    class_list found = {0};
    situ_error error;
    if (lister(self->program.context, class, &tokens, &error) != SITU_OK)
        self->failure = error;
    found.classes = ARENA_NEW(&self->memory, java_class *, tokens.count);
    for (; call_graph_has_memory(self, found.classes) && found.count < tokens.count; found.count++)
        found.classes[found.count] = call_graph_class_of_token(self, tokens.items[found.count]);
    vector_release(&tokens);
    return found;
}

static void remember(call_graph *self, table *answers, const void *key, size_t key_bytes, const void *answer,
                     size_t answer_bytes)
{
    void *copy = arena_copy(&self->memory, answer, answer_bytes);
    call_graph_has_memory(self, copy && table_put(answers, key, key_bytes, copy));
}

bool call_graph_holds(call_graph *self, table *answers, const java_field *field,
                      bool (*prove)(call_graph *self, const java_field *field))
{
    uintptr_t key = (uintptr_t)field;
    const bool *known = table_get(answers, &key, sizeof key);
    if (known)
        return *known;
    bool holds = prove(self, field);
    remember(self, answers, &key, sizeof key, &holds, sizeof holds);
    return holds;
}

static class_list listed(call_graph *self, table *answers, class_lister *lister, const java_class *class)
{
    const class_list *known = table_get(answers, &class->number, sizeof class->number);
    if (known)
        return *known;
    class_list found = find_classes(self, lister, class);
    remember(self, answers, &class->number, sizeof class->number, &found, sizeof found);
    return found;
}

static class_list subtypes_of(call_graph *self, const java_class *ancestor)
{
    return listed(self, &self->subtypes, self->program.subtypes, ancestor);
}

class_list call_graph_package(call_graph *self, const java_class *member)
{
    return listed(self, &self->packages, self->program.package, member);
}

const java_field *call_graph_field(call_graph *self, const java_method *method,
                                   const java_instruction *instruction)
{
    const pool_entry *named = pool_get(method->owner, instruction->index, POOL_FIELD);
    const java_class *owner =
        named ? call_graph_class(self, method->owner, pool_owner_name(method->owner, named)) : NULL;
    return owner ? java_find_field(owner, named->text, named->descriptor) : NULL;
}

bool call_graph_has_subtype(call_graph *self, const java_class *ancestor)
{
    return subtypes_of(self, ancestor).count > 0;
}

static bool is_readable(const java_method *method)
{
    return method && method->code && !method->owner->is_platform;
}

/* Many classes may inherit one method, so `seen` tells which are there. */
static void add_target(call_graph *self, call_targets *targets, table *seen, java_method *method)
{
    uintptr_t key = (uintptr_t)method;
    if (call_graph_is_new(self, seen, &key, sizeof key))
        targets->methods[targets->count++] = method;
}

static call_targets find_targets(call_graph *self, java_class *named, java_method *method, bool is_dispatched)
{
    class_list receivers = is_dispatched ? subtypes_of(self, named) : (class_list){0};
    call_targets targets = {ARENA_NEW(&self->memory, java_method *, receivers.count + 1), 0,
                            is_dispatched ? named->is_platform : !is_readable(method)};
    if (!call_graph_has_memory(self, targets.methods))
        return targets;
    table seen = {0};
    if (is_readable(method))
        add_target(self, &targets, &seen, method);
    for (size_t i = 0; i < receivers.count; i++) {
        java_method *selected;
        situ_error ignored;
        if (receivers.classes[i] &&
            java_select_method(receivers.classes[i], method, &selected, &ignored) == SITU_OK &&
            is_readable(selected))
            add_target(self, &targets, &seen, selected);
        else
            targets.leads_outside = true;
    }
    table_release(&seen);
    return targets;
}

call_targets call_graph_targets(call_graph *self, java_class *named, const char *name, const char *descriptor,
                                bool is_dispatched)
{
    java_method *method = named && !named->component ? java_find_method(named, name, descriptor) : NULL;
    if (!method)
        return (call_targets){.leads_outside = true};
    is_dispatched &= !(method->access & (JAVA_STATIC | JAVA_PRIVATE));
    const void *key[] = {method, is_dispatched ? named : NULL};
    const call_targets *known = table_get(&self->targets, (const void *)key, sizeof key);
    if (known)
        return *known;
    call_targets found = find_targets(self, named, method, is_dispatched);
    remember(self, &self->targets, (const void *)key, sizeof key, &found, sizeof found);
    return found;
}

call_targets call_graph_targets_of(call_graph *self, const java_method *caller, const named_call *call)
{
    return call_graph_targets(self, call_graph_class(self, caller->owner, call->owner), call->name,
                              call->descriptor, call->is_dispatched);
}

static bool inherits(const java_class *class, const java_method *method)
{
    java_method *selected;
    situ_error ignored;
    return java_select_method(class, method, &selected, &ignored) == SITU_OK && !is_readable(selected);
}

static bool implements_platform_method(const java_class *class, const java_method *method)
{
    if (class->is_platform)
        return java_find_method(class, method->name, method->descriptor);
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (implements_platform_method(class->interfaces[i], method))
            return true;
    return class->super && implements_platform_method(class->super, method);
}

typedef VECTOR(java_method *) method_list;

/* A lambda's method counts whichever interface declares it. */
static void add_callbacks(call_graph *self, java_class *class, method_list *into)
{
    for (java_class *owner = class; owner && !owner->is_platform; owner = owner->super)
        for (size_t i = 0; i < owner->method_count; i++) {
            java_method *method = &owner->methods[i];
            if (method->code && method->name[0] != '<' && !(method->access & (JAVA_STATIC | JAVA_PRIVATE)) &&
                (class->is_hidden || implements_platform_method(class, method)))
                call_graph_has_memory(self, vector_push(into, method));
        }
}

call_targets call_graph_callbacks(call_graph *self, const java_class *type, const java_method *inherited)
{
    bool is_narrow = type && !type->component && strcmp(type->name, "java/lang/Object") != 0;
    class_list classes = is_narrow ? subtypes_of(self, type) : (class_list){0};
    method_list methods = {0};
    for (size_t i = 0; i < classes.count; i++)
        if (classes.classes[i] && (!inherited || inherits(classes.classes[i], inherited)))
            add_callbacks(self, classes.classes[i], &methods);
    call_targets targets = {.methods = (java_method **)arena_copy(&self->memory, (const void *)methods.items,
                                                                  methods.count * sizeof *methods.items)};
    targets.count = call_graph_has_memory(self, targets.methods) ? methods.count : 0;
    vector_release(&methods);
    return targets;
}

const char *call_graph_dotted(call_graph *self, const char *name, size_t length)
{
    char *text = arena_copy(&self->memory, name, length);
    if (!call_graph_has_memory(self, text))
        return "";
    java_dot_name(text);
    return text;
}

const char *call_graph_place(call_graph *self, java_frame place)
{
    const java_method *method = place.method;
    const char *name = method->owner->name;
    const char *lambda = method->owner->is_hidden ? strstr(name, JAVA_LAMBDA_INFIX) : NULL;
    const char *owner = call_graph_dotted(self, name, lambda ? (size_t)(lambda - name) : strlen(name));
    int32_t line = place.offset < method->code_bytes ? java_method_line(method, place.offset) : -1;
    const char *text = lambda     ? arena_format(&self->memory, "a lambda of %s", owner)
                       : line < 0 ? arena_format(&self->memory, "%s.%s", owner, method->name)
                                  : arena_format(&self->memory, "%s.%s line %d", owner, method->name, line);
    return call_graph_has_memory(self, text) ? text : "";
}
