/*
 * A range of values is too coarse for some questions: `a[2 * i]` and `a[2 * i + 1]` overlap as ranges, but
 * never meet. So an access is given to isl, a library for sets of integer points, as a map from the
 * iterations of its loops to its subscripts. The loops' limits and the linear conditions of its predicates
 * bound the iterations.
 *
 * Whatever is not linear is left out, which only makes the sets larger. So "never" is always true, and
 * "perhaps" is the answer when isl runs out of steps. Each of isl's functions takes NULL for a failure and
 * passes it on, so only last results are tested.
 */
#include "compiler/nests/sets.h"

#include <isl/aff.h>
#include <isl/ctx.h>
#include <isl/local_space.h>
#include <isl/map.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>
#include <string.h>

enum { MAX_OPERATIONS = 20000, MAX_CONDITIONS = 4 };

void sets_release(element_sets *self)
{
    if (self->context)
        isl_ctx_free(self->context);
    self->context = NULL;
}

static bool begin_question(element_sets *self)
{
    if (!self->context && !(self->context = isl_ctx_alloc()))
        return false;
    isl_options_set_on_error(self->context, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(self->context, MAX_OPERATIONS);
    isl_ctx_reset_operations(self->context);
    isl_ctx_reset_error(self->context);
    return true;
}

/* At its limit isl may give a partial answer instead of none. */
static bool answered(const element_sets *self)
{
    return isl_ctx_last_error(self->context) == isl_error_none;
}

/* The iterations of the loops around an access. */
typedef struct {
    element_sets *sets;
    unsigned depth;
} iteration_space;

static isl_space *space_of(iteration_space space)
{
    return isl_space_set_alloc(space.sets->context, 0, space.depth);
}

static isl_aff *affine(iteration_space space, const linear_form *form)
{
    isl_ctx *context = space.sets->context;
    isl_aff *result = isl_aff_zero_on_domain_space(space_of(space));
    for (unsigned depth = 0; depth < space.depth; depth++)
        result = isl_aff_set_coefficient_val(result, isl_dim_in, (int)depth,
                                             isl_val_int_from_si(context, form->coefficients[depth]));
    return isl_aff_set_constant_val(result, isl_val_int_from_si(context, form->constant));
}

static isl_set *where_predicate_may_hold(iteration_space space, const nest_node *predicate,
                                         int conditions_left)
{
    if (predicate->operation == NEST_CONSTANT || !conditions_left)
        return predicate->operation != NEST_CONSTANT || predicate->bits ? isl_set_universe(space_of(space))
                                                                        : isl_set_empty(space_of(space));
    isl_set *then = where_predicate_may_hold(space, predicate->operands[1], conditions_left - 1);
    isl_set *otherwise = where_predicate_may_hold(space, predicate->operands[2], conditions_left - 1);
    const nest_node *condition = predicate->operands[0];
    const nest_range *left = &space.sets->facts->nodes[condition->operands[0]->number].range;
    const nest_range *right = &space.sets->facts->nodes[condition->operands[1]->number].range;
    if (condition->operation != NEST_RESULT && left->is_linear && right->is_linear) {
        isl_set *holds = (condition->operation == NEST_EQUAL ? isl_aff_eq_set : isl_aff_lt_set)(
            affine(space, &left->form), affine(space, &right->form));
        then = isl_set_intersect(then, isl_set_copy(holds));
        otherwise = isl_set_subtract(otherwise, holds);
    }
    return isl_set_union(then, otherwise);
}

/* What is known of a loop's body says nothing of its header, which runs once more. */
static isl_set *iterations_of(iteration_space space, const nest_node *access)
{
    const linear_form zero = {0};
    isl_set *set = isl_set_universe(space_of(space));
    bool is_in_body = true;
    for (const nest_node *node = access; node->loop; node = node->loop->node)
        is_in_body &= !nest_is_in_header(node);
    for (const nest_node *node = access; node->loop; node = node->loop->node) {
        const node_facts *loop = &space.sets->facts->nodes[node->loop->node->number];
        set = isl_set_lower_bound_si(set, isl_dim_set, node->loop->depth, 0);
        if (loop->is_counted && !nest_is_in_header(node))
            set = isl_set_intersect(set, isl_aff_ge_set(affine(space, &loop->limit), affine(space, &zero)));
        for (uint32_t i = 0; i < loop->cap_count && !nest_is_in_header(node); i++)
            set = isl_set_intersect(set, isl_aff_ge_set(affine(space, &loop->caps[i]), affine(space, &zero)));
        if (is_in_body)
            set =
                isl_set_intersect(set, where_predicate_may_hold(space, node->predicate, 2 * MAX_CONDITIONS));
    }
    return set;
}

/* From iterations to subscripts. */
static isl_map *elements_of(element_sets *self, const nest_node *access)
{
    iteration_space space = {self, access->loop->depth + 1};
    isl_map *map = isl_map_from_domain(iterations_of(space, access));
    for (uint32_t i = 0; i < access->operand_count; i++) {
        const nest_range *subscript = &self->facts->nodes[access->number].subscripts[i];
        isl_map *part = subscript->is_linear
                            ? isl_map_from_aff(affine(space, &subscript->form))
                            : isl_map_universe(isl_space_alloc(self->context, 0, space.depth, 1));
        map = isl_map_flat_range_product(map, part);
    }
    return map;
}

static isl_set *whole_array(element_sets *self, const nest_node *access)
{
    const array_binding *array = &self->facts->binding.arrays[access->index];
    isl_set *set = isl_set_universe(isl_space_set_alloc(self->context, 0, access->operand_count));
    for (unsigned i = 0; i < access->operand_count; i++)
        set = isl_set_upper_bound_val(isl_set_lower_bound_si(set, isl_dim_set, i, 0), isl_dim_set, i,
                                      isl_val_int_from_si(self->context, array->dimensions[i] - 1));
    return set;
}

bool sets_stay_in_bounds(element_sets *self, const nest_node *access)
{
    if (!begin_question(self))
        return false;
    isl_set *outside = isl_set_subtract(isl_map_range(elements_of(self, access)), whole_array(self, access));
    bool is_empty = isl_set_is_empty(outside) == isl_bool_true;
    isl_set_free(outside);
    return is_empty && answered(self);
}

bool sets_share_subscript(const nest_facts *facts, const nest_node *one, const nest_node *other,
                          uint32_t depth)
{
    for (uint32_t i = 0; i < one->operand_count; i++) {
        const nest_range *mine = &facts->nodes[one->number].subscripts[i];
        const nest_range *theirs = &facts->nodes[other->number].subscripts[i];
        linear_form others = mine->form;
        others.coefficients[depth] = 0;
        if (mine->is_linear && theirs->is_linear && mine->form.coefficients[depth] &&
            form_is_constant(&others) && memcmp(&mine->form, &theirs->form, sizeof mine->form) == 0)
            return true;
    }
    return false;
}

bool sets_never_meet_across_loops(element_sets *self, const nest_node *one, const nest_node *other,
                                  uint32_t loop_count)
{
    if (!begin_question(self))
        return false;
    isl_map *meeting = isl_map_apply_range(elements_of(self, one), isl_map_reverse(elements_of(self, other)));
    isl_map *within = isl_map_copy(meeting);
    for (int depth = 0; depth < (int)loop_count; depth++)
        within = isl_map_equate(within, isl_dim_in, depth, isl_dim_out, depth);
    bool never = isl_map_is_subset(meeting, within) == isl_bool_true;
    isl_map_free(within);
    isl_map_free(meeting);
    return never && answered(self);
}

static double count_by_rows(isl_set *set)
{
    isl_val *count = isl_set_count_val(set);
    double result = count ? isl_val_get_d(count) : 0;
    isl_val_free(count);
    isl_set_free(set);
    return result;
}

/* isl counts row by row, so each dimension that is independent of the others is counted by itself. */
static double count_in_factors(isl_set *set)
{
    isl_size dimensions = isl_set_dim(set, isl_dim_set);
    for (isl_size i = 0; dimensions > 1 && i < dimensions; i++) {
        unsigned before = (unsigned)i;
        unsigned after = (unsigned)(dimensions - i - 1);
        isl_set *alone = isl_set_project_out(isl_set_copy(set), isl_dim_set, before + 1, after);
        alone = isl_set_project_out(alone, isl_dim_set, 0, before);
        isl_set *rest = isl_set_project_out(isl_set_copy(set), isl_dim_set, before, 1);
        isl_set *product = isl_set_intersect(
            isl_set_insert_dims(isl_set_copy(rest), isl_dim_set, before, 1),
            isl_set_add_dims(isl_set_insert_dims(isl_set_copy(alone), isl_dim_set, 0, before), isl_dim_set,
                             after));
        bool factors = isl_set_is_subset(product, set) == isl_bool_true;
        isl_set_free(product);
        if (factors) {
            isl_set_free(set);
            return count_by_rows(alone) * count_in_factors(rest);
        }
        isl_set_free(alone);
        isl_set_free(rest);
    }
    return count_by_rows(set);
}

static isl_stat add_piece(isl_basic_set *piece, void *total)
{
    *(double *)total += count_in_factors(isl_set_from_basic_set(piece));
    return isl_stat_ok;
}

double sets_estimate(const nest_facts *facts, const nest_node *access)
{
    const node_facts *known = &facts->nodes[access->number];
    double box = 1;
    for (uint32_t i = 0; i < access->operand_count; i++)
        box *= (double)facts_extent(facts, access, i);
    return box < known->runs ? box : known->runs;
}

double sets_count(element_sets *self, const nest_node *access)
{
    bool is_linear = true;
    for (uint32_t i = 0; i < access->operand_count; i++)
        is_linear &= self->facts->nodes[access->number].subscripts[i].is_linear;
    if (!is_linear || !begin_question(self))
        return sets_estimate(self->facts, access);
    isl_set *touched = isl_set_intersect(isl_map_range(elements_of(self, access)), whole_array(self, access));
    touched = isl_set_make_disjoint(isl_set_compute_divs(touched));
    double total = 0;
    bool is_complete = isl_set_foreach_basic_set(touched, add_piece, &total) == isl_stat_ok;
    isl_set_free(touched);
    return is_complete && answered(self) ? total : sets_estimate(self->facts, access);
}
