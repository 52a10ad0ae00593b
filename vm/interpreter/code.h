/*
 * Bytecode as the interpreter gets it. The host resolves each instruction's constants and gives all one size,
 * so that one DMA fetches an instruction with all that it needs. A method is its header, its handlers and its
 * instructions, at one address in the bytecode area of every device.
 *
 *     frame:  locals, the arguments first | link | operand stack
 *
 * Values take words as in a message (vm/protocol.h). A local's `slot` is its distance below the link.
 */
#ifndef SITU_VM_INTERPRETER_CODE_H
#define SITU_VM_INTERPRETER_CODE_H

#include <stdint.h>

#include "vm/protocol.h"

enum { VM_LINK_WORDS = 3, VM_MAX_FRAME_WORDS = 4090 };

typedef struct {
    uint16_t argument_words;
    uint16_t local_words;
    uint16_t frame_words;
    uint16_t handler_bytes;
} vm_method;

typedef struct {
    uint32_t start, end, target;
    uint32_t question; /* whether it catches a class; 0 catches all */
} vm_handler;

/* Cases follow their switch, in the order of their keys. */
typedef struct {
    int32_t key;
    uint32_t target;
} vm_case;

typedef struct {
    uint8_t operation;
    uint8_t small;
    uint16_t index;
    uint32_t value;
} vm_instruction;

/* How a value lies in an object. The low two bits are log2 of its bytes. */
typedef enum { VM_TYPE_BYTE, VM_TYPE_SHORT, VM_TYPE_WORD, VM_TYPE_PAIR, VM_TYPE_CHAR = 5 } vm_type;

/* The outcomes of a comparison on which a jump is taken. */
enum { VM_IF_LESS = 1, VM_IF_EQUAL = 2, VM_IF_GREATER = 4 };

/* The operations on numbers, with the JVM's names and meanings, by the operands that they take. */
#define VM_QUICK_ARITHMETIC(X) X(IADD) X(ISUB) X(IAND) X(IOR) X(IXOR) X(ISHL) X(ISHR) X(IUSHR)
#define VM_INT_ARITHMETIC(X) X(IMUL) X(IDIV) X(IREM) X(INEG) X(I2B) X(I2C) X(I2S)
#define VM_LONG_ARITHMETIC(X) X(LADD) X(LSUB) X(LMUL) X(LDIV) X(LREM) X(LAND) X(LOR) X(LXOR) X(LCMP)
#define VM_LONG_SHIFTS(X) X(LSHL) X(LSHR) X(LUSHR)
#define VM_FLOAT_ARITHMETIC(X) X(FADD) X(FSUB) X(FMUL) X(FDIV) X(FREM) X(FCMPL) X(FCMPG)
#define VM_DOUBLE_ARITHMETIC(X) X(DADD) X(DSUB) X(DMUL) X(DDIV) X(DREM) X(DCMPL) X(DCMPG)
#define VM_WORD_CONVERSIONS(X) X(I2L) X(I2F) X(I2D) X(F2I) X(F2L) X(F2D) X(FNEG)
#define VM_PAIR_CONVERSIONS(X) X(L2I) X(L2F) X(L2D) X(D2I) X(D2L) X(D2F) X(LNEG) X(DNEG)
/* clang-format off */
#define VM_ARITHMETIC(X) \
    VM_QUICK_ARITHMETIC(X) VM_INT_ARITHMETIC(X) VM_LONG_ARITHMETIC(X) VM_LONG_SHIFTS(X) \
    VM_FLOAT_ARITHMETIC(X) VM_DOUBLE_ARITHMETIC(X) VM_WORD_CONVERSIONS(X) VM_PAIR_CONVERSIONS(X)
/* clang-format on */
#define VM_AS_OPERATION(name) VM_OP_##name,

/* Each comment gives the operands: small, index, value. */
typedef enum {
    VM_OP_CONSTANT,   /* -, -, the word */
    VM_OP_LOAD,       /* -, slot */
    VM_OP_STORE,      /* -, slot */
    VM_OP_INCREMENT,  /* -, slot, step */
    VM_OP_POP,        /* -, words */
    VM_OP_DUP,        /* the top word */
    VM_OP_GET_WORD,   /* -, -, offset */
    VM_OP_LOAD_FIELD, /* -, slot, offset: a LOAD that also does the GET_WORD after it */
    VM_OP_IF_ZERO,    /* outcomes, -, target */
    VM_OP_IF_COMPARE, /* outcomes, -, target */
    VM_OP_GOTO,       /* -, -, target */
    VM_OP_CALL,       /* 1 if it has a receiver, argument words, question */
    VM_OP_DISPATCH,   /* -, argument words, question */
    VM_OP_RETURN,     /* result words, local words */
    VM_OP_EXIT,       /* ends an entry; the result is on the stack */

    VM_OP_GET_FIELD,   /* type, -, offset */
    VM_OP_PUT_FIELD,   /* type, -, offset */
    VM_OP_PUT_STATIC,  /* type, -, question */
    VM_OP_GET_ELEMENT, /* type */
    VM_OP_PUT_ELEMENT, /* type, 1 if it is a reference */
    VM_OP_LENGTH,
    VM_OP_NEW,         /* -, class, granules */
    VM_OP_NEW_ARRAYS,  /* dimensions, class */
    VM_OP_INSTANCE_OF, /* -, -, question */
    VM_OP_CAST,        /* -, class, question */
    VM_OP_CHECK_NULL,  /* takes the reference */
    VM_OP_THROW,
    VM_OP_ASK,       /* 1 to push the answer, class, question */
    VM_OP_INSERT,    /* words to copy from the top, words that they go beneath */
    VM_OP_SWITCH,    /* -, cases, default target */
    VM_OP_JSR,       /* -, -, target */
    VM_OP_RET,       /* -, slot */
    VM_OP_NATIVE,    /* result words, argument words, vm_native */
    VM_OP_MATH,      /* vm_math_function, argument words, the question whose answer is vm_math_call */
    VM_OP_HOST_CALL, /* result words, argument words, question */

    VM_ARITHMETIC(VM_AS_OPERATION)
} vm_operation;

/* clang-format off */
#define VM_NATIVES(X) \
    X(classOf) X(componentOf) X(isSubtype) X(identityHash) X(copy) X(length) X(newArray) X(copyElements) \
    X(load) X(store) X(loadReference) X(storeReference) X(addressOf) X(peek) X(poke) X(loadRun) \
    X(storeRun) X(backtrace) X(collect)
/* clang-format on */
#define VM_AS_NATIVE(name) VM_NATIVE_##name,
typedef enum { VM_NATIVES(VM_AS_NATIVE) } vm_native;

/*
 * The answer for a method is its address. For one that only returns a word of its receiver, it is that
 * field's offset, which is less. An entry's question, asked about Object, gives a method that makes one call
 * and exits.
 */
enum { VM_FIRST_METHOD = VM_BYTECODE_AREA };

#endif
