#include "partition/nest.h"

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

size_t nest_uses(const nest_node *node, const nest_node *uses[NEST_MAX_USES])
{
    const nest_node *others[] = {node->guard, node->stored ? node->stored : node->next,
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
