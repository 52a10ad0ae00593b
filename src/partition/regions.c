#include "partition/regions.h"

#include <string.h>

#include "classfile/world.h"

enum { NO_LOOP = INT32_MAX };

typedef struct {
    const java_method *method;
    const bytecode_loop *loops;
    size_t loop_count;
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
           calls_array_method(method, &use, "close") || calls_array_method(method, &use, "length");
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

/* False if there is a third user, or one outside a loop. */
static bool note_use(walk *self, uint32_t offset)
{
    intermediate *found = &self->found;
    uint32_t loop = loop_around(self->code, self->allocation, offset);
    if (loop == NO_LOOP || loop == found->producer || loop == found->consumer)
        return loop != NO_LOOP;
    if (found->consumer != NO_LOOP)
        return false;
    found->consumer = loop < found->producer ? found->producer : loop;
    found->producer = loop < found->producer ? loop : found->producer;
    return true;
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
            !note_use(self, instruction.offset))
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

static bool find_users(walk *self, const java_instruction *allocation, const java_instruction *store)
{
    const java_method *method = self->code->method;
    memset(self->is_seen, 0, method->code_bytes);
    self->allocation = allocation->offset;
    self->found = (intermediate){store->index, NO_LOOP, NO_LOOP};
    self->pending_count = 0;
    reach(self, store->next);
    if (!follow(self))
        return false;
    uint32_t end = self->code->loops[self->found.consumer].end;
    return !can_be_entered(method, allocation->offset, end) &&
           !is_stored_between(method, store->index, store->next, end);
}

bool regions_find(const java_method *method, const bytecode_loop *loops, size_t loop_count,
                  intermediates *out)
{
    const method_loops code = {method, loops, loop_count};
    walk self = {.code = &code,
                 .is_seen = malloc(method->code_bytes),
                 .pending = calloc(method->code_bytes, sizeof(uint32_t))};
    bool has_memory = self.is_seen && self.pending;
    java_instruction last = java_decode(method, 0);
    while (has_memory && last.next < method->code_bytes) {
        java_instruction instruction = java_decode(method, last.next);
        if (instruction.opcode == BC_ASTORE && allocates(method, &last) &&
            find_users(&self, &last, &instruction))
            has_memory = vector_push(out, self.found);
        last = instruction;
    }
    free(self.pending);
    free(self.is_seen);
    return has_memory;
}
