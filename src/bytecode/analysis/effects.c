/*
 * Reads each method that the call graph reaches, once for each origin that its receiver may have (origins.h).
 * A write is an effect unless its object is the function's own, which nobody else can have seen yet:
 *
 *     int f(int n) { var b = new Box(); b.add(n); return b.total; }    // no effect: add's receiver is new
 *     int g(int n) { box.add(n); return box.total; }                   // an effect: add writes a field
 *
 * A call into the JDK does what classfile/jdk.c says of it. If it may call back, the application's toString,
 * or its hashCode, equals and comparisons, count as reached. Whatever cannot be followed may do anything.
 */
#include "bytecode/analysis/effects.h"

#include <string.h>

#include "bytecode/analysis/origins.h"
#include "bytecode/analysis/outside_call.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/desugar.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/operands.h"
#include "bytecode/classfile/pool.h"
#include "bytecode/classfile/substitutes.h"

#define OBJECT "Ljava/lang/Object;"

/* The receiver is ORIGIN_NEW if only the function can have seen it, ORIGIN_STATIC, or else ORIGIN_THIS. */
typedef struct {
    java_method *method;
    uintptr_t receiver; /* so that there is no padding in a key */
} visit;

typedef struct {
    call_graph *graph;
    const char *remote_method;
    VECTOR(visit) visits;
    table is_reached, is_static_read;
    method_effects found;
    array_kinds written_own_arrays, assigned_static_arrays;
    bool passes_array_to_override;
} search;

/* One method that is being read. */
typedef struct {
    search *whole;
    visit visited;
    labelling origins;
    java_instruction instruction;
    bool announces_static_stores;
} scan;

static void note_effect(search *self, java_frame place, const char *action, const char *subject)
{
    if (self->found.first_effect)
        return;
    self->found.first_effect =
        arena_format(&self->graph->memory, "%s%s%s", place.method ? call_graph_place(self->graph, place) : "",
                     action, subject);
    call_graph_has_memory(self->graph, self->found.first_effect);
}

static void note_unknown(search *self, java_frame place, const char *reason, const char *subject)
{
    self->found.needs_host = true;
    self->found.used_arrays = self->found.written_arrays = ARRAYS_OF_ALL_KINDS;
    note_effect(self, place, reason, subject);
}

static java_frame place_of(const scan *at)
{
    return (java_frame){at->visited.method, at->instruction.offset};
}

static void reach(search *self, call_targets targets, object_origin receiver)
{
    for (size_t i = 0; i < targets.count; i++) {
        java_method *method = targets.methods[i];
        bool is_new = origin_is_own(receiver) || strcmp(method->name, "<init>") == 0;
        visit next = {method, is_new ? ORIGIN_NEW : receiver == ORIGIN_STATIC ? ORIGIN_STATIC : ORIGIN_THIS};
        bool is_left_out =
            self->remote_method && call_has_key(method->name, method->descriptor, self->remote_method);
        if (!is_left_out && call_graph_is_new(self->graph, &self->is_reached, &next, sizeof next))
            call_graph_has_memory(self->graph, vector_push(&self->visits, next));
    }
}

static void reach_overrides(search *self, const char *owner, const char *name, const char *descriptor)
{
    call_graph *graph = self->graph;
    reach(self, call_graph_targets(graph, call_graph_class(graph, NULL, owner), name, descriptor, true),
          ORIGIN_OTHER);
}

/* The methods through which the JDK's method of this name may look at the application's objects. */
static void reach_callbacks(search *self, const char *name)
{
    if (jdk_facts_of("", name).traits & JDK_MAKES_TEXT) {
        reach_overrides(self, "java/lang/Object", "toString", "()Ljava/lang/String;");
        return;
    }
    reach_overrides(self, "java/lang/Object", "hashCode", "()I");
    reach_overrides(self, "java/lang/Object", "equals", "(" OBJECT ")Z");
    reach_overrides(self, "java/lang/Comparable", "compareTo", "(" OBJECT ")I");
    reach_overrides(self, "java/util/Comparator", "compare", "(" OBJECT OBJECT ")I");
}

