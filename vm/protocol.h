/*
 * What the host and the in-memory JVM agree on: objects, memory areas, questions, orders and replies.
 *
 * A device cannot call the host; it can only stop. The host writes an *order* and launches it. The device
 * works until it is done or needs the host, writes a *reply* and stops. A reply that needs an answer is a
 * *request*, and the device is then suspended: an order with VM_RESUME continues it, any other abandons it. A
 * method's first call might go:
 *
 *     host: CALL                 device: QUESTION (where is the code?)
 *     host: ANSWER | RESUME      device: DONE, with the result
 */
#ifndef SITU_VM_PROTOCOL_H
#define SITU_VM_PROTOCOL_H

#include <stdint.h>

/*
 * A reference is 32 bits on every device, and 0 is null. Shifted left it is an address in device memory.
 * Objects start on 8 bytes and never move.
 *
 *     object:  class (16) | flags (16) | fields ...
 *     array:   class (16) | flags (16) | length (32) | elements ...
 *     Class:   class (16) | flags (16) | the number of the class that it stands for (32)
 */
typedef uint32_t vm_ref;

enum {
    VM_DPU_REF_SHIFT = 0,
    VM_CPU_REF_SHIFT = 3,
    VM_OBJECT_ALIGNMENT = 8,
    VM_CLASS_OFFSET = 0,
    VM_FLAGS_OFFSET = 2,
    VM_FIELDS_OFFSET = 4,
    VM_LENGTH_OFFSET = 4,
    VM_ELEMENTS_OFFSET = 8,
    /* 8 more bytes follow the object; the first 4 are its identity hash on the host. */
    VM_FLAG_HASH_FOLLOWS = 1,
    VM_FLAG_WAS_HASHED = 2, /* only on a worker (cpu/loop_protocol.h), where objects move */
};

/* The identity hash of an object that none follows: Marsaglia's xorshift, to spread it over a table's
 * buckets. */
static inline int32_t vm_hash_of_granule(uint32_t granule, uint32_t salt)
{
    granule ^= granule << 13;
    granule ^= granule >> 17;
    granule ^= granule << 5;
    return (int32_t)((granule ^ salt) & INT32_MAX);
}

/* Classes are numbered as they load. These load first; 0 is no class. */
enum { VM_CLASS_OBJECT = 1, VM_CLASS_OBJECT_ARRAY, VM_CLASS_LONG_ARRAY };

/* Byte addresses in device memory. The runtime lays out the rest, from VM_PRIVATE_AREA to the end. */
enum {
    VM_SPARE_AREA = 0x1000, /* errors that the host writes when the heap is full; always roots */
    VM_SPARE_BYTES = 0x3000,
    VM_SPARE_SLOT_BYTES = 0x400, /* an error, then its message and backtrace */
    VM_EXCHANGE_AREA = 0x4000,   /* backtraces and roots */
    VM_EXCHANGE_BYTES = 0xc000,
    VM_BATCH_AREA = 0x10000, /* the calls of a batch, then their results */
    VM_BATCH_BYTES = 0xf0000,
    VM_CODE_AREA = 0x100000, /* a DPU's overlays */
    VM_CODE_BYTES = 0x300000,
    VM_BYTECODE_AREA = 0x200000, /* the interpreter's methods; with that engine, overlays end below it */
    VM_BYTECODE_BYTES = 0x200000,
    VM_STACK_AREA = 0x400000, /* the part of a DPU's stack that WRAM cannot hold */
    VM_STACK_BYTES = 0x200000,
    VM_PRIVATE_AREA = 0x600000,
};

enum {
    VM_MARK_STACK_SHARE = 2048, /* the collector's stack takes one part in so many of device memory */
    VM_GUARD_BYTES = 256,       /* at its end hold no object, so code may read this far past any */
};

/*
 * All that a device knows of classes and code, it has asked the host: a numbered question, about a class or
 * about none (0). It keeps each answer, and these answers are its class and method tables. The host
 * numbers further questions as it compiles (bytecode/classfile/question.h).
 */
#define VM_KEY(class, question) ((uint32_t)(class) << 16 | (uint32_t)(question))

enum {
    /* An instance's bytes, a multiple of 8; or VM_SHAPE_ARRAY | flags | log2 of an element's bytes. */
    VM_ASK_SHAPE = 1,
    VM_ASK_REFERENCES,    /* the reference fields that it declares itself: first offset / 4 << 16 | count */
    VM_ASK_PARENT,        /* the nearest superclass that declares reference fields, or 0 */
    VM_ASK_COMPONENT,     /* an array class's component class; 0 if that is primitive */
    VM_ASK_ARRAY_OF,      /* the class of arrays of this class, which may be primitive */
    VM_ASK_TEST,          /* the question that tells whether a class is a subtype of this one */
    VM_ASK_STORE_TEST,    /* the same for an array class's component */
    VM_ASK_MIRROR,        /* a reference to the Class object */
    VM_ASK_SOLE_INSTANCE, /* of a class without fields; the device answers this itself */
    VM_FIRST_FREE_QUESTION,
};

enum { VM_SHAPE_ARRAY = 1 << 30, VM_SHAPE_OF_REFERENCES = 1 << 29, VM_SHAPE_SHIFT_MASK = 3 };

/* Exceptions that the JVM itself throws. The host builds them, with HotSpot's messages, from two details. */
typedef enum {
    VM_RAISE_NULL_POINTER,
    VM_RAISE_INDEX, /* index, length */
    VM_RAISE_DIVISION,
    VM_RAISE_NEGATIVE_SIZE, /* length */
    VM_RAISE_CAST,          /* the object's class, the wanted class */
    VM_RAISE_ARRAY_STORE,   /* the value's class */
    VM_RAISE_OUT_OF_MEMORY,
    VM_RAISE_STACK_OVERFLOW,
    VM_RAISE_CANNOT_LEAVE, /* a class; only on a worker, and no exception is made */
} vm_raise_kind;

