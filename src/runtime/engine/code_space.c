/*
 * A DPU changes its space in the middle of a call, so the code that it will return to must stay where it is.
 * That code is found as a conservative collector finds objects: any word in the DPU's working memory (WRAM)
 * or stack that looks like a way into a unit keeps that unit. A word that only happens to look so wastes a
 * little room.
 *
 * Every other code address that the DPU knows is in an answer, which carries the generation that it was given
 * in. On entering a space the DPU gets the new generation and an empty cache of answers, and so asks again.
 */
#include "runtime/engine/code_space.h"

#include <string.h>

#include "vm/dpu/layout.h"
#include "vm/runtime.h"

/* A vm_cache_line is two words there. */
enum { CACHE_BYTES = VM_DPU_CACHE_LINES * 2 * sizeof(uint32_t) };

situ_status code_space_create(const linker_options *options, const char *const *texts, uint32_t generation,
                              code_space **out, situ_error *error)
{
    code_space *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    self->generation = generation;
    situ_status status = linker_create(options, texts, &self->code, error);
    if (status == SITU_OK)
        *out = self;
    else
        free(self);
    return status;
}

void code_space_destroy(code_space *self)
{
    if (!self)
        return;
    VECTOR_EACH (unit, &self->units)
        free((*unit)->file);
    vector_release(&self->units);
    table_release(&self->unit_of_number);
    arena_release(&self->memory);
    linker_destroy(self->code);
    free(self);
}

const placed_unit *code_space_find(const code_space *self, uint32_t number)
{
    return table_get(&self->unit_of_number, &number, sizeof number);
}

situ_status code_space_place(code_space *self, const placed_unit *model, situ_error *error)
{
    placed_unit *unit = ARENA_NEW(&self->memory, placed_unit, 1);
    if (!unit || !vector_reserve(&self->units, self->units.count + 1))
        return situ_fail_memory(error);
    *unit = (placed_unit){.number = model->number, .text = model->text, .text_bytes = model->text_bytes};
    SITU_TRY(model->image ? linker_keep_unit(self->code, unit->text, unit->text_bytes, model->image,
                                             &unit->image, error)
                          : linker_add_unit(self->code, unit->text, unit->text_bytes, &unit->image, error));
    self->units.items[self->units.count++] = unit;
    SITU_TRY(dpu_program_write(&unit->image->program, &unit->file, &unit->file_bytes, error));
    return table_put(&self->unit_of_number, &unit->number, sizeof unit->number, unit)
               ? SITU_OK
               : situ_fail_memory(error);
}

/* The runtime is built with this file, so it has the variables that are named here. */
static uint32_t variable(const code_space *self, const char *name)
{
    uint32_t address = 0;
    (void)linker_address(linker_runtime(self->code), name, &address);
    return address;
}

static void mark_running(const code_space *self, const uint32_t *words, size_t size_bytes, bool *running)
{
    uint32_t unit;
    for (size_t i = 0; i < size_bytes / sizeof *words; i++)
        if (code_map_is_way_in(linker_map(self->code), words[i], &unit))
            running[unit] = true;
}

/*
 * Any word of WRAM or of the stack's part in MRAM counts, but for the answers that the DPU is about to
 * forget.
 */
static situ_status scan(const code_space *self, device_set *devices, const device_transfer *memory,
                        bool *running, situ_error *error)
{
    uint32_t *words = memory->buffer;
    SITU_TRY(device_read(devices, DEVICE_CONTROL, 0, VM_WRAM_BYTES, memory, 1, error));
    memset(words + variable(self, "vm_cache") / sizeof *words, 0, CACHE_BYTES);
    mark_running(self, words, VM_WRAM_BYTES, running);

    uint32_t segment_bytes =
        words[(variable(self, "vm_settings") + offsetof(vm_dpu_settings, segment_bytes)) / sizeof *words];
    uint64_t stack_bytes =
        (uint64_t)words[variable(self, "vm_first_segment_in_wram") / sizeof *words] * segment_bytes;
    if (stack_bytes > VM_STACK_BYTES)
        stack_bytes = VM_STACK_BYTES;
    if (stack_bytes)
        SITU_TRY(device_read(devices, DEVICE_MEMORY, VM_STACK_AREA, stack_bytes, memory, 1, error));
    mark_running(self, words, stack_bytes, running);
    return SITU_OK;
}

situ_status code_space_find_running(const code_space *self, device_set *devices, uint32_t device,
                                    bool *running, situ_error *error)
{
    device_transfer memory = {device, malloc(VM_STACK_BYTES)};
    if (!memory.buffer)
        return situ_fail_memory(error);
    situ_status status = scan(self, devices, &memory, running, error);
    free(memory.buffer);
    return status;
}

situ_status code_space_enter(const code_space *self, device_set *devices, const uint32_t *entering,
                             size_t count, situ_error *error)
{
    static const uint8_t zeros[CACHE_BYTES];
    dpu_segment segments[] = {
        linker_runtime(self->code)->table_entries,
        {DPU_WRAM, variable(self, "vm_overlay_queue"), sizeof(uint32_t), zeros, 0},
        {DPU_WRAM, variable(self, "vm_cache"), CACHE_BYTES, zeros, 0},
        {DPU_WRAM, variable(self, "vm_code_generation"), sizeof self->generation, &self->generation, 0},
    };
    dpu_program program = {.tasklets = VM_DPU_TASKLETS,
                           .segments = segments,
                           .segment_count = sizeof segments / sizeof *segments};
    void *file;
    size_t size_bytes;
    SITU_TRY(dpu_program_write(&program, &file, &size_bytes, error));
    situ_status status = device_load(devices, entering, count, file, size_bytes, error);
    free(file);
    return status;
}
