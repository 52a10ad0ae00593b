#include "dpu/isa/program.h"

#include <inttypes.h>
#include <string.h>

#include "dpu/isa/instruction.h"

static const uint32_t bases[] = {[DPU_WRAM] = 0, [DPU_MRAM] = 0x08000000, [DPU_IRAM] = 0x80000000};

uint32_t dpu_virtual_address(dpu_memory memory, uint32_t address)
{
    return bases[memory] + address;
}

dpu_memory dpu_memory_of(uint32_t virtual_address)
{
    if (virtual_address & bases[DPU_IRAM])
        return DPU_IRAM;
    return virtual_address & bases[DPU_MRAM] ? DPU_MRAM : DPU_WRAM;
}

situ_status dpu_program_check(const dpu_program *program, const dpu_chip *chip, situ_error *error)
{
    if (program->tasklets > chip->tasklets)
        return situ_fail(error, SITU_INVALID,
                         "the program needs %" PRIu32 " tasklets, and a %s chip has %" PRIu32,
                         program->tasklets, chip->name, chip->tasklets);
    for (size_t i = 0; i < program->segment_count; i++) {
        const dpu_segment *segment = &program->segments[i];
        if (dpu_chip_check_range(chip, segment->memory, segment->address,
                                 (uint64_t)segment->size_bytes + segment->zero_bytes, error) != SITU_OK)
            return situ_error_prefix(error, "segment %zu of the program", i);
    }
    return SITU_OK;
}

size_t dpu_program_bytes(const dpu_program *program)
{
    size_t total = 0;
    for (size_t i = 0; i < program->segment_count; i++)
        total += (size_t)program->segments[i].size_bytes + program->segments[i].zero_bytes;
    return total;
}

const dpu_symbol *dpu_program_symbol(const dpu_program *program, const char *name)
{
    const dpu_symbol *found = NULL;
    for (size_t i = 0; i < program->symbol_count && (!found || found->hidden); i++)
        if (strcmp(program->symbols[i].name, name) == 0)
            found = &program->symbols[i];
    return found;
}

static void map_starts(const dpu_program *program, const dpu_symbol *starts[DPU_MAX_INSTRUCTIONS])
{
    memset((void *)starts, 0, DPU_MAX_INSTRUCTIONS * sizeof(const dpu_symbol *));
    for (size_t i = 0; i < program->symbol_count; i++) {
        const dpu_symbol *symbol = &program->symbols[i];
        uint32_t index = symbol->address / DPU_INSTRUCTION_BYTES;
        if (symbol->memory == DPU_IRAM && index < DPU_MAX_INSTRUCTIONS &&
            (!starts[index] || starts[index]->size_bytes < symbol->size_bytes))
            starts[index] = symbol;
    }
}

void dpu_program_map_code(const dpu_program *program, const dpu_symbol *owners[DPU_MAX_INSTRUCTIONS])
{
    map_starts(program, owners);
    for (uint32_t index = 1; index < DPU_MAX_INSTRUCTIONS; index++) {
        const dpu_symbol *previous = owners[index - 1];
        bool inside = previous && index * DPU_INSTRUCTION_BYTES - previous->address < previous->size_bytes;
        if (!owners[index] || (inside && !owners[index]->size_bytes))
            owners[index] = previous;
    }
}

static void list_segment(const dpu_segment *segment, const dpu_symbol *const *starts, FILE *stream)
{
    for (size_t i = 0; i < segment->size_bytes / DPU_INSTRUCTION_BYTES; i++) {
        size_t index = (segment->address / DPU_INSTRUCTION_BYTES) + i;
        if (index < DPU_MAX_INSTRUCTIONS && starts[index])
            (void)fprintf(stream, "%s:\n", starts[index]->name);
        uint64_t word;
        memcpy(&word, (const char *)segment->bytes + (i * sizeof word), sizeof word);
        char text[DPU_TEXT_BYTES];
        dpu_disassemble(word, text);
        (void)fprintf(stream, "    0x%03zx  %012" PRIx64 "  %s\n", index, word, text);
    }
}

void dpu_program_list(const dpu_program *program, FILE *stream)
{
    const dpu_symbol *starts[DPU_MAX_INSTRUCTIONS];
    map_starts(program, starts);
    for (size_t i = 0; i < program->segment_count; i++)
        if (program->segments[i].memory == DPU_IRAM)
            list_segment(&program->segments[i], starts, stream);
}
