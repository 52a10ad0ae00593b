/* The variables, elements and objects that some code may read and write. */
#ifndef SITU_BYTECODE_ANALYSIS_FOOTPRINT_H
#define SITU_BYTECODE_ANALYSIS_FOOTPRINT_H

#include "bytecode/analysis/array_kinds.h"
#include "bytecode/analysis/call_graph.h"
#include "bytecode/analysis/labels.h"

/* A field, with what it owns (owners.h); or, with no field, the insides of the JDK's objects of a type. */
typedef struct {
    java_class *class;
    const java_field *field;
} heap_place;

typedef struct {
    array_kinds arrays;          /* that no field owns */
    array_kinds argument_arrays; /* the same, but those that the remote call was given */
    VECTOR(heap_place) places;
    table has_place;
} place_set;

/* Zeroed, it is empty. The caller releases it. */
typedef struct {
    place_set read, written;
    /*
     * Of what the code has made itself, which others see only if it has given the object away. An array
     * counts only once that may have happened.
     */
    place_set read_new, written_new;
} footprint;

/* One method whose accesses are being added. */
typedef struct {
    call_graph *graph;
    footprint *into;
    const labelling *origins; /* NULL if there is no method, but only a call */
    labelling producers;
    arena *memory;
    labelling new_arrays; /* owners.h; it has no method until it is needed */
    bool knows_new_arrays;
} footprint_scan;

/* False if memory ran out or the code cannot be followed. */
bool footprint_begin(footprint_scan *scan, arena *memory);

/* For an access to a field or an element; any other instruction adds nothing. */
void footprint_add_access(footprint_scan *scan, const java_instruction *instruction);

/* For a call that may leave the application. With no instruction, its operands may be any objects. */
void footprint_add_call(footprint_scan *scan, const named_call *call, const java_instruction *instruction);

void place_set_add(call_graph *graph, place_set *into, heap_place place);
void place_set_release(place_set *set);
void footprint_release(footprint *self);

#endif
