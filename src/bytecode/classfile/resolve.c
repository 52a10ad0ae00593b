#include "bytecode/classfile/resolve.h"

#include "bytecode/classfile/desugar.h"
#include "bytecode/classfile/handle_calls.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/opcodes.h"
#include "bytecode/classfile/pool.h"
#include "bytecode/classfile/world.h"

situ_status java_resolve_field(java_class *from, uint16_t index, java_field **out, situ_error *error)
{
    pool_entry *entry = pool_get(from, index, POOL_FIELD);
    if (!entry)
        return pool_wrong_entry(from, index, "field", error);
    if (!entry->field) {
        SITU_TRY(java_resolve_class(from, entry->first, &entry->class, error));
        java_field *field = java_find_field(entry->class, entry->text, entry->descriptor);
        if (!field)
            return situ_fail(error, SITU_NOT_FOUND, "class %s has no field %s of type %s", entry->class->name,
                             entry->text, entry->descriptor);
        entry->field = field;
    }
    *out = entry->field;
    return SITU_OK;
}

situ_status java_resolve_device_field(java_class *from, uint16_t index, java_field **out, situ_error *error)
{
    SITU_TRY(java_resolve_field(from, index, out, error));
    if (!((*out)->access & JAVA_STATIC) && jdk_extends_host_only((*out)->owner))
        return situ_fail(error, SITU_UNSUPPORTED,
                         "the field %s is in a thread or a stream, which stays on the host; use a method of "
                         "its class",
                         (*out)->name);
    return SITU_OK;
}

static situ_status resolve_method(java_class *from, pool_entry *entry, situ_error *error)
{
    if (entry->tag == POOL_CALL_SITE) {
        java_method *made;
        SITU_TRY(java_desugar(from, entry, &made, error));
        entry->method = made;
        entry->class = made->owner;
        return SITU_OK;
    }
    SITU_TRY(java_resolve_class(from, entry->first, &entry->class, error));
    if (java_is_platform_class(entry->class, "java/lang/invoke/MethodHandle"))
        return situ_fail(error, SITU_UNSUPPORTED, "method handles do not work on a device");
    if (java_is_handle_call(entry))
        return java_desugar_handle_call(from, entry, &entry->method, error);
    entry->method = java_find_method(entry->class, entry->text, entry->descriptor);
    if (!entry->method)
        return situ_fail(error, SITU_NOT_FOUND, "class %s has no method %s%s", entry->class->name,
                         entry->text, entry->descriptor);
    return SITU_OK;
}

/* A super call starts its search just above the caller, whichever superclass it names. */
static java_method *special_target(const java_class *from, const pool_entry *entry)
{
    java_method *method = entry->method;
    if (method->vtable_index < 0 || entry->class == from || entry->class->access & JAVA_INTERFACE ||
        !java_is_subtype(from, entry->class))
        return method;
    return java_find_method(from->super, method->name, method->descriptor);
}

situ_status java_resolve_call(java_class *from, uint8_t opcode, uint16_t index, java_call *out,
                              situ_error *error)
{
    pool_entry *entry = pool_member(from, index);
    if (!entry || entry->tag == POOL_FIELD || (entry->tag == POOL_CALL_SITE) != (opcode == BC_INVOKEDYNAMIC))
        return pool_wrong_entry(from, index, "method", error);
    if (!entry->method)
        SITU_TRY(resolve_method(from, entry, error));
    java_call call = {.method = entry->method, .named = entry->class};
    if (opcode == BC_INVOKESPECIAL)
        call.method = special_target(from, entry);
    bool is_static = call.method->access & JAVA_STATIC;
    if (call.method->owner->is_hidden && java_is_handle_call(entry))
        opcode = BC_INVOKESTATIC;
    if (is_static != (opcode == BC_INVOKESTATIC || opcode == BC_INVOKEDYNAMIC))
        return situ_fail(error, SITU_INVALID, "%s.%s is %s, which its caller %s does not expect",
                         call.method->owner->name, call.method->name, is_static ? "static" : "not static",
                         from->name);
    if (opcode == BC_INVOKEVIRTUAL || opcode == BC_INVOKEINTERFACE)
        call.dispatched =
            !(call.method->access & (JAVA_PRIVATE | JAVA_FINAL)) && !(call.named->access & JAVA_FINAL);
    *out = call;
    return SITU_OK;
}

situ_status java_resolve_constant(java_class *from, uint16_t index, java_constant *out, situ_error *error)
{
    static const java_kind kinds[] = {[POOL_INT] = JAVA_INT,
                                      [POOL_FLOAT] = JAVA_FLOAT,
                                      [POOL_LONG] = JAVA_LONG,
                                      [POOL_DOUBLE] = JAVA_DOUBLE};
    pool_tag tag = pool_tag_at(from, index);
    java_constant constant = {.kind = JAVA_REFERENCE};
    if (tag >= POOL_INT && tag <= POOL_DOUBLE) {
        constant.kind = kinds[tag];
        constant.bits = pool_get(from, index, tag)->bits;
    } else if (tag == POOL_STRING) {
        constant.text = java_intern(from->world, pool_get(from, index, tag)->text);
        if (!constant.text)
            return situ_fail_memory(error);
    } else if (tag >= POOL_HANDLE && tag <= POOL_DYNAMIC) {
        return situ_fail(error, SITU_UNSUPPORTED,
                         "method handles, method types and dynamic constants cannot be loaded on a device");
    } else {
        SITU_TRY(java_resolve_class(from, index, &constant.class, error));
    }
    *out = constant;
    return SITU_OK;
}
