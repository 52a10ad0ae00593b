/*
 * Loads DPU programs: the runtime first, and then each unit as a program of its own. A DPU's instruction
 * memory, IRAM, is small, so code lies in MRAM in pieces, called overlays, that are brought in as they are
 * needed.
 *
 * A unit gets its addresses from a code space (code_space.h), which many DPUs share, so it is linked once and
 * loaded on them in parallel. When a unit does not fit, the DPUs that need it move to a new space, with only
 * the units that they may be running; they ask again for the others. Each space has a higher generation than
 * those before it. A DPU has a unit exactly if it got that unit in the generation of its present space.
 */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "runtime/engine/code_space.h"
#include "runtime/engine/loader.h"
#include "vm/dpu/layout.h"

enum { UNIT_DATA_BYTES = 2048, INTERPRETER_OVERLAYS = 320, FOLDER_MODE = 0777 };

typedef struct {
    const char *text;
    size_t text_bytes;
    uint32_t *generations; /* for each device: of the space in which it got the unit, or 0 */
    bool is_dumped;
} dpu_unit;

typedef struct {
    loader base;
    device_set *devices;
    arena memory;
    const char *dump_folder;
    linker_options layout;
    const char *runtime_texts[3];
    placed_unit runtime;
    VECTOR(dpu_unit) units;
    code_space *first_space; /* lives as long as the loader */
    code_space **spaces;     /* for each device */
    uint32_t last_generation;
} dpu_loader;

typedef struct {
    const loader *owner;
    uint32_t unit;
} listing;

static void note_site(void *context, uint32_t site, FILE *stream)
{
    const listing *self = context;
    if (self->owner->describe_site)
        self->owner->describe_site(self->owner->describer, self->unit, site, stream);
}

static situ_status dump_file(dpu_loader *self, const code_space *space, const placed_unit *unit, bool as_text,
                             situ_error *error)
{
    const char *ending = as_text ? "s" : "dpu";
    const char *path =
        unit == &self->runtime
            ? arena_format(&self->memory, "%s/runtime.%s", self->dump_folder, ending)
            : arena_format(&self->memory, "%s/unit-%u.%s", self->dump_folder, unit->number, ending);
    if (!path)
        return situ_fail_memory(error);
    FILE *stream = fopen(path, "we");
    if (stream) {
        if (as_text)
            code_map_list(linker_map(space->code), unit->image, note_site,
                          &(listing){&self->base, unit->number}, stream);
        else
            fwrite(unit->file, 1, unit->file_bytes, stream);
        bool failed = ferror(stream);
        if (fclose(stream) == 0 && !failed)
            return SITU_OK;
    }
    return situ_fail(error, SITU_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno));
}

static situ_status dump(dpu_loader *self, const code_space *space, const placed_unit *unit, situ_error *error)
{
    if (!self->dump_folder)
        return SITU_OK;
    SITU_TRY(dump_file(self, space, unit, false, error));
    return dump_file(self, space, unit, true, error);
}

static situ_status start(loader *base, const uint32_t *devices, size_t count, situ_error *error)
{
    dpu_loader *self = (dpu_loader *)base;
    return device_load(self->devices, devices, count, self->runtime.file, self->runtime.file_bytes, error);
}

static situ_status add(loader *base, const void *code, size_t size_bytes, uint32_t *number, situ_error *error)
{
    dpu_loader *self = (dpu_loader *)base;
    dpu_unit unit = {.text = arena_copy(&self->memory, code, size_bytes),
                     .text_bytes = size_bytes,
                     .generations =
                         ARENA_NEW(&self->memory, uint32_t, device_set_facts(self->devices)->count)};
    if (!unit.text || !unit.generations || !vector_push(&self->units, unit))
        return situ_fail_memory(error);
    *number = (uint32_t)self->units.count - 1;
    return SITU_OK;
}

static situ_status place(const dpu_loader *self, code_space *space, uint32_t number, situ_error *error)
{
    const dpu_unit *unit = &self->units.items[number];
    placed_unit model = {.number = number, .text = unit->text, .text_bytes = unit->text_bytes};
    return code_space_find(space, number) ? SITU_OK : code_space_place(space, &model, error);
}

