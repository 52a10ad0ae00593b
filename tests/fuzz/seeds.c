/* Usage: fuzz_seeds HARNESS. Writes valid inputs for it into the current folder. */
#include <stdlib.h>
#include <string.h>

#include "device/node/protocol.h"
#include "dpu/isa/program.h"
#include "formats/numpy/npy.h"
#include "formats/source/variable.h"
#include "tests/sim/assembly.h"

static void write_seed(const char *name, const void *bytes, size_t size_bytes)
{
    FILE *stream = fopen(name, "we");
    if (!stream || fwrite(bytes, 1, size_bytes, stream) != size_bytes || fclose(stream) != 0)
        abort();
}

/* Four tasklets count down and copy, and the vendor's printf has left a record. */
static void write_elf(void)
{
    static const dpu_instruction code[] = {
        BOOT_TASKLETS(4),
        MOVE(0, 9),
        MOVE(1, 64),
        DMA(LDMA, 1, 1, 16),
        LOAD(LW, 2, 1, 0),
        STORE(SW, 1, 4, 2),
        DMA(SDMA, 1, 1, 16),
        RI(SUB, 0, 0, 1, IF(NZ, 4)),
        STOP,
    };
    static const char log[] = "%5d%s%c%.2f%lx\0abcdtext\0c1234567812345678";
    static const uint32_t state[] = {sizeof log - 1, 0};
    uint64_t words[COUNT_OF(code)];
    const dpu_segment segments[] = {{DPU_IRAM, 0, sizeof words, words, 0},
                                    {DPU_WRAM, 8, sizeof state, state, 8},
                                    {DPU_MRAM, 1024, sizeof log, log, 0}};
    const dpu_symbol symbols[] = {{"main", DPU_IRAM, 0, sizeof words, false},
                                  {"__sys_end", DPU_IRAM, sizeof words - sizeof *words, 0, false},
                                  {"__stdout_buffer_state", DPU_WRAM, 8, sizeof state, false},
                                  {"__stdout_buffer", DPU_MRAM, 1024, 256, false},
                                  {"__sys_used_mram_end", DPU_MRAM, 2048, 0, false}};
    dpu_program program = {4, segments, COUNT_OF(segments), symbols, COUNT_OF(symbols)};
    void *file;
    size_t size_bytes;
    situ_error error;
    if (!assemble(code, COUNT_OF(code), words) ||
        dpu_program_write(&program, &file, &size_bytes, &error) != SITU_OK)
        abort();
    write_seed("program", file, size_bytes);
    free(file);
}

static void write_npy(void)
{
    static const char old[] =
        "\x93NUMPY\2\0\x40\0\0\0{u'descr': \">u2\", 'fortran_order': True, 'shape': (2L, 1L, 2L)}\n12345678";
    write_seed("first.npy", old, sizeof old - 1);
    char header[NPY_MAX_WRITTEN_BYTES];
    array_shape shape = {.form = {FORM_FLOATING, 8, false}, .rank = 2, .dimensions = {0, 1000}};
    write_seed("second.npy", header, npy_format_header(&shape, header));
    static const char text[] =
        "{'descr': [(('title', 'a'), '<f2'), ('', '|V2'), ('b', [('\\xe9', '>i2', (2,)), "
        "('s', '<U1')], (2,))], 'fortran_order': True, 'shape': (2, 3)}";
    char records[512] = "\x93NUMPY\1";
    records[8] = (char)(sizeof text - 1);
    memcpy(records + 10, text, sizeof text - 1);
    write_seed("records.npy", records, sizeof records);
}

