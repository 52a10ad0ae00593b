/* Loads DPU programs: the runtime, then each unit as a program of its own that adds overlays to it. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/vector.h"
#include "codegen/codegen.h"
#include "engine/loader.h"
#include "vm/dpu/layout.h"

enum { UNIT_DATA_BYTES = 2048, INTERPRETER_OVERLAYS = 320, FOLDER_MODE = 0777 };

typedef struct {
    const codegen_image *image;
    void *file;
    size_t size_bytes;
    bool *installed; /* for each device */
} dpu_unit;

typedef struct {
    loader base;
    device_set *devices;
    codegen *code;
    arena memory;
    const char *dump_folder;
    dpu_unit runtime;
    VECTOR(dpu_unit) units;
} dpu_loader;

static situ_status dump_file(dpu_loader *self, const dpu_unit *unit, const char *name, bool as_text,
                             situ_error *error)
{
    const char *path =
        arena_format(&self->memory, "%s/%s.%s", self->dump_folder, name, as_text ? "s" : "dpu");
    if (!path)
        return situ_fail_memory(error);
    FILE *stream = fopen(path, "we");
    if (stream) {
        if (as_text)
            codegen_list(self->code, unit->image, stream);
        else
            fwrite(unit->file, 1, unit->size_bytes, stream);
        bool failed = ferror(stream);
        if (fclose(stream) == 0 && !failed)
            return SITU_OK;
    }
    return situ_fail(error, SITU_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno));
}

/* The caller frees the unit's file, also after a failure. */
static situ_status prepare_unit(dpu_loader *self, dpu_unit *unit, const char *name, situ_error *error)
{
    unit->installed = ARENA_NEW(&self->memory, bool, device_set_facts(self->devices)->count);
    if (!unit->installed)
        return situ_fail_memory(error);
    SITU_TRY(dpu_program_write(&unit->image->program, &unit->file, &unit->size_bytes, error));
    if (!self->dump_folder)
        return SITU_OK;
    SITU_TRY(dump_file(self, unit, name, false, error));
    return dump_file(self, unit, name, true, error);
}

static situ_status start(loader *base, const uint32_t *devices, size_t count, situ_error *error)
{
    dpu_loader *self = (dpu_loader *)base;
    return device_load(self->devices, devices, count, self->runtime.file, self->runtime.size_bytes, error);
}

static situ_status add(loader *base, const void *code, size_t size_bytes, uint32_t *number, situ_error *error)
{
    dpu_loader *self = (dpu_loader *)base;
    if (!vector_reserve(&self->units, self->units.count + 1))
        return situ_fail_memory(error);
    dpu_unit *unit = &self->units.items[self->units.count];
    *unit = (dpu_unit){0};
    SITU_TRY(codegen_add_unit(self->code, code, size_bytes, &unit->image, error));
    *number = (uint32_t)self->units.count++;
    char name[sizeof "unit-4294967295"];
    snprintf(name, sizeof name, "unit-%u", *number);
    return prepare_unit(self, unit, name, error);
}

static situ_status install(loader *base, uint32_t number, const uint32_t *devices, size_t count,
                           situ_error *error)
{
    dpu_loader *self = (dpu_loader *)base;
    const dpu_unit *unit = &self->units.items[number];
    uint32_t *lacking = calloc(count + 1, sizeof *lacking);
    if (!lacking)
        return situ_fail_memory(error);
    size_t lacking_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!unit->installed[devices[i]])
            lacking[lacking_count++] = devices[i];
    situ_status status = SITU_OK;
    if (lacking_count)
        status = device_load(self->devices, lacking, lacking_count, unit->file, unit->size_bytes, error);
    for (size_t i = 0; i < lacking_count && status == SITU_OK; i++)
        unit->installed[lacking[i]] = true;
    free(lacking);
    return status;
}

