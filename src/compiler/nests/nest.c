#include "compiler/nests/nest.h"

void nest_destroy(nest *self)
{
    if (!self)
        return;
    VECTOR_EACH (loop, &self->loops) {
        vector_release(&(*loop)->carried);
        vector_release(&(*loop)->body);
    }
    vector_release(&self->loops);
    vector_release(&self->nodes);
    vector_release(&self->before);
    vector_release(&self->inputs);
    vector_release(&self->arrays);
    vector_release(&self->assumptions);
    arena_release(&self->memory);
    free(self);
}

nest_operation nest_extreme_of(const nest_node *node)
{
    const nest_node *condition = node->operands[0];
    if (node->operation != NEST_CHOOSE || condition->operation != NEST_LESS ||
        java_kind_is_floating(node->kind))
        return node->operation;
    if (node->operands[1] == condition->operands[0] && node->operands[2] == condition->operands[1])
        return NEST_MIN;
    bool is_max = node->operands[1] == condition->operands[1] && node->operands[2] == condition->operands[0];
    return is_max ? NEST_MAX : NEST_CHOOSE;
}

int nest_test_sides(const nest_loop *loop, const nest_node *sides[2])
{
    const nest_node *test = loop->test;
    if (test->operation != NEST_CHOOSE || test->operands[0]->operation != NEST_LESS ||
        test->operands[1]->operation != NEST_CONSTANT || test->operands[2]->operation != NEST_CONSTANT)
        return -1;
    bool is_strict = nest_is_true(test->operands[1]);
    sides[0] = test->operands[0]->operands[!is_strict];
    sides[1] = test->operands[0]->operands[is_strict];
    return java_kind_is_floating(sides[0]->kind) ? -1 : is_strict;
}

static bool is_formula(const nest *self, const nest_node *node, int depth_left)
{
    if (node->kind != JAVA_INT)
        return false;
    if (node->operation == NEST_INPUT)
        return self->inputs.items[node->index].source <= NEST_FROM_FIELD;
    bool is_arithmetic = (node->operation >= NEST_ADD && node->operation <= NEST_REMAINDER) ||
                         node->operation == NEST_AND || node->operation == NEST_XOR;
    return node->operation == NEST_CONSTANT ||
           (is_arithmetic && depth_left && is_formula(self, node->operands[0], depth_left - 1) &&
            is_formula(self, node->operands[1], depth_left - 1));
}

bool nest_is_formula(const nest *self, const nest_node *node)
{
    enum { MAX_DEPTH = 4 };
    return is_formula(self, node, MAX_DEPTH);
}

int32_t nest_formula_value(const nest_node *node, const uint64_t *inputs)
{
    if (!node->operand_count)
        return (int32_t)(node->operation == NEST_INPUT ? inputs[node->index] : node->bits);
    int64_t left = nest_formula_value(node->operands[0], inputs);
    int64_t right = nest_formula_value(node->operands[1], inputs);
    switch (node->operation) {
    case NEST_ADD:
        return (int32_t)(left + right);
    case NEST_SUBTRACT:
        return (int32_t)(left - right);
    case NEST_MULTIPLY:
        return (int32_t)(left * right);
    case NEST_DIVIDE:
        return right ? (int32_t)(left / right) : 0;
    case NEST_REMAINDER:
        return right ? (int32_t)(left % right) : 0;
    default:
        return (int32_t)(node->operation == NEST_AND ? left & right : left ^ right);
    }
}

size_t nest_uses(const nest_node *node, const nest_node *uses[NEST_MAX_USES])
{
    const nest_node *others[] = {node->predicate, node->stored ? node->stored : node->next,
                                 node->inner ? node->inner->test : NULL,
                                 node->inner ? node->inner->again : NULL};
    size_t count = 0;
    for (uint32_t i = 0; i < node->operand_count; i++)
        uses[count++] = node->operands[i];
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        if (others[i])
            uses[count++] = others[i];
    }
    if (node->loop && node->loop->depth)
        uses[count++] = node->loop->node;
    return count;
}

void nest_mark_uses(const nest *self, bool *is_marked)
{
    for (bool looks_again = true; looks_again;) {
        looks_again = false;
        for (size_t number = self->nodes.count; number-- > 0;) {
            const nest_node *uses[NEST_MAX_USES];
            size_t count = is_marked[number] ? nest_uses(self->nodes.items[number], uses) : 0;
            for (size_t i = 0; i < count; i++) {
                looks_again |= !is_marked[uses[i]->number] && uses[i]->number > number;
                is_marked[uses[i]->number] = true;
            }
        }
    }
}
