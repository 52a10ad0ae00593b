/*
 * A call that depends on its receiver may run the method of any loaded class that is a subtype of the one
 * that it names. So `shape.area()` has the targets Circle.area and Square.area if those are the shapes loaded
 * so far, and the answer holds only until the application gains a class or a lambda. A lambda is a class like
 * any other, whose one method calls the lambda's code.
 *
 * The graph ends where the JDK begins. What lies beyond is known only from the table in classfile/jdk.c.
 * Edges are found when first asked for, so an analysis reads only the classes that it reaches. A search of
 * many classes is kept in the catalog, so each class is searched once for each question, and not in each
 * analysis.
 */
#include "bytecode/analysis/call_graph.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/desugar.h"
#include "bytecode/classfile/details.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/pool.h"

enum { HANDLE_OF_VIRTUAL = 5, HANDLE_OF_STATIC = 6, HANDLE_OF_INTERFACE = 9, LAMBDA_IMPLEMENTATION = 1 };

void call_graph_end_analysis(call_graph *self)
{
    if (self->failure.status != SITU_OK)
        catalog_release(&self->known);
    table_release(&self->targets);
    table_release(&self->callbacks);
    table_release(&self->owners);
    table_release(&self->sentinels);
    arena_release(&self->memory);
    *self = (call_graph){
        .program = self->program, .known = self->known, .ended_analyses = self->ended_analyses + 1};
}

