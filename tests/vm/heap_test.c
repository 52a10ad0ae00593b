#include <stdlib.h>
#include <string.h>

#include "host.h"

static uint32_t made;

static void fill_heap(void)
{
    for (made = 0;; made++)
        host.roots[0] = new_node(made, host.roots[0]);
}

static void two_million_nodes_fit_and_a_full_heap_recovers(void **state)
{
    (void)state;
    host_start(64 << 20, 64 << 20, 0);
    assert_int_equal(host_call(fill_heap), VM_REPLY_THREW);
    assert_int_equal(host.raised.words[0], VM_RAISE_OUT_OF_MEMORY);
    assert_int_equal(host.last_tries, 1);
    assert_true(made > 2100000);
    assert_int_equal(host_order(VM_ORDER_RESERVE, 4096, 0), VM_REPLY_DONE);
    assert_int_equal(vm_control.reply.words[0], 0);
    host.roots[0] = 0;
    host_order(VM_ORDER_RESERVE, 48 << 20, 0);
    assert_int_not_equal(vm_control.reply.words[0], 0);
    assert_int_equal(vm_control.reply.words[1], 48 << 20);
}

static void new_longest_array(void)
{
    vm_new_array(VM_CLASS_LONG_ARRAY, INT32_MAX, 3);
}

static void impossible_sizes_are_refused_at_once(void **state)
{
    (void)state;
    host_start(SMALL_MEMORY, SMALL_MEMORY, 0);
    assert_int_equal(host_call(new_longest_array), VM_REPLY_THREW);
    assert_int_equal(host.raised.words[0], VM_RAISE_OUT_OF_MEMORY);
    host_order(VM_ORDER_RESERVE, 8, 8);
    assert_int_equal(vm_control.reply.words[0], 0);
    assert_int_equal(host.collections, 0);
}

/* What each root must lead to, as a checksum. */
static struct {
    uint64_t seed;
    uint32_t steps;
    uint32_t sums[HOST_ROOTS];
} model;

static uint32_t below(uint32_t bound)
{
    return (uint32_t)(random_next(&model.seed) % bound);
}

static uint32_t checksum(vm_ref object)
{
    if (!object)
        return 1;
    uint32_t sum = *word_at(object, 0) * 31 + *word_at(object, 4);
    uint32_t length = *word_at(object, VM_LENGTH_OFFSET);
    switch ((uint16_t)*word_at(object, 0)) {
    case CLASS_BYTE_ARRAY:
        for (uint32_t i = 0; i < length; i++)
            sum = sum * 31 + platform.memory[object + VM_ELEMENTS_OFFSET + i];
        return sum;
    case VM_CLASS_OBJECT_ARRAY:
        for (uint32_t i = 0; i < length; i++)
            sum = sum * 31 + checksum(*word_at(object, VM_ELEMENTS_OFFSET + 4 * i));
        return sum;
    case CLASS_LABELLED:
        sum += checksum(*word_at(object, LABEL));
        /* fall through */
    default:
        return sum * 31 + checksum(*word_at(object, LEFT)) * 7 + checksum(*word_at(object, RIGHT));
    }
}

/* While its parts are made, an object is held only by a pointer to somewhere inside it. */
static vm_ref new_random_graph(uint32_t depth)
{
    uint32_t kind = depth ? below(4) : 0;
    uint32_t length = below(kind ? 9 : below(20) ? 40 : 3000);
    vm_ref object = kind == 0   ? vm_new_array(CLASS_BYTE_ARRAY, (int32_t)length, 0)
                    : kind == 1 ? vm_new_array(VM_CLASS_OBJECT_ARRAY, (int32_t)length, 2)
                    : kind == 2 ? new_node(length, 0)
                                : new_object(CLASS_LABELLED, LABELLED_BYTES);
    platform.stack[depth] = object + below(kind == 1 ? 8 + 4 * length : kind ? NODE_BYTES : 1);
    if (kind == 0)
        memset(word_at(object, VM_ELEMENTS_OFFSET), (int)below(256), length);
    uint32_t parts = kind == 1 ? length : kind;
    for (uint32_t i = 0; i < parts; i++) {
        vm_ref part = new_random_graph(depth - 1);
        *word_at(object, kind == 3 && i == 2 ? LABEL : LEFT + 4 * i) = part;
    }
    return object;
}

