#include "tests/sim/files.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/sim/assembly.h"
#include "tests/unit.h"

test_file file_of(const void *bytes, size_t size_bytes)
{
    int descriptor = memfd_create("test", 0);
    assert_true(descriptor >= 0);
    assert_int_equal(write(descriptor, bytes, size_bytes), size_bytes);
    test_file file = {.descriptor = descriptor};
    (void)snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", descriptor);
    return file;
}

test_file file_of_program(const dpu_instruction *code, size_t count, dpu_program rest)
{
    uint64_t words[DPU_MAX_INSTRUCTIONS];
    assert_true(assemble(code, count, words));
    rest.segments = &(dpu_segment){DPU_IRAM, 0, (uint32_t)(count * sizeof *words), words, 0};
    rest.segment_count = 1;
    void *bytes = NULL;
    size_t size_bytes = 0;
    situ_error error;
    assert_ok(dpu_program_write(&rest, &bytes, &size_bytes, &error), error);
    test_file file = file_of(bytes, size_bytes);
    free(bytes);
    return file;
}

size_t file_read(const test_file *file, void *bytes, size_t room)
{
    ssize_t size_bytes = pread(file->descriptor, bytes, room - 1, 0);
    assert_true(size_bytes >= 0);
    ((char *)bytes)[size_bytes] = 0;
    return (size_t)size_bytes;
}