/* Devices of one space. */
typedef struct {
    code_space *space;
    const uint32_t *devices;
    size_t count;
} device_group;

static situ_status load(dpu_loader *self, const device_group *group, const placed_unit *placed,
                        situ_error *error)
{
    dpu_unit *unit = &self->units.items[placed->number];
    if (!unit->is_dumped)
        SITU_TRY(dump(self, group->space, placed, error));
    unit->is_dumped = true;
    SITU_TRY(
        device_load(self->devices, group->devices, group->count, placed->file, placed->file_bytes, error));
    for (size_t i = 0; i < group->count; i++)
        unit->generations[group->devices[i]] = group->space->generation;
    return SITU_OK;
}

static situ_status keep_running_units(const dpu_loader *self, const device_group *group, code_space *next,
                                      situ_error *error)
{
    const code_space *space = group->space;
    bool *running = calloc(space->units.count + 1, sizeof *running);
    situ_status status = running ? SITU_OK : situ_fail_memory(error);
    for (size_t i = 0; i < group->count && status == SITU_OK; i++)
        status = code_space_find_running(space, self->devices, group->devices[i], running, error);
    for (size_t i = 0; i < space->units.count && status == SITU_OK; i++)
        if (running[i])
            status = code_space_place(next, space->units.items[i], error);
    free(running);
    return status;
}

static void leave_space(dpu_loader *self, uint32_t device)
{
    code_space *space = self->spaces[device];
    if (space != self->first_space && --space->device_count == 0)
        code_space_destroy(space);
}

/* Moves the devices to a new space that has the unit. They stay where they are if that has no room either. */
static situ_status make_room(dpu_loader *self, device_group *group, uint32_t number, situ_error *error)
{
    code_space *next;
    SITU_TRY(code_space_create(&self->layout, self->runtime_texts, ++self->last_generation, &next, error));
    if (keep_running_units(self, group, next, error) != SITU_OK ||
        place(self, next, number, error) != SITU_OK ||
        code_space_enter(next, self->devices, group->devices, group->count, error) != SITU_OK) {
        code_space_destroy(next);
        return error->status;
    }
    for (size_t i = 0; i < group->count; i++) {
        leave_space(self, group->devices[i]);
        self->spaces[group->devices[i]] = next;
    }
    next->device_count = group->count;
    group->space = next;
    VECTOR_EACH (unit, &next->units)
        SITU_TRY(load(self, group, *unit, error));
    return SITU_OK;
}

static situ_status install_in_group(dpu_loader *self, device_group *group, uint32_t number, situ_error *error)
{
    situ_status status = place(self, group->space, number, error);
    if (status == SITU_LIMIT)
        return make_room(self, group, number, error);
    return status == SITU_OK ? load(self, group, code_space_find(group->space, number), error) : status;
}

/* The devices that lack the unit and share a space with the first that does. They are listed in `room`. */
static device_group find_lacking(const dpu_loader *self, uint32_t number, const uint32_t *devices,
                                 size_t count, uint32_t *room)
{
    device_group group = {.devices = room};
    for (size_t i = 0; i < count; i++) {
        code_space *space = self->spaces[devices[i]];
        if (self->units.items[number].generations[devices[i]] != space->generation &&
            (!group.count || space == group.space)) {
            group.space = space;
            room[group.count++] = devices[i];
        }
    }
    return group;
}

static situ_status install(loader *base, uint32_t number, const uint32_t *devices, size_t count,
                           situ_error *error)
{
    dpu_loader *self = (dpu_loader *)base;
    uint32_t *room = calloc(count + 1, sizeof *room);
    situ_status status = room ? SITU_OK : situ_fail_memory(error);
    while (status == SITU_OK) {
        device_group group = find_lacking(self, number, devices, count, room);
        if (!group.count)
            break;
        status = install_in_group(self, &group, number, error);
    }
    free(room);
    return status;
}

