/*
 * A method becomes a row of 8-byte cells: a header, its exception handlers, and its instructions
 * (interpreted_writer.h). Jumps are first written with their offsets in the bytecode. When every instruction
 * has its address, they are patched and the handlers are filled in.
 *
 * A method that the runtime or the host implements becomes a stub of one instruction and a return. A getter
 * of one word gets no cells at all: its answer is the field's offset, which the interpreter tells from an
 * address by its size.
 */
#include "runtime/engine/interpreted_method.h"

#include <string.h>

#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/substitutes.h"
#include "bytecode/classfile/world.h"
#include "runtime/engine/interpreted_writer.h"

enum {
    HANDLER_CELLS = sizeof(vm_handler) / sizeof(interpreted_cell),
    MAX_HANDLERS = UINT16_MAX / sizeof(vm_handler)
};

static void write_header(interpreted_writer *self, uint32_t argument_words, uint32_t local_words,
                         uint32_t stack_words, uint32_t handler_count)
{
    /* One more for a swap. */
    uint32_t frame_words = local_words + VM_LINK_WORDS + stack_words + 1;
    vm_method header = {(uint16_t)argument_words, (uint16_t)local_words, (uint16_t)frame_words,
                        (uint16_t)(handler_count * sizeof(vm_handler))};
    if (frame_words > VM_MAX_FRAME_WORDS || handler_count > MAX_HANDLERS)
        self->status = situ_fail(self->error, SITU_LIMIT,
                                 "the interpreter takes methods of at most %d words of frame and %d handlers",
                                 VM_MAX_FRAME_WORDS, MAX_HANDLERS);
    interpreted_write_cell(self, (interpreted_cell){.method = header});
    for (uint32_t i = 0; i < handler_count * HANDLER_CELLS; i++)
        interpreted_write_cell(self, (interpreted_cell){.bits = 0});
}

static uint32_t catch_question(interpreted_writer *self, java_class *owner, uint16_t class_index)
{
    java_class *class;
    situ_error cause;
    if (!class_index)
        return 0;
    if (java_resolve_class(owner, class_index, &class, &cause) != SITU_OK)
        return interpreted_failure(self, &cause);
    return interpreted_question(self, (java_question){QUESTION_SUBTYPE, .class = class});
}

/* `addresses` gives the place in the bytecode area of each offset in the method. */
static void link_targets(interpreted_writer *self, const java_method *method, size_t header,
                         const uint32_t *addresses)
{
    interpreted_cell *cells = self->code->cells.items;
    VECTOR_EACH (jump, &self->jumps)
        cells[*jump].instruction.value = addresses[cells[*jump].instruction.value];
    for (size_t i = 0; i < method->handler_count; i++) {
        const java_handler *from = &method->handlers[i];
        vm_handler handler = {addresses[from->start], addresses[from->end], addresses[from->target],
                              catch_question(self, method->owner, from->class_index)};
        memcpy(&cells[header + 1 + i * HANDLER_CELLS], &handler, sizeof handler);
    }
}

static void write_bytecode(interpreted_writer *self, const java_method *method)
{
    uint32_t *addresses = calloc((size_t)method->code_bytes + 1, sizeof *addresses);
    if (!addresses) {
        self->status = situ_fail_memory(self->error);
        return;
    }
    size_t header = self->code->cells.count;
    write_header(self, method->parameter_words, method->max_locals, method->max_stack, method->handler_count);
    for (uint32_t offset = 0; offset < method->code_bytes && self->status == SITU_OK;) {
        java_instruction instruction = java_decode(method, offset);
        addresses[offset] = interpreted_address(self->code->cells.count);
        self->place = (java_frame){method, offset};
        interpreted_write_instruction(self, &instruction);
        offset = instruction.next;
    }
    addresses[method->code_bytes] = interpreted_address(self->code->cells.count);
    if (self->status == SITU_OK)
        link_targets(self, method, header, addresses);
    free(addresses);
}

/* A method of one instruction, which takes the arguments where they are. */
static void write_stub(interpreted_writer *self, const java_method *method, vm_operation operation,
                       uint32_t value)
{
    uint32_t result_words = java_kind_words(method->result);
    write_header(self, method->parameter_words, method->parameter_words, result_words, 0);
    interpreted_write(self, operation, result_words, method->parameter_words, value);
    interpreted_write(self, VM_OP_RETURN, result_words, method->parameter_words, 0);
}

