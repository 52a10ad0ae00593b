/* Constant pools. The parser has checked that each entry refers to entries of the right tags. */
#ifndef SITU_BYTECODE_CLASSFILE_POOL_H
#define SITU_BYTECODE_CLASSFILE_POOL_H

#include "bytecode/classfile/class.h"

typedef enum {
    POOL_UNUSED,
    POOL_TEXT,
    POOL_INT = 3,
    POOL_FLOAT,
    POOL_LONG,
    POOL_DOUBLE,
    POOL_CLASS,
    POOL_STRING,
    POOL_FIELD,
    POOL_METHOD,
    POOL_INTERFACE_METHOD,
    POOL_NAME_AND_TYPE,
    POOL_HANDLE = 15,
    POOL_METHOD_TYPE,
    POOL_DYNAMIC,
    POOL_CALL_SITE,
    POOL_MODULE,
    POOL_PACKAGE,
} pool_tag;

typedef struct {
    pool_tag tag;
    uint16_t first, second; /* as in the file; a handle has its reference kind first */
    uint64_t bits;
    const char *text;       /* also the name of a class or member, a string, or a method type */
    const char *descriptor; /* of a member, a call site or a dynamic constant */
    java_class *class;      /* once resolved: the class, or the one that a member reference names */
    union {
        java_field *field;
        java_method *method;
    };
} pool_entry;

typedef struct {
    uint16_t handle;
    uint16_t argument_count;
    const uint8_t *arguments; /* big-endian indices */
} pool_bootstrap;

/* NULL unless the class has an entry with that index and tag. */
pool_entry *pool_get(const java_class *class, uint32_t index, pool_tag tag);

/* POOL_UNUSED if there is no such entry. */
pool_tag pool_tag_at(const java_class *class, uint32_t index);

/* A field, method or call site of any tag; else NULL. */
pool_entry *pool_member(const java_class *class, uint32_t index);

#endif
