/*
 * A search from the entry through the calls of each method, which adds up the methods' accesses. It enters
 * only methods that an engine has given to devices (java_method_give). So `key.hashCode()` leads to the few
 * hashCode methods that have been needed, not to all that there are, and code for errors that never happened
 * does not count. The search is made again when more methods have been given, so each method keeps its
 * calls as pointers, and a search looks nothing up.
 */
#include "bytecode/analysis/uses.h"

#include "bytecode/analysis/array_use.h"
#include "bytecode/classfile/details.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/world.h"

struct call_uses {
    size_t given_count; /* plus one, when the search was made */
    object_kinds objects[ACCESS_DIRECTIONS];
    table subjects[ACCESS_DIRECTIONS]; /* static fields, and the classes that declare other fields */
};

typedef struct method_node method_node;

/* The given methods of one name and descriptor. */
typedef struct {
    method_node *first;
    uint64_t search;       /* the last that followed a call to them, */
    const java_call *call; /* and that call */
} namesakes;

typedef struct {
    method_node *named;
    namesakes *overrides; /* NULL unless the call is dispatched */
} call_edge;

struct method_node {
    java_method *method;
    method_node *next_namesake;
    uint64_t search; /* the last that reached it */
    /* NULL until one has. */
    const method_accesses *accesses;
    call_edge *edges; /* for each of its calls */
};

typedef struct {
    use_library *library;
    call_uses *uses;
    VECTOR(const method_node *) waiting;
    situ_error *error;
} search;

/* Equal names get equal pointers. */
typedef struct {
    const char *name, *descriptor;
} signature;

/* Each of these two gives NULL if memory ran out. */
static method_node *node_of(use_library *library, java_method *method)
{
    const void *key = (const void *)&method;
    method_node *node = table_get(&library->by_method, key, sizeof(java_method *));
    if (node)
        return node;
    node = arena_copy(&library->memory, &(method_node){.method = method}, sizeof *node);
    return node && table_put(&library->by_method, key, sizeof(java_method *), node) ? node : NULL;
}

static namesakes *namesakes_of(use_library *library, const java_method *method)
{
    java_world *world = method->owner->world;
    signature key = {java_intern(world, method->name), java_intern(world, method->descriptor)};
    if (!key.name || !key.descriptor)
        return NULL;
    namesakes *found = table_get(&library->by_signature, &key, sizeof key);
    if (found)
        return found;
    found = ARENA_NEW(&library->memory, namesakes, 1);
    return found && table_put(&library->by_signature, &key, sizeof key, found) ? found : NULL;
}

static situ_status index_given(use_library *library, const java_world *world, situ_error *error)
{
    for (; library->indexed_count < world->given_methods.count; library->indexed_count++) {
        java_method *method = world->given_methods.items[library->indexed_count];
        method_node *node = node_of(library, method);
        namesakes *others = namesakes_of(library, method);
        if (!node || !others)
            return situ_fail_memory(error);
        node->next_namesake = others->first;
        others->first = node;
    }
    return SITU_OK;
}

static situ_status link_node(use_library *library, method_node *node, situ_error *error)
{
    const method_accesses *accesses;
    SITU_TRY(accesses_of(&library->accesses, node->method, &accesses, error));
    node->edges = ARENA_NEW(&library->memory, call_edge, accesses->calls.count);
    if (!node->edges)
        return situ_fail_memory(error);
    for (size_t i = 0; i < accesses->calls.count; i++) {
        const java_call *call = &accesses->calls.items[i];
        call_edge edge = {node_of(library, call->method),
                          call->dispatched ? namesakes_of(library, call->method) : NULL};
        if (!edge.named || (call->dispatched && !edge.overrides))
            return situ_fail_memory(error);
        node->edges[i] = edge;
    }
    node->accesses = accesses;
    return SITU_OK;
}

static situ_status reach(search *self, method_node *node, bool is_from_known_caller)
{
    if (!node->accesses && !node->method->details->is_given)
        return SITU_OK;
    if (!node->accesses)
        SITU_TRY(link_node(self->library, node, self->error));
    for (access_direction kind = 0; !is_from_known_caller && kind < ACCESS_DIRECTIONS; kind++)
        self->uses->objects[kind] |= node->accesses->declared_kinds[kind];
    if (node->search == self->library->search_count)
        return SITU_OK;
    node->search = self->library->search_count;
    return vector_push(&self->waiting, node) ? SITU_OK : situ_fail_memory(self->error);
}

/* A class may inherit the method for an interface from a superclass that lacks the interface. */
static bool may_override(const java_method *method, const java_call *call)
{
    return !(method->access & JAVA_STATIC) && method != call->method &&
           ((call->named->access | method->owner->access) & JAVA_INTERFACE ||
            java_is_subtype(method->owner, call->named));
}

/* Many methods make the same call, such as Object.hashCode, and once is enough. */
static bool repeats_call(const search *self, const namesakes *overrides, const java_call *call)
{
    return overrides->search == self->library->search_count && overrides->call->method == call->method &&
           overrides->call->named == call->named;
}

