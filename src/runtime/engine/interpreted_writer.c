/*
 * Translates one bytecode instruction into cells that need no constant pool. A field becomes its offset, a
 * class its number, and a method, a literal or a static field the number of a question, which the device asks
 * when it gets there. Types matter only by their size, so `lload` is two loads of a word, and `iload`,
 * `fload` and `aload` are the same.
 *
 * An instruction that cannot be resolved becomes a question that fails. As on HotSpot, the error then comes
 * only if the instruction is reached.
 */
#include "runtime/engine/interpreted_writer.h"

#include "bytecode/classfile/resolve.h"
#include "bytecode/classfile/statics.h"
#include "bytecode/classfile/world.h"

void interpreted_write_cell(interpreted_writer *self, interpreted_cell cell)
{
    interpreted_code *code = self->code;
    if (self->status != SITU_OK)
        return;
    if (code->cells.count == VM_BYTECODE_BYTES / sizeof cell)
        self->status = situ_fail(self->error, SITU_LIMIT, "the interpreter's %d bytes for methods are full",
                                 VM_BYTECODE_BYTES);
    else if (!vector_push(&code->places, self->place) || !vector_push(&code->cells, cell))
        self->status = situ_fail_memory(self->error);
}

void interpreted_write(interpreted_writer *self, vm_operation operation, uint32_t small, uint32_t index,
                       uint32_t value)
{
    vm_instruction instruction = {(uint8_t)operation, (uint8_t)small, (uint16_t)index, value};
    interpreted_write_cell(self, (interpreted_cell){.instruction = instruction});
}

uint32_t interpreted_question(interpreted_writer *self, java_question question)
{
    uint16_t number = 0;
    if (self->status == SITU_OK)
        self->status = java_question_number(self->world, &question, &number, self->error);
    return number;
}

uint32_t interpreted_failure(interpreted_writer *self, const situ_error *cause)
{
    /* These causes may pass, so they must not become part of the code. */
    if (self->status == SITU_OK &&
        (cause->status == SITU_NO_MEMORY || cause->status == SITU_JAVA_EXCEPTION)) {
        self->status = cause->status;
        *self->error = *cause;
    }
    return interpreted_question(self,
                                (java_question){QUESTION_FAILURE, cause->status, .text = cause->message});
}

static void push_answer(interpreted_writer *self, java_question question)
{
    interpreted_write(self, VM_OP_ASK, true, 0, interpreted_question(self, question));
}

static void initialize(interpreted_writer *self, java_class *class)
{
    if (java_needs_initialization(class))
        interpreted_write(self, VM_OP_ASK, false, 0,
                          interpreted_question(self, (java_question){QUESTION_INITIALIZE, .class = class}));
}

void interpreted_write_new(interpreted_writer *self, java_class *class)
{
    initialize(self, class);
    interpreted_write(self, VM_OP_NEW, 0, class->number, class->instance_bytes / VM_OBJECT_ALIGNMENT);
}

void interpreted_write_call(interpreted_writer *self, java_method *method, bool dispatched)
{
    bool has_receiver = !(method->access & JAVA_STATIC);
    if (!has_receiver)
        initialize(self, method->owner);
    java_question question = {dispatched ? QUESTION_DISPATCH : QUESTION_FUNCTION, .method = method};
    interpreted_write(self, dispatched ? VM_OP_DISPATCH : VM_OP_CALL, has_receiver, method->parameter_words,
                      interpreted_question(self, question));
}

static void write_number(interpreted_writer *self, java_kind kind, uint64_t bits)
{
    for (unsigned i = 0; i < java_kind_words(kind); i++)
        interpreted_write(self, VM_OP_CONSTANT, 0, 0, (uint32_t)(bits >> 32 * i));
}

static vm_type type_of(java_kind kind)
{
    return kind == JAVA_CHAR ? VM_TYPE_CHAR : (vm_type)java_kind_shift(kind);
}

static void write_get(interpreted_writer *self, java_kind kind, uint32_t offset)
{
    vm_type type = type_of(kind);
    interpreted_write(self, type == VM_TYPE_WORD ? VM_OP_GET_WORD : VM_OP_GET_FIELD, type, 0, offset);
}

