/*
 * Reads each method that the call graph reaches, once for a receiver that is new and once for any other
 * (origins.h), and again if it is reached under a handler. A write is an effect unless its object is the
 * function's own, which nobody else can have seen yet:
 *
 *     int f(int n) { var b = new Box(); b.add(n); return b.total; }    // no effect: add's receiver is new
 *     int g(int n) { box.add(n); return box.total; }                   // an effect: add writes a field
 *
 * A call into the JDK does what classfile/jdk.c says of it. If it may call back, these count as reached: the
 * application's toString, or its hashCode, equals and comparisons, and the methods of what the call is given.
 * Those are guesses, and are read last. Whatever cannot be followed may do anything.
 *
 * Some code gets a search of its own, aside, from which only what it does through static fields counts:
 * static initialisers that are still to run, which run once whatever happens, and whose classes' fields
 * nobody can have seen; and the functions that the JDK holds (held_functions.h), most of which are not in
 * fact called.
 */
#include "bytecode/analysis/effects.h"

#include <string.h>

#include "base/text.h"
#include "bytecode/analysis/handlers.h"
#include "bytecode/analysis/held_functions.h"
#include "bytecode/analysis/origins.h"
#include "bytecode/analysis/outside_call.h"
#include "bytecode/classfile/descriptor.h"
#include "bytecode/classfile/desugar.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/pool.h"
#include "bytecode/classfile/statics.h"
#include "bytecode/classfile/substitutes.h"

#define OBJECT "Ljava/lang/Object;"

/* It is a key, and so has no padding. */
typedef struct {
    const java_method *method;
    parameter_origins given; /* the receiver is ORIGIN_NEW if only the function can have seen it */
    uint64_t is_handled;
} visit;

typedef struct search search;

struct search {
    call_graph *graph;
    const char *remote_methods;
    bool has_value_key;
    uint32_t decisive;
    search *aside; /* it may be this one */
    VECTOR(visit) visits, guesses;
    bool is_guessing; /* all else has been read */
    table is_reached, is_handled_call, is_searched_package, is_guess;
    method_effects found;
    bool passes_array_to_override;
};

/* One method that is being read. */
typedef struct {
    search *whole;
    visit visited;
    labelling origins;
    footprint_scan accesses;
    java_instruction instruction;
    bool is_handled; /* the instruction, here or in a caller */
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
    self->found.flags |= EFFECT_NEEDS_HOST | EFFECT_SEES_ALL | EFFECT_HANDLES_UNSEEN_CALLS;
    note_effect(self, place, reason, subject);
}

static void note_handled(search *self, const char *name)
{
    if (call_graph_is_new(self->graph, &self->is_handled_call, name, strlen(name)))
        call_graph_has_memory(self->graph, vector_push(&self->found.handled_calls, name));
}

static java_frame place_of(const scan *at)
{
    return (java_frame){at->visited.method, at->instruction.offset};
}

static void add_visit(search *self, visit next)
{
    if (call_graph_is_new(self->graph, &self->is_reached, &next, sizeof next))
        call_graph_has_memory(self->graph, vector_push(&self->visits, next));
}

static void add_guess(search *self, visit next)
{
    if (self->is_guessing)
        add_visit(self, next);
    else if (call_graph_is_new(self->graph, &self->is_guess, &next, sizeof next))
        call_graph_has_memory(self->graph, vector_push(&self->guesses, next));
}

/* Only such a method tells the batch when it runs on the host after all (situ.agent.MethodGuards). */
static bool has_guard(const java_method *method)
{
    if (method->owner->is_hidden || method->name[0] == '<')
        return false;
    if (!(method->access & JAVA_STATIC))
        return !(method->access & JAVA_BRIDGE);
    for (const char *type = method->descriptor + 1; *type != ')'; type = java_descriptor_skip(type))
        if (*type == JAVA_REFERENCE && !jdk_is_value(type))
            return !(method->access & JAVA_SYNTHETIC);
    return false;
}

static bool is_remote(const search *self, const java_method *method)
{
    for (const char *key = self->remote_methods, *end; key && (end = strchr(key, '.')); key = end + 1)
        if (text_starts_with(key, method->name) &&
            text_starts_with(key + strlen(method->name), method->descriptor))
            return has_guard(method);
    return false;
}

