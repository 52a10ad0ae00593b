/*
 * Takes a module through the passes and gives it its places. WRAM holds, in this order, the control block,
 * the runtime's data, the table of overlays, the data of units, and the stack.
 */
#include "dpu/codegen/linker.h"

#include <string.h>

enum { DATA_ALIGNMENT = 16, MIN_SEGMENT_BYTES = 4096, MIN_PAGED_INSTRUCTIONS = 4 * VM_OVERLAY_INSTRUCTIONS };

extern const char codegen_platform_text[];

static uint32_t aligned(size_t address)
{
    return (uint32_t)(address + DATA_ALIGNMENT - 1) / DATA_ALIGNMENT * DATA_ALIGNMENT;
}

static symbol *kernel_symbol(module *runtime, const char *name, symbol_kind kind)
{
    symbol *found = table_get(&runtime->globals, name, strlen(name));
    if (found && found->kind == kind)
        return found;
    module_fail(runtime, SITU_NOT_FOUND, "the runtime has no symbol %s", name);
    return &runtime->spare_symbol;
}

static uint32_t find_free_overlays(const codegen *self, uint32_t count)
{
    uint32_t first = self->free.overlay;
    for (uint32_t number = first; number < first + count && number < self->options.max_overlays; number++)
        if (self->placed[number].is_taken)
            first = number + 1;
    return first;
}

/* Runs the passes that end in instructions. The caller releases the overlays. */
static overlay *generate(codegen *self, module *source, codegen_image *image)
{
    for (symbol *each = source->symbols; each; each = each->next)
        if (each->kind == SYMBOL_DATA)
            each->value += image->data_address;
    module_optimize(source);
    module_check_stacks(source, self->settings.segment_bytes - VM_RED_ZONE_BYTES - VM_SEGMENT_LINK_BYTES);
    image->overlay_count = module_cut(source);
    if (!image->first_overlay)
        image->first_overlay = find_free_overlays(self, image->overlay_count);
    module_number_overlays(source, image->first_overlay);
    if (image->first_overlay + image->overlay_count > self->options.max_overlays)
        module_fail(source, SITU_LIMIT, "the code that a DPU needs at once has more than %u overlays",
                    self->options.max_overlays);
    overlay *overlays = ARENA_NEW(&source->memory, overlay, image->overlay_count + 1);
    module_need(source, overlays);
    for (uint32_t i = 0; overlays && i < image->overlay_count; i++)
        overlays[i + 1].number = image->first_overlay + i;
    module_emit(source, &self->kernel, image->first_overlay, overlays);
    return overlays;
}

static void finish_runtime(codegen *self, const overlay *resident, codegen_image *image)
{
    module *runtime = &self->runtime;
    self->sled = kernel_symbol(runtime, "vm_miss_sled", SYMBOL_CODE)->value;
    self->settings.resident_instructions = (uint32_t)resident->code.count;
    self->settings.first_unit_overlay = image->first_overlay + image->overlay_count;
    const symbol *settings = kernel_symbol(runtime, "vm_settings", SYMBOL_DATA);
    if (kernel_symbol(runtime, "vm_launch", SYMBOL_CODE)->value != 0)
        module_fail(runtime, SITU_INVALID, "the runtime does not start with the kernel");
    if (resident->code.count > VM_IRAM_INSTRUCTIONS - MIN_PAGED_INSTRUCTIONS)
        module_fail(runtime, SITU_LIMIT, "the resident code leaves too little of IRAM");
    module_need(runtime, table_put(&image->exports, CODEGEN_STACK_END, strlen(CODEGEN_STACK_END),
                                   &self->settings.stack_end));
    if (runtime->status == SITU_OK)
        memcpy(runtime->data.items + (settings->value - image->data_address), &self->settings,
               sizeof self->settings);
}

