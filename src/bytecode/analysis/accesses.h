/* What one method's own instructions read and write of the heap, and what they call. */
#ifndef SITU_BYTECODE_ANALYSIS_ACCESSES_H
#define SITU_BYTECODE_ANALYSIS_ACCESSES_H

#include "base/arena.h"
#include "base/table.h"
#include "base/vector.h"
#include "bytecode/analysis/array_kinds.h"
#include "bytecode/classfile/resolve.h"

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_DIRECTIONS } access_direction;

/* Objects that an access may reach without naming a field: arrays by their kinds, and all instances. */
typedef array_kinds object_kinds;

#define ALL_INSTANCES (UINT32_C(1) << 31)

typedef struct {
    const java_field *field; /* NULL for any of the holder's */
    const java_class *holder;
    access_direction kind;
} field_access_of_code;

typedef struct {
    object_kinds objects[ACCESS_DIRECTIONS];
    /* Only for the JDK's lowest methods, such as arraycopy, whose callers know better what is passed. */
    uint64_t parameters[ACCESS_DIRECTIONS]; /* by word, from the first */
    object_kinds
        declared_kinds[ACCESS_DIRECTIONS]; /* what those parameters may be, if the caller is unknown */
    VECTOR(field_access_of_code) fields;
    VECTOR(java_call) calls;
} method_accesses;

/* Zeroed, it is ready. It lasts as long as the process. */
typedef struct {
    table by_method;
    arena memory;
} access_library;

/* Of the body that a device runs for the method. Objects that the method itself makes do not count. */
situ_status accesses_of(access_library *library, java_method *method, const method_accesses **out,
                        situ_error *error);

#endif
