/*
 * The engine for the interpreter in vm/interpreter. A method is translated when the first device asks for it,
 * and appended to one list of cells (interpreted_code.h). A device is sent only the methods that it asks for,
 * but each at the address that its place in the list gives. So an answer, a jump or a word of a backtrace
 * means the same on every device.
 *
 * An entry is asked for twice. About no class, the answer is the interpreter's own machine code, which the
 * runtime calls as it would a compiled entry. That code then asks about Object, and gets a small method that
 * makes the call.
 */
#include "base/arena.h"
#include "base/table.h"
#include "bytecode/classfile/members.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/interpreted_method.h"
#include "vm/math/images.h"

typedef struct {
    uint32_t answer;
    size_t first_cell, cell_count;
    bool *sent; /* for each device */
} translation;

typedef struct {
    engine base;
    device_set *devices;
    loader *runtime;
    interpreted_code code;
    table translations; /* by method; an entry also by its class */
    VECTOR(device_transfer) transfers;
    arena memory;
    bool has_math;
    uint32_t math_unit;
} interpreted_engine;

/* With `entry`, gives the entry of the method instead. */
static situ_status translate(interpreted_engine *self, java_method *method, const java_question *entry,
                             translation **out, situ_error *error)
{
    const void *key[] = {method, entry ? entry->class : NULL, entry ? method : NULL};
    *out = table_get(&self->translations, (const void *)key, sizeof key);
    if (*out)
        return SITU_OK;
    translation made = {.first_cell = self->code.cells.count};
    SITU_TRY(entry ? interpreted_add_entry(&self->code, method, entry->class, &made.answer, error)
                   : interpreted_add_method(&self->code, method, &made.answer, error));
    made.cell_count = self->code.cells.count - made.first_cell;
    made.sent = ARENA_NEW(&self->memory, bool, device_set_facts(self->devices)->count);
    *out = ARENA_NEW(&self->memory, translation, 1);
    if (!made.sent || !*out || !table_put(&self->translations, (const void *)key, sizeof key, *out))
        return situ_fail_memory(error);
    **out = made;
    return SITU_OK;
}

static situ_status send(interpreted_engine *self, translation *method, const uint32_t *devices, size_t count,
                        situ_error *error)
{
    self->transfers.count = 0;
    for (size_t i = 0; i < count && method->cell_count; i++)
        if (!method->sent[devices[i]] &&
            !vector_push(&self->transfers,
                         (device_transfer){devices[i], self->code.cells.items + method->first_cell}))
            return situ_fail_memory(error);
    if (!self->transfers.count)
        return SITU_OK;
    SITU_TRY(device_write(self->devices, DEVICE_MEMORY, interpreted_address(method->first_cell),
                          method->cell_count * sizeof(interpreted_cell), self->transfers.items,
                          self->transfers.count, error));
    for (size_t i = 0; i < count; i++)
        method->sent[devices[i]] = true;
    return SITU_OK;
}

static situ_status answer_with_interpreter(const interpreted_engine *self, const uint32_t *devices,
                                           size_t count, uint64_t *answers, situ_error *error)
{
    for (size_t i = 0; i < count; i++)
        SITU_TRY(self->runtime->operations->address(self->runtime, LOADER_RUNTIME_UNIT, "vm_interpret_entry",
                                                    devices[i], &answers[i], error));
    return SITU_OK;
}

static situ_status answer_with_math(interpreted_engine *self, const uint32_t *devices, size_t count,
                                    uint64_t *answers, situ_error *error)
{
    loader *code = self->runtime;
    if (!self->has_math) {
        bool for_dpu = device_set_facts(self->devices)->architecture == DEVICE_ARCHITECTURE_DPU;
        const char *start = for_dpu ? math_dpu_s : math_cpu_o,
                   *end = for_dpu ? math_dpu_s_end : math_cpu_o_end;
        SITU_TRY(code->operations->add(code, start, (size_t)(end - start), &self->math_unit, error));
        self->has_math = true;
    }
    SITU_TRY(code->operations->install(code, self->math_unit, devices, count, error));
    for (size_t i = 0; i < count; i++)
        SITU_TRY(
            code->operations->address(code, self->math_unit, "vm_math_call", devices[i], &answers[i], error));
    return SITU_OK;
}

static situ_status answer(engine *base, const java_question *question, java_class *about,
                          const uint32_t *devices, size_t count, uint64_t *answers, situ_error *error)
{
    interpreted_engine *self = (interpreted_engine *)base;
    if (question->kind == QUESTION_MATH)
        return answer_with_math(self, devices, count, answers, error);
    bool is_entry = question->kind == QUESTION_ENTRY;
    if (is_entry && !about)
        return answer_with_interpreter(self, devices, count, answers, error);
    java_method *method = question->method;
    if (question->kind == QUESTION_DISPATCH)
        SITU_TRY(java_select_method(about, question->method, &method, error));
    translation *translated;
    SITU_TRY(translate(self, method, is_entry ? question : NULL, &translated, error));
    SITU_TRY(send(self, translated, devices, count, error));
    for (size_t i = 0; i < count; i++)
        answers[i] = translated->answer;
    return SITU_OK;
}

/* A word is the address of an instruction. */
static situ_status frames(engine *base, uint32_t device, uint64_t word, java_frames *out, situ_error *error)
{
    (void)device;
    const interpreted_code *code = &((interpreted_engine *)base)->code;
    uint64_t cell = (word - VM_FIRST_METHOD) / sizeof(interpreted_cell);
    if (cell < code->places.count && code->places.items[cell].method &&
        !vector_push(out, code->places.items[cell]))
        return situ_fail_memory(error);
    return SITU_OK;
}

static situ_status instantiated(engine *base, java_class *class, situ_error *error)
{
    (void)base, (void)class, (void)error;
    return SITU_OK;
}

situ_status engine_create_interpreted(java_world *world, device_set *devices, loader *code, engine **out,
                                      situ_error *error)
{
    static const engine_operations operations = {answer, frames, instantiated};
    (void)world;
    interpreted_engine *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    *self = (interpreted_engine){.base = {&operations}, .devices = devices, .runtime = code};
    *out = &self->base;
    return SITU_OK;
}