/* The same choice as a device makes, so that the two cannot disagree. */
static bool is_refused(const scan *at, const named_call *call)
{
    const java_class *owner = call_graph_class(at->whole->graph, at->visited.method->owner, call->owner);
    java_method *method = owner ? java_find_method(owner, call->name, call->descriptor) : NULL;
    java_body body;
    situ_error ignored;
    return !method || java_method_body(method, &body, &ignored) != SITU_OK ||
           body.kind == JAVA_BODY_UNSUPPORTED;
}

static void scan_outside_call(scan *at, const named_call *call, object_origin receiver)
{
    search *self = at->whole;
    outside_call known = outside_call_of(call, self->graph->program.has_access_ordered_maps);
    self->found.used_arrays |= known.used_arrays;
    self->found.written_arrays |= known.written_arrays;
    self->found.needs_host |= known.traits & JDK_NEEDS_HOST ||
                              (known.may_be_refused && is_refused(at, call)) ||
                              (receiver == ORIGIN_STATIC && known.traits & JDK_MUTATES);
    bool is_harmless =
        known.traits & JDK_PURE || (origin_is_own(receiver) && known.traits & JDK_CHANGES_ONLY_RECEIVER);
    if (!is_harmless && !self->found.first_effect) {
        const char *callee =
            arena_format(&self->graph->memory, "%s.%s",
                         call_graph_dotted(self->graph, call->owner, strlen(call->owner)), call->name);
        if (call_graph_has_memory(self->graph, callee))
            note_effect(self, place_of(at), " calls ", callee);
    }
    if (known.may_call_back)
        reach_callbacks(self, call->name);
}

static void scan_call(scan *at, const named_call *call, object_origin receiver)
{
    search *self = at->whole;
    call_targets targets = call_graph_targets_of(self->graph, at->visited.method, call);
    reach(self, targets, receiver);
    self->passes_array_to_override |=
        targets.count > 1 && memchr(call->descriptor, '[', strcspn(call->descriptor, ")"));
    if (targets.leads_outside)
        scan_outside_call(at, call, receiver);
}

/* A stream calls the functions that it is given, and only a lambda of this method is sure to be read. */
static bool takes_foreign_function(const scan *at, const named_call *call)
{
    int position = 1;
    for (const char *type = call->descriptor + 1; *type != ')'; type = java_descriptor_skip(type)) {
        if (!jdk_is_value(type) &&
            origins_of_operand(&at->origins, &at->instruction, position) != ORIGIN_LAMBDA)
            return jdk_facts_of(call->owner, call->name).traits & JDK_OF_STREAM;
        position += (int)java_kind_words(java_descriptor_kind(type));
    }
    return false;
}

static void scan_named_call(scan *at)
{
    named_call call;
    if (!call_named_by(at->visited.method, &at->instruction, &call))
        return;
    bool is_plain = at->instruction.opcode != BC_INVOKESTATIC && !takes_foreign_function(at, &call);
    scan_call(at, &call, is_plain ? origins_of_operand(&at->origins, &at->instruction, 0) : ORIGIN_OTHER);
}

static void scan_call_site(scan *at)
{
    const java_method *method = at->visited.method;
    const pool_entry *site = pool_get(method->owner, at->instruction.index, POOL_CALL_SITE);
    const char *factory = call_factory(method, &at->instruction);
    named_call call;
    if (!site || java_descriptor_parameter_words(site->descriptor) < 0)
        return;
    if (call_of_lambda(method, &at->instruction, &call)) {
        if (!at->whole->remote_method || strcmp(java_descriptor_result(site->descriptor), "Lsitu/Task;") != 0)
            scan_call(at, &call, ORIGIN_OTHER);
    } else if (strcmp(factory, JAVA_CONCATENATION_FACTORY) == 0) {
        if (!jdk_takes_only_values(site->descriptor))
            reach_callbacks(at->whole, "toString");
    } else if (strcmp(factory, JAVA_RECORD_FACTORY) == 0 || strcmp(factory, JAVA_SWITCH_FACTORY) == 0) {
        reach_callbacks(at->whole, site->text);
    } else {
        note_unknown(at->whole, place_of(at), " links a call through ", factory);
    }
}