static void reach(const scan *at, call_targets targets, parameter_origins given, void (*add)(search *, visit))
{
    search *self = at->whole;
    for (size_t i = 0; i < targets.count; i++) {
        const java_method *method = targets.methods[i];
        bool is_constructor = strcmp(method->name, "<init>") == 0;
        bool is_new = is_constructor || origin_is_own(given.receiver);
        if (is_constructor)
            place_set_add(self->graph, &self->found.made, (heap_place){method->owner, NULL});
        if (at->is_handled)
            note_handled(self, method->name);
        if (!is_remote(self, method))
            add(self, (visit){method, {is_new ? ORIGIN_NEW : ORIGIN_THIS, given.arguments}, at->is_handled});
    }
}

static void guess(const scan *at, call_targets targets)
{
    reach(at, targets, (parameter_origins){.receiver = ORIGIN_OTHER}, add_guess);
}

static void note_unless_guessing(search *self, effect_flag flag)
{
    self->found.flags |= self->is_guessing ? 0 : flag;
}

static void reach_initializers(search *self, const java_class *class)
{
    for (; class && !class->is_platform; class = class->super)
        if (java_awaits_initializer(class)) {
            self->aside->found.flags |= EFFECT_INITIALIZES;
            add_visit(self->aside,
                      (visit){java_own_method(class, "<clinit>", "()V"), {.receiver = ORIGIN_THIS}, true});
        }
}

static void reach_held_function(void *aside, call_targets targets)
{
    guess(&(scan){.whole = aside}, targets);
}

static void reach_held_functions(const scan *at)
{
    search *aside = at->whole->aside;
    const java_class *class = at->visited.method ? at->visited.method->owner : NULL;
    if (class && call_graph_is_new(aside->graph, &aside->is_searched_package, class->name,
                                   (size_t)(java_name_in_package(class->name) - class->name)))
        held_functions_visit(aside->graph, class, reach_held_function, aside);
}

static void reach_overrides(const scan *at, const char *owner, const char *name, const char *descriptor)
{
    call_graph *graph = at->whole->graph;
    if (at->is_handled)
        note_handled(at->whole, name);
    guess(at, call_graph_targets(graph, call_graph_class(graph, NULL, owner), name, descriptor, true));
}

static void reach_comparators(const scan *at)
{
    reach_overrides(at, "java/util/Comparator", "compare", "(" OBJECT OBJECT ")I");
    reach_held_functions(at);
}

/* The methods through which the JDK's method of this name may look at the application's objects. */
static void reach_callbacks(const scan *at, const char *name)
{
    if (jdk_facts_of("", name).traits & JDK_MAKES_TEXT) {
        reach_overrides(at, "java/lang/Object", "toString", "()Ljava/lang/String;");
        return;
    }
    reach_overrides(at, "java/lang/Object", "hashCode", "()I");
    reach_overrides(at, "java/lang/Object", "equals", "(" OBJECT ")Z");
    reach_overrides(at, "java/lang/Comparable", "compareTo", "(" OBJECT ")I");
    reach_comparators(at);
}

static bool has_value_key(const scan *at, const java_instruction *instruction)
{
    return instruction ? origins_of_operand(&at->origins, instruction, 1) == ORIGIN_VALUE
                       : !at->visited.method && at->whole->has_value_key;
}

static bool is_lambda_of_method(const scan *at, const java_instruction *instruction, int position)
{
    return instruction && origins_of_operand(&at->origins, instruction, position) == ORIGIN_LAMBDA;
}

/* A lambda of this method was reached where it was made. True if the call takes an interface. */
static bool reach_arguments(const scan *at, const java_class *from, const named_call *call,
                            const java_instruction *instruction)
{
    call_graph *graph = at->whole->graph;
    bool takes_interface = false;
    int position = !call->is_static;
    for (const char *type = call->descriptor + 1; *type != ')'; type = java_descriptor_skip(type)) {
        const java_class *given = jdk_is_value(type) ? NULL : call_graph_type(graph, from, type);
        takes_interface |= given && given->access & JAVA_INTERFACE;
        if (!is_lambda_of_method(at, instruction, position))
            guess(at, call_graph_callbacks(graph, given, NULL));
        position += (int)java_kind_words(java_descriptor_kind(type));
    }
    return takes_interface;
}

/* The same choice as a device makes, so that the two cannot disagree. */
static bool is_refused(java_method *method)
{
    java_body body;
    situ_error ignored;
    return !method || java_method_body(method, &body, &ignored) != SITU_OK ||
           body.kind == JAVA_BODY_UNSUPPORTED;
}

