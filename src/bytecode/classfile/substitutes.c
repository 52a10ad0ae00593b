/*
 * The JDK's natives, and a few of its other methods, need more of HotSpot than a device has. A method of the
 * JDK takes the first of these that jdk.c gives it: a function of vm/math, a substitute, a call on the host,
 * a refusal, its own bytecode.
 *
 * A substitute is a static Java method in the package situ.device, with the name of the method that it stands
 * for and the receiver as its first parameter. It reaches the JDK's private members through native methods of
 * its own class, named for the member, whose bodies are written here.
 */
#include "bytecode/classfile/substitutes.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "bytecode/classfile/builder.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/details.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/world.h"

#define DEVICE_PACKAGE "situ/device/"

/* Marks an offset as the device's own. JdkInternals has the same value. */
#define DEVICE_OFFSET_MARK (UINT64_C(1) << 40)

/* Ignores case, underscores and dollars, so that baseOffset names BASE_OFFSET. */
static bool is_same_word(const char *first, const char *second)
{
    for (;; first++, second++) {
        first += strspn(first, "_$");
        second += strspn(second, "_$");
        if (!*first || tolower((unsigned char)*first) != tolower((unsigned char)*second))
            return !*first && !*second;
    }
}

static java_field *field_named(const java_class *class, const char *name, bool is_static)
{
    for (uint32_t i = 0; i < class->field_count; i++)
        if (!(class->fields[i].access & JAVA_STATIC) != is_static &&
            is_same_word(class->fields[i].name, name))
            return &class->fields[i];
    return NULL;
}

bool java_offset_constant(const java_field *constant, uint64_t *bits)
{
    const java_class *class = constant->owner;
    if (constant->kind != JAVA_LONG || !text_starts_with(class->name, "java/util/concurrent/"))
        return false;
    const java_field *field = field_named(class, constant->name, false);
    if (!field || !(field->access & JAVA_VOLATILE))
        return false;
    *bits = DEVICE_OFFSET_MARK | field->offset;
    return true;
}

/* Nothing else runs on a device meanwhile, so getInt serves for getIntVolatile. */
static bool is_named_for(const char *substitute, const char *name)
{
    return text_starts_with(name, substitute) &&
           (!name[strlen(substitute)] || strcmp(name + strlen(substitute), "Volatile") == 0);
}

static bool stands_for(const java_method *substitute, const java_method *method)
{
    if (!is_named_for(substitute->name, method->name) ||
        strcmp(substitute->parameters, method->parameters) != 0 || substitute->result != method->result)
        return false;
    const char *types = substitute->descriptor + 1;
    if (!(method->access & JAVA_STATIC))
        types = java_descriptor_skip(types);
    return strncmp(types, method->descriptor + 1, strcspn(method->descriptor, ")")) == 0;
}

static situ_status find_substitute(const char *substitutes, const java_method *method, java_method **out,
                                   situ_error *error)
{
    java_world *world = method->owner->world;
    const char *name = arena_format(&world->memory, DEVICE_PACKAGE "%s", substitutes);
    if (!name)
        return situ_fail_memory(error);
    java_class *class;
    SITU_TRY(java_load_class(world, NULL, name, &class, error));
    for (uint32_t i = 0; i < class->method_count; i++) {
        java_method *candidate = &class->methods[i];
        if (candidate->code && candidate->access & JAVA_STATIC && stands_for(candidate, method))
            *out = candidate;
    }
    return SITU_OK;
}

static java_method *method_reached_by(const java_method *accessor, const java_class *class)
{
    for (uint32_t i = 0; i < class->method_count; i++)
        if (stands_for(accessor, &class->methods[i]))
            return &class->methods[i];
    return NULL;
}

static situ_status write_accessor(builder *out, java_class *target)
{
    const java_method *accessor = &out->method;
    java_method *constructor = java_own_method(target, "<init>", "()V");
    java_field *field = field_named(target, accessor->name, accessor->parameter_words == 0);
    java_method *method = field ? NULL : method_reached_by(accessor, target);
    builder_load_parameters(out);
    if (constructor && strcmp(accessor->name, "construct") == 0) {
        builder_class(out, BC_NEW, target);
        builder_emit(out, BC_DUP);
        builder_call(out, BC_INVOKESPECIAL, constructor);
    } else if (method) {
        builder_call(out, method->access & JAVA_STATIC ? BC_INVOKESTATIC : BC_INVOKEVIRTUAL, method);
    } else if (!field) {
        return situ_fail(out->error, SITU_UNSUPPORTED, "this JDK's %s has no member %s, which Situ relies on",
                         target->name, accessor->name);
    } else if (accessor->result == JAVA_VOID) {
        builder_field(out, BC_PUTFIELD, field);
    } else {
        builder_field(out, field->access & JAVA_STATIC ? BC_GETSTATIC : BC_GETFIELD, field);
        if (field->kind == JAVA_INT && accessor->result == JAVA_LONG)
            builder_emit(out, BC_I2L);
    }
    builder_return(out);
    return SITU_OK;
}

