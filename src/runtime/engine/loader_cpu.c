/*
 * Loads object files on cpu devices. The device links each into its own process, so a unit may have another
 * address on each. A unit has all its code in one section, and one line table for it. So the address of one
 * global function, the anchor, gives that of all its code, and a return address less that is an offset in the
 * line table. The "lines" there are the compiler's site numbers.
 */
#include <elfutils/libdw.h>
#include <gelf.h>
#include <string.h>

#include "base/arena.h"
#include "base/vector.h"
#include "device/batch.h"
#include "runtime/engine/loader.h"
#include "vm/cpu/image.h"

typedef struct {
    const void *object;
    size_t size_bytes;
    Elf *file;
    const char *anchor; /* a global function, whose address gives that of the code */
    uint64_t anchor_offset;
    uint64_t code_bytes;
    uint64_t *anchor_addresses; /* for each device; 0 where it is not known */
    bool *is_sent;              /* for each device */
    Dwarf *debug_information;   /* read at the first backtrace through the unit */
    Dwarf_Lines *lines;
    size_t line_count;
} code_unit;

typedef struct {
    loader base;
    device_set *devices;
    arena memory;
    VECTOR(code_unit) units;
    bool has_runtime[]; /* a start that failed later on is tried again, and nothing links twice */
} cpu_loader;

static situ_status start(loader *self, const uint32_t *devices, size_t count, situ_error *error)
{
    cpu_loader *state = (cpu_loader *)self;
    for (const uint32_t *device = devices; device < devices + count; device++) {
        if (!state->has_runtime[*device])
            SITU_TRY(
                device_load(state->devices, device, 1, cpu_runtime_image, cpu_runtime_image_bytes, error));
        state->has_runtime[*device] = true;
    }
    return SITU_OK;
}

static Elf_Data *find_section(Elf *file, const char *wanted, GElf_Shdr *header)
{
    size_t names;
    if (elf_getshdrstrndx(file, &names) != 0)
        return NULL;
    for (Elf_Scn *section = elf_nextscn(file, NULL); section; section = elf_nextscn(file, section)) {
        const char *name = gelf_getshdr(section, header) ? elf_strptr(file, names, header->sh_name) : NULL;
        if (name && strcmp(name, wanted) == 0)
            return elf_getdata(section, NULL);
    }
    return NULL;
}

static bool find_anchor(code_unit *unit)
{
    GElf_Shdr header;
    Elf_Data *symbols = find_section(unit->file, ".symtab", &header);
    if (!symbols)
        return false;
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(symbols, index, &symbol); index++) {
        GElf_Shdr code;
        if (symbol.st_info != GELF_ST_INFO(STB_GLOBAL, STT_FUNC) || symbol.st_shndx == SHN_UNDEF ||
            !gelf_getshdr(elf_getscn(unit->file, symbol.st_shndx), &code))
            continue;
        unit->anchor = elf_strptr(unit->file, header.sh_link, symbol.st_name);
        unit->anchor_offset = symbol.st_value;
        unit->code_bytes = code.sh_size;
        return unit->anchor != NULL;
    }
    return false;
}

static situ_status add(loader *self, const void *code, size_t size_bytes, uint32_t *number, situ_error *error)
{
    cpu_loader *state = (cpu_loader *)self;
    char *object = arena_copy(&state->memory, code, size_bytes);
    uint64_t *addresses = ARENA_NEW(&state->memory, uint64_t, device_set_facts(state->devices)->count);
    bool *is_sent = ARENA_NEW(&state->memory, bool, device_set_facts(state->devices)->count);
    if (!object || !addresses || !is_sent || !vector_reserve(&state->units, state->units.count + 1))
        return situ_fail_memory(error);
    code_unit unit = {.object = object,
                      .size_bytes = size_bytes,
                      .file = elf_memory(object, size_bytes),
                      .anchor_addresses = addresses,
                      .is_sent = is_sent};
    if (!find_anchor(&unit)) {
        elf_end(unit.file);
        return situ_fail(error, SITU_INVALID,
                         "a unit for a cpu must be an object file with a global function");
    }
    *number = state->units.count;
    state->units.items[state->units.count++] = unit;
    return SITU_OK;
}

static situ_status install_on(const cpu_loader *state, const code_unit *unit, uint32_t device,
                              situ_error *error)
{
    if (!unit->is_sent[device])
        SITU_TRY(device_load(state->devices, &device, 1, unit->object, unit->size_bytes, error));
    unit->is_sent[device] = true;
    return device_symbol(state->devices, device, unit->anchor, &unit->anchor_addresses[device], error);
}

