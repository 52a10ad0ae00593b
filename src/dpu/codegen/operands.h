/* The state of the reader of assembly text, and how a statement's operands are read. */
#ifndef SITU_DPU_CODEGEN_OPERANDS_H
#define SITU_DPU_CODEGEN_OPERANDS_H

#include "dpu/codegen/module.h"

enum { MAX_OPERANDS = 64 };

typedef enum { SECTION_CODE, SECTION_DATA, SECTION_IGNORED } section_kind;

typedef struct {
    const char *mnemonic;
    char *operands[MAX_OPERANDS];
    size_t operand_count;
} statement;

typedef struct {
    module *out;
    table names; /* of the file being read */
    table mnemonics;
    symbol *labels_behind[10]; /* this and the next: the labels 0 to 9 */
    symbol *labels_ahead[10];
    section_kind section;
    const char *section_name;
    function *function;
    function **next_function;
    uint32_t site;
    uint32_t repeats; /* of each instruction, inside a .rept */
} assembly_reader;

/* A symbol, if any, plus a number. */
typedef struct {
    symbol *symbol;
    int64_t number;
} expression;

/* A missing operand is the empty text, and a bad one fails the module. */
symbol *reader_symbol(assembly_reader *self, const char *name, size_t length);
const char *statement_operand(const statement *line, size_t index);
bool register_of_name(const char *name, unsigned *out);
unsigned reader_register(assembly_reader *self, const char *text);
expression reader_expression(assembly_reader *self, const char *text);
symbol *reader_label(assembly_reader *self, const char *text);

/* "OFFSET(BASE)" */
expression reader_address(assembly_reader *self, const char *text, unsigned *base);

/* Appends to the function that is being read. */
void reader_add(assembly_reader *self, step model);

#endif
