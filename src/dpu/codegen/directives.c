/*
 * The directives of assembly text: sections, symbols, lines and data. All sections of data, constant or not,
 * are laid end to end as one block for WRAM. Sections that hold neither code nor data, such as debug
 * information, are skipped.
 */
#include "dpu/codegen/directives.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "dpu/isa/chip.h"

static uint64_t number_at(assembly_reader *self, const statement *line, size_t index)
{
    return (uint64_t)reader_expression(self, statement_operand(line, index)).number;
}

static symbol *first_symbol(assembly_reader *self, const statement *line)
{
    return reader_label(self, statement_operand(line, 0));
}

static void add_bytes(assembly_reader *self, uint8_t byte, uint64_t count)
{
    module *out = self->out;
    if (count > DPU_V1B_WRAM_BYTES - out->data.count)
        module_fail(out, SITU_LIMIT, "the data is larger than WRAM");
    else
        while (count--)
            module_need(out, vector_push(&out->data, byte));
}

static void take_section(assembly_reader *self, const statement *line)
{
    const char *name = line->operand_count ? line->operands[0] : line->mnemonic;
    name += name[0] == '"';
    self->section_name = name;
    self->section = SECTION_IGNORED;
    if (text_starts_with(name, ".text"))
        self->section = SECTION_CODE;
    static const char *const data[] = {".data", ".bss", ".rodata", ".sdata", ".sbss", ".srodata"};
    for (size_t i = 0; i < sizeof data / sizeof *data; i++)
        if (text_starts_with(name, data[i]))
            self->section = SECTION_DATA;
}

static void take_file(assembly_reader *self, const statement *line)
{
    if (statement_operand(line, 0)[0] != '"')
        return;
    table_release(&self->names);
    self->function = NULL;
    self->section_name = ".text";
    self->section = SECTION_CODE;
}

/* ".loc FILE LINE ..." */
static void take_line(assembly_reader *self, const statement *line)
{
    const char *text = statement_operand(line, 0);
    self->site = (uint32_t)strtoul(text + strcspn(text, " \t"), NULL, 10);
}

static void take_global(assembly_reader *self, const statement *line)
{
    first_symbol(self, line)->global = true;
}

static void take_type(assembly_reader *self, const statement *line)
{
    first_symbol(self, line)->names_function = strcmp(statement_operand(line, 1), "@function") == 0;
}

static void take_size(assembly_reader *self, const statement *line)
{
    if (isdigit((unsigned char)statement_operand(line, 1)[0]))
        first_symbol(self, line)->size_bytes = (uint32_t)number_at(self, line, 1);
}

static void take_alias(assembly_reader *self, const statement *line)
{
    symbol *name = first_symbol(self, line);
    if (name->kind != SYMBOL_UNDEFINED)
        module_fail(self->out, SITU_INVALID, "%s is defined twice", name->name);
    name->kind = SYMBOL_ALIAS;
    name->alias = reader_label(self, statement_operand(line, 1));
}

/* Only one instruction may stand before the .endr. */
static void take_repeat(assembly_reader *self, const statement *line)
{
    uint64_t count = line->operand_count ? number_at(self, line, 0) : 1;
    if (count > DPU_MAX_INSTRUCTIONS)
        module_fail(self->out, SITU_LIMIT, "a statement is repeated too often");
    self->repeats = (uint32_t)count;
}

static void align(assembly_reader *self, uint64_t bytes)
{
    if (!bytes || bytes > DATA_ALIGNMENT)
        module_fail(self->out, SITU_UNSUPPORTED, "data is aligned to more than %d bytes", DATA_ALIGNMENT);
    else
        add_bytes(self, 0, -self->out->data.count & (bytes - 1));
}

static void take_common(assembly_reader *self, const statement *line)
{
    symbol *name = first_symbol(self, line);
    if (name->kind != SYMBOL_UNDEFINED)
        module_fail(self->out, SITU_INVALID, "%s is defined twice", name->name);
    align(self, number_at(self, line, 2));
    name->kind = SYMBOL_DATA;
    name->value = (uint32_t)self->out->data.count;
    add_bytes(self, 0, number_at(self, line, 1));
}