static situ_status make_accessor(const char *class_name, java_method *method, java_method **out,
                                 situ_error *error)
{
    java_class *target;
    SITU_TRY(java_load_class(method->owner->world, NULL, class_name, &target, error));
    builder accessor;
    builder_start(&accessor, method->owner, method->name, method->descriptor, error);
    builder_note(&accessor, write_accessor(&accessor, target));
    return builder_finish(&accessor, out);
}

static situ_status apply_facts(java_method *method, java_body *body, situ_error *error)
{
    vm_math_function function;
    if (jdk_math_function_of(method, &function)) {
        body->kind = JAVA_BODY_RUNTIME;
        return SITU_OK;
    }
    jdk_facts facts = jdk_facts_of(method->owner->name, method->name);
    bool is_in_loop = java_world_is_for_loops(method->owner->world);
    if (is_in_loop && facts.asks_host_in_loops && (method->code || method->access & JAVA_NATIVE)) {
        body->kind = JAVA_BODY_HOST;
        return SITU_OK;
    }
    if (is_in_loop && facts.runs_in_loops)
        return SITU_OK;
    if (is_in_loop && facts.loop_substitutes) {
        facts.substitutes = facts.loop_substitutes;
        facts.traits &= ~JDK_ASKS_HOST;
        facts.refusal = arena_format(&method->owner->world->memory,
                                     "a general loop cannot call %s on a resident array", method->name);
        if (!facts.refusal)
            return situ_fail_memory(error);
    }
    if (facts.substitutes)
        SITU_TRY(find_substitute(facts.substitutes, method, &body->method, error));
    if (body->method != method)
        return SITU_OK;
    if (facts.traits & JDK_ASKS_HOST || jdk_is_host_math(method)) {
        body->kind = JAVA_BODY_HOST;
    } else if (facts.refusal) {
        body->kind = JAVA_BODY_UNSUPPORTED;
        body->reason = facts.refusal;
    }
    return SITU_OK;
}

static situ_status choose_platform_body(java_method *method, java_body *body, situ_error *error)
{
    if (method->code || !text_starts_with(method->owner->name, DEVICE_PACKAGE))
        return apply_facts(method, body, error);
    const char *own_name = java_name_in_package(method->owner->name);
    if (strcmp(own_name, "Vm") == 0 || strcmp(own_name, "Worker") == 0) {
        body->kind = JAVA_BODY_RUNTIME;
        return SITU_OK;
    }
    char replaced[JDK_NAME_BYTES];
    return jdk_class_substituted_by(own_name, replaced)
               ? make_accessor(replaced, method, &body->method, error)
               : apply_facts(method, body, error);
}

situ_status java_method_body(java_method *method, java_body *out, situ_error *error)
{
    if (!method->details->body.method) {
        java_body body = {.kind = JAVA_BODY_BYTECODE, .method = method};
        if (method->owner->is_platform && !method->owner->is_hidden)
            SITU_TRY(choose_platform_body(method, &body, error));
        if (!(method->access & JAVA_STATIC) && method->name[0] != '<' && jdk_extends_host_only(method->owner))
            body.kind = JAVA_BODY_HOST;
        if (body.kind == JAVA_BODY_BYTECODE && !body.method->code) {
            body.kind = JAVA_BODY_UNSUPPORTED;
            body.reason = method->access & JAVA_NATIVE
                              ? "a device cannot run native methods; do this on the host"
                              : "it is abstract";
        }
        method->details->body = body;
    }
    *out = method->details->body;
    return SITU_OK;
}

bool java_method_give(java_method *method)
{
    if (!method->details->is_given)
        method->details->is_given = vector_push(&method->owner->world->given_methods, method);
    return method->details->is_given;
}