static situ_status follow(search *self, const java_call *call, call_edge edge)
{
    SITU_TRY(reach(self, edge.named, true));
    if (!edge.overrides || repeats_call(self, edge.overrides, call))
        return SITU_OK;
    edge.overrides->search = self->library->search_count;
    edge.overrides->call = call;
    for (method_node *other = edge.overrides->first; other; other = other->next_namesake)
        if (may_override(other->method, call))
            SITU_TRY(reach(self, other, false));
    return SITU_OK;
}

static situ_status add(search *self, const method_node *node)
{
    const method_accesses *accesses = node->accesses;
    call_uses *uses = self->uses;
    for (access_direction kind = 0; kind < ACCESS_DIRECTIONS; kind++)
        uses->objects[kind] |= accesses->objects[kind];
    VECTOR_EACH (access, &accesses->fields) {
        const java_field *field = access->field;
        const void *subject = field && field->access & JAVA_STATIC ? (const void *)field : access->holder;
        if (!table_put(&uses->subjects[access->kind], (const void *)&subject, sizeof subject, uses))
            return situ_fail_memory(self->error);
    }
    for (size_t i = 0; i < accesses->calls.count; i++)
        SITU_TRY(follow(self, &accesses->calls.items[i], node->edges[i]));
    return SITU_OK;
}

static situ_status run(search *self, java_method *entry)
{
    SITU_TRY(index_given(self->library, entry->owner->world, self->error));
    method_node *start = node_of(self->library, entry);
    if (!start)
        return situ_fail_memory(self->error);
    self->library->search_count++;
    SITU_TRY(reach(self, start, false));
    while (self->waiting.count > 0)
        SITU_TRY(add(self, self->waiting.items[--self->waiting.count]));
    self->uses->given_count = self->library->indexed_count + 1;
    return SITU_OK;
}

static situ_status study_table(use_library *library, static_table *studied, situ_error *error)
{
    const java_world *world = studied->field->owner->world;
    for (; !studied->may_be_written && studied->given_count < world->given_methods.count;
         studied->given_count++) {
        java_method *method = world->given_methods.items[studied->given_count];
        const method_accesses *accesses;
        bool reads = false;
        if (method->owner->is_platform)
            continue;
        SITU_TRY(accesses_of(&library->accesses, method, &accesses, error));
        VECTOR_EACH (access, &accesses->fields)
            reads |= access->field == studied->field;
        array_use use = reads ? array_use_of_static(method, studied->field) : (array_use){0};
        studied->may_be_written = use.may_be_written || use.escapes;
    }
    return SITU_OK;
}

situ_status uses_table_of(use_library *library, const java_field *field, const static_table **out,
                          situ_error *error)
{
    *out = NULL;
    if (field->descriptor[0] != '[' || strchr(field->descriptor, ';'))
        return SITU_OK;
    VECTOR_EACH (known, &library->tables)
        if ((*known)->field == field)
            *out = *known;
    if (*out)
        return SITU_OK;
    static_table *added = arena_copy(&library->memory, &(static_table){.field = field}, sizeof *added);
    *out = added;
    return added && vector_push(&library->tables, added) ? SITU_OK : situ_fail_memory(error);
}

situ_status uses_of(use_library *library, java_method *entry, const call_uses **out, situ_error *error)
{
    const void *key = (const void *)&entry;
    call_uses *uses = table_get(&library->by_entry, key, sizeof(java_method *));
    if (!uses) {
        uses = ARENA_NEW(&library->memory, call_uses, 1);
        if (!uses || !table_put(&library->by_entry, key, sizeof(java_method *), uses))
            return situ_fail_memory(error);
    }
    *out = uses;
    VECTOR_EACH (known, &library->tables)
        SITU_TRY(study_table(library, *known, error));
    if (uses->given_count == entry->owner->world->given_methods.count + 1)
        return SITU_OK;
    search fresh = {.library = library, .uses = uses, .error = error};
    situ_status status = run(&fresh, entry);
    vector_release(&fresh.waiting);
    return status;
}

static access_set uses_of_subject(const call_uses *uses, const void *subject)
{
    access_set found = 0;
    for (access_direction kind = 0; kind < ACCESS_DIRECTIONS; kind++)
        if (table_get(&uses->subjects[kind], (const void *)&subject, sizeof subject))
            found |= 1U << kind;
    return found;
}

access_set uses_of_fields(const call_uses *uses, const java_class *class)
{
    access_set found = 0;
    for (; class->super; class = class->super)
        found |= uses_of_subject(uses, class);
    return found;
}

access_set uses_of_instances(const call_uses *uses, const java_class *class)
{
    object_kinds wanted = class->component ? arrays_of(class->component->kind) : ALL_INSTANCES;
    access_set found = class->component ? 0 : uses_of_fields(uses, class);
    for (access_direction kind = 0; kind < ACCESS_DIRECTIONS; kind++)
        if (uses->objects[kind] & wanted)
            found |= 1U << kind;
    return found;
}

access_set uses_of_static(const call_uses *uses, const java_field *field)
{
    return uses_of_subject(uses, field);
}
