/*
 * What a call may read and write on a device, by the code that devices have been given so far. A device must
 * ask the host before it runs any other code, so the host can look again then.
 */
#ifndef SITU_BYTECODE_ANALYSIS_USES_H
#define SITU_BYTECODE_ANALYSIS_USES_H

#include "base/arena.h"
#include "bytecode/analysis/accesses.h"

/* A set of access_direction. */
typedef unsigned access_set;

enum { MAY_READ = 1 << ACCESS_READ, MAY_WRITE = 1 << ACCESS_WRITE };

typedef struct call_uses call_uses;

/* A static final field with an array of primitives, of any rank. Most such are only ever read. */
typedef struct {
    const java_field *field;
    size_t given_count;
    bool may_be_written; /* by way of that field, in any call */
} static_table;

/* For one world. Zeroed, it is ready. It lasts as long as the process. */
typedef struct {
    access_library accesses;
    table by_entry;
    table by_method;
    table by_signature; /* the given methods that a dispatched call may reach */
    uint64_t search_count;
    size_t indexed_count;
    VECTOR(static_table *) tables;
    arena memory;
} use_library;

/* Gives NULL if the field is no table. uses_of keeps all tables current. */
situ_status uses_table_of(use_library *library, const java_field *field, const static_table **out,
                          situ_error *error);

/* The result holds until an engine gives devices another method. */
situ_status uses_of(use_library *library, java_method *entry, const call_uses **out, situ_error *error);

/* Of the instances of exactly that class, which may be of arrays. */
access_set uses_of_instances(const call_uses *uses, const java_class *class);

/* The same, but only by code that knows the class. */
access_set uses_of_fields(const call_uses *uses, const java_class *class);
access_set uses_of_static(const call_uses *uses, const java_field *field);

#endif
