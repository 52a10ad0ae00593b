/*
 * A layout says how the instances of a class cross between host and device. Its form is the rule. Strings,
 * boxes, records, exceptions and arrays, resident ones too, get replicas (replicas.h). Any other object stays
 * where it is, unless a static field reaches it or the program asks for a deep copy: one of all that the
 * object reaches. Its slots pair each field's offset on a device with the field's id in JNI.
 */
#ifndef SITU_RUNTIME_MARSHAL_LAYOUT_H
#define SITU_RUNTIME_MARSHAL_LAYOUT_H

#include "bytecode/classfile/jdk.h"
#include "runtime/core/class_name.h"
#include "runtime/core/session.h"

/* The fields that are not copied like others: four of Throwable, and those that are null on a device. */
typedef enum {
    FIELD_PLAIN,
    FIELD_BACKTRACE,
    FIELD_STACK_TRACE,
    FIELD_DEPTH,
    FIELD_SUPPRESSED,
    FIELD_OF_HOST
} field_role;

typedef struct {
    const java_field *field;
    jfieldID id;
    field_role role;
} layout_field;

/* False for an exception's frames, which have another form on each side and cross only once. */
static inline bool layout_field_is_state(const layout_field *slot)
{
    return slot->role == FIELD_PLAIN || slot->role == FIELD_SUPPRESSED;
}

typedef struct layout {
    java_class *class;
    crossing_form form;
    java_kind boxed;
    bool owns_parts; /* a value whose arrays nobody else sees, so they are never shared */
    bool can_change;
    bool is_fixed;     /* a collection such as List.of gives, or a comparator of the JDK */
    bool synchronises; /* for workers: as in jdk_facts, or by the monitors in its code */
    bool hashes_by_identity;
    bool is_hash_table; /* by its name */
    bool is_announced;  /* to the engine */
    bool has_singletons_noted;
    layout_field *slots; /* all instance fields; NULL until layout_prepare_fields */
    size_t slot_count;
} layout;

/* The session owns layouts. */
situ_status layout_of_class(const host_thread *self, java_class *class, layout **out);
situ_status layout_of_object(const host_thread *self, jobject object, layout **out);
situ_status layout_prepare_fields(const host_thread *self, layout *shape);

/* Tells the engine that a device has an instance. */
situ_status layout_announce(const host_thread *self, layout *shape);

/* Of a class whose layout has been asked for before. */
static inline const layout *layout_known(const host_thread *self, uint16_t class_number)
{
    return self->session->layouts.items[class_number];
}

/* Of a Throwable whose slots are prepared. */
size_t layout_backtrace_offset(const layout *shape);

/* For a number that a device gave. */
situ_status layout_class_numbered(const host_thread *self, uint32_t number, java_class **out);

/* Header included, a multiple of 8. The second is for any class, and only for an array does it use the
 * length. */
uint64_t layout_array_bytes(const java_class *array_class, uint32_t length);
uint64_t layout_object_bytes(const java_class *class, uint32_t length);

#endif
