/*
 * A DPU executable, and the ELF file that holds it.
 *
 * Addresses count bytes from the start of their memory, without the base that the ELF file adds. In IRAM an
 * instruction takes 8 bytes: its word as a little-endian uint64_t.
 */
#ifndef SITU_DPU_ISA_PROGRAM_H
#define SITU_DPU_ISA_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "base/arena.h"
#include "dpu/isa/chip.h"

enum { DPU_ELF_MACHINE = 245, DPU_MAX_SEGMENTS = 256 };

typedef struct {
    dpu_memory memory;
    uint32_t address;
    uint32_t size_bytes;
    const void *bytes;
    uint32_t zero_bytes; /* that follow those */
} dpu_segment;

typedef struct {
    const char *name;
    dpu_memory memory;
    uint32_t address;
    uint32_t size_bytes;
    bool hidden; /* from libdpu, which finds no symbol of a plain .data section; ignored in writing */
} dpu_symbol;

typedef struct {
    uint32_t tasklets; /* NR_TASKLETS; 0 if the file does not say */
    const dpu_segment *segments;
    size_t segment_count;
    const dpu_symbol *symbols;
    size_t symbol_count;
} dpu_program;

/* The program lives in the arena, and keeps no pointer into the file. */
situ_status dpu_program_read(const void *file, size_t size_bytes, arena *memory, dpu_program *out,
                             situ_error *error);
situ_status dpu_program_read_path(const char *path, arena *memory, dpu_program *out, situ_error *error);

/* The caller frees the file. */
situ_status dpu_program_write(const dpu_program *program, void **file, size_t *size_bytes, situ_error *error);

/* Fails if the program needs more of anything than the chip has. */
situ_status dpu_program_check(const dpu_program *program, const dpu_chip *chip, situ_error *error);

/* What loading it writes to one DPU. */
size_t dpu_program_bytes(const dpu_program *program);

/* NULL if there is none. A symbol that is not hidden goes before one that is. */
const dpu_symbol *dpu_program_symbol(const dpu_program *program, const char *name);

/* For each instruction of IRAM, the function that holds it or else the nearest label before it, or NULL. */
void dpu_program_map_code(const dpu_program *program, const dpu_symbol *owners[DPU_MAX_INSTRUCTIONS]);

/* Prints the code as assembly text, with labels. */
void dpu_program_list(const dpu_program *program, FILE *stream);

/* Addresses as ELF files and libdpu have them. */
uint32_t dpu_virtual_address(dpu_memory memory, uint32_t address);
dpu_memory dpu_memory_of(uint32_t virtual_address);

#endif