/* The second instruction stays, for jumps to it and for backtraces. */
static void fuse_load_and_get(interpreted_writer *self)
{
    if (self->status != SITU_OK)
        return;
    interpreted_cell *last = &self->code->cells.items[self->code->cells.count - 1];
    bool follows_instruction = self->code->places.items[self->code->cells.count - 2].method;
    if (follows_instruction && last->instruction.operation == VM_OP_GET_WORD &&
        last[-1].instruction.operation == VM_OP_LOAD) {
        last[-1].instruction.operation = VM_OP_LOAD_FIELD;
        last[-1].instruction.value = last->instruction.value;
    }
}

static void write_get_static(interpreted_writer *self, java_field *field)
{
    uint64_t bits;
    if (java_static_constant(field, &bits)) {
        write_number(self, field->kind, bits);
    } else if (field->kind == JAVA_REFERENCE && field->access & JAVA_FINAL) {
        push_answer(self, (java_question){QUESTION_STATIC_VALUE, .field = field});
    } else {
        push_answer(self, (java_question){QUESTION_STATIC_READ, .field = field});
        write_get(self, field->kind, VM_ELEMENTS_OFFSET);
    }
}

static situ_status write_field_access(interpreted_writer *self, const java_instruction *instruction,
                                      situ_error *cause)
{
    java_field *field;
    SITU_TRY(java_resolve_device_field(self->place.method->owner, instruction->index, &field, cause));
    if (field->access & JAVA_STATIC)
        initialize(self, field->owner);
    if (instruction->opcode == BC_GETFIELD) {
        write_get(self, field->kind, field->offset);
        fuse_load_and_get(self);
    } else if (instruction->opcode == BC_PUTFIELD) {
        interpreted_write(self, VM_OP_PUT_FIELD, type_of(field->kind), 0, field->offset);
    } else if (instruction->opcode == BC_GETSTATIC) {
        write_get_static(self, field);
    } else {
        interpreted_write(self, VM_OP_PUT_STATIC, type_of(field->kind), 0,
                          interpreted_question(self, (java_question){QUESTION_STATIC_WRITE, .field = field}));
    }
    return SITU_OK;
}

static situ_status write_invoke(interpreted_writer *self, const java_instruction *instruction,
                                situ_error *cause)
{
    java_call call;
    SITU_TRY(
        java_resolve_call(self->place.method->owner, instruction->opcode, instruction->index, &call, cause));
    interpreted_write_call(self, call.method, call.dispatched);
    return SITU_OK;
}

static situ_status write_constant(interpreted_writer *self, uint16_t index, situ_error *cause)
{
    java_constant constant;
    SITU_TRY(java_resolve_constant(self->place.method->owner, index, &constant, cause));
    if (constant.kind != JAVA_REFERENCE)
        write_number(self, constant.kind, constant.bits);
    else if (constant.class)
        interpreted_write(self, VM_OP_ASK, true, constant.class->number, VM_ASK_MIRROR);
    else
        push_answer(self, (java_question){QUESTION_STRING, .text = constant.text});
    return SITU_OK;
}

static situ_status write_new_array(interpreted_writer *self, java_class *component, situ_error *cause)
{
    java_class *array;
    SITU_TRY(java_array_of(component, &array, cause));
    interpreted_write(self, VM_OP_NEW_ARRAYS, 1, array->number, 0);
    return SITU_OK;
}

static situ_status write_class_use(interpreted_writer *self, const java_instruction *instruction,
                                   situ_error *cause)
{
    java_class *class;
    SITU_TRY(java_resolve_class(self->place.method->owner, instruction->index, &class, cause));
    if (instruction->opcode == BC_ANEWARRAY)
        return write_new_array(self, class, cause);
    if (instruction->opcode == BC_NEW && class->has_one_instance)
        interpreted_write(self, VM_OP_ASK, true, class->number, VM_ASK_SOLE_INSTANCE);
    else if (instruction->opcode == BC_NEW)
        interpreted_write_new(self, class);
    else if (instruction->opcode == BC_MULTIANEWARRAY)
        interpreted_write(self, VM_OP_NEW_ARRAYS, (uint32_t)instruction->value, class->number, 0);
    else
        interpreted_write(self, instruction->opcode == BC_CHECKCAST ? VM_OP_CAST : VM_OP_INSTANCE_OF, 0,
                          class->number,
                          interpreted_question(self, (java_question){QUESTION_SUBTYPE, .class = class}));
    return SITU_OK;
}

