#include "cli/sim_watch.h"

#include <inttypes.h>
#include <stdlib.h>

#include "dpu/isa/instruction.h"

static void trace(FILE *stream, const sim_step *step, const char *name, uint32_t offset)
{
    char text[DPU_TEXT_BYTES];
    dpu_disassemble(step->word, text);
    (void)fprintf(stream, "%10" PRIu64 " %2" PRIu32 " 0x%03" PRIx32 " %s+%" PRIu32 "  %s", step->cycle,
                  step->tasklet, step->pc, name, offset, text);
    if (step->repeats > 1)
        (void)fprintf(stream, "  (%" PRIu64 " times)", step->repeats);
    (void)fputc('\n', stream);
}

void sim_watch_step(void *context, const sim_step *step)
{
    sim_watch *watch = context;
    const dpu_symbol *owner = watch->owners[step->pc];
    uint32_t start = owner ? owner->address / DPU_INSTRUCTION_BYTES : 0;
    sim_tally *tally = &watch->tallies[start];
    tally->name = owner ? owner->name : "(start)";
    tally->instructions += step->repeats;
    tally->dma_count += step->dma_bytes > 0;
    tally->dma_bytes += step->dma_bytes;
    if (watch->trace)
        trace(watch->trace, step, tally->name, step->pc - start);
}

static int busiest_first(const void *left, const void *right)
{
    uint64_t a = ((const sim_tally *)left)->instructions;
    uint64_t b = ((const sim_tally *)right)->instructions;
    return (a < b) - (a > b);
}

void sim_watch_print_profile(sim_watch *watch, FILE *stream)
{
    qsort(watch->tallies, DPU_MAX_INSTRUCTIONS, sizeof *watch->tallies, busiest_first);
    uint64_t total = 0;
    for (size_t i = 0; i < DPU_MAX_INSTRUCTIONS; i++)
        total += watch->tallies[i].instructions;
    (void)fprintf(stream, "%14s %7s %12s %14s  %s\n", "instructions", "share", "DMAs", "DMA bytes", "symbol");
    for (size_t i = 0; i < DPU_MAX_INSTRUCTIONS && watch->tallies[i].instructions; i++) {
        const sim_tally *tally = &watch->tallies[i];
        (void)fprintf(stream, "%14" PRIu64 " %6.1f%% %12" PRIu64 " %14" PRIu64 "  %s\n", tally->instructions,
                      100.0 * (double)tally->instructions / (double)total, tally->dma_count, tally->dma_bytes,
                      tally->name);
    }
}
