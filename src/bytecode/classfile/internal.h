/* What the files of this folder share. */
#ifndef SITU_BYTECODE_CLASSFILE_INTERNAL_H
#define SITU_BYTECODE_CLASSFILE_INTERNAL_H

#include "base/table.h"
#include "base/vector.h"
#include "bytecode/classfile/bytecode.h"
#include "bytecode/classfile/host.h"
#include "bytecode/classfile/pool.h"
#include "bytecode/classfile/question.h"

enum { JAVA_PRIMITIVE_COUNT = 9, JAVA_MAX_DIMENSIONS = 255, JAVA_MAX_PARAMETER_WORDS = 255 };

struct java_world {
    java_host host;
    arena memory;
    VECTOR(java_class *) classes; /* by number */
    table classes_by_token;
    table classes_by_name; /* what a name means to a loader */
    table texts;
    VECTOR(java_question *) questions; /* by number, from VM_FIRST_FREE_QUESTION */
    table question_numbers;
    java_class *primitives[JAVA_PRIMITIVE_COUNT];
    java_class *array_interfaces[2];
    unsigned loading_depth;
};

struct java_class_details {
    pool_entry *pool;
    uint32_t pool_count;
    pool_bootstrap *bootstraps;
    uint16_t bootstrap_count;
    uint16_t super_index;
    uint16_t *interface_indices;
    const char *simple_name; /* of a nested class */
    uint64_t loader;
    java_field **sorted_fields; /* by name and descriptor */
    java_method **sorted_methods;
    java_class **all_interfaces; /* inherited ones too, each once */
    uint32_t all_interface_count;
    const java_class *collected_for; /* the last class whose all_interfaces took this one */
    uint32_t used_bytes;             /* instance_bytes before rounding */
    java_class *array;
    bool is_initializer_searched, initializer_writes;
    bool is_ready; /* known to need no initialisation */
};

/* The entries of an attribute, as in the class file. A method may have several of a kind. */
typedef struct debug_table {
    const uint8_t *entries;
    uint16_t count;
    const struct debug_table *next;
} debug_table;

enum { LINE_ENTRY_BYTES = 4, LOCAL_ENTRY_BYTES = 10 };

struct java_method_details {
    const debug_table *lines, *locals;
    java_body body; /* once `body.method` is set */
};

static inline uint16_t read_u16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t read_u32(const uint8_t *bytes)
{
    return (uint32_t)read_u16(bytes) << 16 | read_u16(bytes + 2);
}

/* world.c */
java_class *java_class_allocate(java_world *world);
situ_status java_class_register(java_class *class, situ_error *error);
const char *java_intern(java_world *world, const char *text); /* NULL when memory runs out */

/* parse.c. The class keeps pointers into the bytes. */
situ_status java_parse(java_class *class, const uint8_t *bytes, size_t size_bytes, situ_error *error);

/* bytecode.c */
situ_status java_check_code(const java_method *method, situ_error *error);

/* link.c. The superclass and the interfaces are set, and linked. */
situ_status java_link(java_class *class, situ_error *error);

/* members.c */
situ_status java_index_members(java_class *class, situ_error *error);
java_field *java_own_field(const java_class *class, const char *name, const char *descriptor);
java_method *java_own_method(const java_class *class, const char *name, const char *descriptor);
bool java_is_platform_class(const java_class *class, const char *name);

/* The name of a local at an instruction, or NULL. */
const char *java_local_name(const java_method *method, uint32_t slot, uint32_t offset);

/* descriptor.c */
java_kind java_descriptor_kind(const char *type);
const char *java_descriptor_skip(const char *type);         /* past one field type; NULL if it is malformed */
const char *java_descriptor_result(const char *descriptor); /* of a well-formed method descriptor */
situ_status java_describe_method(java_method *method, situ_error *error); /* sets parameters and result */

/* desugar.c */
situ_status java_desugar(java_class *from, const pool_entry *site, java_method **out, situ_error *error);

/* substitutes.c. True, with the device's value, for a constant in which the JDK keeps the offset of a field.
 */
bool java_offset_constant(const java_field *constant, uint64_t *bits);

#endif