/* A unit's address has the generation above it: see vm/answers.c. */
static situ_status address(loader *base, uint32_t number, const char *symbol, uint32_t device, uint64_t *out,
                           situ_error *error)
{
    const dpu_loader *self = (dpu_loader *)base;
    bool of_runtime = number == LOADER_RUNTIME_UNIT;
    const placed_unit *unit = of_runtime ? &self->runtime : code_space_find(self->spaces[device], number);
    uint32_t found;
    if (!unit || !linker_address(unit->image, symbol, &found))
        return situ_fail(error, SITU_NOT_FOUND, "the DPU's code has no symbol %s", symbol);
    *out = (of_runtime ? 0 : (uint64_t)self->spaces[device]->generation << 32) | found;
    return SITU_OK;
}

static bool site(loader *base, uint32_t device, uint64_t return_address, uint32_t *unit, uint32_t *line)
{
    const code_space *space = ((dpu_loader *)base)->spaces[device];
    uint32_t index;
    if (!code_map_site(linker_map(space->code), return_address, &index, line))
        return false;
    *unit = space->units.items[index]->number;
    return true;
}

static const char *function_name(loader *base, uint32_t device, uint64_t code_address)
{
    return code_map_function_name(linker_map(((dpu_loader *)base)->spaces[device]->code), code_address);
}

/* Every space has the same runtime, and so the same table. */
static uint32_t locate(loader *base, const uint8_t *wram, uint32_t pc)
{
    return code_map_locate(linker_map(((dpu_loader *)base)->first_space->code), wram, pc);
}

/* The device has relocated the overlay and left it in MRAM. */
static situ_status page(loader *base, uint32_t device, uint32_t request, situ_error *error)
{
    dpu_loader *self = (dpu_loader *)base;
    uint64_t words[VM_OVERLAY_INSTRUCTIONS];
    dpu_segment segment = {DPU_IRAM, (request & UINT16_MAX) * DPU_INSTRUCTION_BYTES,
                           (request >> 16) * DPU_INSTRUCTION_BYTES, words, 0};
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
    for (uint32_t i = 0; self->spaces && i < device_set_facts(self->devices)->count; i++)
        leave_space(self, i);
    code_space_destroy(self->first_space);
    vector_release(&self->units);
    free(self->runtime.file);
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
    self->layout = (linker_options){.first_lock = device_set_facts(self->devices)->first_lock,
                                    .host_loads_overlays = options->host_loads_overlays,
                                    .max_overlays = interprets ? INTERPRETER_OVERLAYS : VM_MAX_OVERLAYS,
                                    .unit_data_bytes = interprets ? 0 : UNIT_DATA_BYTES,
                                    .code_end = interprets ? VM_BYTECODE_AREA : VM_CODE_AREA + VM_CODE_BYTES};
    if (options->code_bytes && options->code_bytes < self->layout.code_end - VM_OVERLAY_AREA)
        self->layout.code_end = VM_OVERLAY_AREA + (uint32_t)options->code_bytes;
    self->runtime_texts[0] = linker_runtime_text;
    self->runtime_texts[1] = interprets ? linker_interpreter_text : NULL;
    SITU_TRY(code_space_create(&self->layout, self->runtime_texts, ++self->last_generation,
                               &self->first_space, error));
    uint32_t count = device_set_facts(self->devices)->count;
    self->spaces = ARENA_NEW(&self->memory, code_space *, count);
    if (!self->spaces)
        return situ_fail_memory(error);
    for (uint32_t i = 0; i < count; i++)
        self->spaces[i] = self->first_space;
    self->runtime.image = linker_runtime(self->first_space->code);
    SITU_TRY(dpu_program_write(&self->runtime.image->program, &self->runtime.file, &self->runtime.file_bytes,
                               error));
    return dump(self, self->first_space, &self->runtime, error);
}

situ_status loader_create_dpu(device_set *devices, const loader_options *options, loader **out,
                              situ_error *error)
{
    static const loader_operations operations = {start, add,     install,       address, site,
                                                 page,  destroy, function_name, locate};
    dpu_loader *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    *self = (dpu_loader){.base = {.operations = &operations}, .devices = devices};
    situ_status status = prepare_runtime(self, options, error);
    if (status == SITU_OK)
        *out = &self->base;
    else
        destroy(&self->base);
    return status;
}
