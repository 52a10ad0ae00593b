/* Sites, and the refusal of text that cannot run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/link/rig.h"
#include "vm/dpu/layout.h"

#define FUNCTION(name) ".globl " name "\n.type " name ",@function\n" name ":\n"

static void a_return_address_gives_the_line_of_its_call(void **state)
{
    (void)state;
    rig dpu;
    rig_open(&dpu, "v1A");
    rig_add(&dpu, FUNCTION("first") "ret\n");
    const linker_image *image = rig_add(
        &dpu,
        FUNCTION("caller") ".file 1 \"a, b\"\n"
                           "addi sp, sp, -16; sw ra, 12(sp)\n"
                           ".loc 1 42 0 prologue_end # a comment\ncall callee\n.loc 1 7 0\n"
                           "lw ra, 12(sp); addi sp, sp, 16; ret\n" FUNCTION("callee") "mv a0, ra; ret\n");
    uint32_t return_address = (uint32_t)rig_call(&dpu, rig_address(image, "caller"), 0, 0);
    uint32_t unit;
    uint32_t site;
    assert_true(code_map_site(linker_map(dpu.code), return_address, &unit, &site));
    assert_int_equal(unit, 1);
    assert_int_equal(site, 42);
    assert_false(code_map_site(linker_map(dpu.code), rig_address(linker_runtime(dpu.code), "vm_main") + 1,
                               &unit, &site));
    assert_false(code_map_site(linker_map(dpu.code), 0, &unit, &site));
    assert_false(code_map_site(linker_map(dpu.code), UINT64_MAX, &unit, &site));
    rig_close(&dpu);
}

static void bad_text_is_refused_with_its_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {FUNCTION("f") "mul a0, a0, a1", "line 4 of the assembly text: the instruction mul"},
        {FUNCTION("f") "mv a0, t5", "'t5' is not a register"},
        {FUNCTION("f") "lw a0, 4(", "is not an address"},
        {FUNCTION("f") "addi a0", "is not a register"},
        {FUNCTION("f") "call nothing", "no symbol nothing"},
        {FUNCTION("f") "call vm_control", "not a function"},
        {FUNCTION("f") "j 1f", "not inside it"},
        {FUNCTION("f") "j 1b", "no label 1"},
        {FUNCTION("f") "sub sp, sp, a0; ret", "no fixed size"},
        {FUNCTION("f") "lui a0, 100; sub sp, sp, a0; ret", "f needs 409600 bytes of stack"},
        {FUNCTION("f") "dpu.hash a0, a0, a1", "known meaning"},
        {FUNCTION("f") "dpu.add a0, a0, 1000, z, f", "no form of dpu.add"},
        {FUNCTION("f") "lui a0, %hi(vm_stop); addi a0, a0, %lo(vm_stop)", "address of resident vm_stop"},
        {FUNCTION("f") ".word 1", "data stands among code"},
        {FUNCTION("f") "f: ret", "f is defined twice"},
        {FUNCTION("vm_main") "ret", "vm_main is defined twice"},
        {".section .text.resident\n" FUNCTION("f") "ret", "only the runtime"},
        {".data\n.zero 4096", "constant data"},
        {".data\n.zero 99999999999", "larger than WRAM"},
        {".macro m", ".macro is not known"},
        {"ret", "outside any function"},
    };
    rig dpu;
    rig_open(&dpu, "v1A");
    const linker_image *image;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        situ_error error = {0};
        linker_add_unit(dpu.code, cases[i][0], strlen(cases[i][0]), &image, &error);
        if (!strstr(error.message, cases[i][1]))
            fail_msg("%s\ngives '%s'", cases[i][0], error.message);
    }
    image = rig_add(&dpu, FUNCTION("f") "addi a0, a0, 1; ret");
    assert_int_equal(image->first_overlay, 1 + linker_runtime(dpu.code)->overlay_count);
    assert_int_equal(rig_call(&dpu, rig_address(image, "f"), 1, 0), 2);
    rig_close(&dpu);
}

static void overlays_run_out(void **state)
{
    (void)state;
    static const char text[] = FUNCTION("f") "ret";
    rig dpu;
    rig_open(&dpu, "v1A");
    const linker_image *image = NULL;
    situ_error error;
    while (linker_add_unit(dpu.code, text, strlen(text), &image, &error) == SITU_OK)
        assert_in_range(image->first_overlay, 1, VM_MAX_OVERLAYS - 1);
    assert_int_equal(error.status, SITU_LIMIT);
    rig_close(&dpu);
}

/* The cache on disk checks what it reads, so this guards only against what LLVM may print one day. */
static void damaged_text_does_no_harm(void **state)
{
    (void)state;
    static const char letters[] = "\n\t ,()%\"\\:;-+.019adfsz";
    rig dpu;
    rig_open(&dpu, "v1A");
    uint64_t seed = 3;
    size_t size_bytes = strlen(platform_text);
    int refused = 0;
    for (int round = 0; round < 150; round++) {
        char *text = strdup(platform_text);
        text[random_next(&seed) % size_bytes] = letters[random_next(&seed) % sizeof letters];
        const linker_image *image;
        situ_error error;
        refused += linker_add_unit(dpu.code, text, size_bytes, &image, &error) == SITU_INVALID;
        free(text);
    }
    assert_in_range(refused, 10, 140);
    rig_close(&dpu);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_return_address_gives_the_line_of_its_call),
        cmocka_unit_test(bad_text_is_refused_with_its_cause),
        cmocka_unit_test(overlays_run_out),
        cmocka_unit_test(damaged_text_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