/* With a `first_overlay` of 0, any will do. */
static const codegen_image *link_module(codegen *self, module *source, uint32_t first_overlay,
                                        uint32_t data_address)
{
    codegen_image *image = ARENA_NEW(&self->memory, codegen_image, 1);
    module_need(source, image && vector_reserve(&self->images, self->images.count + 1));
    if (!image || source->status != SITU_OK)
        return NULL;
    *image = (codegen_image){.first_overlay = first_overlay, .data_address = data_address};
    overlay *overlays = generate(self, source, image);
    if (!overlays)
        return NULL;
    if (source == &self->runtime)
        finish_runtime(self, overlays, image);
    else if (overlays->code.count)
        module_fail(source, SITU_INVALID, "only the runtime can have resident code");
    if (source->status == SITU_OK)
        image_build(self, source, overlays, image);
    for (uint32_t i = 0; i <= image->overlay_count; i++)
        vector_release(&overlays[i].code);
    if (source->status == SITU_OK)
        self->images.items[self->images.count++] = image;
    else
        table_release(&image->exports);
    return image;
}

static void read_runtime(codegen *self, const char *const *texts)
{
    module *runtime = &self->runtime;
    self->control = (symbol){"vm_control", SYMBOL_DATA, .value = VM_CONTROL_ADDRESS};
    self->table = (symbol){"vm_overlay_table", SYMBOL_DATA, .global = true};
    module_need(
        runtime,
        table_put(&runtime->globals, self->control.name, strlen(self->control.name), &self->control) &&
            table_put(&runtime->globals, self->table.name, strlen(self->table.name), &self->table));
    const char *text = codegen_platform_text;
    for (; *texts && text; texts++)
        text = arena_format(&runtime->memory, "%s%s", text, *texts);
    module_need(runtime, text);
    if (text)
        module_read(runtime, text, strlen(text), NULL);
    self->kernel = (kernel_symbols){&self->table, kernel_symbol(runtime, "vm_stack_full", SYMBOL_CODE)};
}

/* Gives where the data of units starts. */
static uint32_t divide_wram(codegen *self)
{
    const codegen_options *options = &self->options;
    self->free = (free_places){1, VM_OVERLAY_AREA, aligned(VM_CONTROL_ADDRESS + sizeof(vm_control_block))};
    self->table.value = aligned(self->free.data + self->runtime.data.count);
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

situ_status codegen_create(const codegen_options *options, const char *const *texts, codegen **out,
                           situ_error *error)
{
    codegen *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    self->options = *options;
    self->runtime.error = error;
    read_runtime(self, texts);
    uint32_t unit_data = divide_wram(self);
    link_module(self, &self->runtime, 0, self->free.data);
    self->free.data = unit_data;
    situ_status status = self->runtime.status;
    if (status == SITU_OK)
        *out = self;
    else
        codegen_destroy(self);
    return status;
}

void codegen_destroy(codegen *self)
{
    if (!self)
        return;
    VECTOR_EACH (image, &self->images)
        table_release(&(*image)->exports);
    vector_release(&self->images);
    module_release(&self->runtime);
    arena_release(&self->memory);
    free(self);
}

const codegen_image *codegen_runtime(const codegen *self)
{
    return self->images.items[0];
}

situ_status codegen_keep_unit(codegen *self, const char *text, size_t size_bytes, const codegen_image *before,
                              const codegen_image **out, situ_error *error)
{
    module unit = {.error = error};
    module_read(&unit, text, size_bytes, &self->runtime.globals);
    uint32_t data_end = aligned(before->data_address + unit.data.count);
    if (data_end > self->settings.stack_end)
        module_fail(&unit, SITU_LIMIT,
                    "compiled code has more than %u bytes of constant data, which a DPU keeps in WRAM",
                    self->options.unit_data_bytes);
    const codegen_image *image = link_module(self, &unit, before->first_overlay, before->data_address);
    if (unit.status == SITU_OK) {
        if (unit.data.count && data_end > self->free.data)
            self->free.data = data_end;
        *out = image;
    }
    module_release(&unit);
    return unit.status;
}

situ_status codegen_add_unit(codegen *self, const char *text, size_t size_bytes, const codegen_image **out,
                             situ_error *error)
{
    return codegen_keep_unit(self, text, size_bytes, &(codegen_image){.data_address = self->free.data}, out,
                             error);
}
