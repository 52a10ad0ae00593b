/*
 * One loop may do two unrelated things, of which only one gains from running near the data:
 *
 *     for (...) { sum += resident.get(i); local[i] = other[i] * 2; }
 *
 * A statement is a store, or a variable that the outer loop carries and that is not linear. Statements that
 * share such a variable or a written array belong to one group. Different groups cannot affect each other, so
 * they may run as separate nests, in any order. Here, if the host arrays are large, only the sum goes to the
 * devices, and they need not be sent. A nest that may stop is never split, since all its parts would have to
 * stop at the same iteration.
 */
#include "compiler/nests/distribution.h"

#include <math.h>
#include <string.h>

#include "compiler/nests/sets.h"

/* Sending fewer costs less than a second nest does. */
static const double least_host_bytes = 64 << 10;

static bool is_statement(const nest_facts *facts, const nest_node *node)
{
    return node->operation == NEST_STORE || (node->operation == NEST_CARRIED && !node->loop->depth &&
                                             !facts->nodes[node->number].range.is_linear);
}

static bool are_tied(const nest_facts *facts, const nest_node *one, const nest_node *other)
{
    return nest_is_access(one) && nest_is_access(other) &&
           facts_array_of(facts, one) == facts_array_of(facts, other) &&
           facts->arrays[facts_array_of(facts, one)].is_written;
}

static bool meets(const nest_facts *facts, const bool *group, const bool *used)
{
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (!used[(*node)->number])
            continue;
        if (group[(*node)->number] && is_statement(facts, *node))
            return true;
        for (size_t other = 0; nest_is_access(*node) && other < facts->nest->nodes.count; other++) {
            if (group[other] && are_tied(facts, *node, facts->nest->nodes.items[other]))
                return true;
        }
    }
    return false;
}

/* Marks the statement's group, and all that it uses. `used` is for scratch. */
static void gather(const nest_facts *facts, const nest_node *first, bool *group, bool *used)
{
    const nest *source = facts->nest;
    memset(group, 0, source->nodes.count);
    group[first->number] = true;
    for (bool grew = true; grew;) {
        grew = false;
        nest_mark_uses(source, group);
        VECTOR_EACH (node, &source->nodes) {
            if (!is_statement(facts, *node) || group[(*node)->number])
                continue;
            memset(used, 0, source->nodes.count);
            used[(*node)->number] = true;
            nest_mark_uses(source, used);
            if (meets(facts, group, used))
                grew = group[(*node)->number] = true;
        }
    }
}

static bool belongs_on_host(const nest_facts *facts, const bool *group)
{
    double bytes[2] = {0};
    for (size_t number = 0; number < facts->nest->arrays.count; number++) {
        const nest_array *array = &facts->nest->arrays.items[number];
        double elements = 0;
        VECTOR_EACH (node, &facts->nest->nodes) {
            if (group[(*node)->number] && nest_is_access(*node) && facts_array_of(facts, *node) == number)
                elements = fmax(elements, sets_estimate(facts, *node));
        }
        bytes[array->is_resident] += ldexp(elements, (int)java_kind_shift(array->element));
    }
    return bytes[false] > bytes[true] && bytes[false] >= least_host_bytes;
}

situ_status distribution_find(const nest_facts *facts, bool *is_for_host, bool *splits, situ_error *error)
{
    enum { MAX_NODES = 600 }; /* the search is cubic at worst */
    size_t count = facts->nest->nodes.count;
    *splits = false;
    if (facts->may_stop || count > MAX_NODES)
        return SITU_OK;
    bool *is_placed = calloc(3 * count, sizeof(bool));
    if (!is_placed)
        return situ_fail_memory(error);
    bool *group = is_placed + count;
    bool has_side[2] = {false, false};
    VECTOR_EACH (node, &facts->nest->nodes) {
        if (!is_statement(facts, *node) || is_placed[(*node)->number])
            continue;
        gather(facts, *node, group, group + count);
        bool on_host = belongs_on_host(facts, group);
        has_side[on_host] = true;
        for (size_t i = 0; i < count; i++) {
            if (group[i] && is_statement(facts, facts->nest->nodes.items[i])) {
                is_placed[i] = true;
                is_for_host[i] = on_host;
            }
        }
    }
    *splits = has_side[false] && has_side[true];
    free(is_placed);
    return SITU_OK;
}

void distribution_keep(nest *source, const nest_facts *whole, const bool *marks, bool kept)
{
    VECTOR_EACH (each, &source->nodes) {
        nest_node *node = *each;
        if (!is_statement(whole, node) || marks[node->number] == kept)
            continue;
        if (node->operation == NEST_CARRIED) {
            node->next = node;
        } else {
            node->operation = NEST_PROBE;
            node->stored = NULL;
        }
    }
}