static situ_status install(loader *self, uint32_t number, const uint32_t *devices, size_t count,
                           situ_error *error)
{
    const cpu_loader *state = (cpu_loader *)self;
    const code_unit *unit = &state->units.items[number];
    device_batch batch;
    device_batch_begin(&batch);
    situ_status status = SITU_OK;
    for (size_t i = 0; status == SITU_OK && i < count; i++)
        if (!unit->anchor_addresses[devices[i]])
            status = install_on(state, unit, devices[i], error);
    return device_batch_finish(&batch, status, error);
}

/* Most units have no other global function than their anchor. */
static situ_status address(loader *self, uint32_t number, const char *symbol, uint32_t device, uint64_t *out,
                           situ_error *error)
{
    const cpu_loader *state = (cpu_loader *)self;
    const code_unit *unit = number < state->units.count ? &state->units.items[number] : NULL;
    if (!unit || !unit->anchor_addresses[device] || strcmp(symbol, unit->anchor) != 0)
        return device_symbol(state->devices, device, symbol, out, error);
    *out = unit->anchor_addresses[device];
    return SITU_OK;
}

/* As if every section were at address 0. Each field is zero, little-endian, and relative to a section. */
static void relocate_lines(Elf *file)
{
    GElf_Shdr header;
    Elf_Data *lines = find_section(file, ".debug_line", &header);
    Elf_Data *relocations = find_section(file, ".rela.debug_line", &header);
    GElf_Rela relocation;
    for (int index = 0; lines && gelf_getrela(relocations, index, &relocation); index++) {
        uint32_t offset = relocation.r_addend;
        if (relocation.r_offset + sizeof offset <= lines->d_size)
            memcpy((char *)lines->d_buf + relocation.r_offset, &offset, sizeof offset);
    }
}

/* libdw sorts the rows by address. */
static void read_lines(code_unit *unit)
{
    relocate_lines(unit->file);
    unit->debug_information = dwarf_begin_elf(unit->file, DWARF_C_READ, NULL);
    Dwarf_Off next_table;
    Dwarf_CU *owner = NULL;
    if (dwarf_next_lines(unit->debug_information, 0, &next_table, &owner, NULL, NULL, &unit->lines,
                         &unit->line_count) != 0)
        unit->line_count = 0;
}

static bool find_line(code_unit *unit, uint64_t offset, uint32_t *site)
{
    if (!unit->debug_information)
        read_lines(unit);
    size_t rows_before = 0;
    for (size_t end = unit->line_count; rows_before < end;) {
        size_t middle = (rows_before + end) / 2;
        Dwarf_Addr start_offset;
        if (dwarf_lineaddr(dwarf_onesrcline(unit->lines, middle), &start_offset) == 0 &&
            start_offset <= offset)
            rows_before = middle + 1;
        else
            end = middle;
    }
    int line;
    if (!rows_before || dwarf_lineno(dwarf_onesrcline(unit->lines, rows_before - 1), &line) != 0 || !line)
        return false;
    *site = line;
    return true;
}

static bool site(loader *self, uint32_t device, uint64_t return_address, uint32_t *number, uint32_t *out)
{
    cpu_loader *state = (cpu_loader *)self;
    VECTOR_EACH (unit, &state->units) {
        /* The call's last byte: after a call that never returns may come another function, or nothing. */
        uint64_t offset = return_address - 1 - (unit->anchor_addresses[device] - unit->anchor_offset);
        if (unit->anchor_addresses[device] && offset < unit->code_bytes) {
            *number = unit - state->units.items;
            return find_line(unit, offset, out);
        }
    }
    return false;
}

static situ_status page(loader *self, uint32_t device, uint32_t overlay, situ_error *error)
{
    (void)self;
    return situ_fail(error, SITU_DEVICE_FAULT, "cpu %u asked for overlay %u, but has none", device, overlay);
}

static void destroy(loader *self)
{
    cpu_loader *state = (cpu_loader *)self;
    VECTOR_EACH (unit, &state->units) {
        dwarf_end(unit->debug_information);
        elf_end(unit->file);
    }
    vector_release(&state->units);
    arena_release(&state->memory);
    free(state);
}

situ_status loader_create_cpu(device_set *devices, loader **out, situ_error *error)
{
    static const loader_operations operations = {start, add,     install, address, site,
                                                 page,  destroy, NULL,    NULL};
    if (elf_version(EV_CURRENT) == EV_NONE)
        return situ_fail(error, SITU_UNAVAILABLE, "libelf is too old");
    cpu_loader *state =
        calloc(1, sizeof *state + device_set_facts(devices)->count * sizeof *state->has_runtime);
    if (!state)
        return situ_fail_memory(error);
    state->base.operations = &operations;
    state->devices = devices;
    *out = &state->base;
    return SITU_OK;
}
