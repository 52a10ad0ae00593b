#include <string.h>

#include "bytecode/analysis/array_use.h"
#include "bytecode/analysis/effects.h"
#include "bytecode/analysis/handlers.h"
#include "bytecode/analysis/tail_calls.h"
#include "bytecode/classfile/jdk.h"
#include "bytecode/classfile/members.h"
#include "tests/classfile/folder_host.h"

static situ_status loaded_subtypes(void *context, const java_class *ancestor, size_t known, token_list *out,
                                   situ_error *error)
{
    const java_class *class;
    size_t count = 0;
    for (uint32_t number = ancestor->number; (class = java_class_numbered(context, number)); number++)
        if (!class->is_platform && !(class->access & JAVA_ABSTRACT) && java_is_subtype(class, ancestor) &&
            ++count > known && !vector_push(out, class->host))
            return situ_fail_memory(error);
    return SITU_OK;
}

static situ_status loaded_package(void *context, const java_class *member, size_t known, token_list *out,
                                  situ_error *error)
{
    (void)member;
    const java_class *class;
    size_t count = 0;
    for (uint32_t number = 1; (class = java_class_numbered(context, number)); number++)
        if (!class->is_platform && !class->component && ++count > known && !vector_push(out, class->host))
            return situ_fail_memory(error);
    return SITU_OK;
}

static java_method *method_named(folder_host *host, const char *name)
{
    java_class *class = folder_host_load(host, "Analysed");
    for (uint32_t i = 0; i < class->method_count; i++)
        if (strcmp(class->methods[i].name, name) == 0)
            return &class->methods[i];
    fail_msg("there is no method %s", name);
    return NULL;
}

static call_graph graph_of(const folder_host *host)
{
    return (call_graph){.program = {.world = host->world,
                                    .context = host->world,
                                    .subtypes = loaded_subtypes,
                                    .package = loaded_package}};
}

static const char *kept(folder_host *host, const char *text)
{
    return text ? arena_copy(&host->memory, text, strlen(text)) : NULL;
}

static method_effects effects_of(folder_host *host, const char *name)
{
    java_method *method = method_named(host, name);
    call_graph graph = graph_of(host);
    method_effects found;
    situ_error error;
    assert_ok(effects_find(&graph,
                           &(effects_question){method->owner, name, method->descriptor, NULL, false, 0},
                           &found, &error),
              error);
    found.first_effect = kept(host, found.first_effect);
    effects_release(&found);
    call_graph_release(&graph);
    return found;
}

/* The one cast's name, "" for none, or else where the result is used. */
static const char *outcome_of(folder_host *host, const char *name, const char *key)
{
    java_method *method = method_named(host, name);
    call_graph graph = graph_of(host);
    tail_calls found;
    situ_error error;
    assert_ok(tail_calls_find(&graph, method->owner, name, method->descriptor, &found, &error), error);
    const char *text = "it is not called";
    VECTOR_EACH (each, &found.outcomes) {
        const call_outcome *outcome = *each;
        if (strcmp(outcome->key, key) == 0)
            text = kept(host, outcome->use            ? outcome->use
                              : outcome->casts->count ? outcome->casts->classes[0]->name
                                                      : "");
    }
    vector_release(&found.outcomes);
    call_graph_release(&graph);
    return text;
}

static void only_a_write_to_a_new_object_is_no_effect(void **state)
{
    static const char effect[] = "Analysed$Box.add line 33 writes the field total";
    assert_null(effects_of(*state, "addsToNew").first_effect);
    assert_string_equal(effects_of(*state, "addsToEither").first_effect, effect);
    assert_string_equal(effects_of(*state, "addsInHandler").first_effect, effect);
}

static void a_catch_is_named_by_its_own_line(void **state)
{
    assert_string_equal(effects_of(*state, "catchesAll").first_effect,
                        "Analysed.catchesAll line 76 catches every error");
}

static bool has_effect(call_graph *graph, const java_method *method)
{
    method_effects found;
    situ_error error;
    effects_question question = {method->owner, .name = method->name, .descriptor = method->descriptor};
    assert_ok(effects_find(graph, &question, &found, &error), error);
    bool has = found.first_effect;
    effects_release(&found);
    call_graph_end_analysis(graph);
    return has;
}

static void a_kept_graph_sees_the_classes_loaded_since(void **state)
{
    const java_method *method = method_named(*state, "measures");
    call_graph graph = graph_of(*state);
    folder_host_load(*state, "Analysed$Square");
    assert_false(has_effect(&graph, method));
    folder_host_load(*state, "Analysed$Counted");
    assert_true(has_effect(&graph, method));
    assert_true(has_effect(&graph, method));
    call_graph_release(&graph);
}

