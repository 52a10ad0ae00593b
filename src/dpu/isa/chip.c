#include "dpu/isa/chip.h"

#include <inttypes.h>
#include <strings.h>

static const dpu_chip chips[] = {
    {"v1A",
     350000000,
     DPU_MAX_TASKLETS,
     DPU_MAX_LOCKS,
     200,
     {DPU_MAX_WRAM_BYTES, DPU_MRAM_BYTES, DPU_MAX_INSTRUCTIONS *DPU_INSTRUCTION_BYTES}},
    {"v1B",
     400000000,
     DPU_V1B_TASKLETS,
     DPU_V1B_LOCKS,
     0,
     {DPU_V1B_WRAM_BYTES, DPU_MRAM_BYTES, DPU_V1B_INSTRUCTIONS *DPU_INSTRUCTION_BYTES}},
};

situ_status dpu_chip_find(const char *name, const dpu_chip **out, situ_error *error)
{
    for (size_t i = 0; i < sizeof chips / sizeof *chips; i++) {
        if (!name || strcasecmp(name, chips[i].name) == 0) {
            *out = &chips[i];
            return SITU_OK;
        }
    }
    return situ_fail(error, SITU_INVALID, "there is no chip '%s'; choose v1A or v1B", name);
}

const char *dpu_memory_name(dpu_memory memory)
{
    static const char *const names[] = {[DPU_WRAM] = "WRAM", [DPU_MRAM] = "MRAM", [DPU_IRAM] = "IRAM"};
    return names[memory];
}

situ_status dpu_chip_check_range(const dpu_chip *chip, dpu_memory memory, uint64_t address,
                                 uint64_t size_bytes, situ_error *error)
{
    uint32_t alignment = dpu_memory_alignment(memory);
    uint32_t limit = chip->memory_bytes[memory];
    if ((address | size_bytes) & (alignment - 1))
        return situ_fail(error, SITU_INVALID,
                         "%" PRIu64 " bytes at %s address 0x%" PRIx64 ": both must be multiples of %" PRIu32,
                         size_bytes, dpu_memory_name(memory), address, alignment);
    if (address > limit || size_bytes > limit - address)
        return situ_fail(error, SITU_INVALID,
                         "%" PRIu64 " bytes at %s address 0x%" PRIx64 " go past the %" PRIu32
                         " bytes of a %s chip",
                         size_bytes, dpu_memory_name(memory), address, limit, chip->name);
    return SITU_OK;
}