static situ_status address(loader *base, uint32_t number, const char *symbol, uint32_t device, uint64_t *out,
                           situ_error *error)
{
    (void)device;
    const dpu_loader *self = (dpu_loader *)base;
    const dpu_unit *unit = number == LOADER_RUNTIME_UNIT ? &self->runtime : &self->units.items[number];
    uint32_t found;
    if (!codegen_address(unit->image, symbol, &found))
        return situ_fail(error, SITU_NOT_FOUND, "the DPU's code has no symbol %s", symbol);
    *out = found;
    return SITU_OK;
}

static bool site(loader *base, uint32_t device, uint64_t return_address, uint32_t *unit, uint32_t *line)
{
    (void)device;
    return codegen_site(((dpu_loader *)base)->code, return_address, unit, line);
}

/* The device has relocated the overlay and left it in MRAM. */
static situ_status page(loader *base, uint32_t device, uint32_t request, situ_error *error)
{
    dpu_loader *self = (dpu_loader *)base;
    uint64_t words[VM_OVERLAY_INSTRUCTIONS];
    dpu_segment segment = {DPU_IRAM, (request & UINT16_MAX) * VM_INSTRUCTION_BYTES,
                           (request >> 16) * VM_INSTRUCTION_BYTES, words, 0};
    if (segment.size_bytes > sizeof words)
        return situ_fail(error, SITU_DEVICE_FAULT, "DPU %u asks for an overlay that cannot exist", device);
    SITU_TRY(device_read(self->devices, DEVICE_MEMORY, VM_STAGING_AREA, segment.size_bytes,
                         &(device_transfer){device, words}, 1, error));
    void *file;
    size_t size_bytes;
    SITU_TRY(dpu_program_write(
        &(dpu_program){.tasklets = VM_DPU_TASKLETS, .segments = &segment, .segment_count = 1}, &file,
        &size_bytes, error));
    situ_status status = device_load(self->devices, &device, 1, file, size_bytes, error);
    free(file);
    return status;
}

static void destroy(loader *base)
{
    dpu_loader *self = (dpu_loader *)base;
    VECTOR_EACH (unit, &self->units)
        free(unit->file);
    vector_release(&self->units);
    free(self->runtime.file);
    codegen_destroy(self->code);
    arena_release(&self->memory);
    free(self);
}

static situ_status prepare_runtime(dpu_loader *self, const loader_options *options, situ_error *error)
{
    if (options->dump_folder) {
        if (mkdir(options->dump_folder, FOLDER_MODE) != 0 && errno != EEXIST)
            return situ_fail(error, SITU_UNAVAILABLE, "cannot make the folder %s: %s", options->dump_folder,
                             strerror(errno));
        self->dump_folder = arena_format(&self->memory, "%s", options->dump_folder);
        if (!self->dump_folder)
            return situ_fail_memory(error);
    }
    bool interprets = options->interpreter;
    codegen_options layout = {.first_lock = device_set_facts(self->devices)->first_lock,
                              .host_loads_overlays = options->host_loads_overlays,
                              .max_overlays = interprets ? INTERPRETER_OVERLAYS : VM_MAX_OVERLAYS,
                              .unit_data_bytes = interprets ? 0 : UNIT_DATA_BYTES,
                              .code_end = interprets ? VM_BYTECODE_AREA : VM_CODE_AREA + VM_CODE_BYTES};
    const char *texts[] = {codegen_runtime_text, interprets ? codegen_interpreter_text : NULL, NULL};
    SITU_TRY(codegen_create(&layout, texts, &self->code, error));
    self->runtime.image = codegen_runtime(self->code);
    return prepare_unit(self, &self->runtime, "runtime", error);
}

situ_status loader_create_dpu(device_set *devices, const loader_options *options, loader **out,
                              situ_error *error)
{
    static const loader_operations operations = {start, add, install, address, site, page, destroy};
    dpu_loader *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    *self = (dpu_loader){.base = {&operations}, .devices = devices};
    situ_status status = prepare_runtime(self, options, error);
    if (status == SITU_OK)
        *out = &self->base;
    else
        destroy(&self->base);
    return status;
}
