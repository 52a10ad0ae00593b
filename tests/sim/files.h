/* Files in memory, which leave nothing to remove. Each path holds until the test program ends. */
#ifndef SITU_TESTS_SIM_FILES_H
#define SITU_TESTS_SIM_FILES_H

#include "dpu/isa/instruction.h"
#include "dpu/isa/program.h"

typedef struct {
    int descriptor;
    char path[32];
} test_file;

test_file file_of(const void *bytes, size_t size_bytes);

/* An ELF file of this code, with the tasklets and symbols of `rest`. */
test_file file_of_program(const dpu_instruction *code, size_t count, dpu_program rest);

/* Gives the number of bytes, after which it puts a zero. */
size_t file_read(const test_file *file, void *bytes, size_t room);

#endif
