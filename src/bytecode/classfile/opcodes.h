/* The JVM's instruction set, as chapter 6 of the Java Virtual Machine Specification gives it. */
#ifndef SITU_BYTECODE_CLASSFILE_OPCODES_H
#define SITU_BYTECODE_CLASSFILE_OPCODES_H

/* What follows the opcode. */
typedef enum {
    OPERANDS_NONE,
    OPERANDS_BYTE,
    OPERANDS_SHORT,
    OPERANDS_LOCAL,
    OPERANDS_INCREMENT,
    OPERANDS_SMALL_POOL,
    OPERANDS_POOL,
    OPERANDS_POOL_AND_BYTE,
    OPERANDS_POOL_AND_SHORT,
    OPERANDS_JUMP,
    OPERANDS_FAR_JUMP,
    OPERANDS_SWITCH,
    OPERANDS_WIDENED,
} java_operands;

/* In place of a count of words that depends on a descriptor or an operand. */
enum { JAVA_VARIES = -1 };

/* Name, opcode, operands, stack words taken, stack words given. */
#define JAVA_OPCODES(X)                                                \
    X(NOP, 0x00, NONE, 0, 0)                                           \
    X(ACONST_NULL, 0x01, NONE, 0, 1)                                   \
    X(ICONST_M1, 0x02, NONE, 0, 1)                                     \
    X(ICONST_0, 0x03, NONE, 0, 1)                                      \
    X(ICONST_1, 0x04, NONE, 0, 1)                                      \
    X(ICONST_2, 0x05, NONE, 0, 1)                                      \
    X(ICONST_3, 0x06, NONE, 0, 1)                                      \
    X(ICONST_4, 0x07, NONE, 0, 1)                                      \
    X(ICONST_5, 0x08, NONE, 0, 1)                                      \
    X(LCONST_0, 0x09, NONE, 0, 2)                                      \
    X(LCONST_1, 0x0a, NONE, 0, 2)                                      \
    X(FCONST_0, 0x0b, NONE, 0, 1)                                      \
    X(FCONST_1, 0x0c, NONE, 0, 1)                                      \
    X(FCONST_2, 0x0d, NONE, 0, 1)                                      \
    X(DCONST_0, 0x0e, NONE, 0, 2)                                      \
    X(DCONST_1, 0x0f, NONE, 0, 2)                                      \
    X(BIPUSH, 0x10, BYTE, 0, 1)                                        \
    X(SIPUSH, 0x11, SHORT, 0, 1)                                       \
    X(LDC, 0x12, SMALL_POOL, 0, JAVA_VARIES)                           \
    X(LDC_W, 0x13, POOL, 0, 1)                                         \
    X(LDC2_W, 0x14, POOL, 0, 2)                                        \
    X(ILOAD, 0x15, LOCAL, 0, 1)                                        \
    X(LLOAD, 0x16, LOCAL, 0, 2)                                        \
    X(FLOAD, 0x17, LOCAL, 0, 1)                                        \
    X(DLOAD, 0x18, LOCAL, 0, 2)                                        \
    X(ALOAD, 0x19, LOCAL, 0, 1)                                        \
    X(ILOAD_0, 0x1a, NONE, 0, 1)                                       \
    X(ILOAD_1, 0x1b, NONE, 0, 1)                                       \
    X(ILOAD_2, 0x1c, NONE, 0, 1)                                       \
    X(ILOAD_3, 0x1d, NONE, 0, 1)                                       \
    X(LLOAD_0, 0x1e, NONE, 0, 2)                                       \
    X(LLOAD_1, 0x1f, NONE, 0, 2)                                       \
    X(LLOAD_2, 0x20, NONE, 0, 2)                                       \
    X(LLOAD_3, 0x21, NONE, 0, 2)                                       \
    X(FLOAD_0, 0x22, NONE, 0, 1)                                       \
    X(FLOAD_1, 0x23, NONE, 0, 1)                                       \
    X(FLOAD_2, 0x24, NONE, 0, 1)                                       \
    X(FLOAD_3, 0x25, NONE, 0, 1)                                       \
    X(DLOAD_0, 0x26, NONE, 0, 2)                                       \
    X(DLOAD_1, 0x27, NONE, 0, 2)                                       \
    X(DLOAD_2, 0x28, NONE, 0, 2)                                       \
    X(DLOAD_3, 0x29, NONE, 0, 2)                                       \
    X(ALOAD_0, 0x2a, NONE, 0, 1)                                       \
    X(ALOAD_1, 0x2b, NONE, 0, 1)                                       \
    X(ALOAD_2, 0x2c, NONE, 0, 1)                                       \
    X(ALOAD_3, 0x2d, NONE, 0, 1)                                       \
    X(IALOAD, 0x2e, NONE, 2, 1)                                        \
    X(LALOAD, 0x2f, NONE, 2, 2)                                        \
    X(FALOAD, 0x30, NONE, 2, 1)                                        \
    X(DALOAD, 0x31, NONE, 2, 2)                                        \
    X(AALOAD, 0x32, NONE, 2, 1)                                        \
    X(BALOAD, 0x33, NONE, 2, 1)                                        \
    X(CALOAD, 0x34, NONE, 2, 1)                                        \
    X(SALOAD, 0x35, NONE, 2, 1)                                        \
    X(ISTORE, 0x36, LOCAL, 1, 0)                                       \
    X(LSTORE, 0x37, LOCAL, 2, 0)                                       \
    X(FSTORE, 0x38, LOCAL, 1, 0)                                       \
    X(DSTORE, 0x39, LOCAL, 2, 0)                                       \
    X(ASTORE, 0x3a, LOCAL, 1, 0)                                       \
    X(ISTORE_0, 0x3b, NONE, 1, 0)                                      \
    X(ISTORE_1, 0x3c, NONE, 1, 0)                                      \
    X(ISTORE_2, 0x3d, NONE, 1, 0)                                      \
    X(ISTORE_3, 0x3e, NONE, 1, 0)                                      \
    X(LSTORE_0, 0x3f, NONE, 2, 0)                                      \
    X(LSTORE_1, 0x40, NONE, 2, 0)                                      \
    X(LSTORE_2, 0x41, NONE, 2, 0)                                      \
    X(LSTORE_3, 0x42, NONE, 2, 0)                                      \
    X(FSTORE_0, 0x43, NONE, 1, 0)                                      \
    X(FSTORE_1, 0x44, NONE, 1, 0)                                      \
    X(FSTORE_2, 0x45, NONE, 1, 0)                                      \
    X(FSTORE_3, 0x46, NONE, 1, 0)                                      \
    X(DSTORE_0, 0x47, NONE, 2, 0)                                      \
    X(DSTORE_1, 0x48, NONE, 2, 0)                                      \
    X(DSTORE_2, 0x49, NONE, 2, 0)                                      \
    X(DSTORE_3, 0x4a, NONE, 2, 0)                                      \
    X(ASTORE_0, 0x4b, NONE, 1, 0)                                      \
    X(ASTORE_1, 0x4c, NONE, 1, 0)                                      \
    X(ASTORE_2, 0x4d, NONE, 1, 0)                                      \
    X(ASTORE_3, 0x4e, NONE, 1, 0)                                      \
    X(IASTORE, 0x4f, NONE, 3, 0)                                       \
    X(LASTORE, 0x50, NONE, 4, 0)                                       \
    X(FASTORE, 0x51, NONE, 3, 0)                                       \
    X(DASTORE, 0x52, NONE, 4, 0)                                       \
    X(AASTORE, 0x53, NONE, 3, 0)                                       \
    X(BASTORE, 0x54, NONE, 3, 0)                                       \
    X(CASTORE, 0x55, NONE, 3, 0)                                       \
    X(SASTORE, 0x56, NONE, 3, 0)                                       \
    X(POP, 0x57, NONE, 1, 0)                                           \
    X(POP2, 0x58, NONE, 2, 0)                                          \
    X(DUP, 0x59, NONE, 1, 2)                                           \
    X(DUP_X1, 0x5a, NONE, 2, 3)                                        \
    X(DUP_X2, 0x5b, NONE, 3, 4)                                        \
    X(DUP2, 0x5c, NONE, 2, 4)                                          \
    X(DUP2_X1, 0x5d, NONE, 3, 5)                                       \
    X(DUP2_X2, 0x5e, NONE, 4, 6)                                       \
    X(SWAP, 0x5f, NONE, 2, 2)                                          \
    X(IADD, 0x60, NONE, 2, 1)                                          \
    X(LADD, 0x61, NONE, 4, 2)                                          \
    X(FADD, 0x62, NONE, 2, 1)                                          \
    X(DADD, 0x63, NONE, 4, 2)                                          \
    X(ISUB, 0x64, NONE, 2, 1)                                          \
    X(LSUB, 0x65, NONE, 4, 2)                                          \
    X(FSUB, 0x66, NONE, 2, 1)                                          \
    X(DSUB, 0x67, NONE, 4, 2)                                          \
    X(IMUL, 0x68, NONE, 2, 1)                                          \
    X(LMUL, 0x69, NONE, 4, 2)                                          \
    X(FMUL, 0x6a, NONE, 2, 1)                                          \
    X(DMUL, 0x6b, NONE, 4, 2)                                          \
    X(IDIV, 0x6c, NONE, 2, 1)                                          \
    X(LDIV, 0x6d, NONE, 4, 2)                                          \
    X(FDIV, 0x6e, NONE, 2, 1)                                          \
    X(DDIV, 0x6f, NONE, 4, 2)                                          \
    X(IREM, 0x70, NONE, 2, 1)                                          \
    X(LREM, 0x71, NONE, 4, 2)                                          \
    X(FREM, 0x72, NONE, 2, 1)                                          \
    X(DREM, 0x73, NONE, 4, 2)                                          \
    X(INEG, 0x74, NONE, 1, 1)                                          \
    X(LNEG, 0x75, NONE, 2, 2)                                          \
    X(FNEG, 0x76, NONE, 1, 1)                                          \
    X(DNEG, 0x77, NONE, 2, 2)                                          \
    X(ISHL, 0x78, NONE, 2, 1)                                          \
    X(LSHL, 0x79, NONE, 3, 2)                                          \
    X(ISHR, 0x7a, NONE, 2, 1)                                          \
    X(LSHR, 0x7b, NONE, 3, 2)                                          \
    X(IUSHR, 0x7c, NONE, 2, 1)                                         \
    X(LUSHR, 0x7d, NONE, 3, 2)                                         \
    X(IAND, 0x7e, NONE, 2, 1)                                          \
    X(LAND, 0x7f, NONE, 4, 2)                                          \
    X(IOR, 0x80, NONE, 2, 1)                                           \
    X(LOR, 0x81, NONE, 4, 2)                                           \
    X(IXOR, 0x82, NONE, 2, 1)                                          \
    X(LXOR, 0x83, NONE, 4, 2)                                          \
    X(IINC, 0x84, INCREMENT, 0, 0)                                     \
    X(I2L, 0x85, NONE, 1, 2)                                           \
    X(I2F, 0x86, NONE, 1, 1)                                           \
    X(I2D, 0x87, NONE, 1, 2)                                           \
    X(L2I, 0x88, NONE, 2, 1)                                           \
    X(L2F, 0x89, NONE, 2, 1)                                           \
    X(L2D, 0x8a, NONE, 2, 2)                                           \
    X(F2I, 0x8b, NONE, 1, 1)                                           \
    X(F2L, 0x8c, NONE, 1, 2)                                           \
    X(F2D, 0x8d, NONE, 1, 2)                                           \
    X(D2I, 0x8e, NONE, 2, 1)                                           \
    X(D2L, 0x8f, NONE, 2, 2)                                           \
    X(D2F, 0x90, NONE, 2, 1)                                           \
    X(I2B, 0x91, NONE, 1, 1)                                           \
    X(I2C, 0x92, NONE, 1, 1)                                           \
    X(I2S, 0x93, NONE, 1, 1)                                           \
    X(LCMP, 0x94, NONE, 4, 1)                                          \
    X(FCMPL, 0x95, NONE, 2, 1)                                         \
    X(FCMPG, 0x96, NONE, 2, 1)                                         \
    X(DCMPL, 0x97, NONE, 4, 1)                                         \
    X(DCMPG, 0x98, NONE, 4, 1)                                         \
    X(IFEQ, 0x99, JUMP, 1, 0)                                          \
    X(IFNE, 0x9a, JUMP, 1, 0)                                          \
    X(IFLT, 0x9b, JUMP, 1, 0)                                          \
    X(IFGE, 0x9c, JUMP, 1, 0)                                          \
    X(IFGT, 0x9d, JUMP, 1, 0)                                          \
    X(IFLE, 0x9e, JUMP, 1, 0)                                          \
    X(IF_ICMPEQ, 0x9f, JUMP, 2, 0)                                     \
    X(IF_ICMPNE, 0xa0, JUMP, 2, 0)                                     \
    X(IF_ICMPLT, 0xa1, JUMP, 2, 0)                                     \
    X(IF_ICMPGE, 0xa2, JUMP, 2, 0)                                     \
    X(IF_ICMPGT, 0xa3, JUMP, 2, 0)                                     \
    X(IF_ICMPLE, 0xa4, JUMP, 2, 0)                                     \
    X(IF_ACMPEQ, 0xa5, JUMP, 2, 0)                                     \
    X(IF_ACMPNE, 0xa6, JUMP, 2, 0)                                     \
    X(GOTO, 0xa7, JUMP, 0, 0)                                          \
    X(JSR, 0xa8, JUMP, 0, 1)                                           \
    X(RET, 0xa9, LOCAL, 0, 0)                                          \
    X(TABLESWITCH, 0xaa, SWITCH, 1, 0)                                 \
    X(LOOKUPSWITCH, 0xab, SWITCH, 1, 0)                                \
    X(IRETURN, 0xac, NONE, 1, 0)                                       \
    X(LRETURN, 0xad, NONE, 2, 0)                                       \
    X(FRETURN, 0xae, NONE, 1, 0)                                       \
    X(DRETURN, 0xaf, NONE, 2, 0)                                       \
    X(ARETURN, 0xb0, NONE, 1, 0)                                       \
    X(RETURN, 0xb1, NONE, 0, 0)                                        \
    X(GETSTATIC, 0xb2, POOL, 0, JAVA_VARIES)                           \
    X(PUTSTATIC, 0xb3, POOL, JAVA_VARIES, 0)                           \
    X(GETFIELD, 0xb4, POOL, 1, JAVA_VARIES)                            \
    X(PUTFIELD, 0xb5, POOL, JAVA_VARIES, 0)                            \
    X(INVOKEVIRTUAL, 0xb6, POOL, JAVA_VARIES, JAVA_VARIES)             \
    X(INVOKESPECIAL, 0xb7, POOL, JAVA_VARIES, JAVA_VARIES)             \
    X(INVOKESTATIC, 0xb8, POOL, JAVA_VARIES, JAVA_VARIES)              \
    X(INVOKEINTERFACE, 0xb9, POOL_AND_SHORT, JAVA_VARIES, JAVA_VARIES) \
    X(INVOKEDYNAMIC, 0xba, POOL_AND_SHORT, JAVA_VARIES, JAVA_VARIES)   \
    X(NEW, 0xbb, POOL, 0, 1)                                           \
    X(NEWARRAY, 0xbc, BYTE, 1, 1)                                      \
    X(ANEWARRAY, 0xbd, POOL, 1, 1)                                     \
    X(ARRAYLENGTH, 0xbe, NONE, 1, 1)                                   \
    X(ATHROW, 0xbf, NONE, 1, 0)                                        \
    X(CHECKCAST, 0xc0, POOL, 1, 1)                                     \
    X(INSTANCEOF, 0xc1, POOL, 1, 1)                                    \
    X(MONITORENTER, 0xc2, NONE, 1, 0)                                  \
    X(MONITOREXIT, 0xc3, NONE, 1, 0)                                   \
    X(WIDE, 0xc4, WIDENED, 0, 0)                                       \
    X(MULTIANEWARRAY, 0xc5, POOL_AND_BYTE, JAVA_VARIES, 1)             \
    X(IFNULL, 0xc6, JUMP, 1, 0)                                        \
    X(IFNONNULL, 0xc7, JUMP, 1, 0)                                     \
    X(GOTO_W, 0xc8, FAR_JUMP, 0, 0)                                    \
    X(JSR_W, 0xc9, FAR_JUMP, 0, 1)

#define JAVA_AS_OPCODE(name, opcode, operands, taken, given) BC_##name = (opcode),
typedef enum { JAVA_OPCODES(JAVA_AS_OPCODE) JAVA_OPCODE_COUNT } java_opcode;

typedef struct {
    const char *name;
    java_operands operands;
    int taken_words, given_words;
} java_opcode_info;

extern const java_opcode_info java_opcodes[JAVA_OPCODE_COUNT];

#endif