static void take_alignment(assembly_reader *self, const statement *line)
{
    uint64_t shift = number_at(self, line, 0);
    align(self, shift <= DATA_ALIGNMENT_SHIFT ? 1U << shift : 0);
}

static void take_filling(assembly_reader *self, const statement *line)
{
    add_bytes(self, line->operand_count > 1 ? (uint8_t)number_at(self, line, 1) : 0,
              number_at(self, line, 0));
}

static void take_numbers(assembly_reader *self, const statement *line)
{
    char kind = line->mnemonic[1];
    size_t size_bytes = kind == 'b' ? 1 : kind == 'h' ? 2 : kind == 'w' ? 4 : 8;
    module *out = self->out;
    for (size_t i = 0; i < line->operand_count; i++) {
        expression value = reader_expression(self, line->operands[i]);
        if (value.symbol && size_bytes != sizeof(uint32_t))
            module_fail(out, SITU_INVALID, "an address takes a word");
        if (value.symbol)
            module_need(out, vector_push(&out->references, (data_reference){out->data.count, value.symbol}));
        for (size_t byte = 0; byte < size_bytes; byte++)
            add_bytes(self, (uint8_t)((uint64_t)value.number >> 8 * byte), 1);
    }
}

/* Reads what follows a backslash, and leaves *text at its last character. */
static uint8_t unescape(const char **text)
{
    static const char letters[] = "bfnrt";
    const char *letter = strchr(letters, **text);
    if (letter)
        return (uint8_t)"\b\f\n\r\t"[letter - letters];
    if (strspn(*text, "01234567") < 3)
        return (uint8_t)**text;
    char digits[4] = {(*text)[0], (*text)[1], (*text)[2]};
    *text += 2;
    return (uint8_t)strtoul(digits, NULL, 8);
}

static void take_text(assembly_reader *self, const statement *line)
{
    const char *text = statement_operand(line, 0);
    for (text += *text == '"'; *text && *text != '"'; text++) {
        bool escaped = *text == '\\' && text[1];
        text += escaped;
        add_bytes(self, escaped ? unescape(&text) : (uint8_t)*text, 1);
    }
    add_bytes(self, 0, strcmp(line->mnemonic, ".asciz") == 0);
}

static const struct {
    const char *name;
    void (*take)(assembly_reader *self, const statement *line);
    bool is_data;
} directives[] = {
    {".loc", take_line, false},     {".word", take_numbers, true},  {".half", take_numbers, true},
    {".byte", take_numbers, true},  {".quad", take_numbers, true},  {".p2align", take_alignment, true},
    {".zero", take_filling, true},  {".ascii", take_text, true},    {".asciz", take_text, true},
    {".text", take_section, false}, {".data", take_section, false}, {".section", take_section, false},
    {".bss", take_section, false},  {".file", take_file, false},    {".globl", take_global, false},
    {".weak", take_global, false},  {".type", take_type, false},    {".size", take_size, false},
    {".set", take_alias, false},    {".comm", take_common, false},  {".rept", take_repeat, false},
    {".endr", take_repeat, false},  {".attribute", NULL, false},    {".option", NULL, false},
    {".ident", NULL, false},        {".addrsig", NULL, false},      {".addrsig_sym", NULL, false},
    {".local", NULL, false},        {".hidden", NULL, false},       {".protected", NULL, false},
};

void reader_take_directive(assembly_reader *self, const statement *line)
{
    for (size_t i = 0; i < sizeof directives / sizeof *directives; i++) {
        if (strcmp(directives[i].name, line->mnemonic) != 0)
            continue;
        if (directives[i].take && (!directives[i].is_data || self->section == SECTION_DATA))
            directives[i].take(self, line);
        else if (directives[i].is_data && self->section != SECTION_IGNORED &&
                 directives[i].take != take_alignment)
            module_fail(self->out, SITU_UNSUPPORTED, "data stands among code");
        return;
    }
    if (self->section != SECTION_IGNORED && !text_starts_with(line->mnemonic, ".cfi_"))
        module_fail(self->out, SITU_UNSUPPORTED, "the directive %s is not known", line->mnemonic);
}
