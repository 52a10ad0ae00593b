#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "dpu/isa/program.h"
#include "tests/unit.h"

static const uint64_t code[] = {0x7c6300000000, 0x7c6300000000, 0x7ef320000000};
static const uint32_t data[] = {1, 2, 3};
static const dpu_segment segments[] = {
    {DPU_IRAM, 0, sizeof code, code, 0}, {DPU_WRAM, 12, sizeof data, data, 8}, {DPU_MRAM, 4096, 8, data, 0}};
static const dpu_symbol symbols[] = {{"main", DPU_IRAM, 0, 16, false},
                                     {"inner", DPU_IRAM, 8, 0, false},
                                     {"end", DPU_IRAM, 16, 0, false},
                                     {"data", DPU_WRAM, 16, 4, false},
                                     {"__sys_used_mram_end", DPU_MRAM, 8192, 0, false}};
static const dpu_program sample = {20, segments, 3, symbols, 5};

static char *write_sample(size_t *size_bytes)
{
    situ_error error;
    void *file = NULL;
    assert_ok(dpu_program_write(&sample, &file, size_bytes, &error), error);
    return file;
}

static void a_written_program_reads_back(void **state)
{
    (void)state;
    size_t size_bytes = 0;
    char *file = write_sample(&size_bytes);
    arena memory = {0};
    dpu_program program = {0};
    situ_error error;
    assert_ok(dpu_program_read(file, size_bytes, &memory, &program, &error), error);
    free(file);
    assert_int_equal(program.tasklets, 20);
    assert_int_equal(program.segment_count, 3);
    for (size_t i = 0; i < program.segment_count; i++) {
        assert_int_equal(program.segments[i].memory, segments[i].memory);
        assert_int_equal(program.segments[i].address, segments[i].address);
        assert_int_equal(program.segments[i].zero_bytes, segments[i].zero_bytes);
        assert_memory_equal(program.segments[i].bytes, segments[i].bytes, segments[i].size_bytes);
    }
    assert_int_equal(dpu_program_symbol(&program, "data")->address, 16);
    assert_false(dpu_program_symbol(&program, "data")->hidden);
    assert_int_equal(dpu_program_symbol(&program, "__sys_used_mram_end")->size_bytes, DPU_MRAM_BYTES - 8192);
    assert_null(dpu_program_symbol(&program, "absent"));
    arena_release(&memory);
}

static void code_belongs_to_its_function(void **state)
{
    (void)state;
    const dpu_symbol *owners[DPU_MAX_INSTRUCTIONS];
    dpu_program_map_code(&sample, owners);
    assert_string_equal(owners[1]->name, "main");
    assert_string_equal(owners[2]->name, "end");
}

static void a_program_must_fit_the_chip(void **state)
{
    (void)state;
    const dpu_chip *chip = NULL;
    situ_error error;
    assert_ok(dpu_chip_find("v1A", &chip, &error), error);
    assert_ok(dpu_program_check(&sample, chip, &error), error);
    assert_ok(dpu_chip_find("v1B", &chip, &error), error);
    assert_int_equal(dpu_program_check(&sample, chip, &error), SITU_INVALID);
    assert_string_equal(error.message, "the program needs 20 tasklets, and a v1B chip has 16");
    const dpu_segment high = {DPU_WRAM, DPU_V1B_WRAM_BYTES - 8, sizeof data, data, 0};
    assert_int_equal(dpu_program_check(&(dpu_program){1, &high, 1, NULL, 0}, chip, &error), SITU_INVALID);
    assert_int_equal(dpu_chip_find("v2", &chip, &error), SITU_INVALID);
}

static situ_status try_reading(const char *file, size_t size_bytes, situ_error *error)
{
    arena memory = {0};
    dpu_program program;
    situ_status status = dpu_program_read(file, size_bytes, &memory, &program, error);
    arena_release(&memory);
    return status;
}

static void truncated_and_foreign_files_are_refused(void **state)
{
    (void)state;
    size_t size_bytes = 0;
    char *file = write_sample(&size_bytes);
    situ_error error;
    for (size_t length = 0; length < size_bytes; length++)
        assert_int_not_equal(try_reading(file, length, &error), SITU_OK);
    assert_non_null(strstr(error.message, "truncated"));
    file[offsetof(Elf32_Ehdr, e_machine)] = EM_ARM;
    assert_int_equal(try_reading(file, size_bytes, &error), SITU_INVALID);
    assert_non_null(strstr(error.message, "another processor"));
    free(file);
}

static void damaged_files_are_read_or_refused_with_a_cause(void **state)
{
    (void)state;
    size_t size_bytes = 0;
    char *file = write_sample(&size_bytes);
    uint64_t seed = 2;
    for (int i = 0; i < 5000; i++) {
        size_t place = random_next(&seed) % size_bytes;
        char original = file[place];
        file[place] = (char)random_next(&seed);
        situ_error error;
        if (try_reading(file, size_bytes, &error) != SITU_OK)
            assert_non_null(strstr(error.message, "ELF file"));
        file[place] = original;
    }
    free(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_written_program_reads_back),
        cmocka_unit_test(code_belongs_to_its_function),
        cmocka_unit_test(a_program_must_fit_the_chip),
        cmocka_unit_test(truncated_and_foreign_files_are_refused),
        cmocka_unit_test(damaged_files_are_read_or_refused_with_a_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
