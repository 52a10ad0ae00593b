/*
 * Finds arrays that only pass data from one loop to the next, so that they need never reach the host:
 *
 *     double[] t = new double[n];          // the allocation, stored in a local
 *     for (...) t[i] = ...;                // the producer
 *     for (...) sum += t[i];               // the consumer
 *
 * From the store, the solver follows all paths, exceptional ones too, until the local is assigned again. Each
 * load of the local on them must lie in one of two outermost loops, or touch no element. The reference is
 * never copied, but by a for-each, so no other code can see the array.
 */
#include "bytecode/analysis/regions.h"

#include <string.h>

#include "base/text.h"
#include "bytecode/analysis/solver.h"
#include "bytecode/classfile/resolve.h"

enum { NO_LOOP = INT32_MAX };

typedef struct {
    const java_method *method;
    const bytecode_loop *loops;
    size_t loop_count;
    arena *memory;
} method_loops;

static bool calls_array_method(const java_method *method, const java_instruction *instruction,
                               const char *name)
{
    java_call call;
    situ_error ignored;
    return (instruction->opcode == BC_INVOKESTATIC || instruction->opcode == BC_INVOKEVIRTUAL) &&
           java_resolve_call(method->owner, (uint8_t)instruction->opcode, instruction->index, &call,
                             &ignored) == SITU_OK &&
           call.method->owner->is_platform && text_starts_with(call.method->owner->name, "situ/") &&
           strcmp(call.method->name, name) == 0;
}

static bool allocates(const java_method *method, const java_instruction *instruction)
{
    return instruction->opcode == BC_NEWARRAY || instruction->opcode == BC_MULTIANEWARRAY ||
           calls_array_method(method, instruction, "allocate");
}

/* What follows a load of the reference, if that touches no element. */
static bool is_harmless_use(const java_method *method, uint32_t offset)
{
    java_instruction use = java_decode(method, offset);
    if (use.opcode == BC_SIPUSH) {
        use = java_decode(method, use.next);
        return calls_array_method(method, &use, "dim");
    }
    return use.opcode == BC_ARRAYLENGTH || use.opcode == BC_IFNULL || use.opcode == BC_IFNONNULL ||
           calls_array_method(method, &use, "close") || calls_array_method(method, &use, "discard") ||
           calls_array_method(method, &use, "length");
}

/* The outermost loop around the offset that begins after the allocation. */
static uint32_t loop_around(const method_loops *self, uint32_t allocation, uint32_t offset)
{
    for (uint32_t i = 0; i < self->loop_count; i++) {
        if (self->loops[i].start > allocation && self->loops[i].start <= offset &&
            offset < self->loops[i].end)
            return i;
    }
    return NO_LOOP;
}

typedef struct {
    const method_loops *code;
    uint32_t allocation;
    intermediate found;
    bool is_of_copy;
} walk;

/* What only leaves a loop, as a `return` in it does, runs on the host even when the devices did all of it. */
static bool repeats(const method_loops *self, uint32_t loop, uint32_t offset)
{
    const bool *members = loops_members(self->method, self->loops[loop], self->memory);
    return members && members[offset - self->loops[loop].start];
}

/* False if there is a third user, or one outside a loop. */
static bool note_use(walk *self, uint32_t offset)
{
    intermediate *found = &self->found;
    uint32_t loop = loop_around(self->code, self->allocation, offset);
    if (loop == NO_LOOP || !repeats(self->code, loop, offset))
        return false;
    if (loop == found->producer || loop == found->consumer)
        return true;
    if (found->consumer != NO_LOOP)
        return false;
    found->consumer = loop < found->producer ? found->producer : loop;
    found->producer = loop < found->producer ? loop : found->producer;
    return true;
}

/* True if the loops can be reached without this allocation: the local may then hold another array. */
static bool can_be_entered(const java_method *method, uint32_t from, uint32_t to)
{
    for (uint32_t offset = 0; offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        for (uint32_t i = 0; i < java_successor_count(&instruction); i++) {
            uint32_t target = java_successor(method, &instruction, i);
            if ((offset < from || offset >= to) && target > from && target < to)
                return true;
        }
        offset = instruction.next;
    }
    return false;
}

