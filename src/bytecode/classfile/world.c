/*
 * Loading a class asks the host for its bytes, parses them, loads its ancestors in the same way, links it and
 * gives it the next number. Nothing else that it names is loaded until it is needed. A class that fails
 * leaves no trace, and one that has a number never changes, since devices hold that number in their objects.
 */
#include "bytecode/classfile/world.h"

#include <string.h>

#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/details.h"
#include "bytecode/classfile/link.h"
#include "bytecode/classfile/parse.h"
#include "bytecode/classfile/pool.h"
#include "vm/protocol.h"

enum { MAX_LOADING_DEPTH = 256 };

static const struct {
    java_kind kind;
    const char *name;
} primitives[JAVA_PRIMITIVE_COUNT] = {
    {JAVA_VOID, "void"}, {JAVA_BOOLEAN, "boolean"}, {JAVA_BYTE, "byte"},
    {JAVA_CHAR, "char"}, {JAVA_SHORT, "short"},     {JAVA_INT, "int"},
    {JAVA_LONG, "long"}, {JAVA_FLOAT, "float"},     {JAVA_DOUBLE, "double"},
};

const char *java_intern(java_world *world, const char *text)
{
    size_t length = strlen(text);
    char *interned = table_get(&world->texts, text, length);
    if (interned)
        return interned;
    interned = arena_copy(&world->memory, text, length);
    return interned && table_put(&world->texts, text, length, interned) ? interned : NULL;
}

java_class *java_class_allocate(java_world *world)
{
    java_class *class = ARENA_NEW(&world->memory, java_class, 1);
    java_class_details *details = ARENA_NEW(&world->memory, java_class_details, 1);
    java_pool *pool = ARENA_NEW(&world->memory, java_pool, 1);
    if (!class || !details || !pool)
        return NULL;
    *class = (java_class){.world = world, .kind = JAVA_REFERENCE, .pool = pool, .details = details};
    return class;
}

/* 0 unless the protocol fixes the number. */
static uint16_t fixed_number(const java_class *class)
{
    if (!class->component)
        return !class->super && class->kind == JAVA_REFERENCE ? VM_CLASS_OBJECT : 0;
    if (class->component->kind == JAVA_LONG)
        return VM_CLASS_LONG_ARRAY;
    return class->component->number == VM_CLASS_OBJECT ? VM_CLASS_OBJECT_ARRAY : 0;
}

situ_status java_class_register(java_class *class, situ_error *error)
{
    java_world *world = class->world;
    if (world->classes.count > UINT16_MAX)
        return situ_fail(error, SITU_LIMIT, "devices can know at most %d classes", UINT16_MAX);
    SITU_TRY(java_link(class, error));
    if (!vector_reserve(&world->classes, world->classes.count + 1) ||
        (class->host &&
         !table_put(&world->classes_by_token, (const void *)&class->host, sizeof class->host, class)))
        return situ_fail_memory(error);
    class->number = fixed_number(class);
    if (!class->number)
        class->number = (uint16_t)world->classes.count++;
    world->classes.items[class->number] = class;
    return SITU_OK;
}

static situ_status load_ancestors(java_class *class, situ_error *error)
{
    java_world *world = class->world;
    if (class->details->super_index || world->classes.items[VM_CLASS_OBJECT])
        SITU_TRY(java_resolve_class(class, class->details->super_index, &class->super, error));
    if (class->super && class->super->access & (JAVA_INTERFACE | JAVA_FINAL))
        return situ_fail(error, SITU_INVALID, "%s cannot extend %s", class->name, class->super->name);
    class->interfaces = ARENA_NEW(&world->memory, java_class *, class->interface_count);
    if (!class->interfaces)
        return situ_fail_memory(error);
    for (uint32_t i = 0; i < class->interface_count; i++) {
        SITU_TRY(
            java_resolve_class(class, class->details->interface_indices[i], &class->interfaces[i], error));
        if (!(class->interfaces[i]->access & JAVA_INTERFACE))
            return situ_fail(error, SITU_INVALID, "%s cannot implement %s", class->name,
                             class->interfaces[i]->name);
    }
    return SITU_OK;
}

