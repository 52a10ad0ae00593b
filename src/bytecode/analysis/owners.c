/*
 * A field owns its array or collection if nothing else can refer to that. Its elements then count as a part
 * of the field, and are told apart from those of all other arrays of their kind:
 *
 *     final int[] counts = new int[8];                // owns its array,
 *     void add(int k) { counts[k] += WEIGHTS[k]; }    // so this cannot change WEIGHTS,
 *     int[] counts() { return counts; }               // unless the program has this as well
 *
 * The proof reads each method that names the field, which only classes of its package can. There it marks the
 * words that may be the field's value. All that is stored in the field must be new, and a marked word may
 * only be compared, stored in that field, or have its elements used.
 */
#include "bytecode/analysis/owners.h"

#include <string.h>

#include "bytecode/analysis/handlers.h"
#include "bytecode/analysis/outside_call.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/pool.h"

/* Where paths meet, a word is marked if it is on one of them. */
enum { UNMARKED = 0, MARKED = LABEL_MIXED };

/* Follows the results of some instructions through one method. */
typedef struct {
    call_graph *graph;
    const labelling *producers;
    const java_field *field; /* NULL if the sources are the method's new arrays */
    bool *is_source;         /* by offset */
    labelling marks;
    arena memory;
} trace;

static word_label label_mark(void *context, const java_instruction *instruction, labelled_frame *frame,
                             word_label *operands)
{
    word_label carried;
    if (labels_carry(instruction, frame, operands, &carried))
        return carried;
    return ((const trace *)context)->is_source[instruction->offset] ? MARKED : UNMARKED;
}

static bool is_field_access(java_opcode opcode)
{
    return opcode >= BC_GETSTATIC && opcode <= BC_PUTFIELD;
}

static bool is_field_store(java_opcode opcode)
{
    return opcode == BC_PUTSTATIC || opcode == BC_PUTFIELD;
}

static bool names_field(call_graph *graph, const java_method *method, const java_instruction *instruction,
                        const java_field *field)
{
    const pool_entry *named =
        is_field_access(instruction->opcode) ? pool_get(method->owner, instruction->index, POOL_FIELD) : NULL;
    return field && named && strcmp(named->text, field->name) == 0 &&
           call_graph_field(graph, method, instruction) == field;
}

/* The call must neither keep the operand, nor give it or a view of it to anyone. */
static bool call_only_uses(const trace *self, const java_instruction *instruction, int position)
{
    named_call call;
    if (!call_named_by(self->producers->method, instruction, &call))
        return false;
    uint32_t traits = jdk_facts_of(call.owner, call.name).traits;
    if (position > 0 || instruction->opcode == BC_INVOKESTATIC)
        return traits & JDK_BORROWS_ARRAYS && outside_call_takes_array_at(&call, position);
    if (*call.owner == '[' || jdk_is_value(java_descriptor_result(call.descriptor)))
        return true;
    return traits & JDK_GIVES_ELEMENT || (traits & JDK_OF_COLLECTION && traits & JDK_MUTATES);
}

static bool only_uses(const trace *self, const java_instruction *instruction, int position)
{
    java_opcode opcode = instruction->opcode;
    if ((opcode >= BC_POP && opcode <= BC_SWAP) || opcode == BC_ASTORE || opcode == BC_CHECKCAST ||
        opcode == BC_IFNULL || opcode == BC_IFNONNULL || opcode == BC_IF_ACMPEQ || opcode == BC_IF_ACMPNE ||
        opcode == BC_ARRAYLENGTH || opcode == BC_MONITORENTER || opcode == BC_MONITOREXIT)
        return true;
    if (opcode == BC_ARETURN)
        return !self->field;
    /* Otherwise owner_of_operand would miss this use. */
    java_instruction producer;
    if (self->field && !producer_of_operand(self->producers, instruction, position, &producer))
        return false;
    if (java_loads_element(opcode) || java_stores_element(opcode))
        return position == 0;
    if (is_field_store(opcode))
        return names_field(self->graph, self->producers->method, instruction, self->field);
    return java_is_named_call(opcode) && call_only_uses(self, instruction, position);
}

static bool sources_stay_inside(trace *self)
{
    const java_method *method = self->producers->method;
    self->marks = (labelling){.method = method, .rule = label_mark, .context = self, .exception = UNMARKED};
    if (!labels_run(&self->marks, labels_start_all(&self->marks, UNMARKED, &self->memory)))
        return false;
    for (uint32_t offset = 0; offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        int taken = labels_before(&self->marks, offset) ? labels_taken_words(method, &instruction) : 0;
        for (int position = 0; position < taken; position++)
            if (labels_of_operand(&self->marks, &instruction, position) == MARKED &&
                !only_uses(self, &instruction, position))
                return false;
        offset = instruction.next;
    }
    return true;
}