static uint32_t flags_of_call(const named_call *call, const outside_call *known, java_method *method)
{
    uint32_t traits = known->traits;
    const char *result = java_descriptor_result(call->descriptor);
    bool needs_host = (traits & JDK_NEEDS_HOST && text_starts_with(call->owner, "situ/")) ||
                      (known->may_be_refused && is_refused(method));
    bool is_known = traits & JDK_USES_HOST_STATE || (known->is_portable && !(traits & JDK_NEEDS_HOST));
    bool may_give_new = *result == JAVA_REFERENCE && !jdk_is_value(result) &&
                        !text_starts_with(result, OBJECT) && !(traits & JDK_CONTINUES);
    return (needs_host ? EFFECT_NEEDS_HOST : 0) | (is_known ? 0 : EFFECT_PREFERS_HOST) |
           (traits & JDK_USES_HOST_STATE ? EFFECT_USES_HOST_STATE : 0) |
           (traits & JDK_SEES_ALL ? EFFECT_SEES_ALL : 0) | (may_give_new ? EFFECT_GETS_JDK_OBJECT : 0);
}

static void note_outside_effect(const scan *at, const named_call *call)
{
    call_graph *graph = at->whole->graph;
    const char *callee = arena_format(&graph->memory, "%s.%s",
                                      call_graph_dotted(graph, call->owner, strlen(call->owner)), call->name);
    if (call_graph_has_memory(graph, callee))
        note_effect(at->whole, place_of(at), at->visited.method ? " calls " : "it calls ", callee);
}

/* Without an instruction, the call is a lambda's or the entry, and nothing is known of its operands. */
static void scan_outside_call(scan *at, const java_class *owner, named_call call,
                              const java_instruction *instruction, object_origin receiver)
{
    search *self = at->whole;
    java_method *method =
        owner && !owner->component ? java_find_method(owner, call.name, call.descriptor) : NULL;
    /* A class of the application may have inherited the method, as one that extends Thread does. */
    if (method && !owner->is_platform && method->owner->is_platform)
        call.owner = method->owner->name;
    outside_call known = outside_call_of(&call, self->graph->program.has_access_ordered_maps);
    self->found.flags |= flags_of_call(&call, &known, method);
    footprint_add_call(&at->accesses, &call, instruction);
    bool is_harmless =
        known.traits & JDK_PURE || (origin_is_own(receiver) && known.traits & JDK_CHANGES_ONLY_RECEIVER);
    if (!is_harmless && !self->found.first_effect)
        note_outside_effect(at, &call);
    if (!is_harmless && known.traits & JDK_MUTATES)
        note_unless_guessing(self, EFFECT_STORES_OBJECT);
    jdk_facts facts = jdk_facts_of(call.owner, call.name);
    self->found.flags |= (facts.reads_resident ? EFFECT_READS_RESIDENT : 0) |
                         (facts.writes_resident ? EFFECT_WRITES_RESIDENT : 0);
    if (facts.signals)
        note_unless_guessing(self, EFFECT_SIGNALS);
    if (!known.may_call_back)
        return;
    if (known.compares == COMPARES_KEY && has_value_key(at, instruction))
        reach_comparators(at);
    else if (known.compares != COMPARES_NOTHING)
        reach_callbacks(at, call.name);
    if (method && !call.is_static && call.name[0] != '<')
        guess(at, call_graph_callbacks(self->graph, owner, method));
    bool takes_interface = reach_arguments(at, owner, &call, instruction);
    if (at->is_handled && (takes_interface || !(known.traits & (JDK_PURE | JDK_LEAF | JDK_OF_COLLECTION))))
        self->found.flags |= EFFECT_HANDLES_UNSEEN_CALLS;
}

static uint32_t passed_arguments(const scan *at, const java_instruction *instruction)
{
    uint32_t words = 0;
    int count = instruction ? labels_taken_words(at->visited.method, instruction) : 0;
    for (int word = 0; word < count; word++)
        if (origins_of_operand(&at->origins, instruction, word) == ORIGIN_ARGUMENT)
            words |= origins_bit((uint32_t)word);
    return words;
}

