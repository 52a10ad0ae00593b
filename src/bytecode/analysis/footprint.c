/*
 * Objects are told apart by field, arrays by their kind of element, and the JDK's objects by the type through
 * which they are used. What a field owns counts as that field. With an owned `counts`:
 *
 *     counts[k] += weights[k];    // writes the field counts; reads counts, weights and arrays of int
 *     log.add(k);                 // reads log, and reads and writes the insides of a List
 */
#include "bytecode/analysis/footprint.h"

#include <string.h>

#include "bytecode/analysis/origins.h"
#include "bytecode/analysis/outside_call.h"
#include "bytecode/analysis/owners.h"
#include "bytecode/analysis/sentinels.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/operands.h"

/* A word that an instruction takes. With no instruction, nothing is known of it. */
typedef struct {
    const java_instruction *instruction;
    int position;
} operand;

void place_set_add(call_graph *graph, place_set *into, heap_place place)
{
    if (call_graph_is_new(graph, &into->has_place, &place, sizeof place))
        call_graph_has_memory(graph, vector_push(&into->places, place));
}

void place_set_release(place_set *set)
{
    vector_release(&set->places);
    table_release(&set->has_place);
}

void footprint_release(footprint *self)
{
    place_set_release(&self->read);
    place_set_release(&self->written);
    place_set_release(&self->read_new);
    place_set_release(&self->written_new);
}

bool footprint_begin(footprint_scan *scan, arena *memory)
{
    scan->memory = memory;
    return producers_find(&scan->producers, scan->origins->method, memory);
}

static const java_class *scanned_class(const footprint_scan *scan)
{
    return scan->origins ? scan->origins->method->owner : NULL;
}

static bool is_new(const footprint_scan *scan, operand used)
{
    return used.instruction &&
           origin_is_own(origins_of_operand(scan->origins, used.instruction, used.position));
}

static void add_place(footprint_scan *scan, heap_place place, bool writes, bool is_of_new_object)
{
    footprint *into = scan->into;
    if (!is_of_new_object)
        place_set_add(scan->graph, writes ? &into->written : &into->read, place);
    else
        place_set_add(scan->graph, writes ? &into->written_new : &into->read_new, place);
}

/* False if no field owns the operand. */
static bool add_owned(footprint_scan *scan, operand used, bool writes)
{
    const java_field *owner =
        used.instruction ? owner_of_operand(scan->graph, &scan->producers, used.instruction, used.position)
                         : NULL;
    if (owner)
        add_place(scan, (heap_place){owner->owner, owner}, writes, false);
    return owner;
}

static bool may_be_given_away(footprint_scan *scan, operand new_array)
{
    if (!scan->new_arrays.method)
        scan->knows_new_arrays =
            owners_follow_new_arrays(scan->graph, &scan->producers, &scan->new_arrays, scan->memory);
    return !scan->knows_new_arrays ||
           labels_of_operand(&scan->new_arrays, new_array.instruction, new_array.position) == LABEL_MIXED;
}

static void add_elements(footprint_scan *scan, operand array, array_kinds kinds, bool writes)
{
    place_set *set = writes ? &scan->into->written : &scan->into->read;
    place_set *of_new = writes ? &scan->into->written_new : &scan->into->read_new;
    if (is_new(scan, array))
        of_new->arrays |= may_be_given_away(scan, array) ? kinds : 0;
    else if (array.instruction &&
             origins_of_operand(scan->origins, array.instruction, array.position) == ORIGIN_ARGUMENT)
        set->argument_arrays |= kinds;
    else if (!add_owned(scan, array, writes))
        set->arrays |= kinds;
}

static void add_element(footprint_scan *scan, const java_instruction *instruction, bool writes)
{
    java_kind element = java_family_kind(instruction->opcode - (writes ? BC_IASTORE : BC_IALOAD));
    add_elements(scan, (operand){instruction, 0},
                 arrays_of(element) | (element == JAVA_BYTE ? arrays_of(JAVA_BOOLEAN) : 0), writes);
}

/* A final field counts only if it is static and leads to objects, since those become shared. */
static void add_field(footprint_scan *scan, const java_instruction *instruction, bool writes)
{
    const java_field *field = call_graph_field(scan->graph, scan->origins->method, instruction);
    if (!field)
        return;
    bool is_static = field->access & JAVA_STATIC;
    bool is_constant =
        field->access & JAVA_FINAL && (!is_static || field->owner->is_platform ||
                                       jdk_is_value(field->descriptor) || sentinel_is_in(scan->graph, field));
    if (!is_constant)
        add_place(scan, (heap_place){field->owner, field}, writes,
                  !is_static && is_new(scan, (operand){instruction, 0}));
}