/*
 * A for-each copies the array to another local, and sets a length and a counter. Gives the offset after that,
 * or 0.
 */
static uint32_t after_for_each_start(const java_method *method, uint32_t offset)
{
    static const java_opcode opcodes[] = {BC_ALOAD,  BC_ASTORE, BC_ALOAD, BC_ARRAYLENGTH,
                                          BC_ISTORE, BC_SIPUSH, BC_ISTORE};
    for (size_t i = 0; i < sizeof opcodes / sizeof *opcodes; i++) {
        if (offset >= method->code_bytes || java_decode(method, offset).opcode != opcodes[i])
            return 0;
        offset = java_decode(method, offset).next;
    }
    return offset;
}

static bool follow(walk *self, uint32_t offset);

/* A copy that only the loop after it uses counts as a use by that loop. */
static bool note_load(walk *self, const java_instruction *load)
{
    const method_loops *code = self->code;
    uint32_t start = after_for_each_start(code->method, load->offset);
    uint32_t loop = start ? loop_around(code, self->allocation, start) : NO_LOOP;
    if (loop == NO_LOOP || code->loops[loop].start != start || self->is_of_copy)
        return note_use(self, load->offset);
    java_instruction store = java_decode(code->method, load->next);
    walk copy = {code, store.offset, {store.index, loop, loop}, .is_of_copy = true};
    return follow(&copy, store.next) && !can_be_entered(code->method, load->offset, code->loops[loop].end) &&
           note_use(self, start);
}

static step_outcome note_instruction(void *context, const java_instruction *instruction, void *state)
{
    (void)state;
    walk *self = context;
    if (instruction->index != self->found.local)
        return STEP_CONTINUES;
    if (java_stores_local(instruction->opcode))
        return STEP_ENDS_PATH;
    bool is_use = instruction->opcode == BC_ALOAD && !is_harmless_use(self->code->method, instruction->next);
    return !is_use || note_load(self, instruction) ? STEP_CONTINUES : STEP_FAILS;
}

static bool follow(walk *self, uint32_t offset)
{
    flow_problem problem = {
        .method = self->code->method, .context = self, .step = note_instruction, .follows_exceptions = true};
    solver paths;
    return solver_start(&paths, problem, self->code->memory) && solver_add(&paths, offset, NULL) &&
           solver_run(&paths, SOLVER_NO_GOAL) && self->found.consumer != NO_LOOP;
}

static bool is_stored_between(const java_method *method, uint32_t local, uint32_t offset, uint32_t end)
{
    while (offset < end) {
        java_instruction instruction = java_decode(method, offset);
        if (instruction.opcode == BC_ASTORE && instruction.index == local)
            return true;
        offset = instruction.next;
    }
    return false;
}

/* Without memory it finds none, and the array simply crosses. */
static bool find_users(walk *self, const java_instruction *store)
{
    const java_method *method = self->code->method;
    if (!follow(self, store->next))
        return false;
    uint32_t end = self->code->loops[self->found.consumer].end;
    return !can_be_entered(method, self->allocation, end) &&
           !is_stored_between(method, store->index, store->next, end);
}

bool regions_find(const java_method *method, const bytecode_loop *loops, size_t loop_count,
                  intermediates *out)
{
    bool has_memory = true;
    java_instruction last = java_decode(method, 0);
    while (has_memory && last.next < method->code_bytes) {
        java_instruction instruction = java_decode(method, last.next);
        arena memory = {0};
        const method_loops code = {method, loops, loop_count, &memory};
        walk self = {&code, last.offset, .found = {instruction.index, NO_LOOP, NO_LOOP}};
        if (instruction.opcode == BC_ASTORE && allocates(method, &last) && find_users(&self, &instruction))
            has_memory = vector_push(out, self.found);
        arena_release(&memory);
        last = instruction;
    }
    return has_memory;
}