static void note_jump(interpreted_writer *self)
{
    if (self->status == SITU_OK && !vector_push(&self->jumps, self->code->cells.count - 1))
        self->status = situ_fail_memory(self->error);
}

static void write_jump(interpreted_writer *self, vm_operation operation, uint32_t outcomes, uint32_t target)
{
    interpreted_write(self, operation, outcomes, 0, target);
    note_jump(self);
}

static void write_switch(interpreted_writer *self, const java_instruction *instruction)
{
    interpreted_write(self, VM_OP_SWITCH, 0, instruction->case_count, instruction->target);
    note_jump(self);
    java_frame place = self->place;
    self->place.method = NULL;
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        vm_case next;
        java_switch_case(place.method, instruction, i, &next.key, &next.target);
        interpreted_write_cell(self, (interpreted_cell){.switch_case = next});
        note_jump(self);
    }
    self->place = place;
}

static bool is_in(java_opcode opcode, java_opcode first, java_opcode last)
{
    return opcode >= first && opcode <= last;
}

/* The JVM numbers the variants of an instruction in a row. False for an instruction of no such family. */
static bool write_family(interpreted_writer *self, const java_instruction *instruction)
{
    static const uint8_t outcomes[] = {VM_IF_EQUAL,   VM_IF_LESS | VM_IF_GREATER,
                                       VM_IF_LESS,    VM_IF_EQUAL | VM_IF_GREATER,
                                       VM_IF_GREATER, VM_IF_LESS | VM_IF_EQUAL};
    static const char elements[] = "IJFDLBCS";
    static const struct {
        java_kind kind;
        uint64_t bits;
    } constants[] = {{JAVA_LONG, 0},
                     {JAVA_LONG, 1},
                     {JAVA_FLOAT, 0},
                     {JAVA_FLOAT, 0x3f800000},
                     {JAVA_FLOAT, 0x40000000},
                     {JAVA_DOUBLE, 0},
                     {JAVA_DOUBLE, 0x3ff0000000000000}};
    java_opcode opcode = instruction->opcode;
    const java_opcode_info *info = &java_opcodes[opcode];
    uint32_t locals = self->place.method->max_locals;
    uint32_t slot = locals - instruction->index;
    if (is_in(opcode, BC_LCONST_0, BC_DCONST_1))
        write_number(self, constants[opcode - BC_LCONST_0].kind, constants[opcode - BC_LCONST_0].bits);
    else if (is_in(opcode, BC_ILOAD, BC_ALOAD))
        for (int i = 0; i < info->given_words; i++)
            interpreted_write(self, VM_OP_LOAD, 0, slot - (uint32_t)i, 0);
    else if (is_in(opcode, BC_ISTORE, BC_ASTORE))
        for (int i = info->taken_words; i--;)
            interpreted_write(self, VM_OP_STORE, 0, slot - (uint32_t)i, 0);
    else if (is_in(opcode, BC_IALOAD, BC_SALOAD))
        interpreted_write(self, VM_OP_GET_ELEMENT, type_of(elements[opcode - BC_IALOAD]), 0, 0);
    else if (is_in(opcode, BC_IASTORE, BC_SASTORE))
        interpreted_write(self, VM_OP_PUT_ELEMENT, type_of(elements[opcode - BC_IASTORE]),
                          opcode == BC_AASTORE, 0);
    else if (is_in(opcode, BC_POP, BC_POP2))
        interpreted_write(self, VM_OP_POP, 0, (uint32_t)info->taken_words, 0);
    else if (is_in(opcode, BC_DUP_X1, BC_DUP2_X2))
        interpreted_write(self, VM_OP_INSERT, 1 + (opcode - BC_DUP) / 3, (opcode - BC_DUP) % 3, 0);
    else if (is_in(opcode, BC_IFEQ, BC_IFLE))
        write_jump(self, VM_OP_IF_ZERO, outcomes[opcode - BC_IFEQ], instruction->target);
    else if (is_in(opcode, BC_IFNULL, BC_IFNONNULL))
        write_jump(self, VM_OP_IF_ZERO, outcomes[opcode - BC_IFNULL], instruction->target);
    else if (is_in(opcode, BC_IF_ICMPEQ, BC_IF_ACMPNE))
        write_jump(self, VM_OP_IF_COMPARE, outcomes[(opcode - BC_IF_ICMPEQ) % 6], instruction->target);
    else if (is_in(opcode, BC_IRETURN, BC_RETURN))
        interpreted_write(self, VM_OP_RETURN, (uint32_t)info->taken_words, locals, 0);
    else
        return false;
    return true;
}

