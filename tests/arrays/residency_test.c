/* A sparse file is mapped and read all over, and its pages must leave the process again. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "device/paging/residency.h"
#include "tests/unit.h"

enum { FILE_BYTES = 96 << 20, PAGE_BYTES = 4096, FEW_BYTES = 32 << 20, MOST_WAITS = 20000 };

static long resident_file_bytes(void)
{
    char line[128];
    FILE *file = fopen("/proc/self/statm", "re");
    assert_non_null(file);
    char *cursor = fgets(line, sizeof line, file);
    assert_non_null(cursor);
    fclose(file);
    long pages = 0;
    for (int i = 0; i < 3; i++)
        pages = strtol(cursor, &cursor, 10);
    return pages * sysconf(_SC_PAGESIZE);
}

static void map_file(mapped_range *range)
{
    FILE *file = tmpfile();
    assert_non_null(file);
    assert_int_equal(ftruncate(fileno(file), FILE_BYTES), 0);
    *range = (mapped_range){.size_bytes = FILE_BYTES};
    range->start = mmap(NULL, FILE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
    assert_true(range->start != MAP_FAILED);
    fclose(file);
    residency_add(range);
}

static void unmap_file(mapped_range *range)
{
    residency_remove(range);
    munmap(range->start, range->size_bytes);
}

static unsigned read_every_page(const mapped_range *range)
{
    unsigned sum = 0;
    for (size_t offset = 0; offset < range->size_bytes; offset += PAGE_BYTES)
        sum += ((const volatile uint8_t *)range->start)[offset];
    return sum;
}

static void pages_leave_during_a_use_and_keep_their_writes(void **state)
{
    (void)state;
    mapped_range range;
    map_file(&range);
    long most_bytes = resident_file_bytes() + FEW_BYTES;
    residency_begin_use();
    *(uint8_t *)range.start = 7;
    assert_int_equal(read_every_page(&range), 7);
    for (int i = 0; i < MOST_WAITS && resident_file_bytes() > most_bytes; i++)
        usleep(1000);
    assert_true(resident_file_bytes() <= most_bytes);
    residency_end_use();
    assert_int_equal(read_every_page(&range), 7);
    unmap_file(&range);
}

static void pages_stay_for_code_that_keeps_coming_back(void **state)
{
    (void)state;
    enum { MOST_PASSES = 100 };
    mapped_range range;
    map_file(&range);
    long most_bytes = resident_file_bytes() + FEW_BYTES;
    int passes = 0;
    for (; passes < MOST_PASSES && resident_file_bytes() <= most_bytes; passes++) {
        read_every_page(&range);
        residency_trim();
    }
    assert_in_range(passes, 2, MOST_PASSES - 1);
    unmap_file(&range);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pages_stay_for_code_that_keeps_coming_back),
        cmocka_unit_test(pages_leave_during_a_use_and_keep_their_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
