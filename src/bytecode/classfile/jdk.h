/* All that Situ assumes of the JDK's classes and methods, and of its own. The table is in jdk.c. */
#ifndef SITU_BYTECODE_CLASSFILE_JDK_H
#define SITU_BYTECODE_CLASSFILE_JDK_H

#include "bytecode/classfile/class.h"
#include "vm/math/functions.h"

/*
 * A method with no trait is taken to do anything to the heap, and to call any of the application's methods.
 */
typedef enum {
    /* Where it runs. */
    JDK_ASKS_HOST = 1 << 0,  /* a device has the host run it, and waits */
    JDK_NEEDS_HOST = 1 << 2, /* Situ does not move its callers, as with a refusal */

    /* What it changes. */
    JDK_PURE = 1 << 3,                  /* nothing that was there before */
    JDK_REORDERS = 1 << 4,              /* though pure, a LinkedHashMap that is in the order of access */
    JDK_CHANGES_ONLY_RECEIVER = 1 << 5, /* nothing else */
    JDK_MUTATES = 1 << 6,               /* its receiver, and that is what it is there for */
    JDK_WRITES_ANY_ARRAY = 1 << 7,      /* perhaps an array that is no parameter of an array type */
    JDK_WRITES_LIST = 1 << 8,           /* a list, which may be a view of an array */

    /* What it calls and looks at. */
    JDK_LEAF = 1 << 9,   /* none of the application's code if given only values, and no other arrays */
    JDK_INERT = 1 << 10, /* neither the application's code nor its arrays, whatever it is given */
    JDK_IGNORES_ARRAYS = 1 << 11, /* no element of any array */
    JDK_OF_COLLECTION = 1 << 12,  /* of arrays, only those of references, through a list that views one */
    JDK_INDEXES_LIST = 1 << 13,   /* at most another list */
    JDK_OF_STREAM = 1 << 14,      /* the functions that it is given */
    JDK_HOLDS_ARGUMENTS =
        1 << 15,              /* an instance method keeps the objects that it is given, but runs functions */
    JDK_MAKES_TEXT = 1 << 16, /* of the application's methods, only toString */
    JDK_ONLY_COMPUTES = 1 << 17, /* nothing: no program can tell when it ran */

    /* What it gives. */
    JDK_MAKES_CURSOR = 1 << 18,  /* a new iterator or stream */
    JDK_CONTINUES = 1 << 19,     /* its receiver, or something as private to the caller as that is */
    JDK_GIVES_ELEMENT = 1 << 20, /* something that its receiver holds */

    /* Of a class. */
    JDK_VALUE = 1 << 21,      /* it is final, crosses by value and never calls the application */
    JDK_OWNS_PARTS = 1 << 22, /* nobody else sees the arrays inside an instance */
    JDK_HASH_TABLE = 1 << 23, /* it places elements by their hash codes, although its name does not say so */

    /* What a call that waits in a queue, or a method that Situ moves, depends on. */
    JDK_BORROWS_ARRAYS = 1 << 24,  /* it keeps no array that it is given, and gives no view of one */
    JDK_MAKES_ARRAY = 1 << 25,     /* its result is a new array */
    JDK_STANDS_ALONE = 1 << 26,    /* of a class: a new instance is no view of another object */
    JDK_OF_ITERATOR = 1 << 27,     /* of an interface: it stands for a collection besides itself */
    JDK_OF_FUNCTION = 1 << 28,     /* of an interface: it has no state but the application's */
    JDK_USES_HOST_STATE = 1 << 29, /* on a device too: a stream, or the calling thread */
    JDK_SEES_ALL = 1 << 30,        /* it, or a thread that it lets run, may use any object, remote ones too */
} jdk_trait;

/* Methods whose meaning a compiler or an analysis knows, so that it need not read their code. */
typedef enum {
    JDK_NO_OPERATION,
    JDK_CLASS_OF,
    JDK_SAME_BITS,
    JDK_BIT_COUNT,
    JDK_LEADING_ZEROS,
    JDK_TRAILING_ZEROS,
    JDK_MIN,
    JDK_MAX,
    JDK_ABS,
    JDK_SQRT,
    JDK_POWER,
    JDK_BOX, /* if it is given the primitive */
    JDK_COPY_ARRAY,
    JDK_READ_STORED,
    JDK_WRITE_STORED,
    JDK_READ_VIEW,
    JDK_ARRAY_FORMS,
    JDK_IS_BELOW,
} jdk_operation;

