#include <stdatomic.h>
#include <string.h>

#include "host.h"

/* A call's arguments are an action and a number. It gives the counter, as it finds it, plus the number. */
enum { READ, ADD, ALLOCATE, ASK, THROW };
enum { CALLS = 5001, RESULTS = 0x40000 };

static atomic_uint shared_calls;
static uint32_t batch_end;
static uint32_t group_count;

static uint32_t act(uint32_t action, uint32_t number)
{
    vm_ref counter = host.roots[0];
    uint32_t result = *word_at(counter, KEY) + number;
    shared_calls += vm_self()->shared;
    if (action == ADD)
        vm_native_store(counter, KEY, 4, result);
    if (action == ASK)
        vm_lookup(VM_KEY(0, FIRST_NUMBER_QUESTION + number));
    if (action == THROW)
        vm_throw(counter);
    if (action != ALLOCATE)
        return result;
    vm_new_array(CLASS_BYTE_ARRAY, (int32_t)number % 1000, 0);
    vm_ref node = new_node(0, 0);
    vm_native_store(node, KEY, 4, result);
    return node;
}

static void act_entry(const uint32_t *arguments, uint32_t *results, uint32_t count)
{
    for (; count; count--, arguments += 2) {
        vm_self()->calls_left = count;
        *results++ = act(arguments[0], arguments[1]);
    }
}

static void widest_entry(const uint32_t *arguments, uint32_t *results, uint32_t count)
{
    for (; count; count--, arguments += VM_MAX_BATCH_ARGUMENT_WORDS - 1) {
        *results++ = arguments[0];
        *results++ = arguments[VM_MAX_BATCH_ARGUMENT_WORDS - 2];
    }
}

static void make_counter(void)
{
    host.roots[0] = new_node(0, 0);
}

static int start(void **state)
{
    (void)state;
    host_start(SMALL_MEMORY, 1 << 19, 0);
    host.entries[1] = act_entry;
    host.entries[2] = widest_entry;
    host_call(make_counter);
    shared_calls = 0;
    batch_end = group_count = 0;
    return 0;
}

static uint32_t *add_group(vm_batch_group group)
{
    uint32_t *arguments = word_at(VM_BATCH_AREA, batch_end + sizeof group);
    memcpy(word_at(VM_BATCH_AREA, batch_end), &group, sizeof group);
    batch_end += sizeof group + (group.call_count * group.argument_words + 1) / 2 * 8;
    group_count++;
    return arguments;
}

/* Reads, but for one call in `rarity`. */
static uint32_t *add_actions(uint32_t count, uint32_t action, uint32_t rarity, uint64_t seed)
{
    uint32_t *calls = add_group((vm_batch_group){ENTRY_QUESTION + 1, 2, 1, count});
    for (uint32_t i = 0; i < count; i++) {
        calls[2 * i] = random_next(&seed) % rarity ? READ : action;
        calls[2 * i + 1] = i;
    }
    return calls;
}

static vm_reply_kind run_batch(void)
{
    return host_order(VM_ORDER_BATCH, group_count, RESULTS);
}

static void check_results(const uint32_t *calls, uint32_t count, uint32_t first_result, uint32_t *counter)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t result = *word_at(VM_BATCH_AREA + RESULTS, 4 * (first_result + i));
        assert_int_equal(calls[2 * i] == ALLOCATE ? *word_at(result, KEY) : result, *counter + i);
        *counter += calls[2 * i] == ADD ? i : 0;
    }
}

static void run_actions(uint32_t action, uint32_t rarity)
{
    const uint32_t *calls = add_actions(CALLS, action, rarity, rarity);
    uint32_t counter = 0;
    assert_int_equal(run_batch(), VM_REPLY_DONE);
    check_results(calls, CALLS, 0, &counter);
    assert_int_equal(*word_at(host.roots[0], KEY), counter);
}

static void calls_that_read_all_share_the_tasklets(void **state)
{
    (void)state;
    run_actions(READ, 1);
    assert_int_equal(shared_calls, CALLS);
    assert_int_equal(platform.share_count, 1);
}

static void calls_that_write_act_once_and_in_order(void **state)
{
    for (uint32_t rarity = 1; rarity < CALLS; rarity *= 4) {
        start(state);
        run_actions(ADD, rarity);
        assert_true(rarity > 1 || platform.share_count <= 10);
    }
}

static void sharing_goes_on_after_a_question(void **state)
{
    (void)state;
    run_actions(ASK, 1000);
    assert_true(host.questions > 2);
    assert_true(shared_calls > CALLS * 3 / 4);
}

static void new_objects_may_be_written_and_outlive_collections_as_results(void **state)
{
    (void)state;
    run_actions(ALLOCATE, 1);
    assert_true(host.collections > 1);
    assert_true(shared_calls > CALLS / 2);
}

static void the_first_exception_ends_the_batch(void **state)
{
    for (uint32_t thrower = 0; thrower < CALLS - 40; thrower = thrower * 3 + 1) {
        start(state);
        const uint32_t *first = add_actions(7, ADD, 2, thrower);
        uint32_t *second = add_actions(CALLS, ADD, 500, thrower);
        second[2 * thrower] = second[2 * (thrower + 40)] = THROW;
        assert_int_equal(run_batch(), VM_REPLY_THREW);
        assert_int_equal(vm_control.reply.words[0], host.roots[0]);
        assert_int_equal(vm_control.reply.words[1], 1);
        assert_int_equal(vm_control.reply.words[2], thrower);
        uint32_t counter = 0;
        check_results(first, 7, 0, &counter);
        check_results(second, thrower, 8, &counter);
        assert_int_equal(*word_at(host.roots[0], KEY), counter);
    }
}

static void long_argument_lists_and_empty_groups_work(void **state)
{
    (void)state;
    enum { WORDS = VM_MAX_BATCH_ARGUMENT_WORDS - 1, COUNT = 333 };
    add_actions(0, READ, 1, 0);
    uint32_t *arguments = add_group((vm_batch_group){ENTRY_QUESTION + 2, WORDS, 2, COUNT});
    for (uint32_t i = 0; i < COUNT * WORDS; i++)
        arguments[i] = i;
    assert_int_equal(run_batch(), VM_REPLY_DONE);
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_int_equal(*word_at(VM_BATCH_AREA + RESULTS, 8 * i), i * WORDS);
        assert_int_equal(*word_at(VM_BATCH_AREA + RESULTS, 8 * i + 4), i * WORDS + WORDS - 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(calls_that_read_all_share_the_tasklets, start),
        cmocka_unit_test(calls_that_write_act_once_and_in_order),
        cmocka_unit_test_setup(sharing_goes_on_after_a_question, start),
        cmocka_unit_test_setup(new_objects_may_be_written_and_outlive_collections_as_results, start),
        cmocka_unit_test(the_first_exception_ends_the_batch),
        cmocka_unit_test_setup(long_argument_lists_and_empty_groups_work, start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
