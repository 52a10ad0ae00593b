/*
 * A DPU's IRAM holds under 4,000 instructions, and the JVM with its compiled methods has far more. So code is
 * cut into overlays, which lie in MRAM and which the pager (vm/dpu/pager.c) brings in on demand. A text goes
 * through the code generator's passes, and then through these: stack_checks.c, cutting.c, emission.c and
 * placing.c.
 *
 * The runtime is linked first and fixes the division of WRAM, which no unit changes:
 *
 *     | control block | the runtime's data | table of overlays | the data of units | stack |
 */
#include "dpu/link/linker.h"

#include <string.h>

#include "dpu/codegen/binding.h"
#include "dpu/codegen/frames.h"
#include "dpu/codegen/optimizer.h"
#include "dpu/codegen/reader.h"
#include "dpu/link/cutting.h"
#include "dpu/link/emission.h"
#include "dpu/link/placing.h"
#include "dpu/link/stack_checks.h"

enum { MIN_SEGMENT_BYTES = 4096, MIN_PAGED_INSTRUCTIONS = 4 * VM_OVERLAY_INSTRUCTIONS };

extern const char linker_platform_text[];

struct linker {
    linker_options options;
    module runtime;
    symbol control; /* this and the next are not in any text */
    symbol table;
    runtime_symbols used;
    vm_dpu_settings settings;
    code_placement code;
    uint32_t free_data;
    VECTOR(linker_image *) images; /* the runtime's, then the units' */
};

static uint32_t aligned(size_t address)
{
    return (uint32_t)(address + DATA_ALIGNMENT - 1) / DATA_ALIGNMENT * DATA_ALIGNMENT;
}

static symbol *runtime_symbol(module *runtime, const char *name, symbol_kind kind)
{
    symbol *found = table_get(&runtime->globals, name, strlen(name));
    if (found && found->kind == kind)
        return found;
    module_fail(runtime, SITU_NOT_FOUND, "the runtime has no symbol %s", name);
    return &runtime->spare_symbol;
}

/* Paged code would take a place in IRAM for a code address. */
static void check_addresses_taken(module *source, const function *owner)
{
    for (const step *each = owner->first; each; each = each->next)
        if (each->kind == STEP_PLAIN && !each->fixed && is_resident(each->symbol))
            module_fail(source, SITU_INVALID, "%s takes the address of resident %s", owner->name->name,
                        each->symbol->name);
}

static void read_text(module *source, const char *text, size_t size_bytes, const table *outside)
{
    module_read(source, text, size_bytes);
    module_bind(source, outside);
    for (const function *owner = source->functions; owner && source->status == SITU_OK; owner = owner->next)
        if (!is_resident(owner->name))
            check_addresses_taken(source, owner);
}

/* Gives the resident code and the image's overlays, all empty. */
static overlay *number_overlays(const linker *self, module *source, linker_image *image)
{
    if (!image->first_overlay)
        image->first_overlay = placement_find_overlays(&self->code, image->overlay_count);
    if (image->first_overlay + image->overlay_count > self->options.max_overlays)
        module_fail(source, SITU_LIMIT, "the code that a DPU needs at once has more than %u overlays",
                    self->options.max_overlays);
    overlay *overlays = ARENA_NEW(&source->memory, overlay, image->overlay_count + 1);
    module_need(source, overlays);
    for (uint32_t i = 0; overlays && i < image->overlay_count; i++)
        overlays[i + 1].number = image->first_overlay + i;
    return overlays;
}

/* Runs the passes that end in instructions. The caller releases the overlays. */
static overlay *generate(const linker *self, module *source, linker_image *image)
{
    for (symbol *each = source->symbols; each; each = each->next)
        if (each->kind == SYMBOL_DATA)
            each->value += image->data_address;
    module_optimize(source);
    module_find_frames(source);
    module_check_stacks(source, self->settings.segment_bytes - VM_RED_ZONE_BYTES - VM_SEGMENT_LINK_BYTES);
    code_pieces pieces = {0};
    image->overlay_count = module_cut(source, &pieces);
    overlay *overlays = number_overlays(self, source, image);
    module_emit(source, &pieces, &self->used, overlays);
    vector_release(&pieces);
    return overlays;
}

static void finish_runtime(linker *self, const overlay *resident, linker_image *image)
{
    module *runtime = &self->runtime;
    self->code.sled = runtime_symbol(runtime, "vm_miss_sled", SYMBOL_CODE)->value;
    self->settings.resident_instructions = (uint32_t)resident->code.count;
    self->settings.first_unit_overlay = image->first_overlay + image->overlay_count;
    const symbol *settings = runtime_symbol(runtime, "vm_settings", SYMBOL_DATA);
    if (runtime_symbol(runtime, "vm_launch", SYMBOL_CODE)->value != 0)
        module_fail(runtime, SITU_INVALID, "the runtime does not start with the kernel");
    if (resident->code.count > VM_IRAM_INSTRUCTIONS - MIN_PAGED_INSTRUCTIONS)
        module_fail(runtime, SITU_LIMIT, "the resident code leaves too little of IRAM");
    module_need(runtime, table_put(&image->exports, LINKER_STACK_END, strlen(LINKER_STACK_END),
                                   &self->settings.stack_end));
    if (runtime->status == SITU_OK)
        memcpy(runtime->data.items + (settings->value - image->data_address), &self->settings,
               sizeof self->settings);
}

