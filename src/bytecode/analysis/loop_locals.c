/*
 * Each word on the stack is labelled with the instruction that pushed it (labels.h). A local is a sum, or
 * indexed, if every load of it is taken by an instruction of the right pattern. So the loads and the matches
 * are counted, and a load that is duplicated or merged finds no match.
 */
#include "bytecode/analysis/loop_locals.h"

#include "bytecode/analysis/labels.h"
#include "bytecode/classfile/resolve.h"

typedef struct {
    uint32_t loads, stores, increments, sums, indexings;
} local_counts;

typedef struct {
    const java_method *method;
    labelling pushers;
    local_counts *counts;
    bool *is_matched; /* for each offset */
    loop_locals *out;
} finder;

static word_label label_pusher(void *context, const java_instruction *instruction, labelled_frame *frame,
                               word_label *operands)
{
    (void)context;
    (void)frame;
    (void)operands;
    return (word_label)instruction->offset;
}

static bool is_load(java_opcode opcode)
{
    return opcode >= BC_ILOAD && opcode <= BC_ALOAD;
}

/* Its opcode is NOP if the word may come from several. */
static java_instruction pusher_of(const finder *self, const java_instruction *instruction, int position)
{
    word_label offset = labels_of_operand(&self->pushers, instruction, position);
    return offset == LABEL_MIXED ? (java_instruction){.opcode = BC_NOP} : java_decode(self->method, offset);
}

static bool loads(java_instruction instruction, uint32_t local)
{
    return is_load(instruction.opcode) && instruction.index == local;
}

static bool is_duplicated(const finder *self, const java_instruction *load)
{
    java_opcode next = java_decode(self->method, load->next).opcode;
    return next >= BC_DUP && next <= BC_DUP2_X2;
}

static bool is_updated_between(const finder *self, const java_instruction *load,
                               const java_instruction *store)
{
    for (java_instruction at = *load; at.offset < store->offset; at = java_decode(self->method, at.next))
        if ((at.opcode == BC_IINC || java_stores_local(at.opcode)) && at.index == store->index)
            return true;
    return false;
}

/* For a store: whether it is `x = x + y`, `x = y + x` or `x = x - y`, with nothing after the sum. */
static bool stores_sum(const finder *self, const java_instruction *store)
{
    java_instruction sum = pusher_of(self, store, 0);
    bool adds = sum.opcode == BC_IADD || sum.opcode == BC_LADD;
    if ((!adds && sum.opcode != BC_ISUB && sum.opcode != BC_LSUB) || sum.next != store->offset)
        return false;
    java_instruction old = pusher_of(self, &sum, 0);
    if (adds && !loads(old, store->index))
        old = pusher_of(self, &sum, sum.opcode == BC_LADD ? 2 : 1);
    return loads(old, store->index) && !is_duplicated(self, &old) && !is_updated_between(self, &old, store);
}

static int64_t step_of(const finder *self, const java_instruction *update)
{
    if (update->opcode == BC_IINC)
        return update->value;
    if (update->opcode != BC_LSTORE || !stores_sum(self, update))
        return 0;
    java_instruction sum = pusher_of(self, update, 0), step = pusher_of(self, &sum, 2);
    java_constant constant = {.bits = step.opcode == BC_LCONST_1};
    situ_error ignored;
    if (step.opcode == BC_LDC)
        (void)java_resolve_constant(self->method->owner, step.index, &constant, &ignored);
    return sum.opcode == BC_LADD ? (int64_t)constant.bits : 0;
}

/* The counter's update must be the last thing on the only way back. */
static void find_counter(finder *self, bytecode_loop loop)
{
    java_instruction before = {0}, update = {0};
    size_t ways_back = 0;
    for (java_instruction at = {.next = loop.start}; at.next < loop.end; before = at) {
        at = java_decode(self->method, at.next);
        for (uint32_t i = 0; i < java_successor_count(&at); i++) {
            uint32_t next = java_successor(self->method, &at, i);
            ways_back +=
                next == loop.start || (java_has_target(at.opcode) && next + 3 == loop.end && next != at.next);
        }
        update = at.opcode == BC_GOTO ? before : (java_instruction){0};
    }
    self->out->counter = update.index;
    self->out->step = ways_back == 1 ? step_of(self, &update) : 0;
    self->out->is_counted = self->out->step && loads(java_decode(self->method, loop.start), update.index);
}

/* `a[i] += x` takes one load twice, but reads and writes the same element. */
static void count_array_use(finder *self, const java_instruction *at)
{
    java_instruction array = pusher_of(self, at, 0);
    if (array.opcode != BC_ALOAD || self->is_matched[array.offset] || is_duplicated(self, &array))
        return;
    if (at->opcode == BC_ARRAYLENGTH || loads(pusher_of(self, at, 1), self->out->counter)) {
        self->counts[array.index].indexings++;
        self->is_matched[array.offset] = true;
    }
}

static void count(finder *self, const java_instruction *at)
{
    if (is_load(at->opcode)) {
        self->counts[at->index].loads++;
    } else if (at->opcode == BC_IINC) {
        self->counts[at->index].increments++;
    } else if (java_stores_local(at->opcode)) {
        self->counts[at->index].stores++;
        self->counts[at->index].sums += at->opcode != BC_ASTORE && stores_sum(self, at);
    } else if (java_loads_element(at->opcode) || java_stores_element(at->opcode) ||
               at->opcode == BC_ARRAYLENGTH) {
        count_array_use(self, at);
    }
}

static local_role role_of(const finder *self, uint32_t local, char kind)
{
    const local_counts *counts = &self->counts[local];
    if (kind == 'V')
        return LOCAL_FIXED;
    if (!counts->stores && !counts->increments)
        return kind == 'L' && counts->indexings == counts->loads ? LOCAL_INDEXED : LOCAL_FIXED;
    if (self->out->step && local == self->out->counter)
        return counts->stores + counts->increments == 1 ? LOCAL_COUNTER : LOCAL_CARRIED;
    bool is_sum =
        (kind == 'I' || kind == 'J') && counts->sums == counts->stores && counts->loads == counts->stores;
    return is_sum ? LOCAL_SUM : LOCAL_CARRIED;
}

bool loop_locals_find(const java_method *method, bytecode_loop loop, const char *kinds, arena *memory,
                      loop_locals *out)
{
    size_t local_count = strlen(kinds) > method->max_locals ? strlen(kinds) : method->max_locals;
    *out = (loop_locals){.roles = ARENA_NEW(memory, local_role, local_count + 1)};
    finder self = {method,
                   {.method = method, .rule = label_pusher, .exception = LABEL_MIXED},
                   ARENA_NEW(memory, local_counts, local_count + 1),
                   ARENA_NEW(memory, bool, method->code_bytes),
                   out};
    const bool *is_member = loops_members(method, loop, memory);
    if (!out->roles || !self.counts || !self.is_matched || !is_member ||
        !labels_run(&self.pushers, labels_start_all(&self.pushers, LABEL_MIXED, memory)))
        return false;
    find_counter(&self, loop);
    for (java_instruction at = {.next = loop.start}; at.next < loop.end;) {
        at = java_decode(method, at.next);
        if (is_member[at.offset - loop.start])
            count(&self, &at);
    }
    for (uint32_t local = 0; kinds[local]; local++)
        out->roles[local] = role_of(&self, local, kinds[local]);
    if (out->roles[out->counter] != LOCAL_COUNTER)
        out->step = out->is_counted = 0;
    return true;
}
