/* Instructions that only compute. */
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/operands.h"
#include "bytecode/classfile/resolve.h"
#include "compiler/nests/lift/lifter.h"

void lifter_refuse(lifter *self, const char *what, const char *name)
{
    int32_t line = java_method_line(self->method, self->instruction.offset);
    const char *space = *name ? " " : "";
    if (self->caller || line < 0)
        graph_refuse(self->graph, "%s %s%s%s", self->method->name, what, space, name);
    else
        graph_refuse(self->graph, "line %d %s%s%s", line, what, space, name);
}

static void push_word(lifter *self, nest_node *value)
{
    if (self->current->depth < self->method->max_stack)
        self->current->values[lifter_stack_base(self) + self->current->depth++] = value;
    else
        lifter_refuse(self, "overflows its operand stack", "");
}

static nest_node *pop_word(lifter *self)
{
    return self->current->depth ? self->current->values[lifter_stack_base(self) + --self->current->depth]
                                : NULL;
}

void lifter_push(lifter *self, nest_node *value)
{
    push_word(self, value);
    if (java_kind_words(value->kind) == 2)
        push_word(self, NULL);
}

static nest_node *usable(lifter *self, nest_node *value, java_kind kind)
{
    if (value && value->kind == kind)
        return value;
    lifter_refuse(self, "uses an object that changes from one iteration or branch to another", "");
    return &self->graph->spare;
}

nest_node *lifter_pop(lifter *self, java_kind kind)
{
    if (java_kind_words(kind) == 2)
        pop_word(self);
    return usable(self, pop_word(self), lifter_register_kind(kind));
}

static nest_node *int_constant(lifter *self, int32_t value)
{
    return graph_constant(self->graph, JAVA_INT, value);
}

static void lift_constant(lifter *self)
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
        push_word(self, NULL); /* What takes the text gives the better reason. */
    else
        lifter_push(self, graph_constant(self->graph, constant.kind,
                                         constant.kind == JAVA_INT ? (int32_t)constant.bits
                                                                   : (int64_t)constant.bits));
}

static void lift_local(lifter *self)
{
    java_opcode opcode = self->instruction.opcode;
    nest_node **local = &self->current->values[self->instruction.index];
    if (opcode == BC_IINC)
        *local = graph_compute(self->graph, NEST_ADD, JAVA_INT, usable(self, *local, JAVA_INT),
                               int_constant(self, self->instruction.value));
    else if (opcode == BC_ALOAD)
        push_word(self, *local);
    else if (opcode == BC_ASTORE)
        *local = pop_word(self);
    else if (opcode < BC_ALOAD)
        lifter_push(self, usable(self, *local, java_family_kind(opcode - BC_ILOAD)));
    else
        *local = lifter_pop(self, java_family_kind(opcode - BC_ISTORE));
}

static void lift_shuffle(lifter *self)
{
    nest_node *taken[4] = {0};
    for (int i = 0; i < java_opcodes[self->instruction.opcode].taken_words; i++)
        taken[i] = pop_word(self);
    for (const char *word = java_shuffled_words(self->instruction.opcode); *word; word++)
        push_word(self, taken[*word - '0']);
}

static void lift_arithmetic(lifter *self)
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
    if ((operation == NEST_DIVIDE || operation == NEST_REMAINDER) && !nest_is_floating(kind))
        lift_stop_if(self, predicate_compare(nodes, NEST_EQUAL, right, graph_constant(nodes, kind, 0)));
    lifter_push(self, graph_compute(nodes, operation, kind, left, right));
}

static void lift_conversion(lifter *self)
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
    if (test >= 2 && nest_is_floating(left->kind) && tests_greater == nan_is_greater) {
        comparison = NEST_LESS_OR_EQUAL;
        is_swapped = !is_swapped;
        is_negated = !is_negated;
    }
    nest_node *holds =
        predicate_compare(nodes, comparison, is_swapped ? right : left, is_swapped ? left : right);
    return is_negated ? predicate_not(nodes, holds) : holds;
}

static void lift_if(lifter *self)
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
    lift_branch(self, passes(self->graph, test, left, right, opcode == BC_FCMPG || opcode == BC_DCMPG),
                self->instruction.target);
}

static void lift_jump(lifter *self)
{
    nest_node *value = self->instruction.opcode == BC_GOTO ? NULL : lifter_pop(self, JAVA_INT);
    for (uint32_t i = 0;
         value && i < self->instruction.case_count && self->current && !graph_failed(self->graph); i++) {
        int32_t key;
        uint32_t target;
        java_switch_case(self->method, &self->instruction, i, &key, &target);
        lift_branch(self, predicate_compare(self->graph, NEST_EQUAL, value, int_constant(self, key)), target);
    }
    if (self->current)
        lift_branch(self, graph_constant(self->graph, JAVA_BOOLEAN, true), self->instruction.target);
}

/* A return in a loop is one of its exits, so this is outside all of the helper's loops. */
static void lift_return(lifter *self)
{
    java_kind kind = self->method->result;
    alternative mine = {self->current->predicate, kind == JAVA_VOID ? NULL : lifter_pop(self, kind)};
    alternative earlier = self->returned;
    if (earlier.predicate && kind == JAVA_REFERENCE && mine.value != earlier.value)
        usable(self, NULL, kind);
    else if (earlier.predicate && mine.value)
        mine.value = graph_choose(self->graph, earlier, mine);
    if (earlier.predicate)
        mine.predicate = predicate_or(self->graph, earlier.predicate, mine.predicate);
    self->returned = mine;
    self->current = NULL;
}

static void refuse_instruction(lifter *self)
{
    java_opcode opcode = self->instruction.opcode;
    if ((opcode >= BC_NEW && opcode <= BC_ANEWARRAY) || opcode == BC_MULTIANEWARRAY)
        lifter_refuse(self, "allocates", "");
    else
        lifter_refuse(self, "works on objects, with the instruction", java_opcodes[opcode].name);
}

static void lift_nothing(lifter *self)
{
    (void)self;
}

void lift_instruction(lifter *self)
{
    /* Each family starts after the one before it. */
    static const struct {
        java_opcode last;
        void (*lift)(lifter *self);
    } families[] = {
        {BC_NOP, lift_nothing},
        {BC_ACONST_NULL, refuse_instruction},
        {BC_LDC2_W, lift_constant},
        {BC_ALOAD_3, lift_local},
        {BC_SALOAD, lift_host_array},
        {BC_ASTORE_3, lift_local},
        {BC_SASTORE, lift_host_array},
        {BC_SWAP, lift_shuffle},
        {BC_LXOR, lift_arithmetic},
        {BC_IINC, lift_local},
        {BC_I2S, lift_conversion},
        {BC_IF_ICMPLE, lift_if},
        {BC_IF_ACMPNE, refuse_instruction},
        {BC_GOTO, lift_jump},
        {BC_RET, refuse_instruction},
        {BC_LOOKUPSWITCH, lift_jump},
        {BC_RETURN, lift_return},
        {BC_PUTFIELD, lift_field},
        {BC_INVOKEDYNAMIC, lift_call},
        {BC_ANEWARRAY, refuse_instruction},
        {BC_ARRAYLENGTH, lift_host_array},
        {JAVA_OPCODE_COUNT, refuse_instruction},
    };
    size_t family = 0;
    while (self->instruction.opcode > families[family].last)
        family++;
    families[family].lift(self);
}
