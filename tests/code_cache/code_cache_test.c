#include "tests/unit.h"

#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/ir/code_cache.h"

enum { PATH_BYTES = 256, VALUE_WORDS = 500, SMALL_LIMIT = 1 << 20 };

typedef struct {
    char folder[PATH_BYTES / 2];
    code_cache *cache;
} fixture;

static glob_t list(const fixture *test, const char *pattern)
{
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", test->folder, pattern);
    glob_t found = {0};
    glob(path, 0, NULL, &found);
    return found;
}

static int set_up(void **state)
{
    fixture *test = *state = calloc(1, sizeof *test);
    snprintf(test->folder, sizeof test->folder, P_tmpdir "/situ-cache-XXXXXX");
    if (!mkdtemp(test->folder) || setenv("XDG_CACHE_HOME", test->folder, 1) || unsetenv("SITU_CODE_CACHE"))
        return -1;
    test->cache = code_cache_open(SMALL_LIMIT);
    return test->cache ? 0 : -1;
}

static int tear_down(void **state)
{
    fixture *test = *state;
    code_cache_close(test->cache);
    const char *levels[] = {"*/*/*", "*/*", "*", ""};
    int failed = 0;
    for (size_t level = 0; level < sizeof levels / sizeof *levels; level++) {
        glob_t found = list(test, levels[level]);
        for (size_t i = 0; i < found.gl_pathc; i++)
            failed |= remove(found.gl_pathv[i]);
        globfree(&found);
    }
    free(test);
    return failed;
}

static void fill(uint64_t key, uint64_t *words)
{
    for (size_t i = 0; i < VALUE_WORDS; i++)
        words[i] = random_next(&key);
}

static void put(const code_cache *cache, uint64_t key)
{
    uint64_t words[VALUE_WORDS];
    fill(key, words);
    code_cache_put(cache, &key, sizeof key, words, sizeof words);
}

typedef enum { MISSING, RIGHT, WRONG } outcome;

static outcome get(const code_cache *cache, uint64_t key)
{
    void *value;
    size_t size_bytes;
    if (!code_cache_get(cache, &key, sizeof key, &value, &size_bytes))
        return MISSING;
    uint64_t words[VALUE_WORDS];
    fill(key, words);
    bool right = size_bytes == sizeof words && memcmp(value, words, sizeof words) == 0;
    free(value);
    return right ? RIGHT : WRONG;
}

static void a_later_run_finds_the_value(void **state)
{
    const fixture *test = *state;
    put(test->cache, 1);
    code_cache *later = code_cache_open(SMALL_LIMIT);
    assert_int_equal(get(later, 1), RIGHT);
    assert_int_equal(get(later, 2), MISSING);
    code_cache_close(later);
}

static void damage_is_a_miss(void **state)
{
    const fixture *test = *state;
    put(test->cache, 1);
    glob_t found = list(test, "situ/*/*");
    assert_int_equal(found.gl_pathc, 1);
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        long place = round < 20 ? round / 2 : (long)(random_next(&seed) % (VALUE_WORDS * sizeof(uint64_t)));
        FILE *file = fopen(found.gl_pathv[0], "r+");
        assert_non_null(file);
        assert_int_equal(fseek(file, place, SEEK_SET), 0);
        int byte = fgetc(file);
        assert_int_equal(fseek(file, place, SEEK_SET), 0);
        assert_int_not_equal(round % 2 ? ftruncate(fileno(file), place) : fputc(byte ^ 1, file), -1);
        assert_int_equal(fclose(file), 0);
        assert_int_equal(get(test->cache, 1), MISSING);
        put(test->cache, 1);
        assert_int_equal(get(test->cache, 1), RIGHT);
    }
    globfree(&found);
}

static void another_entry_under_the_name_is_a_miss(void **state)
{
    const fixture *test = *state;
    put(test->cache, 1);
    put(test->cache, 2);
    glob_t found = list(test, "situ/*/*");
    assert_int_equal(rename(found.gl_pathv[0], found.gl_pathv[1]), 0);
    assert_int_equal(get(test->cache, 1), MISSING);
    assert_int_equal(get(test->cache, 2), MISSING);
    globfree(&found);
}

static void the_size_stays_bounded(void **state)
{
    const fixture *test = *state;
    for (uint64_t key = 0; key < 1000; key++) {
        put(test->cache, key);
        assert_int_equal(get(test->cache, key), RIGHT);
    }
    glob_t found = list(test, "situ/*/*");
    assert_in_range(found.gl_pathc * VALUE_WORDS * sizeof(uint64_t), SMALL_LIMIT / 2, SMALL_LIMIT);
    globfree(&found);
}

static void *churn(void *cache)
{
    for (uint64_t round = 0; round < 300; round++) {
        put(cache, round % 3);
        if (get(cache, round % 3) != RIGHT)
            return NULL;
    }
    return cache;
}

static void writers_do_not_disturb_readers(void **state)
{
    const fixture *test = *state;
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, churn, test->cache), 0);
    for (size_t i = 0; i < 4; i++) {
        void *result;
        assert_int_equal(pthread_join(threads[i], &result), 0);
        assert_non_null(result);
    }
}

static void an_unfit_folder_keeps_nothing(void **state)
{
    const fixture *test = *state;
    assert_int_equal(chmod(test->folder, 0777), 0);
    const char *choices[] = {"off", "/dev/null/situ", test->folder};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        setenv("SITU_CODE_CACHE", choices[i], 1);
        assert_null(code_cache_open(SMALL_LIMIT));
    }
    put(NULL, 1);
    assert_int_equal(get(NULL, 1), MISSING);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(a_later_run_finds_the_value),
        TEST(damage_is_a_miss),
        TEST(another_entry_under_the_name_is_a_miss),
        TEST(the_size_stays_bounded),
        TEST(writers_do_not_disturb_readers),
        TEST(an_unfit_folder_keeps_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
