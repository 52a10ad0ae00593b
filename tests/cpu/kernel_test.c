/* Runs the native kernels of Nests.java on a cpu device, with no JVM, and checks them against loops in C. */
#include <stdio.h>
#include <string.h>

#include "bytecode/classfile/members.h"
#include "compiler/kernels/cpu/kernel.h"
#include "compiler/nests/analysis.h"
#include "compiler/nests/lift/lift.h"
#include "runtime/engine/loader.h"
#include "tests/classfile/folder_host.h"
#include "vm/protocol.h"

enum { ROWS = 37, COLUMNS = 29, ELEMENTS = ROWS * COLUMNS, MAX_WORDS = 64, SYMBOL_BYTES = 64 };

typedef struct {
    void *bytes;
    int64_t dimensions[2]; /* the second is 0 for a vector */
    element_layout layout; /* 8 bytes in C order if its size is 0 */
} test_array;

/*
 * Local 0 is the counter, the arrays follow, and then perhaps a sum. Two arrays with the same bytes are one.
 */
typedef struct {
    const char *name, *descriptor, *locals;
    int32_t first;
    test_array arrays[2];
    uint64_t sum;
    bool may_reorder;
    uint64_t given_rows; /* unless it is 0, the kernel checks that it keeps to so many */

    uint64_t completed;
    char symbol[SYMBOL_BYTES];
} job;

typedef struct {
    situ_error error;
    situ_counters counters;
    device_set *devices;
    loader *code;
    kernel_factory factory;
    nest *source;
    nest_facts *facts;
    element_layout layouts[2];
    uint64_t words[MAX_WORDS];
} rig;

static test_array *array_of_input(job *work, const nest *source, uint32_t input)
{
    return &work->arrays[source->inputs.items[input].index - 1];
}

static uint64_t input_value(job *work, const nest *source, const nest_input *input)
{
    if (input->source == NEST_FROM_DIMENSION)
        return (uint64_t)array_of_input(work, source, input->parent)->dimensions[input->index];
    return input->kind == JAVA_REFERENCE ? 0 : input->index ? work->sum : (uint64_t)work->first;
}

static void bind_array(rig *test, job *work, size_t number, array_binding *binding)
{
    const nest *source = test->source;
    const test_array *array = array_of_input(work, source, source->arrays.items[number].input);
    uint32_t rank = source->arrays.items[number].rank;
    bool is_first = array->bytes == array_of_input(work, source, source->arrays.items[0].input)->bytes;
    *binding = (array_binding){!is_first, .dimensions = {array->dimensions[0], array->dimensions[1]}};
    test->layouts[number] =
        array->layout.size_bytes
            ? array->layout
            : (element_layout){.size_bytes = 8, .adjacent_dimension = (uint8_t)(rank - 1)};

    /* The device is in this process, so an address can lead to the test's own memory. */
    uint64_t memory;
    assert_ok(device_symbol(test->devices, 0, "vm_memory", &memory, &test->error), test->error);
    uint64_t *words = test->words + kernel_array_word(source, number);
    words[KERNEL_ADDRESS] = (uintptr_t)array->bytes - memory;
    words[KERNEL_END_ROW] = work->given_rows ? work->given_rows : (uint64_t)array->dimensions[0];
    for (uint32_t i = 0; i < rank; i++) {
        words[KERNEL_DIMENSIONS + 2 * i] = (uint64_t)array->dimensions[i];
        words[KERNEL_DIMENSIONS + 2 * i + 1] =
            i == test->layouts[number].adjacent_dimension ? 1 : (uint64_t)array->dimensions[!i];
    }
}

static void bind(rig *test, job *work)
{
    const nest *source = test->source;
    uint64_t *inputs = test->words + kernel_input_word(source, 0);
    array_binding arrays[2];
    for (size_t i = 0; i < source->inputs.count; i++)
        inputs[i] = input_value(work, source, &source->inputs.items[i]);
    for (size_t i = 0; i < source->arrays.count; i++)
        bind_array(test, work, i, &arrays[i]);
    for (size_t i = 0; i < source->loop->carried.count; i++)
        test->words[KERNEL_CARRIED + i] = inputs[source->loop->carried.items[i]->operands[0]->index];
    nest_binding binding = {inputs, arrays, .may_reorder = work->may_reorder};
    assert_ok(facts_find(source, &binding, &test->facts, &test->error), test->error);
    test->words[kernel_count_word(source)] = (uint64_t)test->facts->iterations;
}

