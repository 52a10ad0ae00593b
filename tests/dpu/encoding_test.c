#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "dpu/isa/forms.h"
#include "tests/unit.h"

enum { FORM_COUNT = 973 };

static void assert_same_meaning(const dpu_instruction *a, const dpu_instruction *b)
{
    assert_true(a->opcode == b->opcode && a->extension == b->extension && a->source == b->source);
    assert_true(a->rc == b->rc && a->ra == b->ra && a->rb == b->rb);
    assert_true(a->condition == b->condition && a->sets == b->sets && a->target == b->target);
    assert_true(a->immediate == b->immediate && a->offset == b->offset);
    assert_true(a->big_endian == b->big_endian && a->safe == b->safe);
}

static void assert_encodes_again(uint64_t word)
{
    dpu_instruction first;
    dpu_instruction second;
    assert_true(dpu_decode(word, &first));
    assert_true(dpu_encode(&first, &word));
    assert_true(dpu_decode(word, &second));
    assert_same_meaning(&first, &second);
}

static void vendor_vectors_cover_every_form_and_agree(void **state)
{
    (void)state;
    FILE *vectors = fopen("encoding-vectors.tsv", "r");
    if (!vectors) {
        fail_msg("cannot open the vectors");
        return;
    }
    table seen = {0};
    size_t forms = 0;
    char line[256];
    while (fgets(line, sizeof line, vectors)) {
        if (line[0] == '#')
            continue;
        line[strcspn(line, "\n")] = 0;
        char *expected = NULL;
        uint64_t word = strtoull(line, &expected, 16);
        char text[DPU_TEXT_BYTES];
        dpu_disassemble(word, text);
        assert_string_equal(text, expected + 1);
        dpu_form form;
        if (!dpu_form_unpack(word, &form))
            continue;
        uint64_t packed = 0;
        assert_true(dpu_form_pack(&form, &packed));
        assert_int_equal(packed, word);
        assert_encodes_again(word);
        forms += !table_get(&seen, &form, offsetof(dpu_form, values));
        assert_true(table_put(&seen, &form, offsetof(dpu_form, values), &seen));
    }
    assert_int_equal(forms, FORM_COUNT);
    table_release(&seen);
    assert_int_equal(fclose(vectors), 0);
}

static void table_has_no_other_forms(void **state)
{
    (void)state;
    size_t forms = 0;
    for (size_t i = 0; i < dpu_family_count; i++)
        forms += dpu_families[i].layout_count;
    assert_int_equal(forms, FORM_COUNT);
}

static void random_words_read_back(void **state)
{
    (void)state;
    uint64_t seed = 1;
    size_t legal = 0;
    for (int i = 0; i < 20000; i++) {
        dpu_form form;
        dpu_form again;
        uint64_t word = random_next(&seed) >> 16;
        if (!dpu_form_unpack(word, &form))
            continue;
        legal++;
        assert_true(dpu_form_pack(&form, &word));
        assert_true(dpu_form_unpack(word, &again));
        assert_memory_equal(&form, &again, sizeof form);
    }
    assert_in_range(legal, 4000, 4800);
}

static void operands_that_no_form_holds_are_refused(void **state)
{
    (void)state;
    const dpu_instruction refused[] = {
        {DPU_ADD, .source = DPU_SOURCE_IMMEDIATE, .immediate = 128, .condition = DPU_IF_Z},
        {DPU_ADD, .rb = DPU_ZERO},
        {DPU_ADD, .rc = DPU_ONE},
        {DPU_ADD, .condition = DPU_IF_LTS},
        {DPU_ADD, .condition = DPU_IF_Z, .target = 1 << 16},
        {DPU_ADD, .big_endian = true},
        {DPU_ADD, .extension = DPU_SIGNED, .rc = 3},
        {DPU_LSL, .source = DPU_SOURCE_IMMEDIATE, .immediate = 32},
        {DPU_LW, .condition = DPU_IF_TRUE},
        {DPU_SD, .rb = 1},
        {DPU_SW, .source = DPU_SOURCE_IMMEDIATE, .offset = 2048},
        {DPU_MUL_STEP, .ra = DPU_ZERO},
    };
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        uint64_t word = 0;
        assert_false(dpu_encode(&refused[i], &word));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vendor_vectors_cover_every_form_and_agree),
        cmocka_unit_test(table_has_no_other_forms),
        cmocka_unit_test(random_words_read_back),
        cmocka_unit_test(operands_that_no_form_holds_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