static void mutate(void)
{
    for (uint32_t step = 0; step < model.steps; step++) {
        uint32_t root = below(HOST_ROOTS);
        if (host.roots[root])
            assert_int_equal(checksum(host.roots[root]), model.sums[root]);
        /* Words that only look like pointers: to dead objects, free space and the ends of runs. */
        platform.stack[8 + below(8)] = host.roots[root] + below(5000);
        host.roots[root] = new_random_graph(below(4));
        model.sums[root] = checksum(host.roots[root]);
    }
}

static void run_model(uint32_t first_budget_bytes, uint32_t options, uint32_t steps)
{
    host_start(SMALL_MEMORY, first_budget_bytes, options);
    model.seed = steps;
    model.steps = steps;
    assert_int_equal(host_call(mutate), VM_REPLY_DONE);
    assert_true(host.collections >= 10);
    memset(host.roots, 0, sizeof host.roots);
    assert_int_equal(host_live_bytes(), 0);
}

static void random_graphs_survive_ten_heaps_of_garbage(void **state)
{
    (void)state;
    run_model(SMALL_MEMORY, 0, 70000);
    run_model(4096, 0, 10000);
}

static void random_graphs_survive_a_collection_at_every_chance(void **state)
{
    (void)state;
    run_model(SMALL_MEMORY, VM_OPTION_COLLECT_ALWAYS, 100);
}

enum { WIDTH = 10000, LAYERS = 3 };

/* Each layer's last node leads to the one before, lower in the heap. */
static void build_wide_layers(void)
{
    for (uint32_t layer = 0; layer < LAYERS; layer++) {
        vm_ref array = vm_new_array(VM_CLASS_OBJECT_ARRAY, WIDTH, 2);
        for (uint32_t i = 0; i < WIDTH; i++) {
            vm_ref node = new_node(i, new_node(i, i == WIDTH - 1 ? host.roots[0] : 0));
            *word_at(array, VM_ELEMENTS_OFFSET + 4 * i) = node;
        }
        host.roots[0] = array;
    }
}

static void graphs_wider_than_the_mark_stack_are_marked_whole(void **state)
{
    (void)state;
    host_start(SMALL_MEMORY, SMALL_MEMORY, 0);
    assert_int_equal(host_call(build_wide_layers), VM_REPLY_DONE);
    assert_int_equal(host_live_bytes(), LAYERS * (8 + WIDTH * (4 + 2 * NODE_BYTES)));
}

static void roots_in_a_long_run_cost_one_walk(void **state)
{
    (void)state;
    enum { NODES = 40000, SIZE = NODE_BYTES + 8 };
    host_start(SMALL_MEMORY, SMALL_MEMORY, 0);
    host_order(VM_ORDER_RESERVE, NODES * SIZE + 800, 0);
    vm_ref run = vm_control.reply.words[0];
    for (uint32_t i = 0; i < NODES; i++)
        *word_at(run, i * SIZE) = CLASS_NODE | VM_FLAG_HASH_FOLLOWS << 16;
    for (uint32_t i = 0; i < HOST_ROOTS; i++)
        host.roots[i] = run + (NODES - 100 * i) * SIZE;
    platform.dma_count = 0;
    assert_int_equal(host_live_bytes(), (HOST_ROOTS - 1) * SIZE);
    assert_true(platform.dma_count < 2 * NODES);
}

static bool abandon_at_a_question(void)
{
    if (vm_control.reply.kind == VM_REPLY_QUESTION)
        host_write_order(VM_ORDER_COLLECT, 0, 0);
    return vm_control.reply.kind == VM_REPLY_QUESTION;
}

static void an_abandoned_collection_loses_nothing(void **state)
{
    (void)state;
    host_start(SMALL_MEMORY, SMALL_MEMORY, 0);
    host_call(build_wide_layers);
    host.intercept = abandon_at_a_question;
    assert_int_equal(host_order(VM_ORDER_COLLECT, 0, 0), VM_REPLY_QUESTION);
    host.intercept = NULL;
    assert_int_equal(host_live_bytes(), LAYERS * (8 + WIDTH * (4 + 2 * NODE_BYTES)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_million_nodes_fit_and_a_full_heap_recovers),
        cmocka_unit_test(impossible_sizes_are_refused_at_once),
        cmocka_unit_test(random_graphs_survive_ten_heaps_of_garbage),
        cmocka_unit_test(random_graphs_survive_a_collection_at_every_chance),
        cmocka_unit_test(graphs_wider_than_the_mark_stack_are_marked_whole),
        cmocka_unit_test(roots_in_a_long_run_cost_one_walk),
        cmocka_unit_test(an_abandoned_collection_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
