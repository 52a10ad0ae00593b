/*
 * A search from the entry through the calls of each method, which adds up the methods' accesses. It enters
 * only methods that an engine has given to devices (java_method_give). So `key.hashCode()` leads to the few
 * hashCode methods that have been needed, not to all that there are, and code for errors that never happened
 * does not count. The search is made again when more methods have been given.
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

typedef struct override {
    java_method *method;
    const struct override *next;
} override;

typedef struct {
    use_library *library;
    call_uses *uses;
    table seen;
    VECTOR(const method_accesses *) waiting;
    situ_error *error;
} search;

/* Equal names get equal pointers. */
typedef struct {
    const char *name, *descriptor;
} signature;

static situ_status signature_of(const java_method *method, signature *out, situ_error *error)
{
    java_world *world = method->owner->world;
    *out = (signature){java_intern(world, method->name), java_intern(world, method->descriptor)};
    return out->name && out->descriptor ? SITU_OK : situ_fail_memory(error);
}

static situ_status index_given(use_library *library, const java_world *world, situ_error *error)
{
    for (; library->indexed_count < world->given_methods.count; library->indexed_count++) {
        java_method *method = world->given_methods.items[library->indexed_count];
        signature key;
        SITU_TRY(signature_of(method, &key, error));
        override added = {method, table_get(&library->by_signature, &key, sizeof key)};
        override *kept = arena_copy(&library->memory, &added, sizeof added);
        if (!kept || !table_put(&library->by_signature, &key, sizeof key, kept))
            return situ_fail_memory(error);
    }
    return SITU_OK;
}

static situ_status reach(search *self, java_method *method, bool is_from_known_caller)
{
    if (!method->details->is_given)
        return SITU_OK;
    const method_accesses *accesses;
    SITU_TRY(accesses_of(&self->library->accesses, method, &accesses, self->error));
    for (access_direction kind = 0; !is_from_known_caller && kind < ACCESS_DIRECTIONS; kind++)
        self->uses->objects[kind] |= accesses->declared_kinds[kind];
    const void *key = (const void *)&method;
    if (table_get(&self->seen, key, sizeof(java_method *)))
        return SITU_OK;
    return table_put(&self->seen, key, sizeof(java_method *), self) && vector_push(&self->waiting, accesses)
               ? SITU_OK
               : situ_fail_memory(self->error);
}

/* A class may inherit the method for an interface from a superclass that lacks the interface. */
static bool may_override(const java_method *method, const java_call *call)
{
    return !(method->access & JAVA_STATIC) && method != call->method &&
           ((call->named->access | method->owner->access) & JAVA_INTERFACE ||
            java_is_subtype(method->owner, call->named));
}

static situ_status follow(search *self, const java_call *call)
{
    SITU_TRY(reach(self, call->method, true));
    if (!call->dispatched)
        return SITU_OK;
    signature key;
    SITU_TRY(signature_of(call->method, &key, self->error));
    for (const override *other = table_get(&self->library->by_signature, &key, sizeof key); other;
         other = other->next)
        if (may_override(other->method, call))
            SITU_TRY(reach(self, other->method, false));
    return SITU_OK;
}

static situ_status add(search *self, const method_accesses *accesses)
{
    call_uses *uses = self->uses;
    for (access_direction kind = 0; kind < ACCESS_DIRECTIONS; kind++)
        uses->objects[kind] |= accesses->objects[kind];
    VECTOR_EACH (access, &accesses->fields) {
        const java_field *field = access->field;
        const void *subject = field->access & JAVA_STATIC ? (const void *)field : field->owner;
        if (!table_put(&uses->subjects[access->kind], (const void *)&subject, sizeof subject, uses))
            return situ_fail_memory(self->error);
    }
    VECTOR_EACH (call, &accesses->calls)
        SITU_TRY(follow(self, call));
    return SITU_OK;
}

static situ_status run(search *self, java_method *entry)
{
    SITU_TRY(index_given(self->library, entry->owner->world, self->error));
    SITU_TRY(reach(self, entry, false));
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
        if (!uses || !vector_push(&library->all, uses) ||
            !table_put(&library->by_entry, key, sizeof(java_method *), uses))
            return situ_fail_memory(error);
    }
    *out = uses;
    VECTOR_EACH (known, &library->tables)
        SITU_TRY(study_table(library, *known, error));
    if (uses->given_count == entry->owner->world->given_methods.count + 1)
        return SITU_OK;
    search fresh = {.library = library, .uses = uses, .error = error};
    situ_status status = run(&fresh, entry);
    table_release(&fresh.seen);
    vector_release(&fresh.waiting);
    return status;
}

void use_library_release(use_library *library)
{
    VECTOR_EACH (uses, &library->all)
        for (access_direction kind = 0; kind < ACCESS_DIRECTIONS; kind++)
            table_release(&(*uses)->subjects[kind]);
    vector_release(&library->all);
    vector_release(&library->tables);
    table_release(&library->by_entry);
    table_release(&library->by_signature);
    arena_release(&library->memory);
    access_library_release(&library->accesses);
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