static uint64_t install(rig *test, job *work)
{
    situ_error *error = &test->error;
    const loader_operations *code = test->code->operations;
    kernel_request request = {test->facts, KERNEL_WHOLE, test->layouts, .checks_rows = work->given_rows != 0};
    compiler_unit *unit;
    compiler_product *product;
    uint32_t number;
    uint64_t address;
    assert_ok(cpu_kernel_build(&test->factory, &request, &unit, error), *error);
    assert_ok(cpu_kernel_generate(unit, &product, error), *error);
    assert_ok(code->add(test->code, compiler_product_code(product), product->code_bytes, &number, error),
              *error);
    free(product);
    (void)snprintf(work->symbol, sizeof work->symbol, "%s", unit->symbol);
    unit_destroy(unit);
    assert_ok(code->start(test->code, &(uint32_t){0}, 1, error), *error);
    assert_ok(code->install(test->code, number, &(uint32_t){0}, 1, error), *error);
    assert_ok(code->address(test->code, number, work->symbol, 0, &address, error), *error);
    return address;
}

static void launch(rig *test, job *work, uint64_t kernel)
{
    situ_error *error = &test->error;
    device_transfer words = {0, test->words};
    assert_ok(device_write(test->devices, DEVICE_MEMORY, VM_BATCH_AREA, sizeof test->words, &words, 1, error),
              *error);
    assert_ok(device_run(test->devices, &(device_call){0, kernel, VM_BATCH_AREA}, 1, NULL, 0, error), *error);
    assert_ok(device_read(test->devices, DEVICE_MEMORY, VM_BATCH_AREA, sizeof test->words, &words, 1, error),
              *error);
    work->completed = test->words[KERNEL_COMPLETED];
    for (size_t i = 0; i < test->source->loop->carried.count; i++) {
        if (test->source->loop->carried.items[i]->index)
            work->sum = test->words[KERNEL_CARRIED + i];
    }
}

static void run(void **state, job *work)
{
    rig test = {.factory = {.target = COMPILE_FOR_CPU}};
    situ_error *error = &test.error;
    const java_method *method =
        java_find_method(folder_host_load(*state, "Nests"), work->name, work->descriptor);
    assert_ok(nest_lift(method, 0, work->locals, &test.source, error), *error);
    assert_ok(
        device_set_open(&(device_options){.kind = "cpu", .count = 1}, &test.counters, &test.devices, error),
        *error);
    assert_ok(loader_create_cpu(test.devices, &test.code, error), *error);
    bind(&test, work);
    launch(&test, work, install(&test, work));
    test.code->operations->destroy(test.code);
    device_set_close(test.devices);
    compiler_destroy(test.factory.compiler);
    facts_destroy(test.facts);
    nest_destroy(test.source);
}

static void fill(void *bytes, size_t size_bytes, uint64_t seed)
{
    for (size_t i = 0; i < size_bytes; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)random_next(&seed);
}

static int64_t element_at(const uint8_t *bytes, element_layout layout, size_t row, size_t column)
{
    bytes += layout.size_bytes * (layout.adjacent_dimension ? row * COLUMNS + column : column * ROWS + row);
    uint64_t bits = 0;
    for (size_t i = 0; i < layout.size_bytes; i++)
        bits = bits << 8 | bytes[layout.is_swapped ? i : layout.size_bytes - 1 - i];
    int spare_bits = 64 - 8 * layout.size_bytes;
    return layout.is_unsigned ? (int64_t)bits : (int64_t)(bits << spare_bits) >> spare_bits;
}

static job copying(void *to, element_layout to_layout, void *from, element_layout from_layout)
{
    return (job){"copy", "(I[[J[[J)V", "ILL",
                 .arrays = {{to, {ROWS, COLUMNS}, to_layout}, {from, {ROWS, COLUMNS}, from_layout}}};
}

static void elements_of_every_layout_move_both_ways_at_an_odd_address(void **state)
{
    static const element_layout layouts[] = {
        {1, true, false, 1, false}, {1, false, true, 0, false}, {2, true, true, 1, false},
        {4, false, true, 1, false}, {4, true, false, 0, false}, {8, false, true, 0, false},
    };
    for (const element_layout *layout = layouts; layout < layouts + sizeof layouts / sizeof *layouts;
         layout++) {
        static uint8_t file[1 + 8 * ELEMENTS];
        static uint8_t again[3 + 8 * ELEMENTS];
        static int64_t values[ROWS][COLUMNS];
        fill(file, sizeof file, (uint64_t)(layout - layouts));
        job reading = copying(values, (element_layout){0}, file + 1, *layout);
        run(state, &reading);
        for (size_t i = 0; i < ELEMENTS; i++)
            assert_int_equal(values[i / COLUMNS][i % COLUMNS],
                             element_at(file + 1, *layout, i / COLUMNS, i % COLUMNS));
        job writing = copying(again + 3, *layout, values, (element_layout){0});
        run(state, &writing);
        assert_memory_equal(again + 3, file + 1, (size_t)layout->size_bytes * ELEMENTS);
    }
}

static job shifting(int64_t *to, int64_t *from, int64_t length)
{
    return (job){"shift", "(I[J[J)V", "ILL", .first = 1,
                 .arrays = {{to, .dimensions = {length}}, {from, .dimensions = {length}}}};
}

