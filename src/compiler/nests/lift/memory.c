/*
 * A nest has no objects. Each array that it uses is an input, and each access names that array and all its
 * subscripts.
 *
 * Java reaches `m[i][j]` in two steps. The first gives a NEST_ROW, which only remembers m and i, and a probe
 * that checks i. The second becomes one access with both subscripts. A load is shared with an earlier one of
 * the same element if that was made whenever this one is, and no store or loop lies between them.
 */
#include "compiler/nests/lift/memory.h"

#include <string.h>

#include "base/text.h"
#include "bytecode/classfile/operands.h"

/* As in `frames[k]`, where the nest does not change k. */
static bool is_fixed_item(const lifter *self, const nest_node *row)
{
    return row->operation == NEST_ROW && row->operands[0]->operation == NEST_INPUT &&
           nest_is_formula(self->graph->nest, row->operands[1]);
}

uint32_t lift_assume(lifter *self, const nest_node *object, const java_method *method)
{
    if (is_fixed_item(self, object))
        object = graph_input(self->graph, (nest_input){NEST_FROM_ITEM, JAVA_REFERENCE,
                                                       .parent = object->operands[0]->index,
                                                       .subscript = object->operands[1]});
    if (object->operation != NEST_INPUT)
        lifter_refuse(self, "takes an object from an array, at a place that changes", "");
    else
        graph_check_memory(self->graph, vector_push(&self->graph->nest->assumptions,
                                                    (nest_assumption){object->index, method}));
    return object->index;
}

/* With no probe, since the array may hold objects. The host checks what each iteration is sure to read. */
static void check_fixed_item(lifter *self, const nest_node *row)
{
    graph *nodes = self->graph;
    if (nest_is_true(self->current->predicate)) {
        lift_assume(self, row, NULL);
        return;
    }
    nest_node *length =
        graph_input(nodes, (nest_input){NEST_FROM_DIMENSION, JAVA_INT, .parent = row->operands[0]->index});
    lifter_stop_if(self,
                   predicate_compare(nodes, NEST_LESS, row->operands[1], graph_constant(nodes, JAVA_INT, 0)));
    lifter_stop_if(self, predicate_not(nodes, predicate_compare(nodes, NEST_LESS, row->operands[1], length)));
}

/* An array that is only probed so far has no element type. */
static uint32_t array_number(lifter *self, nest_array array)
{
    nest *built = self->graph->nest;
    uint32_t number = 0;
    while (number < built->arrays.count && built->arrays.items[number].input != array.input)
        number++;
    if (number == built->arrays.count && !graph_check_memory(self->graph, vector_push(&built->arrays, array)))
        return 0;
    nest_array *known = &built->arrays.items[number];
    if (known->element == JAVA_VOID)
        *known = array;
    else if (array.element != JAVA_VOID && known->rank != array.rank)
        lifter_refuse(self, "gives one array different numbers of subscripts", "");
    return number;
}

static nest_node *add_load(lifter *self, nest_node load)
{
    graph *nodes = self->graph;
    VECTOR_EACH (earlier, self->loads) {
        if (memcmp(*earlier, &load, offsetof(nest_node, number)) == 0 &&
            predicate_is_false(
                predicate_and(nodes, load.predicate, predicate_not(nodes, (*earlier)->predicate))))
            return *earlier;
    }
    nest_node *added = graph_add(nodes, load);
    graph_check_memory(nodes, vector_push(self->loads, added));
    return added;
}

/* `access` has the subscripts, and the value if it is a store. */
static void add_access(lifter *self, nest_array array, nest_node access)
{
    array.rank = access.operand_count;
    access.index = array_number(self, array);
    access.predicate = self->current->predicate;
    access.operation = access.stored ? NEST_STORE : NEST_LOAD;
    access.kind = access.stored ? JAVA_VOID : graph_node_kind(array.element);
    if (array.element == JAVA_VOID) {
        access.operation = NEST_PROBE;
        access.kind = JAVA_VOID;
    }
    if (access.operation == NEST_LOAD) {
        lifter_push(self, add_load(self, access));
        return;
    }
    graph_add(self->graph, access);
    if (access.stored)
        self->loads->count = 0;
}

