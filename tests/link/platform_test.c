/* The stack, handlers, walks, tasklets and overlays of vm/dpu. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/link/rig.h"
#include "vm/dpu/layout.h"

enum { WORKERS = VM_DPU_TASKLETS - 1, DEEP = 10000, LOOP_INSTRUCTIONS = 41 };

typedef struct {
    rig dpu;
    const linker_image *unit;
} fixture;

static int set_up(void **state)
{
    fixture *self = malloc(sizeof *self);
    rig_open(&self->dpu, *state);
    self->unit = rig_add(&self->dpu, platform_text);
    *state = self;
    return 0;
}

static int tear_down(void **state)
{
    fixture *self = *state;
    rig_close(&self->dpu);
    free(self);
    return 0;
}

static uint64_t call(fixture *self, const char *name, uint32_t first, uint32_t second)
{
    return rig_call(&self->dpu, rig_address(self->unit, name), (uint64_t)second << 32 | first, 0);
}

/*
 * A function that counts its additions: some before a loop that runs as often as its argument says, some
 * after.
 */
static uint32_t add_huge_function(fixture *self, const char *name, uint32_t before, uint32_t after)
{
    char *text;
    size_t size_bytes;
    FILE *stream = open_memstream(&text, &size_bytes);
    fprintf(stream, ".globl %s\n.type %s,@function\n%s:\nli a1, 0\n", name, name, name);
    for (uint32_t i = 0; i < before; i++)
        fputs("dpu.add a1, a1, 1\n", stream);
    fputs(".Lloop:\n", stream);
    for (uint32_t i = 1; i < LOOP_INSTRUCTIONS; i++)
        fputs("dpu.add a1, a1, 1\n", stream);
    fputs("addi a0, a0, -1\nbnez a0, .Lloop\n", stream);
    for (uint32_t i = 0; i < after; i++)
        fputs("dpu.add a1, a1, 1\n", stream);
    fputs("mv a0, a1\nli a1, 0\nret\n", stream);
    fclose(stream);
    uint32_t address = rig_address(rig_add(&self->dpu, text), name);
    free(text);
    return address;
}

static void recursion_goes_beyond_wram(void **state)
{
    for (uint32_t depth = 1; depth <= DEEP; depth += depth / 2 + 1)
        assert_int_equal(call(*state, "recurse", depth, 0), depth);
    assert_int_equal(call(*state, "recurse", DEEP, 0), DEEP);
}

static void a_deep_stack_survives_suspension(void **state)
{
    fixture *self = *state;
    assert_int_equal(call(self, "recurse_and_suspend", DEEP, 0), DEEP);
    assert_int_equal(self->dpu.suspensions, 1);
}

static void handlers_are_found_in_any_segment(void **state)
{
    for (uint32_t spacing = 1; spacing < 3000; spacing = spacing * 3 + 1)
        assert_int_equal(call(*state, "unwind", 10, spacing), 55);
}

static void endless_recursion_is_an_overflow(void **state)
{
    for (int i = 0; i < 2; i++)
        assert_int_equal(call(*state, "overflow", 0, 0), 1);
    assert_int_equal(call(*state, "recurse", DEEP, 0), DEEP);
}

static void walks_see_every_frame(void **state)
{
    uint64_t outer = call(*state, "count_frames", 1, UINT32_MAX) - 1;
    assert_in_range(outer, 4, 7);
    assert_int_equal(call(*state, "count_frames", DEEP, UINT32_MAX), DEEP + outer);
    assert_int_equal(call(*state, "count_frames", DEEP, 100), 100);
    assert_int_equal(call(*state, "count_marks", DEEP, 0), DEEP);
}

static void dma_takes_a_size_at_run_time(void **state)
{
    for (uint32_t words = 1; words <= 32; words++)
        assert_int_equal(call(*state, "copy_through_mram", words, 0), words);
}

static void tasklets_share_work_and_a_lock(void **state)
{
    fixture *self = *state;
    uint32_t recurse = rig_address(self->unit, "recurse");
    for (int i = 0; i < 2; i++) {
        assert_int_equal(call(self, "share", recurse, 10), WORKERS * 21);
        assert_int_equal(call(self, "share", recurse, DEEP), (uint64_t)WORKERS << 32);
    }
}

static void tasklets_page_while_one_holds_the_lock(void **state)
{
    uint32_t padding = 2 * VM_IRAM_INSTRUCTIONS;
    uint32_t huge = add_huge_function(*state, "huge", padding, 0);
    assert_int_equal(call(*state, "share", huge, 1), WORKERS * (2 * (padding + LOOP_INSTRUCTIONS - 1) + 1));
}

static void a_loop_in_a_huge_function_is_not_cut(void **state)
{
    fixture *self = *state;
    for (uint32_t before = 1000; before < 1300; before += 30) {
        char name[16];
        snprintf(name, sizeof name, "huge%u", before);
        uint32_t huge = add_huge_function(self, name, before, 5 * VM_IRAM_INSTRUCTIONS);
        rig_call(&self->dpu, huge, 1, 0);
        uint64_t sum = rig_call(&self->dpu, huge, 1, 0);
        uint64_t once = self->dpu.instructions;
        assert_int_equal(rig_call(&self->dpu, huge, 10001, 0), sum + 10000 * (LOOP_INSTRUCTIONS - 1));
        assert_in_range(self->dpu.instructions - once, 10000 * LOOP_INSTRUCTIONS - 500,
                        10000 * LOOP_INSTRUCTIONS + 500);
    }
}

#define ON(chip, test) cmocka_unit_test_prestate_setup_teardown(test, set_up, tear_down, chip)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON("v1B", recursion_goes_beyond_wram),
        ON("v1B", a_deep_stack_survives_suspension),
        ON("v1B", handlers_are_found_in_any_segment),
        ON("v1B", endless_recursion_is_an_overflow),
        ON("v1B", walks_see_every_frame),
        ON("v1B", dma_takes_a_size_at_run_time),
        ON("v1A", tasklets_share_work_and_a_lock),
        ON("v1B", tasklets_share_work_and_a_lock),
        ON("v1B", tasklets_page_while_one_holds_the_lock),
        ON("v1B", a_loop_in_a_huge_function_is_not_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
