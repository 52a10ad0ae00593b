/* The children that run libhdf5: many threads and files share them, and they may die at any time. */
#include <fcntl.h>
#include <glob.h>
#include <hdf5.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/workers.h"
#include "formats/hdf5/areas.h"
#include "formats/kinds/kinds.h"
#include "tests/unit.h"

enum { CHUNKS = 300, CHUNK_LENGTH = 16, FILES = 40, MOST_CHILDREN = 64 };

static char folder[] = "/tmp/situ-hdf5-XXXXXX";

typedef struct {
    char text[16];
} file_name;

static file_name name_of(int number)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "%d.h5", number);
    return name;
}

/* Its variable x counts up from the file's number. */
static void write_file(int number, hsize_t chunk_count)
{
    static int values[CHUNKS * CHUNK_LENGTH];
    for (int i = 0; i < CHUNKS * CHUNK_LENGTH; i++)
        values[i] = number + i;
    hid_t file = H5Fcreate(name_of(number).text, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(1, &(hsize_t){chunk_count * CHUNK_LENGTH}, NULL);
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(creation, 1, &(hsize_t){CHUNK_LENGTH});
    H5Pset_shuffle(creation);
    hid_t data = H5Dcreate2(file, "x", H5T_NATIVE_INT, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    assert_true(H5Dwrite(data, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    assert_true(H5Dclose(data) >= 0 && H5Pclose(creation) >= 0 && H5Sclose(space) >= 0 &&
                H5Fclose(file) >= 0);
}

static dataset *open_file(int number)
{
    dataset *source;
    arena memory = {0};
    situ_error error;
    if (dataset_open(name_of(number).text, &source, &error) != SITU_OK ||
        dataset_choose(source, "x", &memory, &(variable){0}, &error) != SITU_OK)
        fail_msg("%s", error.message);
    arena_release(&memory);
    return source;
}

static bool reads_chunk(dataset *source, int number, uint64_t chunk, situ_error *error)
{
    int values[CHUNK_LENGTH];
    chunk_workspace room = {0};
    bool is_right =
        source->operations->read_chunk(source, &chunk, &room, (uint8_t *)values, error) == SITU_OK;
    chunk_workspace_release(&room);
    for (int i = 0; is_right && i < CHUNK_LENGTH; i++)
        is_right = values[i] == number + (int)chunk * CHUNK_LENGTH + i;
    return is_right;
}

/* Zombies count too. */
static size_t find_children(pid_t out[MOST_CHILDREN])
{
    glob_t paths;
    size_t count = 0;
    assert_int_equal(glob("/proc/[0-9]*", 0, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        pid_t process = (pid_t)strtol(basename(paths.gl_pathv[i]), NULL, 10);
        if (waitid(P_PID, (id_t)process, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0)
            out[count++] = process;
    }
    globfree(&paths);
    return count;
}

static void kill_children(int cause)
{
    pid_t children[MOST_CHILDREN];
    size_t count = find_children(children);
    assert_true(count > 0);
    for (size_t i = 0; i < count; i++) {
        kill(children[i], cause);
        waitid(P_PID, (id_t)children[i], &(siginfo_t){0}, WEXITED | WNOWAIT);
    }
}

static size_t count_descriptors(pid_t process)
{
    char pattern[64];
    glob_t paths;
    snprintf(pattern, sizeof pattern, "/proc/%d/fd/*", process);
    assert_int_equal(glob(pattern, 0, NULL, &paths), 0);
    size_t count = paths.gl_pathc;
    globfree(&paths);
    return count;
}

static void child_inherits_nothing_and_keeps_no_closed_file(void **state)
{
    (void)state;
    enum { STRAY_COUNT = 10, OWN_COUNT = 5 };
    for (int i = 0; i < STRAY_COUNT; i++)
        assert_true(open("/dev/null", O_RDONLY) >= 0);
    for (int number = 0; number < 10; number++) {
        dataset *source = open_file(number);
        source->operations->close(source);
    }
    dataset *source = open_file(0);
    pid_t children[MOST_CHILDREN];
    assert_int_equal(find_children(children), 1);
    assert_int_equal(getsid(children[0]), children[0]);
    /* The open file, and perhaps still the copy that came with the last request. */
    assert_in_range(count_descriptors(children[0]), OWN_COUNT + 1, OWN_COUNT + 2);
    source->operations->close(source);
}

static void killed_child_is_replaced_even_if_the_file_is_gone(void **state)
{
    (void)state;
    situ_error error;
    write_file(FILES, CHUNKS);
    dataset *one = open_file(1), *other = open_file(FILES);
    unlink(name_of(FILES).text);
    kill_children(SIGKILL);
    assert_true(reads_chunk(one, 1, 3, &error));
    assert_true(reads_chunk(other, FILES, 5, &error));

    /* SIGPROF is blocked here, and must not be in the child. */
    kill_children(SIGPROF);
    assert_false(reads_chunk(one, 1, 7, &error));
    assert_non_null(strstr(error.message, "limit of processor time"));
    assert_true(reads_chunk(one, 1, 7, &error));
    assert_int_equal(find_children((pid_t[MOST_CHILDREN]){0}), 1);
    one->operations->close(one);
    other->operations->close(other);
}

static void changed_file_is_noticed_by_a_new_child(void **state)
{
    (void)state;
    situ_error error;
    write_file(FILES, CHUNKS);
    dataset *source = open_file(FILES);
    write_file(FILES, CHUNKS / 2);
    kill_children(SIGKILL);
    assert_false(reads_chunk(source, FILES, 1, &error));
    assert_string_equal(error.message, "it has changed since it was opened");
    source->operations->close(source);
}

/* The variable x of the file numbered FILES + 1 is all of that of the file numbered FILES. */
static void write_virtual_file(void)
{
    hid_t file = H5Fcreate(name_of(FILES + 1).text, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(1, &(hsize_t){CHUNK_LENGTH}, NULL),
          creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_virtual(creation, space, name_of(FILES).text, "x", space);
    hid_t data = H5Dcreate2(file, "x", H5T_NATIVE_INT, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    assert_true(H5Dclose(data) >= 0 && H5Pclose(creation) >= 0 && H5Sclose(space) >= 0 &&
                H5Fclose(file) >= 0);
}

static void virtual_source_that_is_lost_later_gives_no_fill(void **state)
{
    (void)state;
    write_virtual_file();
    for (int is_deleted = 0; is_deleted < 2; is_deleted++) {
        write_file(FILES, 1);
        dataset *source = open_file(FILES + 1);
        assert_int_equal(is_deleted ? unlink(name_of(FILES).text) : truncate(name_of(FILES).text, 100), 0);
        situ_error error;
        uint8_t value[sizeof(int)];
        assert_int_equal(source->operations->read_run(source, 0, 1, &(chunk_workspace){0}, value, &error),
                         SITU_INVALID);
        assert_non_null(strstr(error.message, "virtual source '40.h5'"));
        source->operations->close(source);
    }
}

static size_t count_fetched(uint64_t selection, uint64_t step, size_t *run_count)
{
    static const hdf5_piece pieces[HDF5_MOST_PIECES];
    size_t chunk_count = *run_count = 0;
    for (uint64_t i = 0; i < 1000; i++) {
        shared_area *area;
        bool is_new;
        situ_error error;
        assert_int_equal(areas_find(selection, i * step, HDF5_MOST_PIECES, &area, &is_new, &error), SITU_OK);
        if (is_new) {
            chunk_count += area->count;
            ++*run_count;
            areas_publish(area, pieces, area->count);
        }
        areas_give_back(area);
    }
    areas_forget(selection);
    return chunk_count;
}

static void only_a_scan_reads_ahead(void **state)
{
    (void)state;
    size_t run_count;
    assert_in_range(count_fetched(UINT64_MAX, 1, &run_count), 1000, 1000 + HDF5_MOST_PIECES);
    assert_in_range(run_count, 1, 1000 / HDF5_MOST_PIECES + 7);
    assert_int_equal(count_fetched(UINT64_MAX - 1, 5, &run_count), 1000);
}

typedef struct {
    dataset *sources[FILES];
    atomic_int wrong_count;
} shared_reading;

static void open_one(void *context, size_t item)
{
    ((shared_reading *)context)->sources[item] = open_file((int)item);
}

/* First a scan of each file, and then jumps among more files than a child keeps open. */
static void read_one(void *context, size_t item)
{
    shared_reading *self = context;
    uint64_t seed = item, place = item < FILES * CHUNKS ? item : random_next(&seed) % (FILES * CHUNKS);
    situ_error error;
    self->wrong_count +=
        !reads_chunk(self->sources[place / CHUNKS], (int)(place / CHUNKS), place % CHUNKS, &error);
}

static void threads_share_the_children(void **state)
{
    (void)state;
    shared_reading reading = {0};
    workers *threads = workers_create(6);
    workers_run(threads, FILES, open_one, &reading);
    kill_children(SIGKILL);
    workers_run(threads, FILES * CHUNKS + 500, read_one, &reading);
    workers_destroy(threads);
    assert_int_equal(reading.wrong_count, 0);
    for (size_t i = 0; i < FILES; i++)
        reading.sources[i]->operations->close(reading.sources[i]);
}

static int write_files(void **state)
{
    (void)state;
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return -1;
    for (int number = 0; number < FILES; number++)
        write_file(number, CHUNKS);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGPROF);
    return sigprocmask(SIG_BLOCK, &blocked, NULL);
}

static int remove_files(void **state)
{
    (void)state;
    for (int number = 0; number < FILES + 2; number++)
        unlink(name_of(number).text);
    return rmdir(folder);
}

/* Until the last test, one thread has no cause to start a second child. */
int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(child_inherits_nothing_and_keeps_no_closed_file),
        cmocka_unit_test(killed_child_is_replaced_even_if_the_file_is_gone),
        cmocka_unit_test(changed_file_is_noticed_by_a_new_child),
        cmocka_unit_test(virtual_source_that_is_lost_later_gives_no_fill),
        cmocka_unit_test(only_a_scan_reads_ahead),
        cmocka_unit_test(threads_share_the_children),
    };
    return cmocka_run_group_tests(tests, write_files, remove_files);
}