static void scan_call(scan *at, const named_call *call, const java_instruction *instruction,
                      object_origin receiver)
{
    search *self = at->whole;
    java_class *owner = call_graph_class(self->graph, at->visited.method->owner, call->owner);
    call_targets targets =
        call_graph_targets(self->graph, owner, call->name, call->descriptor, call->is_dispatched);
    if (at->is_handled)
        note_handled(self, call->name);
    reach(at, targets, (parameter_origins){receiver, passed_arguments(at, instruction)},
          owner && owner->is_platform ? add_guess : add_visit);
    if (!call->is_dispatched)
        reach_initializers(self, owner);
    self->passes_array_to_override |=
        targets.count > 1 && memchr(call->descriptor, '[', strcspn(call->descriptor, ")"));
    if (targets.leads_outside)
        scan_outside_call(at, owner, *call, instruction, receiver);
}

/* A stream calls the functions that it is given, and only a lambda of this method is sure to be read. */
static bool takes_foreign_function(const scan *at, const named_call *call)
{
    int position = 1;
    for (const char *type = call->descriptor + 1; *type != ')'; type = java_descriptor_skip(type)) {
        if (!jdk_is_value(type) && !is_lambda_of_method(at, &at->instruction, position))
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
    bool is_plain = !call.is_static && !takes_foreign_function(at, &call);
    scan_call(at, &call, &at->instruction,
              is_plain ? origins_of_operand(&at->origins, &at->instruction, 0) : ORIGIN_OTHER);
}

static void scan_call_site(scan *at)
{
    static const named_call looks_at_components = {"java/util/Collection", "hashCode", "()I",
                                                   .is_dispatched = true};
    const java_method *method = at->visited.method;
    const pool_entry *site = pool_get(method->owner, at->instruction.index, POOL_CALL_SITE);
    const char *factory = call_factory(method, &at->instruction);
    named_call call;
    if (!site || java_descriptor_parameter_words(site->descriptor) < 0)
        return;
    if (call_of_lambda(method, &at->instruction, &call)) {
        if (!at->whole->remote_methods ||
            strcmp(java_descriptor_result(site->descriptor), "Lsitu/Task;") != 0)
            scan_call(at, &call, NULL, ORIGIN_OTHER);
    } else if (strcmp(factory, JAVA_CONCATENATION_FACTORY) == 0) {
        if (jdk_takes_only_values(site->descriptor))
            return;
        footprint_add_call(&at->accesses,
                           &(named_call){"java/lang/String", "valueOf", site->descriptor, .is_static = true},
                           &at->instruction);
        reach_callbacks(at, "toString");
    } else if (strcmp(factory, JAVA_RECORD_FACTORY) == 0 || strcmp(factory, JAVA_SWITCH_FACTORY) == 0) {
        footprint_add_call(&at->accesses, &looks_at_components, NULL);
        reach_callbacks(at, site->text);
    } else {
        note_unknown(at->whole, place_of(at), " links a call through ", factory);
    }
}

static void scan_static(scan *at)
{
    search *self = at->whole;
    const java_field *field = call_graph_field(self->graph, at->visited.method, &at->instruction);
    bool writes = at->instruction.opcode == BC_PUTSTATIC;
    if (!field)
        return;
    reach_initializers(self, field->owner);
    if (writes)
        note_effect(self, place_of(at), " writes the static field ", field->name);
    /* Another thread may be waiting for that write, or be the one to end a loop on that read. */
    if (field->access & JAVA_VOLATILE)
        self->found.flags |= writes ? EFFECT_SEES_ALL : EFFECT_PREFERS_HOST;
    if (java_is_platform_class(field->owner, "java/lang/System"))
        self->found.flags |= strcmp(field->name, "in") == 0 ? EFFECT_NEEDS_HOST : EFFECT_USES_HOST_STATE;
}

static void scan_store(scan *at, bool is_of_object, const char *action, const char *subject)
{
    if (origin_is_own(origins_of_operand(&at->origins, &at->instruction, 0)))
        return;
    note_effect(at->whole, place_of(at), action, subject);
    if (is_of_object)
        note_unless_guessing(at->whole, EFFECT_STORES_OBJECT);
}

static void scan_field_store(scan *at, const pool_entry *named)
{
    const java_field *field = call_graph_field(at->whole->graph, at->visited.method, &at->instruction);
    if (field && field->access & JAVA_VOLATILE && strcmp(at->visited.method->name, "<init>") != 0)
        note_unless_guessing(at->whole, EFFECT_SIGNALS);
    scan_store(at, !jdk_is_value(named->descriptor + strspn(named->descriptor, "[")), " writes the field ",
               named->text);
}

static void note_monitor(search *self)
{
    self->found.flags |= EFFECT_PREFERS_HOST;
    note_unless_guessing(self, EFFECT_SIGNALS);
}

static void scan_new(scan *at)
{
    const java_class *from = at->visited.method->owner;
    const pool_entry *named = pool_get(from, at->instruction.index, POOL_CLASS);
    const java_class *class = named ? call_graph_class(at->whole->graph, from, named->text) : NULL;
    if (!class || jdk_form_of(class) != CROSS_OBJECT)
        return;
    at->whole->found.flags |= class->is_platform ? EFFECT_GETS_JDK_OBJECT : 0;
    /* Nearly always, a builder only serves to make a string. */
    if (!java_is_platform_class(class, "java/lang/StringBuilder"))
        note_unless_guessing(at->whole, EFFECT_MAKES_OBJECT);
}

static void scan_instruction(scan *at)
{
    java_opcode opcode = at->instruction.opcode;
    const pool_entry *field = pool_get(at->visited.method->owner, at->instruction.index, POOL_FIELD);
    footprint_add_access(&at->accesses, &at->instruction);
    if (java_stores_element(opcode))
        scan_store(at, opcode == BC_AASTORE, " writes to an array", "");
    else if (opcode == BC_PUTFIELD && field)
        scan_field_store(at, field);
    else if (opcode == BC_GETSTATIC || opcode == BC_PUTSTATIC)
        scan_static(at);
    else if (opcode == BC_NEW)
        scan_new(at);
    else if (opcode == BC_MONITORENTER)
        note_monitor(at->whole);
    else if (opcode == BC_INVOKEDYNAMIC)
        scan_call_site(at);
    else if (java_is_named_call(opcode))
        scan_named_call(at);
}

/* Such a handler would catch what Situ throws to abandon the function. */
static void scan_handlers(search *self, const java_method *method)
{
    for (uint32_t i = 0; i < method->handler_count; i++)
        if (handling_of(method, &method->handlers[i]) == HANDLES_ERRORS)
            note_effect(self, (java_frame){method, method->handlers[i].target}, " catches every error", "");
}

static void scan_method(search *self, visit visited)
{
    const java_method *method = visited.method;
    scan at = {self, visited, .accesses = {self->graph, &self->found.accesses, .origins = &at.origins}};
    arena memory = {0};
    scan_handlers(self, method);
    if (method->access & JAVA_SYNCHRONIZED)
        note_monitor(self);
    if (origins_find(&at.origins, method, visited.given, &memory) && footprint_begin(&at.accesses, &memory)) {
        for (uint32_t offset = 0; offset < method->code_bytes; offset = at.instruction.next) {
            at.instruction = java_decode(method, offset);
            at.is_handled = visited.is_handled || handling_at(method, offset) != HANDLES_NOTHING;
            scan_instruction(&at);
        }
    } else {
        note_unknown(self, (java_frame){method, 0}, " cannot be analysed", "");
    }
    arena_release(&memory);
}

/* Gives how many visits are done. */
static size_t scan_from(search *self, size_t done)
{
    for (; done < self->visits.count && self->visits.count <= CALL_GRAPH_MAX_METHODS; done++)
        scan_method(self, self->visits.items[done]);
    return done;
}

static bool is_decided(const search *self)
{
    uint32_t stores_new_objects = EFFECT_MAKES_OBJECT | EFFECT_STORES_OBJECT;
    return self->found.flags & self->decisive &&
           (self->found.flags & stores_new_objects) != stores_new_objects;
}

static void scan_all(search *self)
{
    size_t done = scan_from(self, 0);
    self->is_guessing = true;
    VECTOR_EACH (next, &self->guesses) {
        if (is_decided(self)) {
            self->found.flags |= EFFECT_SEES_ALL;
            break;
        }
        add_visit(self, *next);
        done = scan_from(self, done);
    }
    if (done < self->visits.count || self->graph->has_unread_class)
        note_unknown(self, (java_frame){0}, "it is too large to analyse", "");
}

static uint32_t array_parameters(const java_method *method)
{
    uint32_t words = 0, word = !(method->access & JAVA_STATIC);
    for (const char *type = method->descriptor + 1; *type != ')'; type = java_descriptor_skip(type)) {
        words |= *type == '[' ? origins_bit(word) : 0;
        word += java_kind_words(java_descriptor_kind(type));
    }
    return words;
}

static void reach_entry(search *self, const effects_question *question)
{
    java_class *owner = question->owner;
    if (!owner) {
        note_unknown(self, (java_frame){0}, "the function's class cannot be read", "");
        return;
    }
    scan at = {self, .accesses = {self->graph, .into = &self->found.accesses}};
    named_call call = {owner->name, question->name, question->descriptor,
                       .is_dispatched = strcmp(question->name, "<init>") != 0};
    call_targets entry =
        call_graph_targets(self->graph, owner, call.name, call.descriptor, call.is_dispatched);
    if (entry.count > 0)
        reach(&at, entry, (parameter_origins){ORIGIN_OTHER, array_parameters(entry.methods[0])}, add_visit);
    reach_initializers(self, owner);
    if (entry.leads_outside && owner->is_hidden)
        note_unknown(self, (java_frame){0}, "the function is not the application's own code", "");
    else if (entry.leads_outside)
        scan_outside_call(&at, owner, call, NULL, ORIGIN_OTHER);
}

static bool is_static(heap_place place)
{
    return place.field && place.field->access & JAVA_STATIC;
}

static bool is_visible_static(heap_place place)
{
    return is_static(place) && !java_awaits_initializer(place.class);
}

/* Only through a static field can such code get at an object that was there before. */
static bool reaches_older_objects(const footprint *accesses)
{
    VECTOR_EACH (place, &accesses->read.places)
        if (is_visible_static(*place) && !jdk_is_value(place->field->descriptor))
            return true;
    return false;
}

/* True if there are any. */
static bool add_visible_places(call_graph *graph, place_set *into, const place_set *from, bool with_objects)
{
    bool has_any = with_objects && from->arrays;
    into->arrays |= with_objects ? from->arrays : 0;
    VECTOR_EACH (place, &from->places) {
        if (is_static(*place) ? is_visible_static(*place) : with_objects) {
            place_set_add(graph, into, *place);
            has_any = true;
        }
    }
    return has_any;
}

static void add_aside(search *self, const method_effects *aside)
{
    footprint *accesses = &self->found.accesses;
    bool with_objects = reaches_older_objects(&aside->accesses);
    add_visible_places(self->graph, &accesses->read, &aside->accesses.read, with_objects);
    if (add_visible_places(self->graph, &accesses->written, &aside->accesses.written, with_objects) ||
        aside->flags & (EFFECT_USES_HOST_STATE | EFFECT_SEES_ALL | EFFECT_WRITES_RESIDENT))
        note_effect(self, (java_frame){0}, "it may run a static initialiser or a comparator that has effects",
                    "");
    self->found.flags |= aside->flags & (EFFECT_INITIALIZES | EFFECT_USES_HOST_STATE | EFFECT_SEES_ALL |
                                         EFFECT_READS_RESIDENT | EFFECT_WRITES_RESIDENT);
    self->found.flags |= aside->flags & EFFECT_NEEDS_HOST ? EFFECT_PREFERS_HOST : 0;
    VECTOR_EACH (name, &aside->handled_calls)
        note_handled(self, *name);
}

static void release_search(search *self)
{
    vector_release(&self->visits);
    vector_release(&self->guesses);
    table_release(&self->is_reached);
    table_release(&self->is_guess);
    table_release(&self->is_handled_call);
    table_release(&self->is_searched_package);
}

situ_status effects_find(call_graph *graph, const effects_question *question, method_effects *out,
                         situ_error *error)
{
    search aside = {graph, .aside = &aside};
    search self = {graph, question->remote_methods, question->has_value_key, question->decisive,
                   .aside = &aside};
    reach_entry(&self, question);
    scan_all(&self);
    scan_all(&aside);
    add_aside(&self, &aside.found);
    const place_set *written = &self.found.accesses.written;
    if (self.passes_array_to_override && (written->arrays || written->argument_arrays))
        self.found.flags |= EFFECT_WRITES_THROUGH_OVERRIDE;
    effects_release(&aside.found);
    release_search(&aside);
    release_search(&self);
    *out = self.found;
    return call_graph_status(graph, error);
}

void effects_release(method_effects *effects)
{
    footprint_release(&effects->accesses);
    place_set_release(&effects->made);
    vector_release(&effects->handled_calls);
}
