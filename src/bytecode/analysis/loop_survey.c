/*
 * The survey reads the loop, and then the application's methods that it names. It only saves work: a worker
 * finds every obstacle by itself when it gets there, and a loop whose arrays are missed stays on the host.
 *
 * What only an exception leads to is seldom run, and the host can take those iterations. So it is no
 * obstacle, unless the loop leaves all arrays to its callees: such a loop may drive a whole program, and its
 * handlers should then see a device's failure too.
 */
#include "bytecode/analysis/loop_survey.h"

#include "base/text.h"
#include "bytecode/analysis/call_graph.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/resolve.h"

enum { MOST_METHODS = 500 };

typedef struct {
    loop_survey *found;
    VECTOR(const java_method *) methods;
    bool is_in_callee, follows_counter, is_out_of_memory;
} surveyor;

static bool is_named(const named_call *call, const char *name)
{
    return strcmp(call->name, name) == 0;
}

static bool is_of_resident_array(const named_call *call)
{
    size_t length = strlen(call->owner);
    return text_starts_with(call->owner, "situ/") &&
           strcmp(call->owner + length - strlen("Array"), "Array") == 0;
}

static void note_use(surveyor *self, loop_array_use use)
{
    self->found->arrays = use > self->found->arrays ? use : self->found->arrays;
}

static void note_array_call(surveyor *self, const named_call *call, bool is_own)
{
    bool is_single = is_named(call, "get") || is_named(call, "set");
    self->found->opens_arrays |=
        text_starts_with(call->name, "open") || is_named(call, "concatenate") || is_named(call, "stack");
    if (!is_single && !is_named(call, "copyTo") && !is_named(call, "copyFrom") &&
        !is_named(call, "toArray") && !is_named(call, "stream"))
        return;
    note_use(self, LOOP_USES_ARRAYS);
    self->found->own_accesses += is_own && is_single;
    self->found->scattered_reads += is_own && is_named(call, "get") && !self->follows_counter;
    self->found->has_more_accesses |= !is_own || !is_single;
    self->found->has_accesses_in_callees |= self->is_in_callee && is_single;
}

static void add_callee(surveyor *self, const java_method *callee)
{
    VECTOR_EACH (known, &self->methods)
        if (*known == callee)
            return;
    if (!callee->code || self->methods.count == MOST_METHODS)
        note_use(self, LOOP_MAY_USE_ARRAYS);
    else
        self->is_out_of_memory |= !vector_push(&self->methods, callee);
}

static void note_lambda(surveyor *self, const java_class *maker, const named_call *call)
{
    const java_method *body =
        strcmp(call->owner, maker->name) == 0 ? java_own_method(maker, call->name, call->descriptor) : NULL;
    if (body)
        add_callee(self, body);
    else if (!text_starts_with(call->owner, "java/"))
        note_use(self, LOOP_MAY_USE_ARRAYS);
}

static void note_call(surveyor *self, const java_method *method, const java_instruction *instruction,
                      bool is_own)
{
    named_call call;
    java_call resolved;
    situ_error ignored; /* The loop meets it again, if it gets there. */
    if (instruction->opcode == BC_INVOKEDYNAMIC && call_of_lambda(method, instruction, &call))
        note_lambda(self, method->owner, &call);
    if (!java_is_named_call(instruction->opcode) || !call_named_by(method, instruction, &call))
        return;
    if (is_of_resident_array(&call))
        note_array_call(self, &call, is_own);
    else if (jdk_facts_of(call.owner, NULL).traits & (JDK_OF_FUNCTION | JDK_OF_STREAM))
        note_use(self, LOOP_MAY_USE_ARRAYS);
    else if (instruction->opcode == BC_INVOKEINTERFACE && text_starts_with(call.owner, "java/"))
        note_use(self, LOOP_MAY_ITERATE);
    else if (!text_starts_with(call.owner, "java/") &&
             java_resolve_call(method->owner, instruction->opcode, instruction->index, &resolved, &ignored) ==
                 SITU_OK &&
             !resolved.method->owner->is_platform)
        add_callee(self, resolved.method);
}

static bool find_call_obstacle(const named_call *call, loop_obstacle *out)
{
    jdk_facts facts = jdk_facts_of(call->owner, call->name);
    *out = (loop_obstacle){OBSTACLE_HOST, .class_name = call->owner, .member_name = call->name};
    if (facts.is_repeatable || facts.runs_in_loops || is_of_resident_array(call))
        return is_named(call, "create") || is_named(call, "allocate") || is_named(call, "copyOf");
    if (facts.does_input_output)
        out->kind = OBSTACLE_INPUT_OUTPUT;
    else if (facts.traits & JDK_SEES_ALL && facts.traits & JDK_NEEDS_HOST &&
             !text_starts_with(call->owner, "java/lang/"))
        out->kind = OBSTACLE_THREADS;
    return out->kind != OBSTACLE_HOST || (facts.traits & JDK_ASKS_HOST && !facts.substitutes) ||
           text_starts_with(call->owner, "situ/") ||
           (facts.traits & JDK_ASKS_HOST && facts.traits & JDK_NEEDS_HOST);
}

