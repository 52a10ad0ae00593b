#include <string.h>

#include "host.h"

static int start(void **state)
{
    (void)state;
    host_start(SMALL_MEMORY, SMALL_MEMORY, 0);
    return 0;
}

static void ask_many_twice(void)
{
    for (uint32_t i = 0; i < 20000; i++) {
        uint32_t key = VM_KEY(i % 100, FIRST_NUMBER_QUESTION + i % 10000 / 100);
        assert_int_equal(vm_lookup(key), key + 1);
    }
}

static void each_question_is_asked_once(void **state)
{
    (void)state;
    assert_int_equal(host_call(ask_many_twice), VM_REPLY_DONE);
    assert_int_equal(host.questions, 1 + 10000);
}

/* Answers a question only after a reservation and a backtrace. */
static bool interpose_orders(void)
{
    static uint32_t step;
    static const uint32_t orders[] = {VM_ORDER_RESERVE, VM_ORDER_TRACE, VM_ORDER_ANSWER};
    assert_int_equal(vm_control.reply.kind, step ? VM_REPLY_DONE : VM_REPLY_HOST_CALL);
    if (step == 2) {
        assert_int_equal(vm_control.reply.words[0], VM_MAX_TRACE_FRAMES);
        assert_int_equal(*word_at(VM_EXCHANGE_AREA, 8 * 9), 10);
        host.intercept = NULL;
    }
    host_write_order(VM_RESUME | orders[step++], 100, 0);
    return true;
}

static void subtract_entry(const uint32_t *arguments, uint32_t *results, uint32_t count)
{
    host.intercept = interpose_orders;
    uint32_t answer = (uint32_t)vm_call_host(1, arguments, 2);
    *results = answer + arguments[0] - arguments[1] + count;
}

static void arguments_outlast_the_orders_that_serve_a_request(void **state)
{
    (void)state;
    host.entries[0] = subtract_entry;
    platform.frame_count = 5000;
    assert_int_equal(host_order(VM_ORDER_CALL, 50, 8), VM_REPLY_DONE);
    assert_int_equal(vm_control.reply.words[0], 100 + 50 - 8 + 1);
}

static void copy_at_random(void)
{
    enum { BYTES = 700 };
    uint64_t seed = 1;
    uint8_t expected[BYTES];
    vm_ref array = vm_new_array(CLASS_BYTE_ARRAY, BYTES, 0);
    uint8_t *elements = (uint8_t *)word_at(array, VM_ELEMENTS_OFFSET);
    for (int round = 0; round < 3000; round++) {
        for (int i = 0; i < BYTES; i++)
            expected[i] = elements[i] = (uint8_t)random_next(&seed);
        int32_t mask = -(1 << round % 4);
        int32_t from = (int32_t)(random_next(&seed) % 200) & mask;
        int32_t to = (int32_t)(random_next(&seed) % 200) & mask;
        int32_t count = (int32_t)(random_next(&seed) % 500) & mask;
        assert_true(vm_native_copyElements(array, from, array, to, count));
        memmove(expected + to, expected + from, (size_t)count);
        uint64_t bits = random_next(&seed);
        int32_t width = 1 + round % 8;
        vm_native_store(array, VM_ELEMENTS_OFFSET + to, width, (int64_t)bits);
        memcpy(expected + to, &bits, (size_t)width);
        assert_int_equal(vm_native_load(array, VM_ELEMENTS_OFFSET + to, width),
                         bits & UINT64_MAX >> (64 - 8 * width));
        assert_memory_equal(elements, expected, BYTES);
    }
    vm_ref copy = vm_native_copy(array);
    assert_memory_equal(word_at(copy, 0), word_at(array, 0), VM_ELEMENTS_OFFSET + BYTES);
    assert_int_not_equal(vm_native_identityHash(copy), vm_native_identityHash(array));
}

static void copies_agree_with_memmove(void **state)
{
    (void)state;
    assert_int_equal(host_call(copy_at_random), VM_REPLY_DONE);
}

static void try_bad_copies(void)
{
    vm_ref nodes = vm_new_array(CLASS_NODE_ARRAY, 4, 2);
    vm_ref objects = vm_new_array(VM_CLASS_OBJECT_ARRAY, 4, 2);
    vm_ref node = new_node(4, 0);
    assert_true(vm_native_copyElements(nodes, 4, objects, 0, 0));
    assert_false(vm_native_copyElements(objects, 0, nodes, 0, 1));
    assert_false(vm_native_copyElements(node, 0, nodes, 0, 1));
    assert_false(vm_native_copyElements(nodes, 0, node, 0, 1));
    assert_false(vm_native_copyElements(nodes, -1, nodes, 0, 1));
    assert_false(vm_native_copyElements(nodes, 0, nodes, 4, 1));
    assert_false(vm_native_copyElements(nodes, 0, nodes, 0, -1));
    assert_false(vm_native_copyElements(nodes, INT32_MAX, nodes, 0, INT32_MAX));
    vm_check_store(CLASS_NODE_ARRAY, new_object(CLASS_LABELLED, LABELLED_BYTES));
    vm_check_store(CLASS_NODE_ARRAY, objects);
}

static void wrong_ranges_and_classes_are_refused(void **state)
{
    (void)state;
    assert_int_equal(host_call(try_bad_copies), VM_REPLY_THREW);
    assert_int_equal(host.raised.words[0], VM_RAISE_ARRAY_STORE);
    assert_int_equal(host.raised.words[1], VM_CLASS_OBJECT_ARRAY);
}

static void new_matrices(void)
{
    vm_ref matrix = vm_new_arrays(VM_CLASS_OBJECT_ARRAY, 2, (int32_t[]){3, 5});
    assert_int_equal(vm_native_length(vm_native_loadReference(matrix, VM_ELEMENTS_OFFSET + 8)), 5);
    vm_new_arrays(VM_CLASS_OBJECT_ARRAY, 2, (int32_t[]){0, -7});
}

static void a_negative_length_counts_also_in_a_dimension_with_no_rows(void **state)
{
    (void)state;
    assert_int_equal(host_call(new_matrices), VM_REPLY_THREW);
    assert_int_equal(host.raised.words[0], VM_RAISE_NEGATIVE_SIZE);
    assert_int_equal((int32_t)host.raised.words[1], -7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(each_question_is_asked_once, start),
        cmocka_unit_test_setup(arguments_outlast_the_orders_that_serve_a_request, start),
        cmocka_unit_test_setup(copies_agree_with_memmove, start),
        cmocka_unit_test_setup(wrong_ranges_and_classes_are_refused, start),
        cmocka_unit_test_setup(a_negative_length_counts_also_in_a_dimension_with_no_rows, start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
