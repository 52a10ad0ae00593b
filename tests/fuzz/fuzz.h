/* What libFuzzer calls with each input. A harness fails by crashing, leaking or taking too long. */
#ifndef SITU_TESTS_FUZZ_FUZZ_H
#define SITU_TESTS_FUZZ_FUZZ_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

__attribute__((visibility("default"))) int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes);

/* A file in memory, which lasts until its descriptor is closed. */
typedef struct {
    int descriptor;
    char path[32];
} fuzz_file;

static inline fuzz_file fuzz_file_create(const void *bytes, size_t size_bytes)
{
    fuzz_file file = {.descriptor = memfd_create("fuzz", MFD_CLOEXEC)};
    if (file.descriptor < 0 || write(file.descriptor, bytes, size_bytes) != (ssize_t)size_bytes)
        abort();
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

#endif
