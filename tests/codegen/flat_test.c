/* The code generator with no runtime and no overlays: a linker of a few lines puts all code in IRAM. */
#include <string.h>

#include "dpu/codegen/binding.h"
#include "dpu/codegen/codegen.h"
#include "dpu/codegen/encoder.h"
#include "dpu/codegen/frames.h"
#include "dpu/codegen/optimizer.h"
#include "dpu/codegen/reader.h"
#include "dpu/sim/sim.h"
#include "tests/unit.h"

#define FUNCTION(name) ".type " name ",@function\n" name ":\n"

enum { MOST_INSTRUCTIONS = 64, MOST_DATA_BYTES = 64 };

static bool takes_room(const step *each)
{
    return each->kind != STEP_LABEL && each->kind != STEP_FRAME;
}

static void place_labels(const module *source)
{
    uint32_t place = 0;
    for (const function *owner = source->functions; owner; owner = owner->next) {
        for (const step *each = owner->first; each; each = each->next) {
            if (each->kind == STEP_LABEL)
                each->target->value = place;
            place += takes_room(each);
        }
    }
    assert_in_range(place, 1, MOST_INSTRUCTIONS);
}

static step spell_out(const step *each)
{
    if (each->kind == STEP_PLAIN)
        return *each;
    step jump = step_of_immediate(DPU_CALL, each->kind == STEP_CALL ? REGISTER_RA : DPU_ZERO,
                                  each->kind == STEP_RETURN ? REGISTER_RA : each->code.ra, 0);
    jump.symbol = each->symbol;
    return jump;
}

/* Data goes to the start of WRAM, so its offsets are its addresses. Gives the number of words. */
static uint32_t link_flat(const char *text, uint64_t *words, uint8_t *data)
{
    situ_error error;
    module source = {.error = &error};
    module_read(&source, text, strlen(text));
    module_bind(&source, NULL);
    module_optimize(&source);
    module_find_frames(&source);
    assert_ok(source.status, error);
    place_labels(&source);
    uint32_t count = 0;
    for (const function *owner = source.functions; owner; owner = owner->next) {
        for (const step *each = owner->first; each; each = each->next) {
            step plain = spell_out(each);
            if (takes_room(each))
                words[count++] = step_encode(&source, &plain, plain.target ? plain.target->value : 0);
        }
    }
    assert_in_range(source.data.count, 0, MOST_DATA_BYTES);
    module_encode_data(&source, data);
    assert_ok(source.status, error);
    module_release(&source);
    return count;
}

/* Gives the first word of its data. */
static uint32_t run(const char *text)
{
    uint64_t words[MOST_INSTRUCTIONS];
    uint8_t data[MOST_DATA_BYTES] = {0};
    uint32_t count = link_flat(text, words, data);
    dpu_segment segments[] = {{DPU_IRAM, 0, count * DPU_INSTRUCTION_BYTES, words, 0},
                              {DPU_WRAM, 0, sizeof data, data, 0}};
    situ_error error;
    situ_counters counters = {0};
    sim_system *system;
    const uint32_t dpu = 0;
    assert_ok(sim_create(&(sim_options){.count = 1, .cycle_limit = 100000}, &counters, &system, &error),
              error);
    assert_ok(sim_load(system, &dpu, 1, &(dpu_program){.segments = segments, .segment_count = 2}, &error),
              error);
    assert_ok(sim_launch(system, &dpu, 1, &error), error);
    uint32_t result;
    memcpy(&result, sim_memory(system, dpu, DPU_WRAM), sizeof result);
    sim_destroy(system);
    return result;
}

static void a_recursive_program_runs(void **state)
{
    (void)state;
    /* clang-format off */
    static const char text[] =
        FUNCTION("start")
        "dpu.or sp, zero, 4096; lw a0, pointer(zero); lw a0, 0(a0); call sum; sw a0, result(zero); dpu.stop\n"
        FUNCTION("sum")
        "beqz a0, 1f; addi sp, sp, -16; sw ra, 12(sp); sw a0, 8(sp); addi a0, a0, -1; call sum\n"
        "lw a1, 8(sp); add a0, a0, a1; lw ra, 12(sp); addi sp, sp, 16\n"
        "1: ret\n"
        ".data\nresult: .word 0\npointer: .word last\nlast: .word 10\n";
    /* clang-format on */
    assert_int_equal(run(text), 55);
}

static void frames_are_measured(void **state)
{
    (void)state;
    /* clang-format off */
    static const char text[] =
        FUNCTION("leaf") "ret\n"
        FUNCTION("small") "addi sp, sp, -48; call elsewhere; addi sp, sp, 48; ret\n"
        FUNCTION("large") "addi sp, sp, -2032; sw ra, 2028(sp); lui a0, 1; sub sp, sp, a0; call elsewhere\n";
    /* clang-format on */
    static const struct {
        const char *name;
        uint32_t frame_bytes;
    } cases[] = {{"leaf", 0}, {"small", 48}, {"large", 2032 + 4096}};
    situ_error error;
    uint32_t frame_bytes;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_ok(codegen_frame_bytes(text, strlen(text), cases[i].name, &frame_bytes, &error), error);
        assert_int_equal(frame_bytes, cases[i].frame_bytes);
    }
    assert_int_equal(codegen_frame_bytes(text, strlen(text), "elsewhere", &frame_bytes, &error),
                     SITU_NOT_FOUND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recursive_program_runs),
        cmocka_unit_test(frames_are_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