/* Values travel as 32-bit words; a long or double takes two, the low one first, with no alignment. */
enum { VM_MAX_ARGUMENT_WORDS = 256, VM_REPLY_WORDS = 15, VM_MAX_TRACE_FRAMES = 1024 };

typedef enum {
    VM_ORDER_START,   /* once, first. words: memory bytes (2), heap bytes before the first collection (2),
                         options, the salt of identity hashes */
    VM_ORDER_CALL,    /* `question` names an entry; words: its arguments */
    VM_ORDER_BATCH,   /* words: the number of groups, the bytes of calls, the bytes of results */
    VM_ORDER_RESERVE, /* words: bytes (2). Done: a zeroed run of heap (0 if it is full), its bytes (2). */
    VM_ORDER_COLLECT, /* Done: the live bytes (2) */
    VM_ORDER_COMPARE, /* words: the granule of a vm_twin, and a block of it, to start at. Done: how many
                         vm_changed_block the exchange area holds. */
    VM_ORDER_RUN,     /* never with VM_RESUME. words: the address (2) of a C function of no arguments */
    VM_ORDER_TRACE,   /* only with VM_RESUME. Done: the number of frames, which are in the exchange area. */
    VM_ORDER_ANSWER,  /* only with VM_RESUME. words: the value (2) */
    VM_ORDER_THROW,   /* only with VM_RESUME. words: a Throwable, thrown in place of an answer */
    /*
     * RESERVE, COMPARE and TRACE with VM_RESUME leave the request waiting. The host fills a reserved run with
     * whole objects from its start, and gives up what is left of it at the next VM_REPLY_ROOTS.
     */
    VM_RESUME = 0x8000,
} vm_command;

/* With VM_RESUME the host writes no more words than these: the rest may be the waiting call's arguments. */
enum { VM_RESUME_WORDS = 3 };

/*
 * A batch is groups of calls, from the start of the batch area. A group is this header, then the arguments of
 * each call, then padding to 8 bytes. The results start where the order says that the calls end, which may
 * be later than they do: each group's results one after another, then padding to 8 bytes.
 *
 * The calls act as if made in order. The first that throws ends the batch; the results before it are there.
 */
typedef struct {
    uint16_t question; /* names an entry */
    uint8_t argument_words;
    uint8_t result_words;
    uint32_t call_count;
} vm_batch_group;

enum { VM_MAX_BATCH_ARGUMENT_WORDS = 32 };

/*
 * A payload may follow the groups, at the granule of the batch area that the order's `question` gives if it
 * is not 0. It is this header, a heap image that goes to the heap before the calls, and any number of
 * vm_result_prefix. If no call throws, the results are followed by a copy of `returned`, and then by the
 * prefixes.
 */
typedef struct {
    uint32_t size_bytes; /* of the whole payload */
    vm_ref last_object;  /* no prefix is copied of one after it, nor of null */
    vm_ref image;
    uint32_t image_bytes;
    vm_ref returned;
    uint32_t returned_bytes;
} vm_batch_payload;

/* Asks, for each object that a group returns, for so many bytes of the heap from some way before it. */
typedef struct {
    uint32_t results_offset, count;
    uint32_t lead_bytes, size_bytes;
} vm_result_prefix;

/* Names some of the heap and its twin, a copy that the device keeps for the host. A row of these ends with
 * zeros. */
typedef struct {
    uint32_t own, twin; /* granules */
    uint64_t granule_count;
} vm_twin;

typedef struct {
    uint32_t entry; /* the granule of a vm_twin */
    uint32_t block;
} vm_changed_block;

enum { VM_TWIN_BLOCK_BYTES = 1024, VM_MOST_LISTED_BLOCKS = VM_EXCHANGE_BYTES / 8 };

enum { VM_OPTION_COLLECT_ALWAYS = 1 }; /* for tests: collect at every chance */

typedef enum {
    VM_REPLY_DONE,  /* words: the result */
    VM_REPLY_THREW, /* words: the Throwable; in a batch also the group and the call in it */
    /* The rest are requests. */
    VM_REPLY_QUESTION,  /* words: the key */
    VM_REPLY_RAISE,     /* words: kind, two details. The host orders TRACE, then THROW. */
    VM_REPLY_HOST_CALL, /* words: the question that names the method, then its arguments */
    VM_REPLY_ROOTS,  /* words: roots taken so far, 1 if this is the last try before the heap counts as full.
                         Answer: how many more references the exchange area holds; 0 ends the list. So
                         does VM_WANTS_MARKS, which asks for VM_REPLY_MARKED. */
    VM_REPLY_MARKED, /* words: the address of the map (map.h) in which the live objects are now marked */
    VM_REPLY_PAGE,   /* words: the overlay that the host is to load */
    VM_REPLY_PAUSE,  /* of a worker. Answer: the nanoseconds until its next pause */
    VM_REPLY_KIND_COUNT,
} vm_reply_kind;

enum { VM_WANTS_MARKS = 1 << 30 };

/* A backtrace is one 64-bit word a frame, innermost first. Only the engine knows what a word means. */

typedef struct {
    uint16_t command;
    uint16_t question;
    uint32_t words[VM_MAX_ARGUMENT_WORDS + 1];
} vm_order;

typedef struct {
    uint32_t kind;
    uint32_t words[VM_REPLY_WORDS];
} vm_reply;

/* The host moves only the part of either half that it needs. */
typedef struct {
    vm_reply reply;
    vm_order order;
} vm_control_block;

enum { VM_CONTROL_ADDRESS = 8 };

#endif