/* Puts the subscripts that led to a row into the access, and gives the input that they start from. */
static uint32_t follow_rows(lifter *self, const nest_node *reference, nest_node *access)
{
    if (reference->operation != NEST_ROW)
        return reference->index;
    uint32_t input = follow_rows(self, reference->operands[0], access);
    if (access->operand_count < NEST_MAX_RANK)
        access->operands[access->operand_count++] = reference->operands[1];
    else
        lifter_refuse(self, "uses an array of too many dimensions", "");
    return input;
}

void lift_host_array(lifter *self)
{
    java_opcode opcode = self->instruction.opcode;
    nest_node access = {0};
    if (opcode == BC_ARRAYLENGTH) {
        uint32_t input = follow_rows(self, lifter_pop(self, JAVA_REFERENCE), &access);
        lifter_push(self,
                    graph_input(self->graph, (nest_input){NEST_FROM_DIMENSION, JAVA_INT,
                                                          .index = access.operand_count, .parent = input}));
        return;
    }
    if (opcode == BC_AASTORE) {
        lifter_refuse(self, "stores an object", "");
        return;
    }
    bool stores = opcode >= BC_IASTORE;
    java_kind element = java_family_kind(opcode - (stores ? BC_IASTORE : BC_IALOAD));
    access.stored = stores ? lifter_pop(self, element) : NULL;
    nest_node *subscript = lifter_pop(self, JAVA_INT);
    nest_node row = {NEST_ROW, JAVA_REFERENCE, .operand_count = 2,
                     .operands = {lifter_pop(self, JAVA_REFERENCE), subscript}};
    uint32_t input = follow_rows(self, &row, &access);
    if (element == JAVA_REFERENCE && is_fixed_item(self, &row))
        check_fixed_item(self, &row);
    else
        add_access(self,
                   (nest_array){.input = input, .element = element == JAVA_REFERENCE ? JAVA_VOID : element},
                   access);
    if (element == JAVA_REFERENCE)
        lifter_push(self, graph_share(self->graph, row));
}

static bool is_resident_class(const java_class *class)
{
    size_t length = strlen(class->name);
    return text_starts_with(class->name, "situ/") && class->is_platform &&
           strcmp(class->name + length - strlen("Array"), "Array") == 0;
}

static uint32_t pop_resident(lifter *self)
{
    return lift_assume(self, lifter_pop(self, JAVA_REFERENCE), NULL);
}

static void lift_resident_access(lifter *self, const java_method *method, bool stores)
{
    size_t count = strlen(method->parameters) - 1;
    java_kind element = stores ? (java_kind)method->parameters[count] : method->result;
    nest_node access = {.operand_count = (uint32_t)count - stores,
                        .stored = stores ? lifter_pop(self, element) : NULL};
    for (uint32_t i = access.operand_count; i-- > 0;)
        access.operands[i] = lifter_pop(self, (java_kind)method->parameters[i + 1]);
    add_access(self, (nest_array){.input = pop_resident(self), .is_resident = true, .element = element},
               access);
}

static void lift_dimension(lifter *self)
{
    const nest_node *dimension = lifter_pop(self, JAVA_INT);
    if (dimension->operation != NEST_CONSTANT)
        lifter_refuse(self, "asks for a dimension that is not a constant", "");
    lifter_push(self, graph_input(self->graph, (nest_input){NEST_FROM_DIMENSION, JAVA_INT,
                                                            .index = (uint32_t)dimension->bits,
                                                            .parent = pop_resident(self)}));
}

bool lift_resident_call(lifter *self, const java_method *method)
{
    if (!is_resident_class(method->owner))
        return false;
    bool stores = strcmp(method->name, "set") == 0;
    if (stores || strcmp(method->name, "get") == 0)
        lift_resident_access(self, method, stores);
    else if (strcmp(method->name, "dim") == 0)
        lift_dimension(self);
    else if (strcmp(method->name, "length") == 0)
        lifter_push(self, graph_input(self->graph, (nest_input){NEST_FROM_LENGTH, JAVA_LONG,
                                                                .parent = pop_resident(self)}));
    else
        lifter_refuse(self, "calls a resident array's", method->name);
    return true;
}