void call_graph_release(call_graph *self)
{
    call_graph_end_analysis(self);
    catalog_release(&self->known);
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

static bool has_instances(const call_graph *self, void *token)
{
    return !self->program.has_instances || self->program.has_instances(self->program.context, token);
}

/* A class that cannot be read counts only if it matters to this analysis. */
static void read_unread(call_graph *self, class_list *list, bool needs_instances)
{
    size_t left = 0;
    list->misses_class = false;
    VECTOR_EACH (token, &list->unread) {
        bool had_unread_class = self->has_unread_class;
        java_class *class = call_graph_class_of_token(self, *token);
        if (class && call_graph_has_memory(self, vector_push(&list->classes, class)))
            continue;
        list->unread.items[left++] = *token;
        if (!needs_instances || has_instances(self, *token))
            list->misses_class = true;
        else
            self->has_unread_class = had_unread_class;
    }
    list->unread.count = left;
}

typedef enum { AMONG_SUBTYPES, AMONG_PACKAGE } class_scope;

/* All the members of a package have one list. */
static class_list *list_of(call_graph *self, class_scope scope, const java_class *class)
{
    if (scope == AMONG_SUBTYPES)
        return catalog_list(&self->known, &class->number, sizeof class->number);
    const char *key = arena_format(&self->memory, "package %" PRIu64 " %.*s", class->details->loader,
                                   (int)(java_name_in_package(class->name) - class->name), class->name);
    return key ? catalog_list(&self->known, key, strlen(key)) : NULL;
}

static const class_list *listed(call_graph *self, class_scope scope, const java_class *class)
{
    static const class_list none = {.misses_class = true};
    class_list *list = list_of(self, scope, class);
    if (!call_graph_has_memory(self, list))
        return &none;
    if (list->analysis > self->ended_analyses)
        return list;
    list->analysis = self->ended_analyses + 1;
    class_lister *lister = scope == AMONG_SUBTYPES ? self->program.subtypes : self->program.package;
    situ_error error;
    if (lister(self->program.context, class, list->classes.count + list->unread.count, &list->unread,
               &error) != SITU_OK)
        self->failure = error;
    read_unread(self, list, scope == AMONG_SUBTYPES);
    return list;
}

void call_graph_pick(call_graph *self, selection *into, const java_class *class, java_method *method)
{
    call_graph_has_memory(self, vector_push(&into->methods, (picked_method){class, method}));
}

static const selection *picked(call_graph *self, const class_list *list, method_picker *picker,
                               const void *subject)
{
    static const selection none;
    const uintptr_t key[] = {(uintptr_t)list, (uintptr_t)picker, (uintptr_t)subject};
    selection *picks = catalog_selection(&self->known, key, sizeof key);
    if (!call_graph_has_memory(self, picks))
        return &none;
    bool had_unread_class = self->has_unread_class;
    self->has_unread_class = picks->has_met_unread_class;
    for (; picks->examined < list->classes.count; picks->examined++)
        picker(self, list->classes.items[picks->examined], subject, picks);
    picks->has_met_unread_class = self->has_unread_class;
    self->has_unread_class |= had_unread_class;
    return picks;
}

static bool is_readable(const java_method *method)
{
    return method && method->code && !method->owner->is_platform;
}

/* Many classes may inherit one method, so `seen` tells which are there. */
static void add_target(call_graph *self, call_targets *targets, table *seen, java_method *method)
{
    uintptr_t key = (uintptr_t)method;
    if (!is_readable(method))
        targets->leads_outside = true;
    else if (call_graph_is_new(self, seen, &key, sizeof key))
        targets->methods[targets->count++] = method;
}

typedef struct {
    class_scope scope;
    const java_class *class;
    method_picker *picker;
    const void *subject;
    java_method *first; /* NULL, or a target besides those that are picked */
} class_search;

static call_targets search_classes(call_graph *self, class_search search)
{
    const class_list *list = listed(self, search.scope, search.class);
    const selection *picks = picked(self, list, search.picker, search.subject);
    call_targets targets = {ARENA_NEW(&self->memory, java_method *, picks->methods.count + 1), 0,
                            list->misses_class};
    if (!call_graph_has_memory(self, targets.methods))
        return targets;
    table seen = {0};
    if (is_readable(search.first))
        add_target(self, &targets, &seen, search.first);
    VECTOR_EACH (pick, &picks->methods)
        if (search.scope == AMONG_PACKAGE || has_instances(self, pick->class->host))
            add_target(self, &targets, &seen, pick->method);
    table_release(&seen);
    return targets;
}

call_targets call_graph_search_package(call_graph *self, const java_class *member, method_picker *picker,
                                       const void *subject)
{
    call_targets found = search_classes(self, (class_search){AMONG_PACKAGE, member, picker, subject, NULL});
    found.leads_outside |= listed(self, AMONG_PACKAGE, member)->classes.count == 0;
    return found;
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
    const class_list *subtypes = listed(self, AMONG_SUBTYPES, ancestor);
    return subtypes->classes.count + subtypes->unread.count > 0;
}

/* NULL if there is none. */
static java_method *selected_by(const java_class *receiver, const java_method *method)
{
    java_method *selected;
    situ_error ignored;
    return java_select_method(receiver, method, &selected, &ignored) == SITU_OK ? selected : NULL;
}

static void pick_selected(call_graph *self, java_class *class, const void *method, selection *into)
{
    call_graph_pick(self, into, class, selected_by(class, method));
}

/* Nearly all classes inherit a method such as hashCode, and a call of that leads outside anyway. */
static void pick_override(call_graph *self, java_class *class, const void *method, selection *into)
{
    java_method *selected = selected_by(class, method);
    if (is_readable(selected))
        call_graph_pick(self, into, class, selected);
}

static call_targets find_targets(call_graph *self, java_class *named, java_method *method, bool is_dispatched)
{
    if (!is_dispatched) {
        java_method **only =
            (java_method **)arena_copy(&self->memory, (const void *)&method, sizeof(java_method *));
        return (call_targets){only, call_graph_has_memory(self, only) && is_readable(method),
                              !is_readable(method)};
    }
    call_targets targets = search_classes(
        self, (class_search){AMONG_SUBTYPES, named, named->is_platform ? pick_override : pick_selected,
                             method, method});
    targets.leads_outside |= named->is_platform;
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
    const java_method *selected = selected_by(class, method);
    return selected && !is_readable(selected);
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

/* A lambda's method counts whichever interface declares it. */
static void pick_callbacks(call_graph *self, java_class *class, const void *inherited, selection *into)
{
    if (inherited && !inherits(class, inherited))
        return;
    for (java_class *owner = class; owner && !owner->is_platform; owner = owner->super)
        for (size_t i = 0; i < owner->method_count; i++) {
            java_method *method = &owner->methods[i];
            if (method->code && method->name[0] != '<' && !(method->access & (JAVA_STATIC | JAVA_PRIVATE)) &&
                (class->is_hidden || implements_platform_method(class, method)))
                call_graph_pick(self, into, class, method);
        }
}

call_targets call_graph_callbacks(call_graph *self, const java_class *type, const java_method *inherited)
{
    if (!type || type->component || strcmp(type->name, "java/lang/Object") == 0)
        return (call_targets){0};
    const void *key[] = {type, inherited};
    const call_targets *known = table_get(&self->callbacks, (const void *)key, sizeof key);
    if (known)
        return *known;
    call_targets found =
        search_classes(self, (class_search){AMONG_SUBTYPES, type, pick_callbacks, inherited, NULL});
    remember(self, &self->callbacks, (const void *)key, sizeof key, &found, sizeof found);
    return found;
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
