#include <string.h>

#include "bytecode/classfile/world.h"
#include "tests/classfile/folder_host.h"
#include "tests/classfile/use.h"

enum { ROUNDS = 4000, VERSION_OFFSET = 7 };

/* Each call defines a new class. */
static situ_status load_copy(folder_host *host, const uint8_t *bytes, size_t size_bytes, java_class **out,
                             situ_error *error)
{
    class_file *file = ARENA_NEW(&host->memory, class_file, 1);
    *file = (class_file){arena_copy(&host->memory, bytes, size_bytes), size_bytes, false};
    return java_class_of_token(host->world, file, out, error);
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    const class_file *file = folder_host_file(*state, "Samples");
    java_class *class;
    situ_error error;
    for (size_t size_bytes = 0; size_bytes < file->size_bytes; size_bytes++) {
        assert_int_equal(load_copy(*state, file->bytes, size_bytes, &class, &error), SITU_INVALID);
        assert_non_null(strstr(error.message, size_bytes < 4 ? "no class file" : "cut short"));
    }
}

static void a_newer_version_is_named(void **state)
{
    class_file *file = folder_host_file(*state, "Samples");
    file->bytes[VERSION_OFFSET] = 70;
    java_class *class;
    situ_error error;
    assert_int_equal(load_copy(*state, file->bytes, file->size_bytes, &class, &error), SITU_UNSUPPORTED);
    assert_non_null(strstr(error.message, "version 70"));
}

static void a_circular_hierarchy_is_refused(void **state)
{
    folder_host *host = *state;
    *folder_host_file(host, "Samples$Base") = *folder_host_file(host, "Samples$Derived");
    java_class *class;
    situ_error error;
    assert_int_equal(java_load_class(host->world, NULL, "Samples$Derived", &class, &error), SITU_LIMIT);
    assert_non_null(strstr(error.message, "circular"));
    assert_non_null(folder_host_load(host, "Samples$Wider"));
}

static void changed_bytes_give_an_error_or_a_usable_class(void **state)
{
    folder_host *host = *state;
    uint64_t seed = 1;
    unsigned refused = 0;
    unsigned desugared = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        const class_file *file = folder_host_file(host, round % 2 ? "Samples" : "Samples$Point");
        uint8_t *bytes = arena_copy(&host->memory, file->bytes, file->size_bytes);
        for (uint64_t changes = 1 + (random_next(&seed) % 3); changes > 0; changes--) {
            uint8_t *victim = &bytes[random_next(&seed) % file->size_bytes];
            *victim = (uint8_t)(round % 4 < 2 ? random_next(&seed) : *victim + 1U);
        }
        java_class *class;
        situ_error error;
        if (load_copy(host, bytes, file->size_bytes, &class, &error) != SITU_OK) {
            refused++;
            continue;
        }
        for (unsigned i = 0; i < class->method_count; i++)
            desugared += use_method(&class->methods[i]);
    }
    assert_in_range(refused, ROUNDS / 10, ROUNDS - (ROUNDS / 10));
    assert_true(desugared > ROUNDS / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_file_cut_anywhere_is_refused, folder_host_open, folder_host_close),
        cmocka_unit_test_setup_teardown(a_newer_version_is_named, folder_host_open, folder_host_close),
        cmocka_unit_test_setup_teardown(a_circular_hierarchy_is_refused, folder_host_open, folder_host_close),
        cmocka_unit_test_setup_teardown(changed_bytes_give_an_error_or_a_usable_class, folder_host_open,
                                        folder_host_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