void footprint_add_access(footprint_scan *scan, const java_instruction *instruction)
{
    java_opcode opcode = instruction->opcode;
    if (java_loads_element(opcode) || java_stores_element(opcode))
        add_element(scan, instruction, java_stores_element(opcode));
    else if (opcode >= BC_GETSTATIC && opcode <= BC_PUTFIELD)
        add_field(scan, instruction, opcode == BC_PUTSTATIC || opcode == BC_PUTFIELD);
}

static bool has_insides(const java_class *type)
{
    crossing_form form = type ? jdk_form_of(type) : CROSS_BOUND;
    return (form == CROSS_OBJECT || form == CROSS_THROWABLE) &&
           !(jdk_facts_of(type->name, NULL).traits & JDK_OF_FUNCTION);
}

/* False if the object is new or owned, and so is no view of an array. */
static bool add_insides(footprint_scan *scan, operand object, java_class *type, bool writes)
{
    if (!has_insides(type) || add_owned(scan, object, writes))
        return false;
    /* What is known only as an Object is compared, printed or stored, but not changed. */
    writes &= type->super || type->access & JAVA_INTERFACE;
    add_place(scan, (heap_place){type, NULL}, writes, is_new(scan, object));
    return !is_new(scan, object);
}

/* Object.clone reads them all. */
static void add_copied_fields(footprint_scan *scan)
{
    for (java_class *class = scan->origins->method->owner; class && !class->is_platform; class = class->super)
        for (uint32_t i = 0; i < class->field_count; i++)
            if (!(class->fields[i].access & JAVA_STATIC) && !class->is_hidden)
                add_place(scan, (heap_place){class, &class->fields[i]}, false, false);
}

/* The JDK's table says what a method may change, but not which of its parameters. */
static void add_parameter(footprint_scan *scan, const outside_call *known, operand given, const char *type)
{
    bool may_write = !(known->traits & (JDK_PURE | JDK_INERT));
    if (*type == '[' || known->operation == JDK_COPY_ARRAY) {
        bool writes = may_write && (known->operation != JDK_COPY_ARRAY || given.position > 0);
        add_elements(scan, given, arrays_held_by(type), writes);
        return;
    }
    bool writes = may_write && !(known->traits & (JDK_OF_COLLECTION | JDK_CHANGES_ONLY_RECEIVER));
    if (add_insides(scan, given, call_graph_type(scan->graph, scanned_class(scan), type), writes)) {
        scan->into->read.arrays |= known->viewed_arrays;
        scan->into->written.arrays |= writes ? known->written_viewed_arrays : 0;
    }
}

static void add_receiver(footprint_scan *scan, const outside_call *known, operand receiver, const char *owner)
{
    if (*owner == '[') {
        add_elements(scan, receiver, arrays_held_by(owner), false);
        return;
    }
    bool writes = !(known->traits & (JDK_PURE | JDK_OF_STREAM));
    /* Even a new iterator reads its collection, and removes from that. */
    if (known->traits & JDK_OF_ITERATOR) {
        java_class *collection = call_graph_class(scan->graph, NULL, "java/util/Collection");
        add_insides(scan, (operand){0}, collection, writes && !(known->traits & JDK_CHANGES_ONLY_RECEIVER));
    }
    bool may_view =
        add_insides(scan, receiver, call_graph_class(scan->graph, scanned_class(scan), owner), writes);
    if ((may_view && !(known->traits & JDK_LEAF)) || known->traits & JDK_WRITES_ANY_ARRAY) {
        scan->into->read.arrays |= known->viewed_arrays;
        scan->into->written.arrays |= writes ? known->written_viewed_arrays : 0;
    }
}

void footprint_add_call(footprint_scan *scan, const named_call *call, const java_instruction *instruction)
{
    outside_call known = outside_call_of(call, scan->graph->program.has_access_ordered_maps);
    if (known.traits & JDK_INERT)
        return;
    if (scan->origins && *call->owner != '[' && strcmp(call->name, "clone") == 0)
        add_copied_fields(scan);
    if (!call->is_static && strcmp(call->name, "<init>") != 0)
        add_receiver(scan, &known, (operand){instruction, 0}, call->owner);
    int position = !call->is_static;
    for (const char *type = call->descriptor + 1; *type != ')'; type = java_descriptor_skip(type)) {
        bool is_value = jdk_is_value(type) || (instruction && origins_of_operand(scan->origins, instruction,
                                                                                 position) == ORIGIN_VALUE);
        if (!is_value)
            add_parameter(scan, &known, (operand){instruction, position}, type);
        position += (int)java_kind_words(java_descriptor_kind(type));
    }
}