/* How an object crosses between the host and a device. */
typedef enum {
    CROSS_OBJECT, /* only in a deep copy; otherwise it stays, and the host has a proxy */
    CROSS_STRING,
    CROSS_BOX,
    CROSS_RECORD,    /* field by field: a record, a lambda, or an immutable value of the JDK */
    CROSS_THROWABLE, /* the same, with its frames */
    CROSS_ARRAY,
    CROSS_ENUM,     /* each device has one copy, which stands for the host's */
    CROSS_MIRROR,   /* a Class, likewise */
    CROSS_STAND_IN, /* likewise, but the copy is an empty stand-in, as for a Thread */
    CROSS_RESIDENT, /* a resident array: the copy has its shape, and borrows its elements */
    CROSS_BOUND,    /* never: it is tied to the host, like an executor or an open file */
} crossing_form;

/* Whose hashCode, equals and compareTo a method may call. Unless it is nobody's, it may call a comparator
 * too. */
typedef enum { COMPARES_ANYTHING, COMPARES_KEY /* its first argument */, COMPARES_NOTHING } jdk_comparing;

typedef struct {
    uint32_t traits;
    jdk_comparing compares;
    jdk_operation operation;
    crossing_form form;      /* of the class and its subclasses */
    const char *substitutes; /* the class in situ.device that has them */
    const char *refusal;     /* why a device cannot run it, unless it has a substitute or asks the host */
    bool is_portable;        /* devices are known to run it, unless it has JDK_NEEDS_HOST or a refusal */
    bool is_host_only;       /* only the host makes one, so the code of a subclass runs there too */
    bool may_start_afresh;   /* a ThreadLocal whose copy does without the values that a device has for it */
    bool is_inlined;         /* it is on the way to each element of a resident array */
    bool is_slow_path;       /* that way seldom leads through it */
    bool has_own_rounding;   /* HotSpot may give another last bit than StrictMath */
    bool signals;            /* another thread may learn from it how far this one has come */
    bool reads_resident, writes_resident; /* the elements of a resident array; to close is to write */

    /* In a general loop, which a worker runs and may have to run again. */
    const char *loop_substitutes; /* that come before `substitutes` */
    bool asks_host_in_loops;      /* the host runs it */
    bool runs_in_loops;           /* as it is, since its state travels with the loop's */
    bool is_repeatable;           /* it asks the host, but nobody can tell how often */
    bool does_input_output;
    bool synchronises;     /* of a class: other threads may rely on an instance as on a lock */
    bool only_caches;      /* of a class: its variables and its lock only keep what could be computed again */
    bool names_its_fields; /* of a class: no field of it is reached without an instruction for it */

    /* Of a method that asks the host. */
    bool keeps_identity; /* its arguments and its result are the objects themselves, not copies */
    bool waits;          /* it lets time pass, in which another thread may be expected to act */
} jdk_facts;

#define JDK_HANDLE_REFUSAL                                                                                   \
    "a device can use a variable handle only on an instance field or an array, with types and an operation " \
    "that fit the variable; do this on the host"

/* For a name such as java/lang/Math. With no method's name, only what holds for the class as a whole. */
jdk_facts jdk_facts_of(const char *class_name, const char *method_name);

jdk_operation jdk_operation_of(const java_method *method);

/* True for a method of Math that only the host can compute, because it does not agree with StrictMath. */
bool jdk_is_host_math(const java_method *method);

/* True, with the function, for a method that devices compute by one of vm/math. */
bool jdk_math_function_of(const java_method *method, vm_math_function *out);

crossing_form jdk_form_of(const java_class *class);

/* True for a class of the application that extends one that is_host_only. */
bool jdk_extends_host_only(const java_class *class);

/* For a type in a descriptor: true if it is a primitive or a JDK_VALUE. */
bool jdk_is_value(const char *type);

/* True if each parameter in a well-formed descriptor is a value or an array of values. */
bool jdk_takes_only_values(const char *descriptor);

enum { JDK_NAME_BYTES = 128 };

/* For a class of substitutes, such as Numbers$OfMath: false, or true and the class that it stands in for. */
bool jdk_class_substituted_by(const char *substitutes, char name[JDK_NAME_BYTES]);

#endif
