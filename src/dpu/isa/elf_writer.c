/*
 * Writes an ELF file that the vendor's loader takes. The sections are, in order: one for each segment, an
 * empty one for each memory (the home of symbols outside every segment), .symtab and .strtab.
 */
#include <errno.h>
#include <fcntl.h>
#include <libelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/vector.h"
#include "dpu/isa/program.h"

enum { VENDOR_FLAGS = 0x02800000, SECTION_ALIGNMENT = 8 };

static const struct {
    const char *loaded_name;
    const char *empty_name;
    Elf32_Word section_flags;
    Elf32_Word segment_flags;
} memories[] = {
    [DPU_WRAM] = {".data.__sys_host", ".wram.noinit", SHF_ALLOC | SHF_WRITE, PF_R | PF_W},
    [DPU_MRAM] = {".mram", ".mram.noinit", SHF_ALLOC | SHF_WRITE, PF_R | PF_W},
    [DPU_IRAM] = {".text", ".iram.noinit", SHF_ALLOC | SHF_EXECINSTR, PF_R | PF_X},
};

typedef struct {
    Elf *elf;
    const dpu_program *program;
    VECTOR(char) names; /* of sections and symbols alike */
    VECTOR(Elf32_Sym) symbols;
    bool failed;
} elf_writer;

static Elf32_Word add_name(elf_writer *writer, const char *name)
{
    size_t start = writer->names.count;
    size_t size_bytes = strlen(name) + 1;
    if (!vector_reserve(&writer->names, start + size_bytes)) {
        writer->failed = true;
        return 0;
    }
    memcpy(writer->names.items + start, name, size_bytes);
    writer->names.count += size_bytes;
    return (Elf32_Word)start;
}

static void add_section(elf_writer *writer, Elf32_Shdr header, const void *bytes, size_t size_bytes)
{
    Elf_Scn *section = elf_newscn(writer->elf);
    Elf32_Shdr *place = elf32_getshdr(section);
    Elf_Data *data = elf_newdata(section);
    if (!place || !data) {
        writer->failed = true;
        return;
    }
    *place = header;
    data->d_buf = (void *)bytes;
    data->d_size = size_bytes;
    data->d_align = SECTION_ALIGNMENT;
    data->d_type = header.sh_type == SHT_SYMTAB ? ELF_T_SYM : ELF_T_BYTE;
}

static void add_memory_sections(elf_writer *writer)
{
    for (size_t i = 0; i < writer->program->segment_count; i++) {
        const dpu_segment *segment = &writer->program->segments[i];
        Elf32_Shdr header = {.sh_name = add_name(writer, memories[segment->memory].loaded_name),
                             .sh_type = SHT_PROGBITS,
                             .sh_flags = memories[segment->memory].section_flags,
                             .sh_addr = dpu_virtual_address(segment->memory, segment->address)};
        add_section(writer, header, segment->bytes, segment->size_bytes);
    }
    for (dpu_memory memory = 0; memory < DPU_MEMORY_COUNT; memory++) {
        Elf32_Shdr header = {.sh_name = add_name(writer, memories[memory].empty_name),
                             .sh_type = SHT_NOBITS,
                             .sh_addr = dpu_virtual_address(memory, 0)};
        add_section(writer, header, NULL, 0);
    }
}

static Elf32_Section section_of(const dpu_program *program, const dpu_symbol *symbol)
{
    for (size_t i = 0; i < program->segment_count; i++) {
        const dpu_segment *segment = &program->segments[i];
        if (segment->memory == symbol->memory && symbol->address - segment->address < segment->size_bytes)
            return (Elf32_Section)(1 + i);
    }
    return (Elf32_Section)(1 + program->segment_count + symbol->memory);
}

static void add_symbol(elf_writer *writer, Elf32_Sym symbol)
{
    writer->failed |= !vector_push(&writer->symbols, symbol);
}

static void add_symbol_sections(elf_writer *writer, Elf32_Half names_section)
{
    const dpu_program *program = writer->program;
    add_symbol(writer, (Elf32_Sym){0});
    add_symbol(writer, (Elf32_Sym){.st_name = add_name(writer, "NR_TASKLETS"),
                                   .st_value = program->tasklets,
                                   .st_info = ELF32_ST_INFO(STB_GLOBAL, STT_NOTYPE),
                                   .st_shndx = SHN_ABS});
    for (size_t i = 0; i < program->symbol_count; i++) {
        const dpu_symbol *symbol = &program->symbols[i];
        unsigned type = symbol->memory == DPU_IRAM ? STT_FUNC : STT_OBJECT;
        add_symbol(writer, (Elf32_Sym){.st_name = add_name(writer, symbol->name),
                                       .st_value = dpu_virtual_address(symbol->memory, symbol->address),
                                       .st_size = symbol->size_bytes,
                                       .st_info = ELF32_ST_INFO(STB_GLOBAL, type),
                                       .st_shndx = section_of(program, symbol)});
    }
    Elf32_Shdr symbols = {.sh_name = add_name(writer, ".symtab"),
                          .sh_type = SHT_SYMTAB,
                          .sh_link = names_section,
                          .sh_info = 1};
    Elf32_Shdr names = {.sh_name = add_name(writer, ".strtab"), .sh_type = SHT_STRTAB};
    add_section(writer, symbols, writer->symbols.items, writer->symbols.count * sizeof(Elf32_Sym));
    add_section(writer, names, writer->names.items, writer->names.count);
}

