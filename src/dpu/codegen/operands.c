/*
 * Names, registers and expressions of assembly text. An expression is at most one symbol plus a number. A
 * name gets its symbol when it is first seen, defined or not, and keeps it to the end of its file.
 */
#include "dpu/codegen/operands.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

symbol *reader_symbol(assembly_reader *self, const char *name, size_t length)
{
    if (length >= 2 && name[0] == '"') {
        name++;
        length -= 2;
    }
    symbol *found = table_get(&self->names, name, length);
    if (!found) {
        found = module_new_symbol(self->out, arena_copy(&self->out->memory, name, length));
        module_need(self->out, table_put(&self->names, name, length, found));
    }
    return found;
}

const char *statement_operand(const statement *line, size_t index)
{
    return index < line->operand_count ? line->operands[index] : "";
}

#define AS_NAME(name, text) #text,

bool register_of_name(const char *name, unsigned *out)
{
    static const char *const names[DPU_REGISTER_COUNT] = {
        CODEGEN_REGISTERS(AS_NAME) "zero", "one", "lneg", "mneg", "id", "id2", "id4", "id8"};
    for (*out = 0; *out < DPU_REGISTER_COUNT; ++*out)
        if (names[*out][0] == name[0] && strcmp(names[*out], name) == 0)
            return true;
    if (name[0] != 'd' || !isdigit((unsigned char)name[1]))
        return false;
    char *end;
    unsigned long pair = strtoul(name + 1, &end, 10);
    *out = (unsigned)pair;
    return !*end && pair < DPU_ZERO && pair % 2 == 0;
}

unsigned reader_register(assembly_reader *self, const char *text)
{
    unsigned number;
    if (register_of_name(text, &number))
        return number;
    module_fail(self->out, SITU_INVALID, "'%s' is not a register of the DPU", text);
    return DPU_ZERO;
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    if (text[0] == '"') {
        for (length = 1; text[length] && text[length] != '"'; length++)
            length += text[length] == '\\' && text[length + 1];
        return length + (text[length] == '"');
    }
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_.$", text[length])))
        length++;
    return length;
}

/* "1b" is the last label 1, and "1f" the next. */
static symbol *numbered_label(assembly_reader *self, const char *text)
{
    int digit = text[0] - '0';
    if (text[1] == 'b') {
        if (!self->labels_behind[digit])
            module_fail(self->out, SITU_INVALID, "there is no label %d yet", digit);
        return self->labels_behind[digit];
    }
    if (!self->labels_ahead[digit])
        self->labels_ahead[digit] = module_new_symbol(self->out, "a numbered label");
    return self->labels_ahead[digit];
}

/* Adds up terms, and gives the text after them, or NULL. */
static const char *read_sum(assembly_reader *self, const char *text, expression *sum)
{
    do {
        text += strspn(text, " +");
        bool negative = *text == '-';
        text += strspn(text, " -");
        size_t length = name_length(text);
        bool digit = isdigit((unsigned char)text[0]);
        if (digit && (length != 2 || !strchr("bf", text[1]))) {
            char *end;
            uint64_t number = strtoull(text, &end, 0);
            sum->number = (int64_t)((uint64_t)sum->number + (negative ? -number : number));
            if (end != text + length)
                return NULL;
        } else if (!length || negative || sum->symbol) {
            return NULL;
        } else {
            sum->symbol = digit ? numbered_label(self, text) : reader_symbol(self, text, length);
        }
        text += length + strspn(text + length, " ");
    } while (*text == '+' || *text == '-');
    return text;
}

/* Every address fits an immediate, so %lo stands for all of it and %hi for nothing. */
static const char *read_expression(assembly_reader *self, const char *text, expression *out)
{
    *out = (expression){0};
    bool high = text_starts_with(text, "%hi(");
    if (!high && !text_starts_with(text, "%lo("))
        return read_sum(self, text, out);
    text = read_sum(self, text + 4, out);
    if (!text || *text != ')' || !out->symbol)
        return NULL;
    if (high)
        *out = (expression){0};
    return text + 1;
}

expression reader_expression(assembly_reader *self, const char *text)
{
    expression value;
    const char *rest = read_expression(self, text, &value);
    if (!rest || *rest)
        module_fail(self->out, SITU_INVALID, "'%s' is not a symbol plus a number", text);
    return value;
}

symbol *reader_label(assembly_reader *self, const char *text)
{
    expression value = reader_expression(self, text);
    if (value.symbol && !value.number)
        return value.symbol;
    module_fail(self->out, SITU_INVALID, "'%s' is not a label", text);
    return &self->out->spare_symbol;
}

expression reader_address(assembly_reader *self, const char *text, unsigned *base)
{
    expression value = {0};
    const char *rest = text[0] == '(' ? text : read_expression(self, text, &value);
    char name[sizeof "scratch"] = "";
    size_t length = rest && *rest == '(' ? strcspn(++rest, ")") : sizeof name;
    if (length < sizeof name)
        memcpy(name, rest, length);
    if (!register_of_name(name, base))
        module_fail(self->out, SITU_INVALID, "'%s' is not an address", text);
    if (text[0] == '%' || self->out->status != SITU_OK)
        *base = DPU_ZERO;
    return value;
}

void reader_add(assembly_reader *self, step model)
{
    if (!self->function) {
        module_fail(self->out, SITU_INVALID, "code stands outside any function");
        return;
    }
    model.site = self->site;
    for (uint32_t i = 0; i < self->repeats; i++)
        function_insert(self->out, self->function, self->function->last, &model);
}
