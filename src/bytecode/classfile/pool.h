/* Constant pools. The parser has checked that each entry refers to entries of the right tags. */
#ifndef SITU_BYTECODE_CLASSFILE_POOL_H
#define SITU_BYTECODE_CLASSFILE_POOL_H

#include "base/arena.h"
#include "bytecode/classfile/class.h"
#include "bytecode/classfile/reader.h"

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

struct java_pool {
    pool_entry *entries;
    uint32_t count;
    pool_bootstrap *bootstraps;
    uint16_t bootstrap_count;
};

situ_status pool_parse(java_class *class, class_reader *in, arena *memory, situ_error *error);

/* NULL unless the class has an entry with that index and tag. */
pool_entry *pool_get(const java_class *class, uint32_t index, pool_tag tag);

/* POOL_UNUSED if there is no such entry. */
pool_tag pool_tag_at(const java_class *class, uint32_t index);

/* A field, method or call site of any tag; else NULL. */
pool_entry *pool_member(const java_class *class, uint32_t index);

/* The name of the class that a reference to a field or a method names; "" for a call site. */
const char *pool_owner_name(const java_class *class, const pool_entry *member);

/* Of a call site or a dynamic constant; NULL if there is none. */
const pool_bootstrap *pool_bootstrap_of(const java_class *class, const pool_entry *site);

/* The method that links the site; NULL if there is none. */
const pool_entry *pool_bootstrap_method(const java_class *class, const pool_entry *site);

/* An index into the pool; 0, which is no entry's, if there is no such bootstrap or argument. */
uint16_t pool_bootstrap_argument(const pool_bootstrap *bootstrap, size_t position);

static inline situ_status pool_wrong_entry(const java_class *from, uint16_t index, const char *wanted,
                                           situ_error *error)
{
    return situ_fail(error, SITU_INVALID, "constant %u of %s is no %s", index, from->name, wanted);
}

#endif
