/*
 * Cuts assembly text into labels and statements, in one pass over a copy of it, and hands each statement to
 * directives.c, native.c or riscv.c. A label whose .type is @function starts a function.
 *
 * The text may be several files, one after another. Each `.file` with no number starts a new one, with local
 * names of its own.
 */
#include "dpu/codegen/reader.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "dpu/codegen/directives.h"
#include "dpu/codegen/native.h"
#include "dpu/codegen/riscv.h"

/* The first of these characters that is outside quotes, or else the text's end. */
static char *find_unquoted(char *text, const char *characters)
{
    for (bool quoted = false; *text; text++) {
        if (*text == '"')
            quoted = !quoted;
        else if (quoted)
            text += *text == '\\' && text[1];
        else if (!isalnum((unsigned char)*text) && strchr(characters, *text))
            break;
    }
    return text;
}

/* Takes the trimmed text before the first of these characters from *rest, which is NULL after the last. */
static char *take_until(char **rest, const char *characters)
{
    char *start = *rest + strspn(*rest, " \t");
    char *end = find_unquoted(start, characters);
    *rest = *end ? end + 1 : NULL;
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    *end = '\0';
    return start;
}

static void start_function(assembly_reader *self, symbol *name)
{
    function *made = ARENA_NEW(&self->out->memory, function, 1);
    module_need(self->out, made);
    if (!made)
        return;
    made->name = name;
    made->section = self->section_name;
    self->function = *self->next_function = made;
    self->next_function = &made->next;
    self->site = 0;
}

static symbol *symbol_of_label(assembly_reader *self, const char *name)
{
    if (!isdigit((unsigned char)name[0]) || name[1])
        return reader_symbol(self, name, strlen(name));
    int digit = name[0] - '0';
    symbol *label = self->labels_ahead[digit];
    self->labels_ahead[digit] = NULL;
    return self->labels_behind[digit] = label ? label : module_new_symbol(self->out, "a numbered label");
}

static void take_label(assembly_reader *self, const char *name)
{
    if (self->section == SECTION_IGNORED)
        return;
    symbol *label = symbol_of_label(self, name);
    if (label->kind != SYMBOL_UNDEFINED) {
        module_fail(self->out, SITU_INVALID, "%s is defined twice", name);
    } else if (self->section == SECTION_DATA) {
        label->kind = SYMBOL_DATA;
        label->value = (uint32_t)self->out->data.count;
    } else {
        if (label->names_function)
            start_function(self, label);
        if (self->function)
            reader_add(self, step_of_label(label));
    }
}

static void take_statement(assembly_reader *self, char *text)
{
    for (char *colon; *(colon = find_unquoted(text, ": \t")) == ':';
         text = colon + 1 + strspn(colon + 1, " \t")) {
        *colon = '\0';
        take_label(self, text);
    }
    statement line;
    line.mnemonic = take_until(&text, " \t");
    for (line.operand_count = 0; text && line.operand_count < MAX_OPERANDS; line.operand_count++)
        line.operands[line.operand_count] = take_until(&text, ",");
    if (text)
        module_fail(self->out, SITU_LIMIT, "a statement has more than %d operands", MAX_OPERANDS);
    else if (line.mnemonic[0] == '.' && strcmp(line.mnemonic, ".insn") != 0)
        reader_take_directive(self, &line);
    else if (text_starts_with(line.mnemonic, "dpu."))
        reader_take_native(self, &line);
    else if (line.mnemonic[0])
        reader_take_riscv(self, &line);
}

static void take_lines(assembly_reader *self, char *text)
{
    for (uint32_t number = 1; text && self->out->status == SITU_OK; number++) {
        char *line = strsep(&text, "\n");
        *find_unquoted(line, "#") = '\0';
        while (line && self->out->status == SITU_OK)
            take_statement(self, take_until(&line, ";"));
        if (self->out->status != SITU_OK)
            situ_error_prefix(self->out->error, "line %u of the assembly text", number);
    }
}

void module_read(module *self, const char *text, size_t size_bytes)
{
    assembly_reader state = {
        .out = self, .section_name = ".text", .next_function = &self->functions, .repeats = 1};
    char *copy = arena_copy(&self->memory, text, size_bytes);
    module_need(self, copy);
    reader_learn_riscv(&state);
    take_lines(&state, copy);
    table_release(&state.names);
    table_release(&state.mnemonics);
}
