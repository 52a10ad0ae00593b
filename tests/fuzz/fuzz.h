/* What libFuzzer calls with each input. A harness fails by crashing, leaking or taking too long. */
#ifndef SITU_TESTS_FUZZ_FUZZ_H
#define SITU_TESTS_FUZZ_FUZZ_H

#include <stddef.h>
#include <stdint.h>

__attribute__((visibility("default"))) int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes);

#endif