/* False for an instruction that has an operand. */
static bool write_plain(interpreted_writer *self, java_opcode opcode)
{
#define AS_ROW(name) [BC_##name] = VM_OP_##name,
    static const uint8_t operations[JAVA_OPCODE_COUNT] = {[BC_DUP] = VM_OP_DUP,
                                                          [BC_ARRAYLENGTH] = VM_OP_LENGTH,
                                                          [BC_ATHROW] = VM_OP_THROW,
                                                          [BC_MONITORENTER] =
                                                              VM_OP_CHECK_NULL, /* a device has one thread */
                                                          [BC_MONITOREXIT] = VM_OP_CHECK_NULL,
                                                          VM_ARITHMETIC(AS_ROW)};
    if (operations[opcode])
        interpreted_write(self, operations[opcode], 0, 0, 0);
    return operations[opcode];
}

static situ_status write_other(interpreted_writer *self, const java_instruction *instruction,
                               situ_error *cause)
{
    uint32_t slot = self->place.method->max_locals - instruction->index;
    switch (instruction->opcode) {
    case BC_NOP:
        interpreted_write(self, VM_OP_POP, 0, 0, 0);
        break;
    case BC_ACONST_NULL:
        write_number(self, JAVA_REFERENCE, 0);
        break;
    case BC_SIPUSH:
        write_number(self, JAVA_INT, (uint32_t)instruction->value);
        break;
    case BC_IINC:
        interpreted_write(self, VM_OP_INCREMENT, 0, slot, (uint32_t)instruction->value);
        break;
    case BC_SWAP:
        interpreted_write(self, VM_OP_INSERT, 1, 1, 0);
        interpreted_write(self, VM_OP_POP, 0, 1, 0);
        break;
    case BC_GOTO:
        write_jump(self, VM_OP_GOTO, 0, instruction->target);
        break;
    case BC_JSR:
        write_jump(self, VM_OP_JSR, 0, instruction->target);
        break;
    case BC_RET:
        interpreted_write(self, VM_OP_RET, 0, slot, 0);
        break;
    case BC_TABLESWITCH:
    case BC_LOOKUPSWITCH:
        write_switch(self, instruction);
        break;
    case BC_LDC:
        return write_constant(self, instruction->index, cause);
    case BC_NEWARRAY:
        return write_new_array(self, java_primitive_class(self->world, (java_kind)instruction->value), cause);
    default:
        if (is_in(instruction->opcode, BC_GETSTATIC, BC_PUTFIELD))
            return write_field_access(self, instruction, cause);
        if (is_in(instruction->opcode, BC_INVOKEVIRTUAL, BC_INVOKEDYNAMIC))
            return write_invoke(self, instruction, cause);
        return write_class_use(self, instruction, cause);
    }
    return SITU_OK;
}

void interpreted_write_instruction(interpreted_writer *self, const java_instruction *instruction)
{
    situ_error cause;
    if (!write_plain(self, instruction->opcode) && !write_family(self, instruction) &&
        write_other(self, instruction, &cause) != SITU_OK)
        interpreted_write(self, VM_OP_ASK, false, 0, interpreted_failure(self, &cause));
}