static bool find_obstacle(const java_method *method, const java_instruction *instruction, loop_obstacle *out)
{
    named_call call;
    java_field *field;
    situ_error ignored;
    *out = (loop_obstacle){.kind = OBSTACLE_THREADS};
    if (java_is_named_call(instruction->opcode))
        return call_named_by(method, instruction, &call) && find_call_obstacle(&call, out);
    if (instruction->opcode < BC_GETSTATIC || instruction->opcode > BC_PUTFIELD ||
        java_resolve_field(method->owner, instruction->index, &field, &ignored) != SITU_OK)
        return instruction->opcode == BC_MONITORENTER;
    *out = (loop_obstacle){OBSTACLE_THREADS, .class_name = field->owner->name, .member_name = field->name};
    return field->access & JAVA_VOLATILE;
}

static void note_obstacle(loop_survey *found, const java_method *method, const java_instruction *instruction)
{
    loop_obstacle *next = &found->obstacles[found->obstacle_count];
    if (found->obstacle_count < SURVEY_MOST_OBSTACLES && find_obstacle(method, instruction, next)) {
        next->offset = instruction->offset;
        found->obstacle_count++;
    }
}

static bool is_in_inner_loop(const bytecode_loop *loops, size_t loop_count, size_t number, uint32_t offset)
{
    for (size_t i = number + 1; i < loop_count && loops[i].start <= offset; i++)
        if (offset < loops[i].end)
            return true;
    return false;
}

/* For each offset from the start: whether an iteration gets there without an exception. */
static const bool *find_usual_code(const java_method *method, bytecode_loop loop, arena *memory)
{
    bool *is_usual = ARENA_NEW(memory, bool, loop.end - loop.start);
    uint32_t *pending = ARENA_NEW(memory, uint32_t, loop.end - loop.start);
    if (!is_usual || !pending)
        return NULL;
    is_usual[0] = true;
    pending[0] = loop.start;
    for (size_t count = 1; count;) {
        java_instruction instruction = java_decode(method, pending[--count]);
        for (uint32_t i = 0; i < java_successor_count(&instruction); i++) {
            uint32_t target = java_successor(method, &instruction, i);
            if (target >= loop.start && target < loop.end && !is_usual[target - loop.start]) {
                is_usual[target - loop.start] = true;
                pending[count++] = target;
            }
        }
    }
    return is_usual;
}

static void read_callees(surveyor *self)
{
    self->is_in_callee = true;
    for (size_t i = 0; i < self->methods.count; i++) {
        const java_method *callee = self->methods.items[i];
        for (java_instruction at = {0}; at.next < callee->code_bytes;) {
            at = java_decode(callee, at.next);
            note_call(self, callee, &at, false);
        }
    }
}

situ_status loop_survey_make(const java_method *method, const bytecode_loop *loops, size_t loop_count,
                             size_t number, uint32_t counter, loop_survey *out, situ_error *error)
{
    *out = (loop_survey){0};
    arena memory = {0};
    surveyor self = {.found = out};
    bytecode_loop loop = loops[number];
    const bool *is_usual = find_usual_code(method, loop, &memory);
    const bool *is_member = is_usual ? loops_members(method, loop, &memory) : NULL;
    for (java_instruction at = {.next = loop.start}; is_member && at.next < loop.end;) {
        at = java_decode(method, at.next);
        if (!is_member[at.offset - loop.start])
            continue;
        note_call(&self, method, &at, !is_in_inner_loop(loops, loop_count, number, at.offset));
        self.follows_counter = (at.opcode == BC_ILOAD || at.opcode == BC_LLOAD) && at.index == counter;
    }
    bool names_arrays = out->arrays == LOOP_USES_ARRAYS || out->opens_arrays;
    for (java_instruction at = {.next = loop.start}; is_member && at.next < loop.end;) {
        at = java_decode(method, at.next);
        if (is_member[at.offset - loop.start] && (is_usual[at.offset - loop.start] || !names_arrays))
            note_obstacle(out, method, &at);
    }
    read_callees(&self);
    vector_release(&self.methods);
    arena_release(&memory);
    return is_member && !self.is_out_of_memory ? SITU_OK : situ_fail_memory(error);
}