static void a_call_reaches_the_classes_that_are_loaded(void **state)
{
    folder_host_load(*state, "Analysed$Square");
    assert_null(effects_of(*state, "measures").first_effect);
    folder_host_load(*state, "Analysed$Counted");
    assert_string_equal(effects_of(*state, "measures").first_effect,
                        "Analysed$Counted.area line 24 writes the field uses");
}

static void arrays_are_told_apart_by_kind(void **state)
{
    method_effects found = effects_of(*state, "copies");
    assert_int_equal(found.accesses.read.argument_arrays, arrays_of(JAVA_LONG));
    assert_int_equal(found.accesses.written.argument_arrays, arrays_of(JAVA_DOUBLE));
}

static void an_array_that_only_its_field_has_is_a_part_of_that(void **state)
{
    assert_int_equal(effects_of(*state, "writesOwned").accesses.written.arrays, 0);
    assert_int_equal(effects_of(*state, "writesUnowned").accesses.written.arrays,
                     arrays_of(JAVA_SHORT) | arrays_of(JAVA_CHAR) | arrays_of(JAVA_FLOAT) |
                         arrays_of(JAVA_DOUBLE));
}

static void a_frame_is_in_a_try_by_its_line(void **state)
{
    assert_int_equal(handling_in_frame(method_named(*state, "returnsInTry"), 100, "get"), HANDLES_SOME);
    assert_int_equal(handling_in_frame(method_named(*state, "returnsInTry"), 102, "get"), HANDLES_NOTHING);
    assert_int_equal(handling_in_frame(method_named(*state, "catchesAll"), -1, "get"), HANDLES_ERRORS);
}

static void a_result_is_followed_to_the_return(void **state)
{
    static const char get[] = "get(I)Ljava/lang/Object;";
    assert_string_equal(outcome_of(*state, "returnsCast", get), "java/lang/String");
    assert_string_equal(outcome_of(*state, "returnsBoxedConjunction", "has(I)Z"), "");
    assert_string_equal(outcome_of(*state, "returnsInTry", get), "Analysed.returnsInTry line 100");
    assert_string_equal(outcome_of(*state, "usesHelper", get), "Analysed.usesHelper line 107");
}

static void an_argument_is_followed_round_a_loop(void **state)
{
    array_use read = array_use_of_arguments(method_named(*state, "reads"), 1, false);
    assert_false(read.may_be_written || read.escapes);
    assert_true(array_use_of_arguments(method_named(*state, "writesLater"), 1, false).may_be_written);
    assert_true(array_use_of_arguments(method_named(*state, "keeps"), 1, false).escapes);
}

static void the_rows_of_the_table_add_up(void **state)
{
    (void)state;
    static const struct {
        const char *class, *method;
        uint32_t has, lacks;
    } cases[] = {
        {"java/lang/Math", "sqrt", JDK_PURE | JDK_LEAF, JDK_NEEDS_HOST | JDK_ASKS_HOST},
        {"java/lang/Math", "random", JDK_NEEDS_HOST | JDK_ASKS_HOST, JDK_PURE},
        {"java/util/NavigableMap", "putAll", JDK_MUTATES, JDK_PURE},
        {"java/util/concurrent/ConcurrentMap", "get", JDK_HOLDS_ARGUMENTS, JDK_PURE},
        {"java/io/Writer", "write", JDK_NEEDS_HOST, 0},
        {"java/io/UncheckedIOException", "<init>", 0, JDK_NEEDS_HOST},
        {"java/time/format/DateTimeFormatter", "format", JDK_NEEDS_HOST, 0},
        {"[Ljava/lang/Thread;", "clone", JDK_PURE, JDK_NEEDS_HOST},
        {"situation/Room", "enter", 0, UINT32_MAX},
        {"Math", "sqrt", 0, UINT32_MAX},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if ((jdk_facts_of(cases[i].class, cases[i].method).traits & (cases[i].has | cases[i].lacks)) !=
            cases[i].has)
            fail_msg("%s.%s has other traits", cases[i].class, cases[i].method);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_write_to_a_new_object_is_no_effect),
        cmocka_unit_test(a_catch_is_named_by_its_own_line),
        cmocka_unit_test(a_call_reaches_the_classes_that_are_loaded),
        cmocka_unit_test_setup_teardown(a_kept_graph_sees_the_classes_loaded_since, folder_host_open,
                                        folder_host_close),
        cmocka_unit_test(arrays_are_told_apart_by_kind),
        cmocka_unit_test(an_array_that_only_its_field_has_is_a_part_of_that),
        cmocka_unit_test(a_frame_is_in_a_try_by_its_line),
        cmocka_unit_test(a_result_is_followed_to_the_return),
        cmocka_unit_test(an_argument_is_followed_round_a_loop),
        cmocka_unit_test(the_rows_of_the_table_add_up),
    };
    return cmocka_run_group_tests(tests, folder_host_open, folder_host_close);
}