static situ_status define_class(java_world *world, void *token, const java_definition *definition,
                                java_class **out, situ_error *error)
{
    java_class *class = java_class_allocate(world);
    if (!class)
        return situ_fail_memory(error);
    class->host = token;
    class->is_platform = definition->is_platform;
    class->is_hidden = definition->is_hidden;
    class->details->loader = definition->loader;
    if (java_parse(class, definition->bytes, definition->size_bytes, error) != SITU_OK)
        return situ_error_prefix(error, "cannot read %s", class->name ? class->name : "a class");
    if (world->loading_depth == MAX_LOADING_DEPTH)
        return situ_fail(error, SITU_LIMIT, "%s is in a hierarchy that is circular or over %d classes deep",
                         class->name, MAX_LOADING_DEPTH);
    world->loading_depth++;
    situ_status status = load_ancestors(class, error);
    world->loading_depth--;
    SITU_TRY(status);
    SITU_TRY(java_class_register(class, error));
    *out = class;
    return SITU_OK;
}

situ_status java_class_of_token(java_world *world, void *token, java_class **out, situ_error *error)
{
    java_class *known = table_get(&world->classes_by_token, (const void *)&token, sizeof token);
    if (known) {
        *out = known;
        return SITU_OK;
    }
    java_definition definition = {0};
    SITU_TRY(world->host.define(world->host.context, token, &world->memory, &definition, error));
    if (!definition.component)
        return define_class(world, token, &definition, out, error);
    java_class *component;
    SITU_TRY(java_class_of_token(world, definition.component, &component, error));
    return java_array_of(component, out, error);
}

static const char *array_name(const java_class *component)
{
    arena *memory = &component->world->memory;
    if (component->kind != JAVA_REFERENCE)
        return arena_format(memory, "[%c", component->kind);
    return arena_format(memory, component->component ? "[%s" : "[L%s;", component->name);
}

situ_status java_array_of(java_class *component, java_class **out, situ_error *error)
{
    java_world *world = component->world;
    if (!component->details->array) {
        if (component->kind == JAVA_VOID || strspn(component->name, "[") >= JAVA_MAX_DIMENSIONS)
            return situ_fail(error, SITU_INVALID, "there are no arrays of %s", component->name);
        java_class *array = java_class_allocate(world);
        const char *name = array_name(component);
        if (!array || !name)
            return situ_fail_memory(error);
        SITU_TRY(world->host.array_of(world->host.context, component->host, &array->host, error));
        array->name = name;
        array->access = JAVA_PUBLIC | JAVA_FINAL | JAVA_ABSTRACT;
        array->is_platform = component->is_platform;
        array->super = world->classes.items[VM_CLASS_OBJECT];
        array->interfaces = world->array_interfaces;
        array->interface_count = sizeof world->array_interfaces / sizeof *world->array_interfaces;
        array->component = component;
        SITU_TRY(java_class_register(array, error));
        component->details->array = array;
    }
    *out = component->details->array;
    return SITU_OK;
}

java_class *java_primitive_class(java_world *world, java_kind kind)
{
    for (size_t i = 0; i < JAVA_PRIMITIVE_COUNT; i++)
        if (primitives[i].kind == kind)
            return world->primitives[i];
    return NULL;
}

java_class *java_class_numbered(const java_world *world, uint32_t number)
{
    return number < world->classes.count ? world->classes.items[number] : NULL;
}

static situ_status load_named_class(java_world *world, const java_class *from, const char *name,
                                    java_class **out, situ_error *error)
{
    /* No loader knows a lambda's class, whose pool names it as it was before it was hidden. */
    if (from && from->is_hidden && from->number && strncmp(name, from->name, strlen(from->name)) == 0) {
        *out = java_class_numbered(world, from->number);
        return SITU_OK;
    }
    struct {
        const char *name;
        uint64_t loader;
    } key = {java_intern(world, name), from ? from->details->loader : UINT64_MAX};
    if (!key.name)
        return situ_fail_memory(error);
    java_class *class = table_get(&world->classes_by_name, &key, sizeof key);
    if (!class) {
        void *token;
        SITU_TRY(world->host.find(world->host.context, from ? from->host : NULL, name, &token, error));
        SITU_TRY(java_class_of_token(world, token, &class, error));
        if (!table_put(&world->classes_by_name, &key, sizeof key, class))
            return situ_fail_memory(error);
    }
    *out = class;
    return SITU_OK;
}

