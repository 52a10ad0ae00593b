/*
 * An image is an ordinary DPU program, whose segments write only what is new:
 *
 *     IRAM    the resident code, if it is the runtime
 *     WRAM    its data, and its entries in the table of overlays, which all lead to the pager
 *     MRAM    its entries in the directory of overlays, and the overlays themselves
 *
 * So a unit can be loaded while a call waits on the DPU, and nothing that is there moves.
 */
#include "dpu/link/placing.h"

#include <string.h>

#include "dpu/codegen/encoder.h"

/* The resident code; the data and the entries of the table; the entries of the directory and the overlays. */
enum { MAX_SEGMENTS = 5 };

typedef struct {
    code_placement *owner;
    module *source;
    linker_image *image;
    uint32_t unit;
    dpu_segment *segments;
} placement;

static void *allocate(placement *self, size_t count, size_t element_bytes)
{
    void *made = arena_allocate(&self->owner->memory, count + 1, element_bytes);
    module_need(self->source, made);
    return made;
}

static void *add_segment(placement *self, dpu_memory memory, size_t address, size_t size_bytes)
{
    void *bytes = allocate(self, size_bytes, 1);
    if (size_bytes)
        self->segments[self->image->program.segment_count++] =
            (dpu_segment){memory, (uint32_t)address, (uint32_t)size_bytes, bytes, 0};
    return bytes;
}

static uint32_t instruction_of(const symbol *label)
{
    return overlay_of(label) ? label->value % (1U << VM_OVERLAY_SHIFT) : label->value;
}

static void place(placement *self, const overlay *code, uint64_t *words, uint32_t address)
{
    size_t count = code->code.count;
    placed_overlay *placed = &self->owner->map.placed[code->number];
    *placed = (placed_overlay){.words = words,
                               .instructions = allocate(self, count, sizeof(placed_instruction)),
                               .count = (uint32_t)count,
                               .address = address,
                               .unit = self->unit};
    uint8_t *jumps = (uint8_t *)(words + count);
    for (size_t i = 0; i < count && self->source->status == SITU_OK; i++) {
        const step *each = &code->code.items[i].instruction;
        words[i] = step_encode(self->source, each, each->target ? instruction_of(each->target) : 0);
        placed->instructions[i] = (placed_instruction){each->site, code->code.items[i].ends_call, NULL};
        if (each->target && code->number)
            *jumps++ = (uint8_t)i;
    }
}

/* Completes the overlay's entry, and gives the bytes that it takes in MRAM. */
static uint32_t measure(overlay *code, uint32_t address)
{
    vm_overlay *entry = &code->entry;
    entry->address = address;
    entry->instruction_count = (uint16_t)code->code.count;
    VECTOR_EACH (each, &code->code)
        entry->jump_count += each->instruction.target != NULL;
    return (entry->instruction_count + (entry->jump_count + 7U) / 8) * DPU_INSTRUCTION_BYTES;
}

/* Gives the end of them in MRAM. */
static uint32_t add_overlays(placement *self, overlay *overlays)
{
    code_placement *owner = self->owner;
    uint32_t first = self->image->first_overlay;
    uint32_t count = self->image->overlay_count;
    uint32_t start = owner->free_code;
    uint32_t end = start;
    for (uint32_t i = 0; i < count; i++)
        end += measure(&overlays[i], end);
    if (end > owner->code_end)
        module_fail(self->source, SITU_LIMIT, "the code that a DPU needs at once takes more than %u bytes",
                    owner->code_end - VM_OVERLAY_AREA);
    uint32_t *entries = add_segment(self, DPU_WRAM, owner->map.table_address + first * sizeof *entries,
                                    count * sizeof *entries);
    self->image->table_entries = (dpu_segment){DPU_WRAM, owner->map.table_address + first * sizeof *entries,
                                               count * sizeof *entries, entries, 0};
    vm_overlay *directory = add_segment(self, DPU_MRAM, VM_OVERLAY_DIRECTORY + first * sizeof *directory,
                                        count * sizeof *directory);
    uint64_t *words = add_segment(self, DPU_MRAM, start, end - start);
    for (uint32_t i = 0; i < count && self->source->status == SITU_OK; i++) {
        entries[i] = owner->sled - ((first + i) << VM_OVERLAY_SHIFT);
        directory[i] = overlays[i].entry;
        place(self, &overlays[i], words + (directory[i].address - start) / sizeof *words,
              directory[i].address);
    }
    return end;
}

static void add_data(placement *self)
{
    module *source = self->source;
    uint8_t *data = add_segment(self, DPU_WRAM, self->image->data_address, (source->data.count + 3) / 4 * 4);
    if (data)
        module_encode_data(source, data);
}

static bool is_listed(const symbol *each)
{
    return (each->kind == SYMBOL_CODE && each->names_function) || (each->kind == SYMBOL_DATA && each->global);
}

static void describe(placement *self, const symbol *each, dpu_symbol *out)
{
    const char *name = arena_copy(&self->owner->memory, each->name, strlen(each->name));
    uint32_t *address = allocate(self, 1, sizeof *address);
    module_need(self->source,
                name && (!each->global || table_put(&self->image->exports, name, strlen(name), address)));
    if (self->source->status != SITU_OK)
        return;
    *address = each->value;
    *out = (dpu_symbol){name, DPU_WRAM, each->value, each->size_bytes, false};
    if (each->kind == SYMBOL_CODE) {
        const placed_overlay *placed = &self->owner->map.placed[overlay_of(each)];
        placed->instructions[instruction_of(each)].name = name;
        out->memory = is_resident(each) ? DPU_IRAM : DPU_MRAM;
        out->address = placed->address + instruction_of(each) * DPU_INSTRUCTION_BYTES;
    }
}

static void add_symbols(placement *self)
{
    size_t count = 0;
    for (const symbol *each = self->source->symbols; each; each = each->next)
        count += is_listed(each);
    dpu_symbol *symbols = allocate(self, count, sizeof *symbols);
    self->image->program.symbols = symbols;
    self->image->program.symbol_count = count;
    for (const symbol *each = self->source->symbols; each && self->source->status == SITU_OK;
         each = each->next)
        if (is_listed(each))
            describe(self, each, &symbols[--count]);
}

uint32_t placement_find_overlays(const code_placement *self, uint32_t count)
{
    uint32_t first = self->free_overlay;
    for (uint32_t number = first; number < first + count && number < self->map.table_length; number++)
        if (self->map.placed[number].is_taken)
            first = number + 1;
    return first;
}

void placement_add(code_placement *self, module *source, overlay *overlays, uint32_t unit,
                   linker_image *image)
{
    placement state = {self, source, image, unit, NULL};
    image->program.tasklets = VM_DPU_TASKLETS;
    image->program.segments = state.segments = allocate(&state, MAX_SEGMENTS, sizeof(dpu_segment));
    if (!state.segments)
        return;
    if (overlays->code.count) {
        uint64_t *words = add_segment(&state, DPU_IRAM, 0, overlays->code.count * sizeof *words);
        if (words)
            place(&state, overlays, words, 0);
    }
    add_data(&state);
    uint32_t code_end = add_overlays(&state, overlays + 1);
    add_symbols(&state);
    if (source->status != SITU_OK)
        return;
    for (uint32_t i = 0; i < image->overlay_count; i++)
        self->map.placed[image->first_overlay + i].is_taken = true;
    while (self->free_overlay < VM_MAX_OVERLAYS && self->map.placed[self->free_overlay].is_taken)
        self->free_overlay++;
    self->free_code = code_end;
}
