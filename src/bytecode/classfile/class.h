/*
 * Classes as devices see them: parsed, linked and laid out on the host. All of it belongs to a world and
 * lives as long as that. A world is not thread-safe. Text is in the class file's modified UTF-8.
 */
#ifndef SITU_BYTECODE_CLASSFILE_CLASS_H
#define SITU_BYTECODE_CLASSFILE_CLASS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct java_world java_world;
typedef struct java_class java_class;
typedef struct java_class_details java_class_details;
typedef struct java_pool java_pool;

/* The first letter of a descriptor; arrays count as references. */
typedef enum {
    JAVA_VOID = 'V',
    JAVA_BOOLEAN = 'Z',
    JAVA_BYTE = 'B',
    JAVA_CHAR = 'C',
    JAVA_SHORT = 'S',
    JAVA_INT = 'I',
    JAVA_LONG = 'J',
    JAVA_FLOAT = 'F',
    JAVA_DOUBLE = 'D',
    JAVA_REFERENCE = 'L',
} java_kind;

enum {
    JAVA_PUBLIC = 0x1,
    JAVA_PRIVATE = 0x2,
    JAVA_PROTECTED = 0x4,
    JAVA_STATIC = 0x8,
    JAVA_FINAL = 0x10,
    JAVA_SYNCHRONIZED = 0x20,
    JAVA_VOLATILE = 0x40,
    JAVA_BRIDGE = 0x40, /* of a method */
    JAVA_NATIVE = 0x100,
    JAVA_INTERFACE = 0x200,
    JAVA_ABSTRACT = 0x400,
    JAVA_SYNTHETIC = 0x1000,
    JAVA_ENUM_CONSTANT = 0x4000,
};

typedef struct {
    java_class *owner;
    const char *name;
    const char *descriptor;
    java_kind kind;
    uint16_t access;
    bool is_used_on_devices; /* some code that was translated for them names it */
    uint32_t offset;         /* of an instance field, from the start of the object; aligned to its size */
} java_field;

typedef struct {
    uint16_t start, end, target;
    uint16_t class_index; /* 0 catches everything */
} java_handler;

typedef struct java_method_details java_method_details;

typedef struct {
    java_class *owner;
    const char *name;
    const char *descriptor;
    uint16_t access;
    const char *parameters; /* a java_kind each, the receiver first if there is one; a C string */
    uint16_t parameter_words;
    java_kind result;
    const uint8_t *code; /* NULL if native or abstract */
    uint32_t code_bytes;
    uint16_t max_stack, max_locals;
    const java_handler *handlers;
    uint16_t handler_count;
    int32_t vtable_index;         /* -1 if it has none */
    java_method_details *details; /* lines, names of locals */
} java_method;

typedef enum {
    JAVA_BODY_BYTECODE,    /* `method` has it: the method itself or a substitute with the same `parameters` */
    JAVA_BODY_RUNTIME,     /* a function of vm/math, or vm_native_NAME if `method` is situ.device.Vm's NAME */
    JAVA_BODY_HOST,        /* `method` runs on the host, its arguments and result crossing by value */
    JAVA_BODY_UNSUPPORTED, /* `reason` says why */
} java_body_kind;

typedef struct {
    java_body_kind kind;
    java_method *method;
    const char *reason;
} java_body;

/* A place in the bytecode. */
typedef struct {
    const java_method *method;
    uint32_t offset;
} java_frame;

struct java_class {
    java_world *world;
    void *host;              /* the host's token for it; NULL for a class that Situ made */
    const char *name;        /* java/lang/String, [I, int */
    const char *source_file; /* may be NULL */
    uint16_t number;
    uint16_t access;
    bool is_platform;          /* the JDK's or Situ's, not the application's */
    bool has_device_instances; /* the compiler has met or made one */
    bool has_one_instance;     /* a lambda that captures nothing: each `new` gives the same */
    bool is_hidden; /* a lambda's class or a desugared call site: its frames are left out of traces */
    java_kind kind; /* JAVA_REFERENCE unless it is a primitive's class */
    java_class *super;
    java_class **interfaces;
    uint16_t interface_count;
    java_class *component; /* only an array class has one */
    java_field *fields;    /* its own, static ones too */
    uint16_t field_count;
    java_method *methods;
    uint16_t method_count;
    java_method **vtable;
    uint32_t vtable_length;
    uint32_t instance_bytes;    /* header included, a multiple of 8 */
    uint32_t references_offset; /* the reference fields that it declares are adjacent, from here */
    uint32_t reference_count;
    java_pool *pool;
    java_class_details *details; /* what loading and linking remember */
};

/* Words on the operand stack and in a message: 0, 1 or 2. */
static inline unsigned java_kind_words(java_kind kind)
{
    return kind == JAVA_LONG || kind == JAVA_DOUBLE ? 2 : kind != JAVA_VOID;
}

static inline bool java_kind_is_floating(java_kind kind)
{
    return kind == JAVA_FLOAT || kind == JAVA_DOUBLE;
}

/* Log2 of the bytes in a field or an array. */
static inline unsigned java_kind_shift(java_kind kind)
{
    if (kind == JAVA_BOOLEAN || kind == JAVA_BYTE)
        return 0;
    if (kind == JAVA_CHAR || kind == JAVA_SHORT)
        return 1;
    return java_kind_words(kind) + 1;
}

/* The name of a lambda's class is that of the class that made it, and then this. */
#define JAVA_LAMBDA_INFIX "$$Lambda"

/* Turns a name such as java/lang/String into the one that Java source has. */
static inline void java_dot_name(char *name)
{
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '.';
}

/* The rest of a class's name after its package. */
static inline const char *java_name_in_package(const char *name)
{
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

#endif