static bool makes_array(const java_method *method, const java_instruction *instruction)
{
    java_opcode opcode = instruction->opcode;
    named_call call;
    return opcode == BC_NEWARRAY || opcode == BC_ANEWARRAY || opcode == BC_MULTIANEWARRAY ||
           (java_is_named_call(opcode) && call_named_by(method, instruction, &call) &&
            jdk_facts_of(call.owner, call.name).traits & JDK_MAKES_ARRAY);
}

static bool is_new(const java_method *method, const java_instruction *producer)
{
    if (producer->opcode != BC_NEW)
        return producer->opcode == BC_ACONST_NULL || makes_array(method, producer);
    const pool_entry *class = pool_get(method->owner, producer->index, POOL_CLASS);
    return class && jdk_facts_of(class->text, NULL).traits & JDK_STANDS_ALONE;
}

/* False if the instruction stores something in the field that may not be new. */
static bool add_source(trace *self, const java_instruction *access)
{
    java_instruction source = *access;
    if (is_field_store(access->opcode) &&
        !(producer_of_operand(self->producers, access, access->opcode == BC_PUTFIELD, &source) &&
          is_new(self->producers->method, &source)))
        return false;
    self->is_source[source.offset] = true;
    return true;
}

static bool method_leaves_alone(call_graph *graph, const java_method *method, const java_field *field)
{
    labelling producers;
    trace self = {graph, &producers, .field = field};
    bool holds = true;
    for (uint32_t offset = 0; holds && offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        offset = instruction.next;
        if (!names_field(graph, method, &instruction, field))
            continue;
        if (!self.is_source && producers_find(&producers, method, &self.memory))
            self.is_source = ARENA_NEW(&self.memory, bool, method->code_bytes);
        holds = self.is_source && add_source(&self, &instruction);
    }
    holds = holds && (!self.is_source || sources_stay_inside(&self));
    arena_release(&self.memory);
    return holds;
}

static bool may_name(const java_class *class, const java_field *field)
{
    for (uint32_t i = 0; class->pool && i < class->pool->count; i++) {
        const pool_entry *entry = &class->pool->entries[i];
        if (entry->tag == POOL_FIELD && strcmp(entry->text, field->name) == 0)
            return true;
    }
    return false;
}

/* One is enough. */
static void pick_leak(call_graph *graph, java_class *class, const void *field, selection *into)
{
    if (into->methods.count > 0 || !may_name(class, field))
        return;
    for (uint32_t i = 0; into->methods.count == 0 && i < class->method_count; i++)
        if (!method_leaves_alone(graph, &class->methods[i], field))
            call_graph_pick(graph, into, class, &class->methods[i]);
}

static bool proves_ownership(call_graph *graph, const java_field *field)
{
    if (field->owner->is_platform || field->owner->is_hidden ||
        field->access & (JAVA_PUBLIC | JAVA_PROTECTED))
        return false;
    call_targets leaks = call_graph_search_package(graph, field->owner, pick_leak, field);
    return leaks.count == 0 && !leaks.leads_outside;
}

const java_field *owner_of_operand(call_graph *graph, const labelling *producers,
                                   const java_instruction *instruction, int position)
{
    java_instruction producer;
    if (!producer_of_operand(producers, instruction, position, &producer) ||
        !is_field_access(producer.opcode))
        return NULL;
    const java_field *field = call_graph_field(graph, producers->method, &producer);
    return field && call_graph_holds(graph, &graph->owners, field, proves_ownership) ? field : NULL;
}

typedef struct {
    trace uses;
    bool gives_under_handler; /* which starts from the labels before the instruction */
} array_trace;

/* A mixed word may be any of the arrays. */
static void give_away(const java_method *method, labelled_frame *frame, word_label array)
{
    for (uint32_t i = 0; i < method->max_locals + frame->depth; i++)
        if (frame->words[i] != UNMARKED && (array == LABEL_MIXED || frame->words[i] == array))
            frame->words[i] = LABEL_MIXED;
}

/* Until it is given away, an array has the offset after the instruction that made it. */
static word_label label_new_array(void *context, const java_instruction *instruction, labelled_frame *frame,
                                  word_label *operands)
{
    array_trace *self = context;
    const java_method *method = self->uses.producers->method;
    word_label carried;
    if (labels_carry(instruction, frame, operands, &carried))
        return carried;
    int taken = labels_taken_words(method, instruction);
    for (int position = 0; position < taken; position++) {
        if (operands[position] == UNMARKED || only_uses(&self->uses, instruction, position))
            continue;
        give_away(method, frame, operands[position]);
        self->gives_under_handler |= handling_at(method, instruction->offset) != HANDLES_NOTHING;
    }
    return makes_array(method, instruction) ? (word_label)instruction->next : UNMARKED;
}

bool owners_follow_new_arrays(call_graph *graph, const labelling *producers, labelling *out, arena *memory)
{
    array_trace *self =
        arena_copy(memory, &(array_trace){.uses = {graph, .producers = producers}}, sizeof *self);
    *out = (labelling){
        .method = producers->method, .rule = label_new_array, .context = self, .exception = UNMARKED};
    return self && labels_run(out, labels_start_all(out, UNMARKED, memory)) && !self->gives_under_handler;
}
