/*
 * A code address names its overlay and its instruction, so most questions are a look into the map. The way
 * back from a place in IRAM goes through that DPU's table of overlays: the place belongs to the overlay that
 * starts nearest below it.
 */
#include "dpu/link/code_map.h"

#include <string.h>

#include "dpu/isa/instruction.h"

/* NULL unless the address is that of an instruction of a unit. */
static const placed_instruction *instruction_of_unit(const code_map *self, uint64_t address, uint32_t *unit)
{
    uint64_t number = address >> VM_OVERLAY_SHIFT;
    uint32_t index = (uint32_t)address % (1U << VM_OVERLAY_SHIFT);
    if (number >= VM_MAX_OVERLAYS || self->placed[number].unit == CODE_MAP_RUNTIME ||
        !self->placed[number].is_taken || index >= self->placed[number].count)
        return NULL;
    *unit = self->placed[number].unit;
    return &self->placed[number].instructions[index];
}

bool code_map_site(const code_map *self, uint64_t return_address, uint32_t *unit, uint32_t *site)
{
    const placed_instruction *before = instruction_of_unit(self, return_address - 1, unit);
    *site = before ? before->site : 0;
    return *site;
}

bool code_map_is_way_in(const code_map *self, uint32_t word, uint32_t *unit)
{
    const placed_instruction *found = instruction_of_unit(self, word, unit);
    if (found && found->name)
        return true;
    found = instruction_of_unit(self, word - 1, unit);
    return found && found->ends_call;
}

const char *code_map_function_name(const code_map *self, uint64_t address)
{
    bool resident = address < self->placed[0].count;
    uint64_t number = resident ? 0 : address >> VM_OVERLAY_SHIFT;
    uint32_t end = (uint32_t)(address - (number << VM_OVERLAY_SHIFT)) + 1;
    if (number >= VM_MAX_OVERLAYS || end > self->placed[number].count)
        return NULL;
    /* A long function goes on from the overlay before. */
    for (;; end = self->placed[--number].count) {
        while (end--)
            if (self->placed[number].instructions[end].name)
                return self->placed[number].instructions[end].name;
        if (number <= 1)
            return NULL;
    }
}

uint32_t code_map_locate(const code_map *self, const uint8_t *wram, uint32_t place)
{
    uint32_t nearest = self->placed[0].count;
    uint32_t address = place;
    for (uint32_t number = 1; number < self->table_length && place >= nearest; number++) {
        uint32_t entry;
        memcpy(&entry, wram + self->table_address + number * sizeof entry, sizeof entry);
        uint32_t start = entry + (number << VM_OVERLAY_SHIFT);
        if (entry && nearest <= start && start <= place) {
            nearest = start;
            address = place - entry;
        }
    }
    return address;
}

static void list_overlay(const placed_overlay *placed, code_map_note *note, void *context, FILE *stream)
{
    uint32_t site = 0;
    for (uint32_t i = 0; i < placed->count; i++) {
        const placed_instruction *each = &placed->instructions[i];
        char text[DPU_TEXT_BYTES];
        dpu_disassemble(placed->words[i], text);
        if (each->name)
            fprintf(stream, "%s:\n", each->name);
        if (note && each->site && each->site != site)
            note(context, site = each->site, stream);
        fprintf(stream, "    %-44s // %u: %012llx\n", text, i, (unsigned long long)placed->words[i]);
    }
}

void code_map_list(const code_map *self, const linker_image *image, code_map_note *note, void *context,
                   FILE *stream)
{
    if (image->overlay_count && self->placed[image->first_overlay].unit == CODE_MAP_RUNTIME) {
        fputs("// Resident code, from the start of IRAM.\n", stream);
        list_overlay(self->placed, NULL, NULL, stream);
    }
    for (uint32_t number = image->first_overlay; number < image->first_overlay + image->overlay_count;
         number++) {
        fprintf(stream,
                "\n// Overlay %u: code address %u, MRAM address 0x%x. Jump targets count from its start.\n",
                number, number << VM_OVERLAY_SHIFT, self->placed[number].address);
        list_overlay(&self->placed[number], note, context, stream);
    }
}
