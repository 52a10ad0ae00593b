#include <string.h>

#include "bytecode/analysis/null_message.h"
#include "bytecode/classfile/bytecode.h"
#include "bytecode/classfile/members.h"
#include "bytecode/classfile/question.h"
#include "bytecode/classfile/statics.h"
#include "tests/classfile/folder_host.h"
#include "vm/protocol.h"

static void the_first_classes_have_the_protocols_numbers(void **state)
{
    assert_int_equal(folder_host_load(*state, "java/lang/Object")->number, VM_CLASS_OBJECT);
    assert_int_equal(folder_host_load(*state, "[Ljava/lang/Object;")->number, VM_CLASS_OBJECT_ARRAY);
    assert_int_equal(folder_host_load(*state, "[J")->number, VM_CLASS_LONG_ARRAY);
}

static void fields_fill_an_object_without_gaps(void **state)
{
    const java_class *mixed = folder_host_load(*state, "Samples$Mixed");
    const java_class *wider = folder_host_load(*state, "Samples$Wider");
    assert_int_equal(wider->instance_bytes, 32);
    uint64_t used = (1U << VM_FIELDS_OFFSET) - 1;
    for (const java_class *class = wider; class; class = class->super) {
        for (const java_field *field = class->fields; field < class->fields + class->field_count; field++) {
            unsigned size_bytes = 1U << java_kind_shift(field->kind);
            uint64_t bytes = ((UINT64_C(1) << size_bytes) - 1) << field->offset;
            assert_int_equal(field->offset % size_bytes, 0);
            assert_int_equal(used & bytes, 0);
            used |= bytes;
        }
    }
    assert_int_equal(used, (1U << 28) - 1);
    assert_int_equal(mixed->reference_count, 2);
    assert_int_equal(java_find_field(wider, "first", "Ljava/lang/Object;")->offset, mixed->references_offset);
    assert_int_equal(java_find_field(wider, "second", "Ljava/lang/Object;")->offset,
                     mixed->references_offset + 4);
}

static void subtypes_follow_arrays_and_interfaces(void **state)
{
    static const struct {
        const char *class, *ancestor;
        bool expected;
    } cases[] = {
        {"Samples$Derived", "Samples$Named", true},
        {"Samples$Base", "Samples$Renamed", false},
        {"Samples$Named", "java/lang/Object", true},
        {"[[LSamples$Derived;", "[[LSamples$Named;", true},
        {"[[I", "[Ljava/lang/Cloneable;", true},
        {"[I", "[Ljava/lang/Object;", false},
        {"[I", "[J", false},
        {"java/lang/Object", "[I", false},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_int_equal(java_is_subtype(folder_host_load(*state, cases[i].class),
                                         folder_host_load(*state, cases[i].ancestor)),
                         cases[i].expected);
}

static const char *selected_owner(folder_host *host, const char *receiver, const char *named,
                                  const char *name)
{
    java_method *selected = NULL;
    situ_error error;
    java_method *method = java_find_method(folder_host_load(host, named), name, "()I");
    situ_status status = java_select_method(folder_host_load(host, receiver), method, &selected, &error);
    return status == SITU_OK ? selected->owner->name : "none";
}

static void the_most_specific_method_is_selected(void **state)
{
    assert_string_equal(selected_owner(*state, "Samples$Derived", "Samples$Base", "size"), "Samples$Derived");
    assert_string_equal(selected_owner(*state, "Samples$Derived", "Samples$Base", "name"), "Samples$Renamed");
    assert_string_equal(selected_owner(*state, "Samples$Base", "Samples$Named", "name"), "Samples$Named");
    assert_string_equal(selected_owner(*state, "[I", "Samples$Named", "hashCode"), "java/lang/Object");
    assert_string_equal(selected_owner(*state, "Samples$Mixed", "Samples$Named", "name"), "none");
}

static void an_interface_with_defaults_is_initialised_with_its_class(void **state)
{
    assert_true(java_needs_initialization(folder_host_load(*state, "Samples$Derived")));
    assert_false(java_needs_initialization(folder_host_load(*state, "Samples$Renamed")));
    assert_false(java_needs_initialization(folder_host_load(*state, "Samples$Wider")));
    assert_non_null(java_find_field(folder_host_load(*state, "Samples$Derived"), "TABLE", "[I"));
}

static void a_null_message_names_the_expression(void **state)
{
    java_method *method =
        java_find_method(folder_host_load(*state, "Samples"), "unpack", "(J[LSamples$Mixed;I)I");
    char text[100];
    assert_false(java_null_message(method, 0, text, sizeof text));
    assert_true(java_null_message(method, 3, text, sizeof text));
    assert_string_equal(text, "Cannot read field \"word\" because \"<parameter2>[<parameter3>]\" is null");
    assert_true(java_null_message(method, 2, text, strlen("Cannot load") + 1));
    assert_string_equal(text, "Cannot load");
}

static void questions_are_numbered_by_content_up_to_a_limit(void **state)
{
    java_world *world = ((folder_host *)*state)->world;
    situ_error error;
    uint16_t first = 0;
    uint16_t second = 0;
    java_question question = {.kind = QUESTION_STRING, .text = "text"};
    assert_ok(java_question_number(world, &question, &first, &error), error);
    question.text = (char[]){"text"};
    assert_ok(java_question_number(world, &question, &second, &error), error);
    assert_int_equal(first, second);
    assert_string_equal(java_question_numbered(world, first)->text, "text");
    assert_null(java_question_numbered(world, first - 1U));
    while (java_question_number(world, &question, &second, &error) == SITU_OK)
        question.detail++;
    assert_int_equal(error.status, SITU_LIMIT);
    assert_int_equal(second, UINT16_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_classes_have_the_protocols_numbers),
        cmocka_unit_test(fields_fill_an_object_without_gaps),
        cmocka_unit_test(subtypes_follow_arrays_and_interfaces),
        cmocka_unit_test(the_most_specific_method_is_selected),
        cmocka_unit_test(an_interface_with_defaults_is_initialised_with_its_class),
        cmocka_unit_test(a_null_message_names_the_expression),
        cmocka_unit_test(questions_are_numbered_by_content_up_to_a_limit),
    };
    return cmocka_run_group_tests(tests, folder_host_open, folder_host_close);
}
