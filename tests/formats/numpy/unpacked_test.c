/* Threads that start at once all read a compressed member right, from memory and from a scratch file. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#include "formats/kinds/kinds.h"
#include "formats/numpy/unpacked.h"
#include "tests/unit.h"

enum { THREADS = 4, RUN_LENGTH = 1000 };

typedef struct {
    dataset *source;
    uint64_t first;
    bool is_right;
} reading;

static uint8_t element_at(uint64_t position)
{
    return (uint8_t)(position % 251);
}

static void write_archive(const char *path, uint64_t length)
{
    char *bytes = malloc(NPY_MAX_WRITTEN_BYTES + length);
    assert_non_null(bytes);
    array_shape shape = {.form = {FORM_UNSIGNED, 1, false}, .rank = 1, .dimensions = {length}};
    size_t header_bytes = npy_format_header(&shape, bytes);
    for (uint64_t i = 0; i < length; i++)
        bytes[header_bytes + i] = (char)element_at(i);
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    assert_int_equal(zip_file_add(zip, "a.npy", zip_source_buffer(zip, bytes, header_bytes + length, 0), 0),
                     0);
    assert_int_equal(zip_close(zip), 0);
    free(bytes);
}

static void *read_part(void *context)
{
    reading *self = context;
    uint8_t run[RUN_LENGTH];
    chunk_workspace room = {0};
    situ_error error;
    self->is_right = self->source->operations->read_run(self->source, self->first, RUN_LENGTH, &room, run,
                                                        &error) == SITU_OK;
    for (size_t i = 0; self->is_right && i < RUN_LENGTH; i++)
        self->is_right = run[i] == element_at(self->first + i);
    chunk_workspace_release(&room);
    return NULL;
}

static void read_at_once(uint64_t length)
{
    char path[] = "/tmp/situ-unpacked-XXXXXX";
    close(mkstemp(path));
    write_archive(path, length);
    dataset *source;
    arena memory = {0};
    variable chosen;
    situ_error error;
    assert_ok(dataset_open(path, &source, &error), error);
    unlink(path);
    assert_ok(dataset_choose(source, NULL, &memory, &chosen, &error), error);
    assert_string_equal(chosen.codecs, "deflate");
    pthread_t threads[THREADS];
    reading parts[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        parts[i] = (reading){source, (length - RUN_LENGTH) * i / (THREADS - 1), false};
        assert_int_equal(pthread_create(&threads[i], NULL, read_part, &parts[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < THREADS; i++)
        assert_true(parts[i].is_right);
    source->operations->close(source);
    arena_release(&memory);
}

static void threads_share_one_unpacking(void **state)
{
    (void)state;
    read_at_once(1 << 20);
    read_at_once(UNPACKED_MOST_MEMORY_BYTES + 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_share_one_unpacking)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
