#include "compiler/nests/regions.h"

#include <string.h>

#include "bytecode/classfile/world.h"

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
           call.method->owner->is_platform &&
           strncmp(call.method->owner->name, "situ/", strlen("situ/")) == 0 &&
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

/* A walk along all paths from the store, exceptional ones too, as far as the local keeps the array. */
typedef struct {
    const method_loops *code;
    uint32_t allocation;
    intermediate found;
    bool is_of_copy;
    bool *is_seen;
    uint32_t *pending;
    size_t pending_count;
} walk;

static void reach(walk *self, uint32_t offset)
{
    if (offset < self->code->method->code_bytes && !self->is_seen[offset]) {
        self->is_seen[offset] = true;
        self->pending[self->pending_count++] = offset;
    }
}

static bool start_walk(walk *self, uint32_t offset)
{
    self->is_seen = ARENA_NEW(self->code->memory, bool, self->code->method->code_bytes);
    self->pending = ARENA_NEW(self->code->memory, uint32_t, self->code->method->code_bytes);
    if (self->is_seen && self->pending)
        reach(self, offset);
    return self->pending_count;
}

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

/* A for-each copies the array to another local, and sets a length and a counter. Gives the offset after that,
 * or 0. */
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

static bool follow(walk *self);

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
    return start_walk(&copy, store.next) && follow(&copy) &&
           !can_be_entered(code->method, load->offset, code->loops[loop].end) && note_use(self, start);
}

static bool follow(walk *self)
{
    const java_method *method = self->code->method;
    while (self->pending_count) {
        java_instruction instruction = java_decode(method, self->pending[--self->pending_count]);
        bool is_of_local = instruction.index == self->found.local;
        if (is_of_local && instruction.opcode >= BC_ISTORE && instruction.opcode <= BC_ASTORE)
            continue;
        if (is_of_local && instruction.opcode == BC_ALOAD && !is_harmless_use(method, instruction.next) &&
            !note_load(self, &instruction))
            return false;
        for (uint32_t i = 0; i < java_successor_count(&instruction); i++)
            reach(self, java_successor(method, &instruction, i));
        for (const java_handler *handler = method->handlers;
             handler && handler < method->handlers + method->handler_count; handler++) {
            if (instruction.offset >= handler->start && instruction.offset < handler->end)
                reach(self, handler->target);
        }
    }
    return self->found.consumer != NO_LOOP;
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
    if (!start_walk(self, store->next) || !follow(self))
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