static void sizes_share_a_kernel_but_aliases_do_not(void **state)
{
    static int64_t to[ELEMENTS];
    static int64_t from[ELEMENTS];
    job few = shifting(to, from, ROWS);
    job many = shifting(to, from, ELEMENTS);
    job aliased = shifting(from, from, ELEMENTS);
    run(state, &few);
    run(state, &many);
    run(state, &aliased);
    assert_string_equal(few.symbol, many.symbol);
    assert_string_not_equal(many.symbol, aliased.symbol);
    for (size_t i = 1; i < ELEMENTS; i++) {
        assert_int_equal(to[i], 1);
        assert_int_equal(from[i], i);
    }
}

static void a_subscript_out_of_range_stops_the_kernel(void **state)
{
    static const struct {
        int64_t place;
        uint64_t completed;
    } cases[] = {{2, 4}, {3, 2}, {-1, 2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int64_t table[] = {1, 10, 100};
        int64_t places[] = {0, 1, cases[i].place, 1};
        job work = {"gather", "(I[J[JJ)V", "ILLJ",
                    .arrays = {{table, .dimensions = {3}}, {places, .dimensions = {4}}}, .sum = 5000};
        run(state, &work);
        assert_int_equal(work.completed, cases[i].completed);
        if (work.completed == 4)
            assert_int_equal(work.sum, 5121);
    }
}

static void a_checking_kernel_tells_of_a_row_that_it_was_not_given(void **state)
{
    for (uint64_t given = 4; given <= 5; given++) {
        int64_t table[] = {1, 10, 100, 1000, 10000};
        int64_t places[] = {0, 4, 1};
        job work = {"gather", "(I[J[JJ)V", "ILLJ",
                    .arrays = {{table, .dimensions = {5}}, {places, .dimensions = {3}}}, .given_rows = given};
        run(state, &work);
        assert_int_equal(work.completed, given == 5 ? 3 : INT64_MAX);
    }
}

static void divisions_and_shifts_are_javas_at_the_edges(void **state)
{
    static const int64_t edges[] = {INT64_MIN, -7, -1, 0, 1, 63, 64, INT64_MAX};
    enum { EDGES = sizeof edges / sizeof *edges, PAIRS = EDGES * EDGES };
    int64_t left[PAIRS];
    int64_t right[PAIRS];
    uint64_t sum = 0;
    for (size_t i = 0; i < PAIRS; i++) {
        __int128 dividend = left[i] = edges[i / EDGES];
        right[i] = edges[i % EDGES];
        if (right[i])
            sum = sum * 31 + (uint64_t)(dividend / right[i]) + (uint64_t)(dividend % right[i]) +
                  ((uint64_t)left[i] << (right[i] & 63));
    }
    job work = {"divide", "(I[J[JJ)V", "ILLJ",
                .arrays = {{left, .dimensions = {PAIRS}}, {right, .dimensions = {PAIRS}}}};
    run(state, &work);
    assert_int_equal(work.completed, PAIRS);
    assert_int_equal(work.sum, sum);
}

static void an_inner_loop_leaves_by_either_exit(void **state)
{
    static int64_t rows[ROWS][COLUMNS];
    int64_t places[ROWS];
    for (size_t i = 0; i < COLUMNS; i++)
        rows[i][i] = rows[i][COLUMNS - 1] = -1;
    job work = {"findNegative", "(I[J[[J)V", "ILL",
                .arrays = {{places, .dimensions = {ROWS}}, {rows, .dimensions = {ROWS, COLUMNS}}}};
    run(state, &work);
    for (int64_t i = 0; i < ROWS; i++)
        assert_int_equal(places[i], i < COLUMNS ? i : -1);
}

/* In order, each 1 is lost against the first value. */
static void a_floating_sum_keeps_its_order_unless_it_may_not(void **state)
{
    static double values[ELEMENTS];
    for (size_t i = 0; i < ELEMENTS; i++)
        values[i] = i ? 1 : 0x1p53;
    for (int may_reorder = 0; may_reorder < 2; may_reorder++) {
        job work = {"total", "(I[DD)V", "ILD", .arrays = {{values, .dimensions = {ELEMENTS}}},
                    .may_reorder = may_reorder};
        run(state, &work);
        double sum;
        memcpy(&sum, &work.sum, sizeof sum);
        assert_true(may_reorder ? sum > 0x1p53 && sum <= 0x1p53 + ELEMENTS : sum == 0x1p53);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elements_of_every_layout_move_both_ways_at_an_odd_address),
        cmocka_unit_test(sizes_share_a_kernel_but_aliases_do_not),
        cmocka_unit_test(a_subscript_out_of_range_stops_the_kernel),
        cmocka_unit_test(a_checking_kernel_tells_of_a_row_that_it_was_not_given),
        cmocka_unit_test(divisions_and_shifts_are_javas_at_the_edges),
        cmocka_unit_test(an_inner_loop_leaves_by_either_exit),
        cmocka_unit_test(a_floating_sum_keeps_its_order_unless_it_may_not),
    };
    return cmocka_run_group_tests(tests, folder_host_open, folder_host_close);
}