/* In each version: a variable with records and two attributes, and another with only records. */
static void write_netcdf3(void)
{
    /* A part with no mark is a count. */
    enum { WORD = 1 << 8, TEXT = 1 << 9, OFFSET = 1 << 10, DATA_START = 400 };
    static const char *const texts[] = {"time", "x", "a", "bounds", "b \xb0", "scale", "b"};
    static const unsigned parts[] = {
        3,        WORD | 10, 2,        TEXT | 0, 0,         TEXT | 1, 3,        WORD | 0,
        0,        WORD | 11, 2, /* up to the variables */
        TEXT | 2, 2,         0,        1,        WORD | 12, 2,        TEXT | 3, WORD | 2,
        TEXT | 4, TEXT | 5,  WORD | 5, 1,        WORD | 7,  WORD | 3, 8,        OFFSET | 0, /* a */
        TEXT | 6, 1,         0,        WORD | 0, 0,         WORD | 4, 4,        OFFSET | 8, /* b */
    };
    for (const char *version = "125"; *version; version++) {
        uint8_t file[512] = {'C', 'D', 'F', *version - '0'}, *end = file + 4;
        for (const unsigned *part = parts; part < parts + COUNT_OF(parts); part++) {
            uint8_t value = (uint8_t)*part;
            bool is_wide = *part & OFFSET ? *version != '1' : !(*part & WORD) && *version == '5';
            element_form form = {FORM_UNSIGNED, is_wide ? 8 : 4, true};
            size_t length = *part & TEXT ? strlen(texts[value]) : 0;
            element_encode(form, length ? length : value + (*part & OFFSET ? DATA_START : 0), end);
            memcpy(end + form.size_bytes, length ? texts[value] : "", length);
            end += form.size_bytes + (length + 3) / 4 * 4;
        }
        write_seed((char[]){*version, '\0'}, file, sizeof file);
    }
}

static void write_variable(void)
{
    attribute attributes[] = {
        {"units", ATTRIBUTE_TEXTS, true, .count = 2, .values = (const void *)(const char *[]){"m", ""}},
        {"scale", ATTRIBUTE_NUMBERS, false, {FORM_FLOATING, 4, false}, 1, &(float){2}}};
    variable described = {.name = "a",
                          .type = "int16",
                          .codecs = "deflate",
                          .shape = {.form = {FORM_SIGNED, 2, true}, .rank = 2, .dimensions = {4, 5}},
                          .chunk = {2, 3},
                          .dimension_names = (const char *[]){"y", "x"},
                          .attributes = attributes,
                          .attribute_count = COUNT_OF(attributes)};
    uint8_t *packed;
    size_t size_bytes;
    situ_error error;
    if (variable_pack(&described, &packed, &size_bytes, &error) != SITU_OK)
        abort();
    write_seed("variable", packed, size_bytes);
    free(packed);
}

/* One request of each kind on memory, and one on the file. */
static void write_node_messages(void)
{
    node_greeting greeting = {.version = NODE_VERSION, .name = "name", .cores = 2};
    write_seed("greeting", &greeting, sizeof greeting);
    struct __attribute__((packed)) {
        uint8_t length;
        node_header header;
        byte_range range;
        uint8_t data[8];
    } message = {.range = {64, sizeof message.data}};
    uint8_t list[2 * NODE_KIND_COUNT * sizeof message];
    size_t size_bytes = 0;
    for (unsigned i = 0; i < 2 * NODE_KIND_COUNT; i++) {
        uint16_t kind = i < 2 ? NODE_FILE_MAKE_WRITABLE : i / 2;
        bool has_range = kind == NODE_GATHER || kind == NODE_SCATTER;
        bool has_data = kind == NODE_WRITE || kind == NODE_POST || kind == NODE_SCATTER;
        message.header = (node_header){kind, 0, has_range, has_range && i % 2 ? NODE_MEMORY : 0, 64, 8};
        message.length =
            sizeof message.header + has_range * sizeof message.range + has_data * sizeof message.data;
        memcpy(list + size_bytes, &message, sizeof message);
        size_bytes += 1 + message.length;
    }
    write_seed("requests", list, size_bytes);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "elf") == 0)
        write_elf();
    else if (argc == 2 && strcmp(argv[1], "npy") == 0)
        write_npy();
    else if (argc == 2 && strcmp(argv[1], "netcdf3") == 0)
        write_netcdf3();
    else if (argc == 2 && strcmp(argv[1], "variable") == 0)
        write_variable();
    else if (argc == 2 && strcmp(argv[1], "node_message") == 0)
        write_node_messages();
    else
        return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
