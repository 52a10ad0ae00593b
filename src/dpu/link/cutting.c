/*
 * An overlay is loaded whole, and holds at most VM_OVERLAY_INSTRUCTIONS. Small functions that follow each
 * other share one. A function that is too large for any is cut into pieces, each an overlay of its own.
 *
 * A jump across a cut takes more instructions, and may have to wait for the pager. So each place between two
 * steps has a cost, to which every loop around it adds, and a short loop adds more. A piece grows until it is
 * full, and then ends at the cheapest place that it has passed, the last of equals. No cut comes where a flag
 * is live, since the pager keeps none, or between a label and its instruction.
 *
 * Sizes are upper bounds, as if every call left its overlay, so the code that is emitted always fits.
 */
#include "dpu/link/cutting.h"

#include "dpu/link/emission.h"

enum {
    SHARED_INSTRUCTIONS = 96,
    LEAST_PIECE_INSTRUCTIONS = 24,
    LOOP_WEIGHT = 1 << 12,
    FORBIDDEN = 1 << 30,
};

/* A place to cut: just before a step. */
typedef struct {
    const step *next;
    uint32_t position; /* in the function, in instructions at most */
    uint32_t cost;
} cut_point;

typedef struct {
    module *source;
    code_pieces *pieces;
    uint32_t overlay_count;
    uint32_t open_size; /* of the last overlay */
    uint32_t open_functions;
    VECTOR(cut_point) points;      /* of the function that is being cut */
    VECTOR(const symbol *) labels; /* that the growing piece has, or jumps to */
} cutter;

static void add_piece(cutter *self, code_piece piece)
{
    module_need(self->source, vector_push(self->pieces, piece));
}

static uint32_t size_of(const function *owner)
{
    uint32_t size = 0;
    for (const step *each = owner->first; each; each = each->next)
        size += step_size(each);
    return size;
}

static void list_points(cutter *self, const function *owner)
{
    self->points.count = 0;
    uint32_t position = 0;
    for (const step *each = owner->first; each; each = each->next) {
        module_need(self->source, vector_push(&self->points, (cut_point){each, position, 0}));
        position += step_size(each);
    }
}

static bool reads_flags(const step *each)
{
    dpu_opcode opcode = each->code.opcode;
    dpu_condition condition = each->code.condition;
    return opcode == DPU_ADDC || opcode == DPU_SUBC || opcode == DPU_RSUBC || condition == DPU_IF_XZ ||
           condition == DPU_IF_XNZ;
}

/* If the step at `last` jumps back, and the loop would fit an overlay, cuts inside it become dearer. */
static void price_loop(cut_point *points, size_t last)
{
    const step *jump = points[last].next;
    if (jump->kind != STEP_PLAIN || !jump->target)
        return;
    for (size_t start = last; start--;) {
        uint32_t length = points[last].position - points[start].position;
        if (length >= VM_OVERLAY_INSTRUCTIONS)
            return;
        if (points[start].next != jump->target->label)
            continue;
        while (++start <= last)
            points[start].cost += LOOP_WEIGHT / (length + 1);
        return;
    }
}

static void price_points(cutter *self)
{
    bool flags_live = false;
    for (size_t i = self->points.count; i--;) {
        const step *each = self->points.items[i].next;
        flags_live = reads_flags(each) || (flags_live && !step_writes_carry(each));
        if (flags_live || (each->previous && each->previous->kind == STEP_LABEL))
            self->points.items[i].cost += FORBIDDEN;
        price_loop(self->points.items, i);
    }
}

/* Gives whether it was known already. */
static bool note_label(cutter *self, const symbol *label)
{
    VECTOR_EACH (known, &self->labels)
        if (*known == label)
            return true;
    module_need(self->source, vector_push(&self->labels, label));
    return false;
}

/* The change in a piece's size, with the stubs of jumps that leave it, when it takes in the step. */
static uint32_t growth_by(cutter *self, const step *each)
{
    if (!each->target)
        return step_size(each);
    bool known = note_label(self, each->target);
    if (each->kind == STEP_LABEL)
        return known ? -(uint32_t)FAR_JUMP_INSTRUCTIONS : 0;
    return step_size(each) + (known ? 0 : FAR_JUMP_INSTRUCTIONS);
}

/* Gives the point where the next piece starts: past the last if the rest fits, `first` if none will do. */
static size_t find_cut(cutter *self, size_t first)
{
    self->labels.count = 0;
    size_t best = first;
    uint32_t best_cost = FORBIDDEN - 1;
    uint32_t size = FAR_JUMP_INSTRUCTIONS;
    for (size_t i = first; i < self->points.count; i++) {
        const cut_point *point = &self->points.items[i];
        if (size >= LEAST_PIECE_INSTRUCTIONS && point->cost <= best_cost) {
            best = i;
            best_cost = point->cost;
        }
        size += growth_by(self, point->next);
        if (size > VM_OVERLAY_INSTRUCTIONS)
            return best;
    }
    return self->points.count;
}

static void cut_function(cutter *self, const function *owner)
{
    list_points(self, owner);
    price_points(self);
    const cut_point *points = self->points.items;
    for (size_t first = 0, end; first < self->points.count; first = end) {
        end = find_cut(self, first);
        if (end == first) {
            module_fail(self->source, SITU_LIMIT, "%s cannot be cut into overlays", owner->name->name);
            return;
        }
        add_piece(self,
                  (code_piece){owner, points[first].next, points[end - 1].next->next, ++self->overlay_count});
    }
    self->open_functions = VM_OVERLAY_FUNCTIONS;
}

static void add_paged_function(cutter *self, const function *owner)
{
    uint32_t size = size_of(owner);
    if (size > VM_OVERLAY_INSTRUCTIONS) {
        cut_function(self, owner);
        return;
    }
    if (self->open_functions == VM_OVERLAY_FUNCTIONS || self->open_size + size > SHARED_INSTRUCTIONS) {
        self->overlay_count++;
        self->open_size = self->open_functions = 0;
    }
    self->open_size += size;
    self->open_functions++;
    add_piece(self, (code_piece){owner, owner->first, NULL, self->overlay_count});
}

uint32_t module_cut(module *self, code_pieces *pieces)
{
    cutter state = {.source = self, .pieces = pieces, .open_functions = VM_OVERLAY_FUNCTIONS};
    for (const function *owner = self->functions; owner && self->status == SITU_OK; owner = owner->next) {
        if (is_resident(owner->name))
            add_piece(&state, (code_piece){owner, owner->first, NULL, 0});
        else
            add_paged_function(&state, owner);
    }
    vector_release(&state.points);
    vector_release(&state.labels);
    return state.overlay_count;
}
