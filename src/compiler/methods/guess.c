/*
 * There is no profile to go by, but the compiler is told of classes that have instances, and these are
 * usually few. If Circle and Square are the only known Shapes, calls.c makes this of `shape.area()`:
 *
 *     if (its class is Circle) Circle.area(shape);
 *     else if (its class is Square) Square.area(shape);
 *     else ask for the code of area in its class, and call that;
 *
 * The direct calls can be inlined. The last line is always there, so a class that comes later is served
 * correctly, only more slowly, and no code ever has to be withdrawn.
 *
 * With too many classes or too many different methods, the only guess is that a method which calls itself
 * does so on an object of its own class, as the nodes of a tree do. A call is certain if it needs no
 * dispatch, or if the receiver's class is known exactly or is final.
 *
 * A general loop also has examples (examples.h), which follow its objects through locals, fields and
 * arguments. So a stream's whole pipeline becomes one function.
 */
#include "compiler/methods/guess.h"

#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/resolve.h"
#include "bytecode/classfile/world.h"

enum { MAX_TARGETS = 2 };

situ_status guess_note_instance(known_classes *known, java_class *class, situ_error *error)
{
    if (table_get(&known->by_number, &class->number, sizeof class->number))
        return SITU_OK;
    class->has_device_instances = true;
    if (!vector_push(&known->list, class) ||
        !table_put(&known->by_number, &class->number, sizeof class->number, class))
        return situ_fail_memory(error);
    return SITU_OK;
}

size_t guess_classes(const known_classes *known, const java_class *ancestor, size_t limit,
                     java_class *classes[GUESS_MAX_CLASSES])
{
    size_t count = 0;
    if (!ancestor || !ancestor->super)
        return 0;
    VECTOR_EACH (class, &known->list) {
        if (!java_is_subtype(*class, ancestor))
            continue;
        if (count == limit)
            return 0;
        classes[count++] = *class;
    }
    return count;
}

bool class_is_leaf(const java_class *class)
{
    while (class->component)
        class = class->component;
    return class->kind != JAVA_REFERENCE || (class->access & JAVA_FINAL);
}

static java_method *selected(const java_class *receiver, const java_call *call)
{
    java_method *method = call->method;
    situ_error ignored; /* The general path meets the same failure, and reports it. */
    if (call->dispatched && java_select_method(receiver, call->method, &method, &ignored) != SITU_OK)
        return NULL;
    return method;
}

/* Classes that share a method share its general code; a class alone gets code of its own. */
static size_t merge_targets(call_guess *guess, unit_callee caller)
{
    size_t distinct = 0;
    for (size_t i = 0; i < guess->count; i++) {
        bool is_first = true;
        for (size_t k = 0; k < guess->count; k++) {
            if (k == i || guess->targets[k].method != guess->targets[i].method)
                continue;
            is_first &= k > i;
            if (guess->count > MAX_TARGETS && guess->classes[i] != caller.receiver)
                guess->targets[i].receiver = NULL;
        }
        distinct += is_first;
    }
    return distinct;
}

/* Objects mostly link to their own kind, so that class is tested first. */
static void put_first(call_guess *guess, const java_class *class)
{
    for (size_t i = 1; i < guess->count; i++) {
        if (guess->classes[i] == class) {
            java_class *first = guess->classes[0];
            guess->classes[0] = guess->classes[i];
            guess->classes[i] = first;
        }
    }
}

static call_guess guess_own_class(const java_call *call, unit_callee caller)
{
    java_class *own = caller.receiver;
    if (!own || !java_is_subtype(own, call->named) || selected(own, call) != caller.method)
        return (call_guess){0};
    return (call_guess){.count = 1, .classes = {own}, .targets = {caller}};
}

call_guess guess_call(const known_classes *known, const java_call *call, java_class *exact,
                      unit_callee caller)
{
    if (call->method->access & JAVA_STATIC)
        exact = NULL;
    else if (!exact && class_is_leaf(call->named))
        exact = call->named;
    if (exact || !call->dispatched) {
        java_method *method = selected(exact, call);
        return (call_guess){
            .is_certain = method != NULL, .count = method != NULL, .targets = {{method, exact}}};
    }
    call_guess guess = {0};
    guess.count = guess_classes(known, call->named, GUESS_MAX_CLASSES, guess.classes);
    put_first(&guess, caller.receiver);
    for (size_t i = 0; i < guess.count; i++) {
        guess.targets[i] = (unit_callee){selected(guess.classes[i], call), guess.classes[i]};
        if (!guess.targets[i].method)
            return (call_guess){0};
    }
    return guess.count && merge_targets(&guess, caller) <= MAX_TARGETS ? guess
                                                                       : guess_own_class(call, caller);
}

bool guess_is_link(const java_class *class)
{
    return class->is_hidden || (class->is_platform && jdk_facts_of(class->name, NULL).traits & JDK_OF_STREAM);
}

void guess_add_example(call_guess *guess, const java_call *call, const example *receiver)
{
    if (guess->is_certain || !receiver || !java_is_subtype(receiver->class, call->named))
        return;
    unit_callee target = {selected(receiver->class, call), receiver->class};
    if (!target.method)
        return;
    call_guess others = guess_is_link(receiver->class) && receiver->object ? (call_guess){0} : *guess;
    *guess = (call_guess){.count = 1, .classes = {receiver->class}, .targets = {target}};
    for (size_t i = 0; i < others.count && guess->count < GUESS_MAX_CLASSES; i++) {
        if (others.classes[i] == receiver->class)
            continue;
        guess->classes[guess->count] = others.classes[i];
        guess->targets[guess->count++] = others.targets[i];
    }
}

const example *guess_example_of_class(compiler_unit *unit, java_class *class)
{
    example *made = class && java_world_is_for_loops(class->world) ? UNIT_NEW(unit, example, 1) : NULL;
    if (made)
        made->class = class;
    return made;
}
