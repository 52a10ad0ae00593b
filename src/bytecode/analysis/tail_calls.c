/*
 * Situ.map can queue a remote call, and go on with a zero, if nothing looks at the result before the function
 * returns it. A call is a tail call if only jumps, a variable, boxing and casts lie between it and a return,
 * and no handler covers it. This reads the methods that the function reaches and carries down, to each, what
 * becomes of its result: it is used at some place above, or returned through some casts.
 *
 *     k -> find(k)                                  // find's result is returned,
 *     Object find(int k) { return tree.get(k); }    // and so is get's
 *     k -> tree.get(k) + 1                          // here get's result is used
 *
 * A receiver's class is not known, so outcomes go by the name and descriptor of a call. Static initialisers
 * that may still run count as calls whose results are used.
 */
#include "bytecode/analysis/tail_calls.h"

#include <string.h>

#include "bytecode/analysis/flow.h"
#include "bytecode/analysis/handlers.h"
#include "bytecode/analysis/outside_call.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/pool.h"
#include "bytecode/classfile/statics.h"

enum { MAX_CONVERSIONS = 16 };

typedef VECTOR(java_class *) class_vector;

/* A method, and what becomes of its result. One of `use` and `casts` is NULL. */
typedef struct {
    const java_method *method;
    const cast_list *casts;
    const char *use;
} visit;

typedef struct {
    call_graph *graph;
    VECTOR(visit) visits;
    table is_reached, outcomes, cast_lists;
    tail_calls found;
} search;

static bool is_boxing(const java_method *method, const java_instruction *instruction, java_kind kind)
{
    named_call call;
    return instruction->opcode == BC_INVOKESTATIC && kind != JAVA_REFERENCE &&
           call_named_by(method, instruction, &call) && call.descriptor[1] == (char)kind &&
           jdk_facts_of(call.owner, call.name).operation == JDK_BOX;
}

static bool add_cast(call_graph *graph, const java_method *method, const java_instruction *cast,
                     class_vector *casts)
{
    const pool_entry *named = pool_get(method->owner, cast->index, POOL_CLASS);
    java_class *class = named ? call_graph_class(graph, method->owner, named->text) : NULL;
    return class && call_graph_has_memory(graph, vector_push(casts, class));
}

/* Adds the casts that it passes. */
static bool is_tail_call(call_graph *graph, const java_method *method, const java_instruction *instruction,
                         const named_call *call, class_vector *casts)
{
    java_kind kind = java_descriptor_kind(java_descriptor_result(call->descriptor));
    if (kind == JAVA_VOID || handling_at(method, instruction->offset) != HANDLES_NOTHING)
        return false;
    java_instruction use = *instruction;
    for (int step = 0; step < MAX_CONVERSIONS; step++) {
        use = flow_next_use(method, use.next, kind);
        if (use.opcode >= BC_IRETURN && use.opcode <= BC_ARETURN)
            return kind == method->result;
        if (is_boxing(method, &use, kind))
            kind = JAVA_REFERENCE;
        else if (use.opcode != BC_CHECKCAST || !add_cast(graph, method, &use, casts))
            return false;
    }
    return false;
}

/* Equal lists are one object, so that they can be compared and be keys. NULL if memory ran out. */
static const cast_list *list_of(search *self, java_class *const *classes, size_t count)
{
    size_t size_bytes = sizeof(cast_list) + (count * sizeof *classes);
    cast_list *list = arena_allocate(&self->graph->memory, 1, size_bytes);
    if (!call_graph_has_memory(self->graph, list))
        return NULL;
    for (; list->count < count; list->count++)
        list->classes[list->count] = classes[list->count];
    const cast_list *known = table_get(&self->cast_lists, list, size_bytes);
    if (!known)
        call_graph_has_memory(self->graph, table_put(&self->cast_lists, list, size_bytes, list));
    return known ? known : list;
}

/* Each once, and only those that the call's declared result does not pass for certain. */
static const cast_list *casts_that_can_fail(search *self, const java_method *caller, const named_call *call,
                                            class_vector *casts)
{
    const java_class *declared =
        casts->count ? call_graph_type(self->graph, caller->owner, java_descriptor_result(call->descriptor))
                     : NULL;
    size_t kept = 0;
    for (size_t i = 0; i < casts->count; i++) {
        size_t earlier = 0;
        while (earlier < kept && casts->items[earlier] != casts->items[i])
            earlier++;
        if (earlier == kept && !(declared && java_is_subtype(declared, casts->items[i])))
            casts->items[kept++] = casts->items[i];
    }
    return list_of(self, casts->items, kept);
}

/* Gives what becomes of the call's result, with no method. */
static visit follow_result(search *self, const visit *caller, const java_instruction *instruction,
                           const named_call *call)
{
    if (!caller->casts)
        return (visit){.use = caller->use};
    class_vector casts = {0};
    visit result = {0};
    if (is_tail_call(self->graph, caller->method, instruction, call, &casts)) {
        for (size_t i = 0; i < caller->casts->count; i++)
            call_graph_has_memory(self->graph, vector_push(&casts, caller->casts->classes[i]));
        result.casts = casts_that_can_fail(self, caller->method, call, &casts);
    } else {
        result.use = call_graph_place(self->graph, (java_frame){caller->method, instruction->offset});
    }
    vector_release(&casts);
    return result;
}

/* NULL if memory ran out. */
static call_outcome *outcome_of(search *self, const char *name, const char *descriptor)
{
    const char *key = arena_format(&self->graph->memory, "%s%s", name, descriptor);
    call_outcome *outcome = key ? table_get(&self->outcomes, key, strlen(key)) : NULL;
    if (outcome)
        return outcome;
    outcome = key ? arena_copy(&self->graph->memory, &(call_outcome){.key = key}, sizeof *outcome) : NULL;
    bool is_kept = outcome && table_put(&self->outcomes, key, strlen(key), outcome) &&
                   vector_push(&self->found.outcomes, outcome);
    return call_graph_has_memory(self->graph, is_kept) ? outcome : NULL;
}