/* Whether the instruction names a field of the application that is not final. */
static bool is_assignable(search *self, const java_method *method, const java_instruction *instruction)
{
    const pool_entry *named = pool_get(method->owner, instruction->index, POOL_FIELD);
    const java_class *owner =
        call_graph_class(self->graph, method->owner, pool_owner_name(method->owner, named));
    const java_field *field = owner ? java_find_field(owner, named->text, named->descriptor) : NULL;
    return field && !field->owner->is_platform && !(field->access & JAVA_FINAL);
}

static bool extends(const java_class *class, const char *name)
{
    return class && class->super && java_is_platform_class(class->super, name);
}

/* The arrays that may reach a device in a static field's value. */
static array_kinds arrays_in_static(const char *type, const java_class *content)
{
    bool crosses = *type == '[' ? strcmp(type + strspn(type, "["), "Lsitu/Device;") != 0
                                : content && (!content->super || extends(content, "java/lang/Record"));
    return crosses ? arrays_held_by(type) : 0;
}

static void note_static_read(search *self, const char *name)
{
    if (call_graph_is_new(self->graph, &self->is_static_read, name, strlen(name)))
        call_graph_has_memory(self->graph, vector_push(&self->found.read_statics, name));
}

static void scan_static(scan *at, const pool_entry *field)
{
    search *self = at->whole;
    const java_method *method = at->visited.method;
    const char *type = field->descriptor;
    const java_class *content = call_graph_type(self->graph, method->owner, type);
    array_kinds arrays = arrays_in_static(type, content);
    if (at->instruction.opcode == BC_PUTSTATIC) {
        self->assigned_static_arrays |= arrays;
        self->found.needs_host = true;
        note_effect(self, place_of(at), " writes the static field ", field->text);
        return;
    }
    note_static_read(self, field->text);
    bool may_change = is_assignable(self, method, &at->instruction);
    bool crosses_by_value = jdk_is_value(type + strspn(type, "[")) || extends(content, "java/lang/Enum") ||
                            extends(content, "java/lang/Record");
    self->found.static_arrays |= may_change ? arrays : 0;
    self->found.needs_host |= (may_change && !crosses_by_value) ||
                              strcmp(pool_owner_name(method->owner, field), "java/lang/System") == 0;
}

static void scan_element(scan *at, bool stores)
{
    search *self = at->whole;
    java_kind element = java_family_kind(at->instruction.opcode - (stores ? BC_IASTORE : BC_IALOAD));
    array_kinds arrays = arrays_of(element) | (element == JAVA_BYTE ? arrays_of(JAVA_BOOLEAN) : 0);
    object_origin origin = origins_of_operand(&at->origins, &at->instruction, 0);
    if (origin_is_own(origin)) {
        self->written_own_arrays |= stores ? arrays : 0;
        return;
    }
    self->found.used_arrays |= arrays;
    if (stores && !(origin == ORIGIN_STATIC && at->announces_static_stores))
        self->found.written_arrays |= arrays;
}

static void scan_store(scan *at, const char *action, const char *subject)
{
    object_origin origin = origins_of_operand(&at->origins, &at->instruction, 0);
    at->whole->found.needs_host |= origin == ORIGIN_STATIC;
    if (!origin_is_own(origin))
        note_effect(at->whole, place_of(at), action, subject);
}

