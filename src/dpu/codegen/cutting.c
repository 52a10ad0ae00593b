/* Small functions share an overlay. One that is too large for any is cut, outside its short loops if it can
 * be. */
#include "dpu/codegen/overlays.h"

enum {
    SHARED_INSTRUCTIONS = 96,
    LEAST_PIECE_INSTRUCTIONS = 24,
    LOOP_WEIGHT = 1 << 12,
    FORBIDDEN = 1 << 30,
};

typedef struct {
    uint32_t next;
    uint32_t open_size; /* of the last overlay */
    uint32_t open_functions;
    uint32_t mark;
} cutter;

static uint32_t number_steps(function *owner)
{
    uint32_t position = 0;
    for (step *each = owner->first; each; each = each->next) {
        each->position = position;
        position += step_size(each);
    }
    return position;
}

static bool reads_flags(const step *each)
{
    dpu_opcode opcode = each->code.opcode;
    dpu_condition condition = each->code.condition;
    return opcode == DPU_ADDC || opcode == DPU_SUBC || opcode == DPU_RSUBC || condition == DPU_IF_XZ ||
           condition == DPU_IF_XNZ;
}

/* The shorter a loop, the more a cut would slow it. The pager keeps no flags, so none may cross a cut. */
static void price_cuts(function *owner)
{
    bool flags_live = false;
    for (step *each = owner->last; each; each = each->previous) {
        flags_live = reads_flags(each) || (flags_live && !step_writes_carry(each));
        if (flags_live || (each->previous && each->previous->kind == STEP_LABEL))
            each->cut_cost += FORBIDDEN;
        const step *start = each->kind == STEP_PLAIN && each->target ? each->target->label : NULL;
        if (!start || start->position > each->position ||
            each->position - start->position >= VM_OVERLAY_INSTRUCTIONS)
            continue;
        for (step *inside = each; inside && inside != start; inside = inside->previous)
            inside->cut_cost += LOOP_WEIGHT / (each->position - start->position + 1);
    }
}

/* The change in a piece's size, with the stubs of jumps that leave it, when it takes in the step. */
static uint32_t growth_by(cutter *state, const step *each)
{
    symbol *label = each->target;
    if (!label)
        return step_size(each);
    bool known = label->stub_mark == state->mark;
    label->stub_mark = state->mark;
    if (each->kind == STEP_LABEL)
        return known ? -(uint32_t)FAR_JUMP_INSTRUCTIONS : 0;
    return step_size(each) + (known ? 0 : FAR_JUMP_INSTRUCTIONS);
}

/* Gives the first step of the next piece: NULL if the rest fits, `first` if there is nowhere to cut. */
static step *find_cut(cutter *state, step *first)
{
    state->mark++;
    step *best = first;
    uint32_t best_cost = FORBIDDEN - 1;
    uint32_t size = FAR_JUMP_INSTRUCTIONS;
    for (step *each = first; each; each = each->next) {
        if (size >= LEAST_PIECE_INSTRUCTIONS && each->cut_cost <= best_cost) {
            best = each;
            best_cost = each->cut_cost;
        }
        size += growth_by(state, each);
        if (size > VM_OVERLAY_INSTRUCTIONS)
            return best;
    }
    return NULL;
}

static void assign(step *first, const step *end, uint32_t number)
{
    for (step *each = first; each != end; each = each->next) {
        each->overlay = number;
        if (each->kind == STEP_LABEL)
            each->target->overlay = number;
    }
}

static void cut_function(module *self, cutter *state, function *owner)
{
    price_cuts(owner);
    for (step *first = owner->first, *end; first; first = end) {
        end = find_cut(state, first);
        if (end == first) {
            module_fail(self, SITU_LIMIT, "%s cannot be cut into overlays", owner->name->name);
            return;
        }
        assign(first, end, state->next++);
    }
}

uint32_t module_cut(module *self)
{
    cutter state = {.next = 1, .open_functions = VM_OVERLAY_FUNCTIONS};
    for (function *owner = self->functions; owner && self->status == SITU_OK; owner = owner->next) {
        if (owner->name->resident)
            continue;
        uint32_t size = number_steps(owner);
        if (size > VM_OVERLAY_INSTRUCTIONS) {
            cut_function(self, &state, owner);
            state.open_functions = VM_OVERLAY_FUNCTIONS;
            continue;
        }
        if (state.open_functions == VM_OVERLAY_FUNCTIONS || state.open_size + size > SHARED_INSTRUCTIONS) {
            state.next++;
            state.open_size = state.open_functions = 0;
        }
        state.open_size += size;
        state.open_functions++;
        assign(owner->first, NULL, state.next - 1);
    }
    return state.next - 1;
}

void module_number_overlays(module *self, uint32_t first)
{
    for (function *owner = self->functions; owner; owner = owner->next)
        for (step *each = owner->first; each && each->overlay; each = each->next)
            assign(each, each->next, each->overlay + first - 1);
}