static void note_outcome(search *self, const char *name, const char *descriptor, const visit *result)
{
    call_outcome *outcome = outcome_of(self, name, descriptor);
    if (!outcome)
        return;
    outcome->has_other_casts |= outcome->casts && result->casts && outcome->casts != result->casts;
    outcome->casts = outcome->casts ? outcome->casts : result->casts;
    outcome->use = outcome->use ? outcome->use : result->use;
}

/* One place that uses a method's result is as good as another, so that is no part of the key. */
static void reach(search *self, visit next)
{
    const void *key[] = {next.method, next.casts};
    if (call_graph_is_new(self->graph, &self->is_reached, (const void *)key, sizeof key))
        call_graph_has_memory(self->graph, vector_push(&self->visits, next));
}

static void reach_all(search *self, call_targets targets, visit result)
{
    for (size_t i = 0; i < targets.count; i++)
        reach(self, (visit){targets.methods[i], result.casts, result.use});
}

static void reach_initializers(search *self, const java_method *user, const char *class_name)
{
    const java_class *class = call_graph_class(self->graph, user->owner, class_name);
    for (; class && !class->is_platform; class = class->super) {
        const java_method *initializer = java_own_method(class, "<clinit>", "()V");
        if (java_awaits_initializer(class))
            reach(self, (visit){initializer,
                                .use = call_graph_place(self->graph, (java_frame){initializer, UINT32_MAX})});
    }
}

static bool has_own_collections(call_graph *graph)
{
    const java_class *collection = call_graph_class(graph, NULL, "java/util/Collection");
    return !collection || call_graph_has_subtype(graph, collection);
}

static void scan_call(search *self, const visit *caller, const java_instruction *instruction,
                      const named_call *call)
{
    visit result = follow_result(self, caller, instruction, call);
    note_outcome(self, call->name, call->descriptor, &result);
    call_targets targets = call_graph_targets_of(self->graph, caller->method, call);
    reach_all(self, targets, result);
    if (!targets.leads_outside)
        return;
    outside_call known = outside_call_of(call, self->graph->program.has_access_ordered_maps);
    if (known.traits & JDK_INDEXES_LIST && !has_own_collections(self->graph))
        self->found.indexes_lists = true;
    else
        self->found.has_unseen_calls |= known.may_call_back;
}

static void scan_instruction(search *self, const visit *caller, const java_instruction *instruction)
{
    const java_method *method = caller->method;
    java_opcode opcode = instruction->opcode;
    const pool_entry *member = opcode >= BC_GETSTATIC && opcode <= BC_INVOKEDYNAMIC
                                   ? pool_member(method->owner, instruction->index)
                                   : NULL;
    named_call call;
    if (!member)
        return;
    if (opcode == BC_INVOKEDYNAMIC) {
        self->found.has_unseen_calls |= !call_of_lambda(method, instruction, &call) &&
                                        (java_descriptor_parameter_words(member->descriptor) < 0 ||
                                         !jdk_takes_only_values(member->descriptor));
        return;
    }
    if (java_is_named_call(opcode) && call_named_by(method, instruction, &call))
        scan_call(self, caller, instruction, &call);
    reach_initializers(self, method, pool_owner_name(method->owner, member));
}

static void scan_method(search *self, visit visited)
{
    const java_method *method = visited.method;
    for (uint32_t offset = 0; offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        scan_instruction(self, &visited, &instruction);
        offset = instruction.next;
    }
}

situ_status tail_calls_find(call_graph *graph, java_class *function, const char *name, const char *descriptor,
                            tail_calls *out, situ_error *error)
{
    search self = {.graph = graph};
    call_targets entry = call_graph_targets(graph, function, name, descriptor, false);
    visit returned = {.casts = list_of(&self, NULL, 0)};
    note_outcome(&self, name, descriptor, &returned);
    reach_all(&self, entry, returned);
    size_t done = 0;
    for (; done < self.visits.count && self.visits.count <= CALL_GRAPH_MAX_METHODS; done++)
        scan_method(&self, self.visits.items[done]);
    if (entry.leads_outside || done < self.visits.count || graph->has_unread_class)
        self.found.has_unseen_calls = true;
    vector_release(&self.visits);
    table_release(&self.is_reached);
    table_release(&self.outcomes);
    table_release(&self.cast_lists);
    *out = self.found;
    return call_graph_status(graph, error);
}

/* Counts the calls with the key. False if one of them is no tail call. */
static bool passes_on(call_graph *graph, const java_method *method, const char *key, size_t *count)
{
    class_vector casts = {0};
    bool passes = true;
    for (uint32_t offset = 0; passes && offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        named_call call;
        if (java_is_named_call(instruction.opcode) && call_named_by(method, &instruction, &call) &&
            call_has_key(call.name, call.descriptor, key)) {
            passes = is_tail_call(graph, method, &instruction, &call, &casts);
            ++*count;
        }
        offset = instruction.next;
    }
    vector_release(&casts);
    return passes;
}

bool tail_calls_pass_on(call_graph *graph, const java_class *owner, const char *name, const char *key)
{
    size_t count = 0;
    for (uint32_t i = 0; owner && !owner->is_platform && i < owner->method_count; i++)
        if (strcmp(owner->methods[i].name, name) == 0 && !passes_on(graph, &owner->methods[i], key, &count))
            return false;
    return count > 0;
}