static void scan_instruction(scan *at)
{
    java_opcode opcode = at->instruction.opcode;
    const pool_entry *field = pool_get(at->visited.method->owner, at->instruction.index, POOL_FIELD);
    if (opcode >= BC_IALOAD && opcode <= BC_SALOAD) {
        scan_element(at, false);
    } else if (opcode >= BC_IASTORE && opcode <= BC_SASTORE) {
        scan_element(at, true);
        scan_store(at, " writes to an array", "");
    } else if (opcode == BC_PUTFIELD && field) {
        scan_store(at, " writes the field ", field->text);
    } else if ((opcode == BC_GETSTATIC || opcode == BC_PUTSTATIC) && field) {
        scan_static(at, field);
    } else if (opcode == BC_INVOKEDYNAMIC) {
        scan_call_site(at);
    } else if (java_is_named_call(opcode)) {
        scan_named_call(at);
    }
}

/* In such a method, the agent announces each store to an array that comes from a static field. */
static bool reads_assignable_array(search *self, const java_method *method)
{
    for (uint32_t offset = 0; offset < method->code_bytes;) {
        java_instruction instruction = java_decode(method, offset);
        const pool_entry *field = pool_get(method->owner, instruction.index, POOL_FIELD);
        if (instruction.opcode == BC_GETSTATIC && field && field->descriptor[0] == '[' &&
            is_assignable(self, method, &instruction))
            return true;
        offset = instruction.next;
    }
    return false;
}

/* Such a handler would catch what Situ throws to abandon the function. */
static void scan_handlers(search *self, const java_method *method)
{
    for (uint32_t i = 0; i < method->handler_count; i++) {
        const pool_entry *caught = pool_get(method->owner, method->handlers[i].class_index, POOL_CLASS);
        if (caught && (strcmp(caught->text, "java/lang/Throwable") == 0 ||
                       strcmp(caught->text, "java/lang/Error") == 0))
            note_effect(self, (java_frame){method, method->handlers[i].target}, " catches every error", "");
    }
}

static void scan_method(search *self, visit visited)
{
    const java_method *method = visited.method;
    scan at = {self, visited,
               .announces_static_stores =
                   visited.receiver != ORIGIN_STATIC && reads_assignable_array(self, method)};
    arena memory = {0};
    scan_handlers(self, method);
    if (origins_find(&at.origins, method, (object_origin)visited.receiver, &memory)) {
        for (uint32_t offset = 0; offset < method->code_bytes; offset = at.instruction.next) {
            at.instruction = java_decode(method, offset);
            scan_instruction(&at);
        }
    } else {
        self->found.may_read_any_static = true;
        note_unknown(self, (java_frame){method, 0}, " cannot be analysed", "");
    }
    arena_release(&memory);
}

static void reach_entry(search *self, const effects_question *question)
{
    call_graph *graph = self->graph;
    call_targets entry = call_graph_targets(graph, question->owner, question->name, question->descriptor,
                                            strcmp(question->name, "<init>") != 0);
    reach(self, entry, ORIGIN_OTHER);
    if (entry.leads_outside) {
        note_unknown(self, (java_frame){0}, "the function is not the application's own code", "");
        reach_callbacks(self, question->name);
    }
    for (const char *type = question->descriptor + 1; *type != ')'; type = java_descriptor_skip(type))
        reach(self, call_graph_lambdas(graph, call_graph_type(graph, question->owner, type)), ORIGIN_OTHER);
}

situ_status effects_find(call_graph *graph, const effects_question *question, method_effects *out,
                         situ_error *error)
{
    search self = {.graph = graph, .remote_method = question->remote_method};
    reach_entry(&self, question);
    size_t done = 0;
    for (; done < self.visits.count && self.visits.count <= CALL_GRAPH_MAX_METHODS; done++)
        scan_method(&self, self.visits.items[done]);
    if (done < self.visits.count || graph->has_unread_class) {
        self.found.may_read_any_static = true;
        note_unknown(&self, (java_frame){0}, "it is too large to analyse", "");
    }
    self.found.may_write_through_override = self.passes_array_to_override && self.found.written_arrays;
    self.found.written_arrays |= self.written_own_arrays & self.assigned_static_arrays;
    vector_release(&self.visits);
    table_release(&self.is_reached);
    table_release(&self.is_static_read);
    *out = self.found;
    return call_graph_status(graph, error);
}
