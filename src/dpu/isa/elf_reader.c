/* Reads an ELF file by the rules of the vendor's loader: only PT_LOAD segments and .symtab count. */
#include <errno.h>
#include <fcntl.h>
#include <libelf.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "dpu/isa/program.h"

static const uint32_t first_lock_address = 0xf0000000;

static situ_status fail_broken(const char *part, situ_error *error)
{
    return situ_fail(error, SITU_INVALID, "the ELF file is truncated or damaged: cannot read its %s", part);
}

static situ_status check_header(Elf *elf, situ_error *error)
{
    if (!elf || elf_kind(elf) != ELF_K_ELF)
        return situ_fail(error, SITU_INVALID, "not an ELF file, or one that ends within its header");
    const Elf32_Ehdr *header = elf32_getehdr(elf);
    if (!header || header->e_ident[EI_DATA] != ELFDATA2LSB || header->e_machine != DPU_ELF_MACHINE)
        return situ_fail(
            error, SITU_INVALID,
            "an ELF file for another processor; a DPU's is 32-bit, little-endian and for machine %d",
            DPU_ELF_MACHINE);
    if (header->e_type != ET_EXEC)
        return situ_fail(error, SITU_INVALID, "the ELF file is not a linked executable");
    if ((header->e_phoff | header->e_shoff) % sizeof(Elf32_Word))
        return fail_broken("misaligned headers", error);
    return SITU_OK;
}

static situ_status read_segment(const Elf32_Phdr *header, const char *file, size_t file_bytes,
                                dpu_segment *out, situ_error *error)
{
    if ((uint64_t)header->p_offset + header->p_filesz > file_bytes || header->p_filesz > header->p_memsz)
        return fail_broken("segments", error);
    dpu_memory space = dpu_memory_of(header->p_vaddr);
    *out = (dpu_segment){space, header->p_vaddr - dpu_virtual_address(space, 0), header->p_filesz,
                         file + header->p_offset, header->p_memsz - header->p_filesz};
    return SITU_OK;
}

static situ_status read_segments(Elf *elf, arena *memory, dpu_program *program, situ_error *error)
{
    size_t count = 0;
    const Elf32_Phdr *headers = elf32_getphdr(elf);
    if (!headers || elf_getphdrnum(elf, &count) != 0)
        return fail_broken("program headers", error);
    if (count > DPU_MAX_SEGMENTS)
        return situ_fail(error, SITU_LIMIT, "the ELF file has %zu segments; the limit is %d", count,
                         DPU_MAX_SEGMENTS);
    size_t file_bytes = 0;
    const char *raw = elf_rawfile(elf, &file_bytes);
    const char *file = raw ? arena_copy(memory, raw, file_bytes) : NULL;
    dpu_segment *segments = ARENA_NEW(memory, dpu_segment, count + 1);
    if (!file || !segments)
        return situ_fail_memory(error);
    program->segments = segments;
    for (size_t i = 0; i < count; i++)
        if (headers[i].p_type == PT_LOAD && headers[i].p_memsz > 0)
            SITU_TRY(read_segment(&headers[i], file, file_bytes, &segments[program->segment_count++], error));
    return SITU_OK;
}

/* An empty name if it has none. */
static const char *section_name(Elf *elf, Elf_Scn *section)
{
    size_t names = 0;
    const Elf32_Shdr *header = elf32_getshdr(section);
    const char *name =
        header && elf_getshdrstrndx(elf, &names) == 0 ? elf_strptr(elf, names, header->sh_name) : NULL;
    return name ? name : "";
}

static const Elf_Data *section_data(Elf *elf, const char *name)
{
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        const Elf_Data *data =
            strcmp(section_name(elf, section), name) == 0 ? elf_getdata(section, NULL) : NULL;
        if (data && data->d_buf)
            return data;
    }
    return NULL;
}

static dpu_symbol convert_symbol(Elf *elf, const Elf32_Sym *entry, const char *name)
{
    const char *section = section_name(elf, elf_getscn(elf, entry->st_shndx));
    dpu_memory space = dpu_memory_of(entry->st_value);
    dpu_symbol symbol = {name, space, entry->st_value - dpu_virtual_address(space, 0), entry->st_size,
                         text_starts_with(section, ".data") && strcmp(section, ".data.__sys_host") != 0};
    if (space == DPU_MRAM && symbol.address <= DPU_MRAM_BYTES && strcmp(name, "__sys_used_mram_end") == 0)
        symbol.size_bytes = DPU_MRAM_BYTES - symbol.address;
    return symbol;
}

static bool names_memory(const Elf32_Sym *entry)
{
    return entry->st_shndx != SHN_UNDEF && entry->st_shndx < SHN_LORESERVE &&
           entry->st_value < first_lock_address;
}

static situ_status read_symbols(Elf *elf, arena *memory, dpu_program *program, situ_error *error)
{
    const Elf_Data *entries = section_data(elf, ".symtab");
    const Elf_Data *strings = section_data(elf, ".strtab");
    if (!entries || !strings)
        return situ_fail(error, SITU_NOT_FOUND,
                         "the ELF file is truncated or stripped: it has no .symtab and .strtab");
    size_t count = entries->d_size / sizeof(Elf32_Sym);
    const char *names = arena_copy(memory, strings->d_buf, strings->d_size);
    dpu_symbol *symbols = ARENA_NEW(memory, dpu_symbol, count + 1);
    if (!names || !symbols)
        return situ_fail_memory(error);
    program->symbols = symbols;
    for (size_t i = 0; i < count; i++) {
        Elf32_Sym entry;
        memcpy(&entry, (const char *)entries->d_buf + (i * sizeof entry), sizeof entry);
        if (entry.st_name >= strings->d_size)
            return fail_broken("symbol names", error);
        const char *name = names + entry.st_name;
        if (strcmp(name, "NR_TASKLETS") == 0)
            program->tasklets = entry.st_value;
        else if (*name && names_memory(&entry))
            symbols[program->symbol_count++] = convert_symbol(elf, &entry, name);
    }
    return SITU_OK;
}

/* Ends the descriptor. */
static situ_status read_program(Elf *elf, arena *memory, dpu_program *out, situ_error *error)
{
    dpu_program program = {0};
    situ_status status = check_header(elf, error);
    if (status == SITU_OK)
        status = read_segments(elf, memory, &program, error);
    if (status == SITU_OK)
        status = read_symbols(elf, memory, &program, error);
    if (status == SITU_OK)
        *out = program;
    elf_end(elf);
    return status;
}

situ_status dpu_program_read(const void *file, size_t size_bytes, arena *memory, dpu_program *out,
                             situ_error *error)
{
    char *image = arena_copy(memory, file, size_bytes); /* libelf wants it aligned and writable */
    if (!image)
        return situ_fail_memory(error);
    elf_version(EV_CURRENT);
    return read_program(elf_memory(image, size_bytes), memory, out, error);
}

situ_status dpu_program_read_path(const char *path, arena *memory, dpu_program *out, situ_error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot open %s: %s", path, strerror(errno));
    elf_version(EV_CURRENT);
    situ_status status = read_program(elf_begin(descriptor, ELF_C_READ, NULL), memory, out, error);
    close(descriptor);
    return status == SITU_OK ? SITU_OK : situ_error_prefix(error, "%s", path);
}