/* With a `first_overlay` of 0, any will do. */
static const linker_image *link_module(linker *self, module *source, uint32_t first_overlay,
                                       uint32_t data_address)
{
    linker_image *image = ARENA_NEW(&self->code.memory, linker_image, 1);
    module_need(source, image && vector_reserve(&self->images, self->images.count + 1));
    if (!image || source->status != SITU_OK)
        return NULL;
    *image = (linker_image){.first_overlay = first_overlay, .data_address = data_address};
    overlay *overlays = generate(self, source, image);
    if (!overlays)
        return NULL;
    if (source == &self->runtime)
        finish_runtime(self, overlays, image);
    else if (overlays->code.count)
        module_fail(source, SITU_INVALID, "only the runtime can have resident code");
    if (source->status == SITU_OK)
        placement_add(&self->code, source, overlays,
                      source == &self->runtime ? CODE_MAP_RUNTIME : (uint32_t)self->images.count - 1, image);
    for (uint32_t i = 0; i <= image->overlay_count; i++)
        vector_release(&overlays[i].code);
    if (source->status == SITU_OK)
        self->images.items[self->images.count++] = image;
    else
        table_release(&image->exports);
    return image;
}

static void read_runtime(linker *self, const char *const *texts)
{
    module *runtime = &self->runtime;
    self->control = (symbol){"vm_control", SYMBOL_DATA, .value = VM_CONTROL_ADDRESS};
    self->table = (symbol){"vm_overlay_table", SYMBOL_DATA, .global = true};
    module_need(
        runtime,
        table_put(&runtime->globals, self->control.name, strlen(self->control.name), &self->control) &&
            table_put(&runtime->globals, self->table.name, strlen(self->table.name), &self->table));
    const char *text = linker_platform_text;
    for (; *texts && text; texts++)
        text = arena_format(&runtime->memory, "%s%s", text, *texts);
    module_need(runtime, text);
    if (text)
        read_text(runtime, text, strlen(text), NULL);
    self->used = (runtime_symbols){&self->table, runtime_symbol(runtime, "vm_stack_full", SYMBOL_CODE)};
}

/* Gives where the data of units starts. */
static uint32_t divide_wram(linker *self)
{
    const linker_options *options = &self->options;
    self->free_data = aligned(VM_CONTROL_ADDRESS + sizeof(vm_control_block));
    self->code.map.table_address = self->table.value = aligned(self->free_data + self->runtime.data.count);
    uint32_t unit_data = aligned(self->table.value + options->max_overlays * sizeof(uint32_t));
    uint32_t taken = unit_data + options->unit_data_bytes;
    if (taken > VM_WRAM_BYTES - VM_STACK_SEGMENTS * MIN_SEGMENT_BYTES)
        module_fail(&self->runtime, SITU_LIMIT, "the runtime's data leaves too little of WRAM for the stack");
    uint32_t segment_bytes = (VM_WRAM_BYTES - taken) / VM_STACK_SEGMENTS / DATA_ALIGNMENT * DATA_ALIGNMENT;
    self->settings = (vm_dpu_settings){.lock = options->first_lock,
                                       .host_loads_overlays = options->host_loads_overlays,
                                       .stack_end = VM_WRAM_BYTES - VM_STACK_SEGMENTS * segment_bytes,
                                       .segment_bytes = segment_bytes};
    return unit_data;
}

situ_status linker_create(const linker_options *options, const char *const *texts, linker **out,
                          situ_error *error)
{
    linker *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    self->options = *options;
    self->code.map.table_length = options->max_overlays;
    self->code.free_overlay = 1;
    self->code.free_code = VM_OVERLAY_AREA;
    self->code.code_end = options->code_end;
    self->runtime.error = error;
    read_runtime(self, texts);
    uint32_t unit_data = divide_wram(self);
    link_module(self, &self->runtime, 0, self->free_data);
    self->free_data = unit_data;
    situ_status status = self->runtime.status;
    if (status == SITU_OK)
        *out = self;
    else
        linker_destroy(self);
    return status;
}

void linker_destroy(linker *self)
{
    if (!self)
        return;
    VECTOR_EACH (image, &self->images)
        table_release(&(*image)->exports);
    vector_release(&self->images);
    module_release(&self->runtime);
    arena_release(&self->code.memory);
    free(self);
}

const linker_image *linker_runtime(const linker *self)
{
    return self->images.items[0];
}

const code_map *linker_map(const linker *self)
{
    return &self->code.map;
}

situ_status linker_keep_unit(linker *self, const char *text, size_t size_bytes, const linker_image *before,
                             const linker_image **out, situ_error *error)
{
    module unit = {.error = error};
    read_text(&unit, text, size_bytes, &self->runtime.globals);
    uint32_t data_end = aligned(before->data_address + unit.data.count);
    if (data_end > self->settings.stack_end)
        module_fail(&unit, SITU_LIMIT,
                    "compiled code has more than %u bytes of constant data, which a DPU keeps in WRAM",
                    self->options.unit_data_bytes);
    const linker_image *image = link_module(self, &unit, before->first_overlay, before->data_address);
    if (unit.status == SITU_OK) {
        if (unit.data.count && data_end > self->free_data)
            self->free_data = data_end;
        *out = image;
    }
    module_release(&unit);
    return unit.status;
}

situ_status linker_add_unit(linker *self, const char *text, size_t size_bytes, const linker_image **out,
                            situ_error *error)
{
    return linker_keep_unit(self, text, size_bytes, &(linker_image){.data_address = self->free_data}, out,
                            error);
}
