/* Instructions that only compute. */
#include "compiler/nests/lift/values.h"

#include "bytecode/classfile/operands.h"
#include "bytecode/classfile/resolve.h"
#include "compiler/nests/lift/branches.h"

static nest_node *int_constant(lifter *self, int32_t value)
{
    return graph_constant(self->graph, JAVA_INT, value);
}

void lift_constant(lifter *self)
{
    static const int64_t small[] = {0, 1, 0, 0x3f800000, 0x40000000, 0, 0x3ff0000000000000};
    java_opcode opcode = self->instruction.opcode;
    java_constant constant;
    situ_error ignored;
    if (opcode == BC_SIPUSH)
        lifter_push(self, int_constant(self, self->instruction.value));
    else if (opcode != BC_LDC)
        lifter_push(self, graph_constant(self->graph, (java_kind) "JJFFFDD"[opcode - BC_LCONST_0],
                                         small[opcode - BC_LCONST_0]));
    else if (java_resolve_constant(self->method->owner, self->instruction.index, &constant, &ignored) !=
                 SITU_OK ||
             constant.kind == JAVA_REFERENCE)
        lifter_push_word(self, NULL); /* What takes the text gives the better reason. */
    else
        lifter_push(self, graph_constant(self->graph, constant.kind,
                                         constant.kind == JAVA_INT ? (int32_t)constant.bits
                                                                   : (int64_t)constant.bits));
}

void lift_local(lifter *self)
{
    java_opcode opcode = self->instruction.opcode;
    nest_node **local = &self->current->values[self->instruction.index];
    if (opcode == BC_IINC)
        *local = graph_compute(self->graph, NEST_ADD, JAVA_INT, lifter_usable(self, *local, JAVA_INT),
                               int_constant(self, self->instruction.value));
    else if (opcode == BC_ALOAD)
        lifter_push_word(self, *local);
    else if (opcode == BC_ASTORE)
        *local = lifter_pop_word(self);
    else if (opcode < BC_ALOAD)
        lifter_push(self, lifter_usable(self, *local, java_family_kind(opcode - BC_ILOAD)));
    else
        *local = lifter_pop(self, java_family_kind(opcode - BC_ISTORE));
}

void lift_shuffle(lifter *self)
{
    nest_node *taken[4] = {0};
    for (int i = 0; i < java_opcodes[self->instruction.opcode].taken_words; i++)
        taken[i] = lifter_pop_word(self);
    for (const char *word = java_shuffled_words(self->instruction.opcode); *word; word++)
        lifter_push_word(self, taken[*word - '0']);
}

void lift_arithmetic(lifter *self)
{
    graph *nodes = self->graph;
    java_opcode opcode = self->instruction.opcode;
    bool is_bitwise = opcode >= BC_ISHL;
    unsigned position = opcode - (is_bitwise ? BC_ISHL : BC_IADD);
    java_kind kind = java_family_kind(position % (is_bitwise ? 2 : 4));
    if (opcode >= BC_INEG && !is_bitwise) {
        lifter_push(self, graph_compute(nodes, NEST_NEGATE, kind, lifter_pop(self, kind), NULL));
        return;
    }
    nest_operation operation = is_bitwise ? NEST_SHIFT_LEFT + position / 2 : NEST_ADD + position / 4;
    nest_node *right = lifter_pop(self, is_bitwise && opcode < BC_IAND ? JAVA_INT : kind);
    nest_node *left = lifter_pop(self, kind);
    if ((operation == NEST_DIVIDE || operation == NEST_REMAINDER) && !java_kind_is_floating(kind))
        lifter_stop_if(self, predicate_compare(nodes, NEST_EQUAL, right, graph_constant(nodes, kind, 0)));
    lifter_push(self, graph_compute(nodes, operation, kind, left, right));
}

