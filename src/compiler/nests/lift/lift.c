/*
 * Lifts one loop of a method: makes each local that is set at the loop's start an input, walks the loop
 * (walk.c), and checks that the result is a nest.
 */
#include "compiler/nests/lift/lift.h"

#include "compiler/nests/lift/fields.h"
#include "compiler/nests/lift/recurrences.h"
#include "compiler/nests/lift/walk.h"

static void check_nest(graph *nodes)
{
    nest *built = nodes->nest;
    built->loop = built->loops.items[0];
    VECTOR_EACH (array, &built->arrays) {
        if (array->element == JAVA_VOID)
            graph_refuse(nodes, "it uses an array of objects");
    }
    if (!built->arrays.count)
        graph_refuse(nodes, "it touches no resident array");
    if (built->loop->carried.count > NEST_MAX_CARRIED)
        graph_refuse(nodes, "it assigns more than %d variables", NEST_MAX_CARRIED);
}

static void lift(graph *nodes, uint32_t loop_number, const char *locals)
{
    nest *built = nodes->nest;
    nest_nodes loads = {0};
    lifter root;
    if (!lifter_create(nodes, built->method, NULL, &root))
        return;
    if (loop_number >= root.loop_count) {
        graph_refuse(nodes, "%s has no loop numbered %u", built->method->name, loop_number);
        return;
    }
    root.loads = &loads;
    for (uint32_t local = 0; local < built->method->max_locals && locals[local]; local++) {
        if (locals[local] != JAVA_VOID)
            root.current->values[local] =
                graph_input(nodes, (nest_input){NEST_FROM_LOCAL, (java_kind)locals[local], .index = local});
    }
    built->start = root.loops[loop_number].start;
    built->end = root.loops[loop_number].end;
    lift_assigned_fields(&root, root.loops[loop_number]);
    if (!graph_failed(nodes))
        walk_loop(&root, root.loops[loop_number]);
    if (!graph_failed(nodes))
        lift_drop_unused_fields(&root);
    vector_release(&loads);
    if (!graph_failed(nodes))
        check_nest(nodes);
    if (!graph_failed(nodes))
        lift_recurrences(nodes);
}

situ_status nest_lift(const java_method *method, uint32_t loop_number, const char *locals, nest **out,
                      situ_error *error)
{
    graph nodes = {.nest = calloc(1, sizeof(nest)), .spare = {.kind = JAVA_INT}};
    if (!nodes.nest)
        return situ_fail_memory(error);
    nodes.nest->method = method;
    lift(&nodes, loop_number, locals);
    table_release(&nodes.shared);
    if (graph_failed(&nodes)) {
        nest_destroy(nodes.nest);
        *error = nodes.failure;
        return error->status;
    }
    *out = nodes.nest;
    return SITU_OK;
}