situ_status java_load_class(java_world *world, const java_class *from, const char *name, java_class **out,
                            situ_error *error)
{
    size_t dimensions = strspn(name, "[");
    if (dimensions == 0)
        return load_named_class(world, from, name, out, error);
    const char *end = java_descriptor_skip(name);
    if (!end || *end)
        return situ_fail(error, SITU_INVALID, "%s is no name of an array class", name);
    const char *element = name + dimensions;
    java_class *class = java_primitive_class(world, java_descriptor_kind(element));
    if (!class) {
        const char *element_name = arena_copy(&world->memory, element + 1, (size_t)(end - element) - 2);
        if (!element_name)
            return situ_fail_memory(error);
        SITU_TRY(load_named_class(world, from, element_name, &class, error));
    }
    for (; dimensions > 0; dimensions--)
        SITU_TRY(java_array_of(class, &class, error));
    *out = class;
    return SITU_OK;
}

situ_status java_resolve_class(java_class *from, uint16_t index, java_class **out, situ_error *error)
{
    pool_entry *entry = pool_get(from, index, POOL_CLASS);
    if (!entry)
        return pool_wrong_entry(from, index, "class", error);
    if (!entry->class)
        SITU_TRY(java_load_class(from->world, from, entry->text, &entry->class, error));
    *out = entry->class;
    return SITU_OK;
}

static situ_status make_primitive(java_world *world, size_t index, situ_error *error)
{
    java_class *class = java_class_allocate(world);
    if (!class)
        return situ_fail_memory(error);
    class->kind = primitives[index].kind;
    class->name = primitives[index].name;
    class->access = JAVA_PUBLIC | JAVA_FINAL | JAVA_ABSTRACT;
    class->is_platform = true;
    world->primitives[index] = class;
    SITU_TRY(world->host.primitive(world->host.context, class->kind, &class->host, error));
    return java_class_register(class, error);
}

static situ_status load_first_classes(java_world *world, situ_error *error)
{
    if (!vector_reserve(&world->classes, VM_CLASS_LONG_ARRAY + 1))
        return situ_fail_memory(error);
    while (world->classes.count <= VM_CLASS_LONG_ARRAY)
        world->classes.items[world->classes.count++] = NULL;
    java_class *class;
    SITU_TRY(java_load_class(world, NULL, "java/lang/Object", &class, error));
    SITU_TRY(java_load_class(world, NULL, "java/lang/Cloneable", &world->array_interfaces[0], error));
    SITU_TRY(java_load_class(world, NULL, "java/io/Serializable", &world->array_interfaces[1], error));
    for (size_t i = 0; i < JAVA_PRIMITIVE_COUNT; i++)
        SITU_TRY(make_primitive(world, i, error));
    SITU_TRY(java_array_of(class, &class, error));
    return java_load_class(world, NULL, "[J", &class, error);
}

situ_status java_world_create(const java_host *host, java_world **out, situ_error *error)
{
    java_world *world = calloc(1, sizeof *world);
    if (!world)
        return situ_fail_memory(error);
    world->host = *host;
    situ_status status = load_first_classes(world, error);
    if (status != SITU_OK) {
        java_world_destroy(world);
        return status;
    }
    *out = world;
    return SITU_OK;
}

void java_world_set_strict_math(java_world *world)
{
    world->has_strict_math = true;
}

void java_world_destroy(java_world *world)
{
    if (!world)
        return;
    vector_release(&world->classes);
    vector_release(&world->questions);
    vector_release(&world->given_methods);
    table_release(&world->classes_by_token);
    table_release(&world->classes_by_name);
    table_release(&world->texts);
    table_release(&world->question_numbers);
    arena_release(&world->memory);
    free(world);
}

bool java_world_is_for_loops(const java_world *world)
{
    return world->host.is_for_loops;
}
