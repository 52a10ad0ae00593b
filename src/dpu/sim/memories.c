/* A DPU's memories. All lie in one mapping, whose pages cost nothing until they are touched. */
#include "dpu/sim/memories.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "dpu/sim/profiling.h"

enum { GARBAGE_PERIOD = 4099 }; /* words; a prime, so that no two aligned areas look alike */

situ_status sim_make_garbage(int *file, situ_error *error)
{
    uint64_t noise[GARBAGE_PERIOD];
    for (size_t i = 0; i < GARBAGE_PERIOD; i++)
        noise[i] = (i + 1) * UINT64_C(0x9e3779b97f4a7c15);
    struct rlimit limit; /* a write past it would raise a signal */
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < sizeof(sim_dpu) + sizeof noise)
        return situ_fail(error, SITU_UNAVAILABLE,
                         "cannot fill the DPUs with garbage: `ulimit -f` is too low");
    *file = memfd_create("situ-garbage", MFD_CLOEXEC);
    for (size_t written = 0; written < sizeof(sim_dpu); written += sizeof noise)
        if (*file < 0 || write(*file, noise, sizeof noise) != sizeof noise)
            return situ_fail(error, SITU_UNAVAILABLE, "cannot fill the DPUs with garbage: %s",
                             strerror(errno));
    return SITU_OK;
}

sim_dpu *sim_dpu_create(const sim_model *model, uint32_t number)
{
    bool zeroed = model->garbage_file < 0;
    sim_dpu *dpu = mmap(NULL, sizeof *dpu, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_NORESERVE | (zeroed ? MAP_ANONYMOUS : 0), model->garbage_file, 0);
    if (dpu == MAP_FAILED)
        return NULL;
    madvise(dpu, sizeof *dpu, MADV_NOHUGEPAGE); /* or each byte touched could cost 2 MiB */
    memset(dpu, 0, offsetof(sim_dpu, tasklets));
    if (!zeroed)
        memset(dpu->operations, SIM_UNDECODED, sizeof dpu->operations);
    if (!zeroed && model->options.profiler)
        memset(dpu->costs, 0, sizeof dpu->costs);
    dpu->model = model;
    dpu->number = number;
    dpu->wram_bytes = model->chip->memory_bytes[DPU_WRAM];
    dpu->instruction_limit = model->chip->memory_bytes[DPU_IRAM] / DPU_INSTRUCTION_BYTES;
    for (uint32_t id = 0; id < model->chip->tasklets; id++) {
        const uint32_t constants[] = {0, 1, UINT32_MAX, 0x80000000, id, id * 2, id * 4, id * 8};
        memcpy(&dpu->tasklets[id].registers[DPU_ZERO], constants, sizeof constants);
        dpu->tasklets[id].pc = 0;
        dpu->tasklets[id].carry %= 2;
    }
    return dpu;
}

void sim_dpu_destroy(sim_dpu *dpu)
{
    if (dpu)
        munmap(dpu, sizeof *dpu);
}

uint8_t *sim_dpu_memory(sim_dpu *dpu, dpu_memory memory)
{
    if (memory == DPU_IRAM)
        return (uint8_t *)dpu->iram;
    return memory == DPU_WRAM ? dpu->wram : dpu->mram;
}

void sim_dpu_write(sim_dpu *dpu, dpu_memory memory, uint32_t address, const void *bytes, size_t size_bytes)
{
    if (bytes)
        memcpy(sim_dpu_memory(dpu, memory) + address, bytes, size_bytes);
    else
        memset(sim_dpu_memory(dpu, memory) + address, 0, size_bytes);
    if (memory != DPU_IRAM)
        return;
    size_t end = (address + size_bytes) / DPU_INSTRUCTION_BYTES;
    end = end < dpu->decoded_limit ? end : dpu->decoded_limit;
    if (dpu->model->options.profiler)
        sim_profile_forget(dpu, address / DPU_INSTRUCTION_BYTES, end);
    for (size_t pc = address / DPU_INSTRUCTION_BYTES; pc < end; pc++)
        dpu->operations[pc].handler = SIM_UNDECODED;
}