/* After the layout, which gives the sections their offsets. */
static void describe_segments(const elf_writer *writer, Elf32_Phdr *headers)
{
    for (size_t i = 0; i < writer->program->segment_count; i++) {
        const dpu_segment *segment = &writer->program->segments[i];
        const Elf32_Shdr *section = elf32_getshdr(elf_getscn(writer->elf, 1 + i));
        headers[i] = (Elf32_Phdr){.p_type = PT_LOAD,
                                  .p_offset = section->sh_offset,
                                  .p_vaddr = section->sh_addr,
                                  .p_paddr = section->sh_addr,
                                  .p_filesz = segment->size_bytes,
                                  .p_memsz = segment->size_bytes + segment->zero_bytes,
                                  .p_flags = memories[segment->memory].segment_flags,
                                  .p_align = dpu_memory_alignment(segment->memory)};
    }
}

/* The file's size, or -1. */
static int64_t lay_out(elf_writer *writer)
{
    Elf32_Ehdr *header = elf32_newehdr(writer->elf);
    Elf32_Phdr *segments = elf32_newphdr(writer->elf, writer->program->segment_count);
    if (!header || !segments)
        return -1;
    header->e_ident[EI_DATA] = ELFDATA2LSB;
    header->e_type = ET_EXEC;
    header->e_machine = DPU_ELF_MACHINE;
    header->e_version = EV_CURRENT;
    header->e_entry = dpu_virtual_address(DPU_IRAM, 0);
    header->e_flags = VENDOR_FLAGS;
    header->e_shstrndx = (Elf32_Half)(writer->program->segment_count + DPU_MEMORY_COUNT + 2);
    add_name(writer, "");
    add_memory_sections(writer);
    add_symbol_sections(writer, header->e_shstrndx);
    if (writer->failed || elf_update(writer->elf, ELF_C_NULL) < 0)
        return -1;
    describe_segments(writer, segments);
    return elf_update(writer->elf, ELF_C_NULL);
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the structures are copied as they are");

/* libelf itself writes only to a file, and `ulimit -f` limits even one in memory. */
static situ_status copy_out(const elf_writer *writer, size_t size_bytes, void **file, situ_error *error)
{
    uint8_t *bytes = calloc(1, size_bytes);
    if (!bytes)
        return situ_fail_memory(error);
    const Elf32_Ehdr *header = elf32_getehdr(writer->elf);
    memcpy(bytes, header, sizeof *header);
    memcpy(bytes + header->e_phoff, elf32_getphdr(writer->elf), header->e_phnum * sizeof(Elf32_Phdr));
    for (Elf_Scn *section = NULL; (section = elf_nextscn(writer->elf, section));) {
        const Elf32_Shdr *place = elf32_getshdr(section);
        const Elf_Data *data = elf_getdata(section, NULL);
        memcpy(bytes + header->e_shoff + elf_ndxscn(section) * sizeof *place, place, sizeof *place);
        if (data->d_size > 0)
            memcpy(bytes + place->sh_offset, data->d_buf, data->d_size);
    }
    *file = bytes;
    return SITU_OK;
}

situ_status dpu_program_write(const dpu_program *program, void **file, size_t *size_bytes, situ_error *error)
{
    if (program->segment_count == 0 || program->segment_count > DPU_MAX_SEGMENTS)
        return situ_fail(error, SITU_LIMIT, "a program has 1 to %d segments, not %zu", DPU_MAX_SEGMENTS,
                         program->segment_count);
    int descriptor =
        open("/dev/null", O_WRONLY | O_CLOEXEC); /* libelf wants one, and is never asked to use it */
    if (descriptor < 0)
        return situ_fail(error, SITU_UNAVAILABLE, "cannot make an ELF file: %s", strerror(errno));
    elf_version(EV_CURRENT);
    elf_writer writer = {.elf = elf_begin(descriptor, ELF_C_WRITE, NULL), .program = program};
    int64_t written = lay_out(&writer);
    situ_status status =
        written > 0 ? copy_out(&writer, (size_t)written, file, error)
                    : situ_fail(error, SITU_NO_MEMORY, "cannot make an ELF file: %s", elf_errmsg(-1));
    if (status == SITU_OK)
        *size_bytes = (size_t)written;
    elf_end(writer.elf);
    vector_release(&writer.names);
    vector_release(&writer.symbols);
    close(descriptor);
    return status;
}
