#include "bytecode/classfile/origins.h"

#include <string.h>

/* Bounds the work on absurd methods: each word that is copied and each instruction that is visited counts. */
enum { WORK_LIMIT = 4000000 };

typedef struct {
    const java_method *method;
    arena *memory;
    stack_origins **stacks;
    stack_origins *current;
    size_t work;
    bool reached_more;
} analysis;

static int type_words(const char *type)
{
    return (int)java_kind_words(java_descriptor_kind(type));
}

static int argument_words(const char *descriptor)
{
    int words = 0;
    const char *type = *descriptor == '(' ? descriptor + 1 : NULL;
    for (; type && *type != ')'; type = java_descriptor_skip(type))
        words += type_words(type);
    return type ? words : JAVA_VARIES;
}

int origins_taken_words(const java_method *method, const java_instruction *instruction)
{
    java_opcode opcode = instruction->opcode;
    if (java_opcodes[opcode].taken_words != JAVA_VARIES)
        return java_opcodes[opcode].taken_words;
    if (opcode == BC_MULTIANEWARRAY)
        return instruction->value;
    const pool_entry *member = pool_member(method->owner, instruction->index);
    if (!member)
        return JAVA_VARIES;
    if (opcode == BC_PUTSTATIC || opcode == BC_PUTFIELD)
        return type_words(member->descriptor) + (opcode == BC_PUTFIELD);
    int words = argument_words(member->descriptor);
    return words + (words >= 0 && opcode != BC_INVOKESTATIC && opcode != BC_INVOKEDYNAMIC);
}

/* Only for an instruction whose taken words are known. */
static int given_words(const java_method *method, const java_instruction *instruction)
{
    java_opcode opcode = instruction->opcode;
    if (java_opcodes[opcode].given_words != JAVA_VARIES)
        return java_opcodes[opcode].given_words;
    if (opcode == BC_LDC)
        return method->code[instruction->offset] == BC_LDC2_W ? 2 : 1;
    const pool_entry *member = pool_member(method->owner, instruction->index);
    if (!member)
        return JAVA_VARIES;
    return type_words(opcode <= BC_GETFIELD ? member->descriptor
                                            : java_descriptor_result(member->descriptor));
}

static size_t stack_bytes(uint32_t depth)
{
    return sizeof(stack_origins) + (depth * sizeof(uint16_t));
}

static bool flow_to(analysis *self, uint32_t offset)
{
    const stack_origins *from = self->current;
    stack_origins *to = self->stacks[offset];
    self->work += from->depth + 1;
    if (self->work > WORK_LIMIT)
        return false;
    if (!to) {
        self->reached_more = true;
        self->stacks[offset] = arena_copy(self->memory, from, stack_bytes(from->depth));
        return self->stacks[offset];
    }
    if (to->depth != from->depth)
        return false;
    to->written_locals |= from->written_locals;
    for (uint32_t i = 0; i < to->depth; i++)
        if (to->origins[i] != from->origins[i])
            to->origins[i] = ORIGIN_UNKNOWN;
    return true;
}

static void give(uint16_t *words, const java_instruction *instruction, int taken, int given)
{
    if (instruction->opcode == BC_SWAP) {
        uint16_t lower = words[0];
        words[0] = words[1];
        words[1] = lower;
    } else if (instruction->opcode >= BC_DUP && instruction->opcode <= BC_DUP2_X2) {
        size_t copied = (size_t)(given - taken);
        memmove(words + copied, words, (size_t)taken * sizeof *words);
        memmove(words, words + taken, copied * sizeof *words);
    } else if (instruction->opcode != BC_CHECKCAST) {
        for (int i = 0; i < given; i++)
            words[i] = (uint16_t)instruction->offset;
    }
}

static bool execute(analysis *self, const java_instruction *instruction)
{
    const stack_origins *before = self->stacks[instruction->offset];
    int taken = origins_taken_words(self->method, instruction);
    int given = taken < 0 ? JAVA_VARIES : given_words(self->method, instruction);
    int kept = (int)before->depth - taken;
    if (given < 0 || kept < 0 || kept + given > self->method->max_stack)
        return false;
    memcpy(self->current, before, stack_bytes(before->depth));
    give(self->current->origins + kept, instruction, taken, given);
    self->current->depth = (uint32_t)(kept + given);
    if (instruction->opcode >= BC_ISTORE && instruction->opcode <= BC_ASTORE)
        for (int slot = instruction->index;
             slot < instruction->index + taken && slot < ORIGINS_TRACKED_LOCALS; slot++)
            self->current->written_locals |= UINT64_C(1) << slot;
    return true;
}

static bool step(analysis *self, const java_instruction *instruction)
{
    if (!execute(self, instruction))
        return false;
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        int32_t key;
        uint32_t target;
        java_switch_case(self->method, instruction, i, &key, &target);
        if (!flow_to(self, target))
            return false;
    }
    return (!java_has_target(instruction->opcode) || flow_to(self, instruction->target)) &&
           (!java_falls_through(instruction->opcode) || flow_to(self, instruction->next));
}

static bool seed(analysis *self)
{
    if (!flow_to(self, 0))
        return false;
    self->current->depth = 1;
    self->current->origins[0] = ORIGIN_UNKNOWN;
    for (uint32_t i = 0; i < self->method->handler_count; i++)
        if (!flow_to(self, self->method->handlers[i].target))
            return false;
    return true;
}

stack_origins **origins_find(const java_method *method, uint32_t goal, arena *memory)
{
    analysis self = {.method = method, .memory = memory};
    self.stacks = ARENA_NEW(memory, stack_origins *, method->code_bytes);
    self.current = arena_allocate(memory, 1, stack_bytes(method->max_stack + 1));
    if (!self.stacks || !self.current || !seed(&self))
        return NULL;
    while (self.reached_more && self.work <= WORK_LIMIT) {
        self.reached_more = false;
        for (uint32_t offset = 0; offset < method->code_bytes; self.work++) {
            if (offset == goal && self.stacks[goal])
                return self.stacks;
            java_instruction instruction = java_decode(method, offset);
            if (self.stacks[offset] && !step(&self, &instruction))
                return NULL;
            offset = instruction.next;
        }
    }
    return NULL;
}