static situ_status write_math(interpreted_writer *self, const java_method *method, vm_math_function function)
{
    uint32_t words = method->parameter_words, result_words = java_kind_words(method->result);
    write_header(self, words, words, result_words, 0);
    interpreted_write(self, VM_OP_MATH, function, words,
                      interpreted_question(self, (java_question){.kind = QUESTION_MATH}));
    interpreted_write(self, VM_OP_RETURN, result_words, words, 0);
    return self->status;
}

static situ_status write_native(interpreted_writer *self, const java_method *method)
{
#define AS_NAME(name) #name,
    static const char *const names[] = {VM_NATIVES(AS_NAME)};
    for (uint32_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(names[i], method->name) == 0) {
            write_stub(self, method, VM_OP_NATIVE, i);
            return self->status;
        }
    }
    return situ_fail(self->error, SITU_INTERNAL, "the interpreter has no native method %s", method->name);
}

static situ_status write_body(interpreted_writer *self, java_method *method)
{
    java_body body;
    SITU_TRY(java_method_body(method, &body, self->error));
    if (!java_method_give(method))
        return situ_fail_memory(self->error);
    if (body.kind == JAVA_BODY_UNSUPPORTED)
        return situ_fail(self->error, SITU_UNSUPPORTED, "%s", body.reason);
    vm_math_function function;
    if (jdk_math_function_of(method, &function))
        return write_math(self, method, function);
    if (body.kind == JAVA_BODY_RUNTIME)
        return write_native(self, body.method);
    if (body.kind == JAVA_BODY_BYTECODE) {
        write_bytecode(self, body.method);
        return self->status;
    }
    if (body.method->parameter_words >= VM_REPLY_WORDS)
        return situ_fail(self->error, SITU_LIMIT, "%s.%s runs on the host, and takes more than %d words",
                         method->owner->name, method->name, VM_REPLY_WORDS - 1);
    write_stub(self, body.method, VM_OP_HOST_CALL,
               interpreted_question(self, (java_question){QUESTION_HOST_CALL, .method = body.method}));
    return self->status;
}

/* The offset of the field that an instance method only returns, or 0. */
static uint32_t getter_offset(const java_method *method, const interpreted_cell *cells, size_t count)
{
    if (method->access & JAVA_STATIC || count != 4 || cells[0].method.local_words != 1 ||
        cells[1].instruction.operation != VM_OP_LOAD_FIELD ||
        cells[3].instruction.operation != VM_OP_RETURN || method->result == JAVA_VOID ||
        cells[1].instruction.value >= VM_FIRST_METHOD)
        return 0;
    return cells[1].instruction.value;
}

static void truncate_code(interpreted_code *code, size_t count)
{
    code->cells.count = code->places.count = count;
}

situ_status interpreted_add_method(interpreted_code *code, java_method *method, uint32_t *answer,
                                   situ_error *error)
{
    interpreted_writer writer = {code, method->owner->world, .error = error};
    size_t first = code->cells.count;
    situ_status status = write_body(&writer, method);
    vector_release(&writer.jumps);
    if (status != SITU_OK) {
        truncate_code(code, first);
        return status;
    }
    uint32_t offset = getter_offset(method, code->cells.items + first, code->cells.count - first);
    if (offset)
        truncate_code(code, first);
    *answer = offset ? offset : interpreted_address(first);
    return SITU_OK;
}

situ_status interpreted_add_entry(interpreted_code *code, java_method *method, java_class *class,
                                  uint32_t *answer, situ_error *error)
{
    interpreted_writer writer = {code, method->owner->world, .error = error};
    size_t first = code->cells.count;
    bool constructs = strcmp(method->name, "<init>") == 0;
    uint32_t words = method->parameter_words - constructs;
    write_header(&writer, words, words, words + 2, 0);
    if (constructs) {
        interpreted_write_new(&writer, class ? class : method->owner);
        interpreted_write(&writer, VM_OP_DUP, 0, 0, 0);
    }
    for (uint32_t slot = words; slot > 0; slot--)
        interpreted_write(&writer, VM_OP_LOAD, 0, slot, 0);
    interpreted_write_call(&writer, method, false);
    interpreted_write(&writer, VM_OP_EXIT, 0, 0, 0);
    if (writer.status == SITU_OK)
        *answer = interpreted_address(first);
    else
        truncate_code(code, first);
    return writer.status;
}