void lift_conversion(lifter *self)
{
    graph *nodes = self->graph;
    java_kind to = java_converted_to(self->instruction.opcode);
    nest_node *value = lifter_pop(self, java_converted_from(self->instruction.opcode));
    if (to == JAVA_CHAR) {
        value = graph_compute(nodes, NEST_AND, JAVA_INT, value, int_constant(self, UINT16_MAX));
    } else if (to == JAVA_BYTE || to == JAVA_SHORT) {
        nest_node *distance = int_constant(self, to == JAVA_BYTE ? 24 : 16);
        value = graph_compute(nodes, NEST_SHIFT_LEFT, JAVA_INT, value, distance);
        value = graph_compute(nodes, NEST_SHIFT_RIGHT, JAVA_INT, value, distance);
    } else {
        value = graph_compute(nodes, NEST_CONVERT, to, value, NULL);
    }
    lifter_push(self, value);
}

/* `test` counts from ifeq. Its odd ones are the opposites of the even ones. */
static nest_node *passes(graph *nodes, unsigned test, nest_node *left, nest_node *right, bool nan_is_greater)
{
    bool is_negated = test % 2;
    bool tests_greater = test / 2 == 2;
    nest_operation comparison = test < 2 ? NEST_EQUAL : NEST_LESS;
    bool is_swapped = tests_greater;
    if (test >= 2 && java_kind_is_floating(left->kind) && tests_greater == nan_is_greater) {
        comparison = NEST_LESS_OR_EQUAL;
        is_swapped = !is_swapped;
        is_negated = !is_negated;
    }
    nest_node *holds =
        predicate_compare(nodes, comparison, is_swapped ? right : left, is_swapped ? left : right);
    return is_negated ? predicate_not(nodes, holds) : holds;
}

void lift_if(lifter *self)
{
    java_opcode opcode = self->instruction.opcode;
    bool is_wide = opcode <= BC_DCMPG;
    java_kind kind = is_wide ? (java_kind) "JFFDD"[opcode - BC_LCMP] : JAVA_INT;
    nest_node *right = is_wide || opcode >= BC_IF_ICMPEQ ? lifter_pop(self, kind) : int_constant(self, 0);
    nest_node *left = lifter_pop(self, kind);
    if (is_wide) {
        self->instruction = java_decode(self->method, self->instruction.next);
        if (self->instruction.opcode < BC_IFEQ || self->instruction.opcode > BC_IFLE) {
            lifter_refuse(self, "keeps the result of a comparison", "");
            return;
        }
    }
    unsigned test = (self->instruction.opcode - BC_IFEQ) % (BC_IF_ICMPEQ - BC_IFEQ);
    branches_take(self, passes(self->graph, test, left, right, opcode == BC_FCMPG || opcode == BC_DCMPG),
                  self->instruction.target);
}

void lift_jump(lifter *self)
{
    nest_node *value = self->instruction.opcode == BC_GOTO ? NULL : lifter_pop(self, JAVA_INT);
    for (uint32_t i = 0;
         value && i < self->instruction.case_count && self->current && !graph_failed(self->graph); i++) {
        int32_t key;
        uint32_t target;
        java_switch_case(self->method, &self->instruction, i, &key, &target);
        branches_take(self, predicate_compare(self->graph, NEST_EQUAL, value, int_constant(self, key)),
                      target);
    }
    if (self->current)
        branches_take(self, graph_constant(self->graph, JAVA_BOOLEAN, true), self->instruction.target);
}

/* A return in a loop is one of its exits, so this is outside all of the helper's loops. */
void lift_return(lifter *self)
{
    java_kind kind = self->method->result;
    alternative mine = {self->current->predicate, kind == JAVA_VOID ? NULL : lifter_pop(self, kind)};
    alternative earlier = self->returned;
    if (earlier.predicate && kind == JAVA_REFERENCE && mine.value != earlier.value)
        lifter_usable(self, NULL, kind);
    else if (earlier.predicate && mine.value)
        mine.value = predicate_choose(self->graph, earlier, mine);
    if (earlier.predicate)
        mine.predicate = predicate_or(self->graph, earlier.predicate, mine.predicate);
    self->returned = mine;
    self->current = NULL;
}
