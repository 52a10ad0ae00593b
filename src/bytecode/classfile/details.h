/* The parts of worlds, classes and methods that only src/bytecode looks at. */
#ifndef SITU_BYTECODE_CLASSFILE_DETAILS_H
#define SITU_BYTECODE_CLASSFILE_DETAILS_H

#include "base/table.h"
#include "base/vector.h"
#include "bytecode/classfile/host.h"

enum { JAVA_PRIMITIVE_COUNT = 9 };

struct java_world {
    java_host host;
    arena memory;
    VECTOR(java_class *) classes; /* by number */
    table classes_by_token;
    table classes_by_name; /* what a name means to a loader */
    table texts;
    VECTOR(struct java_question *) questions; /* by number, from VM_FIRST_FREE_QUESTION */
    table question_numbers;
    VECTOR(java_method *) given_methods; /* substitutes.h */
    java_class *primitives[JAVA_PRIMITIVE_COUNT];
    java_class *array_interfaces[2];
    unsigned loading_depth;
    bool has_strict_math;
};

struct java_class_details {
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
    bool is_initializer_searched, initializer_reaches;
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
    bool is_given;
};

#endif
