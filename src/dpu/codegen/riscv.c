/*
 * Turns each instruction of RV32I, Zba and Zbb into DPU instructions. Both machines have three operands and
 * 32-bit registers, so most become one, by a row of the table at the end:
 *
 *     blt a0, a1, L    ->    sub zero, a0, a1, lts, L     (subtract, drop the result, jump if less)
 *
 * Each is mapped alone and plainly; the optimiser fuses neighbours afterwards. Where it takes several
 * instructions, values between them go in `scratch`, which no compiled code uses. Calls and returns become
 * steps of their own kinds.
 */
#include "dpu/codegen/riscv.h"

#include <string.h>

#include "dpu/codegen/target.h"

enum { CUSTOM_OPCODE = 11, TRAP_FAULT = 4 };
enum { CUSTOM_READ, CUSTOM_WRITE, CUSTOM_BYTE_PRODUCT, CUSTOM_PRODUCT };

typedef struct mapping mapping;

struct mapping {
    const char *mnemonic;
    void (*take)(assembly_reader *self, const statement *line, const mapping *how);
    dpu_opcode opcode;
    dpu_condition condition;
    int32_t immediate; /* stands in for a second source that is left out */
};

static unsigned register_at(assembly_reader *self, const statement *line, size_t index)
{
    return reader_register(self, statement_operand(line, index));
}

/* Where no form has room for the second source, which can only be a small constant, a register gets it. */
static void add(assembly_reader *self, step made)
{
    if (made.code.source == DPU_SOURCE_IMMEDIATE && !step_encodes(&made)) {
        bool shifts =
            made.code.opcode == DPU_LSL_ADD || made.code.opcode == DPU_LDMA || made.code.opcode == DPU_SDMA;
        reader_add(self,
                   step_of_immediate(DPU_OR, REGISTER_SCRATCH, DPU_ZERO, shifts ? 0 : made.code.immediate));
        made.code.source = DPU_SOURCE_REGISTER;
        made.code.rb = REGISTER_SCRATCH;
    }
    reader_add(self, made);
}

static step operation_of(assembly_reader *self, const statement *line, const mapping *how, unsigned rc,
                         unsigned ra, size_t source)
{
    unsigned rb;
    if (source >= line->operand_count)
        return step_of_immediate(how->opcode, rc, ra, how->immediate);
    if (register_of_name(line->operands[source], &rb))
        return step_of_registers(how->opcode, rc, ra, rb);
    expression value = reader_expression(self, line->operands[source]);
    step made = step_of_immediate(how->opcode, rc, value.symbol ? DPU_ZERO : ra, (int32_t)value.number);
    made.symbol = value.symbol;
    return made;
}

static void take_operation(assembly_reader *self, const statement *line, const mapping *how)
{
    step made = operation_of(self, line, how, register_at(self, line, 0), register_at(self, line, 1), 2);
    made.code.condition = how->condition;
    made.code.sets = how->condition != DPU_IF_FALSE;
    if (made.symbol)
        made.code.opcode = DPU_OR;
    add(self, made);
}

static void take_constant(assembly_reader *self, const statement *line, const mapping *how)
{
    step made = operation_of(self, line, how, register_at(self, line, 0), DPU_ZERO, 1);
    made.code.immediate = (int32_t)((uint32_t)made.code.immediate << how->immediate);
    add(self, made);
}

/* The DPU inverts the first source where RV32 inverts the second. */
static void take_inverting(assembly_reader *self, const statement *line, const mapping *how)
{
    add(self, step_of_registers(how->opcode, register_at(self, line, 0), register_at(self, line, 2),
                                register_at(self, line, 1)));
}

static void take_shift_and_add(assembly_reader *self, const statement *line, const mapping *how)
{
    step made = step_of_registers(how->opcode, register_at(self, line, 0), register_at(self, line, 1),
                                  register_at(self, line, 2));
    made.code.immediate = how->immediate;
    add(self, made);
}

static void take_memory(assembly_reader *self, const statement *line, const mapping *how)
{
    unsigned base;
    expression offset = reader_address(self, statement_operand(line, 1), &base);
    step made = step_of_memory(how->opcode, register_at(self, line, 0), base, (int32_t)offset.number);
    made.symbol = offset.symbol;
    if (step_stores(&made) || made.code.rc != DPU_ZERO)
        add(self, made);
}

static void add_dma(assembly_reader *self, const statement *line, dpu_opcode opcode)
{
    unsigned near;
    expression length = reader_address(self, statement_operand(line, 3), &near);
    step made = step_of_registers(opcode, DPU_ZERO, near, register_at(self, line, 2));
    made.code.immediate = (int32_t)length.number;
    add(self, made);
}

static void add_jumping(assembly_reader *self, step made, dpu_condition condition, symbol *target)
{
    made.code.condition = condition;
    made.target = target;
    reader_add(self, made);
}

/* Two bytes take one instruction, and all else a call. */
static void add_product(assembly_reader *self, unsigned result, unsigned first, unsigned second)
{
    symbol *small = module_new_symbol(self->out, "two bytes");
    symbol *done = module_new_symbol(self->out, "a product");
    step call = step_of_immediate(DPU_CALL, REGISTER_SCRATCH, DPU_ZERO, 0);
    call.symbol = reader_label(self, CODEGEN_PRODUCT_ROUTINE);
    call.fixed = true;
    reader_add(self, step_of_registers(DPU_OR, REGISTER_SCRATCH, first, second));
    add_jumping(self, step_of_immediate(DPU_LSR, DPU_ZERO, REGISTER_SCRATCH, 8), DPU_IF_Z, small);
    reader_add(self, step_of_immediate(DPU_OR, REGISTER_T0, first, 0));
    reader_add(self, step_of_immediate(DPU_OR, REGISTER_T1, second, 0));
    reader_add(self, call);
    add_jumping(self, step_of_immediate(DPU_OR, result, REGISTER_T2, 0), DPU_IF_TRUE, done);
    reader_add(self, step_of_label(small));
    add(self, step_of_registers(DPU_MUL_UL_UL, result, first, second));
    reader_add(self, step_of_label(done));
}

/* The forms of dpu/codegen/target.h. */
static void take_custom(assembly_reader *self, const statement *line, const mapping *how)
{
    const char *format = statement_operand(line, 0);
    bool custom = format[0] && reader_expression(self, format + 1).number == CUSTOM_OPCODE;
    int64_t kind = custom ? reader_expression(self, statement_operand(line, 1)).number : -1;
    int64_t opcode =
        kind == CUSTOM_BYTE_PRODUCT ? reader_expression(self, statement_operand(line, 2)).number : 0;
    if (kind == CUSTOM_READ || kind == CUSTOM_WRITE)
        add_dma(self, line, kind == CUSTOM_READ ? DPU_LDMA : DPU_SDMA);
    else if (kind == CUSTOM_PRODUCT)
        add_product(self, register_at(self, line, 3), register_at(self, line, 4), register_at(self, line, 5));
    else if (opcode >= DPU_MUL_SH_SH && opcode <= DPU_MUL_UL_UL && opcode != DPU_MUL_STEP)
        add(self, step_of_registers((dpu_opcode)opcode, register_at(self, line, 3),
                                    register_at(self, line, 4), register_at(self, line, 5)));
    else
        module_fail(self->out, SITU_UNSUPPORTED, "this form of %s is not known", how->mnemonic);
}

static void add_branch(assembly_reader *self, unsigned ra, unsigned rb, dpu_condition condition,
                       symbol *target)
{
    add_jumping(self, step_of_registers(DPU_SUB, DPU_ZERO, ra, rb), condition, target);
}

static void take_branch(assembly_reader *self, const statement *line, const mapping *how)
{
    bool with_zero = line->operand_count == 2;
    add_branch(self, register_at(self, line, 0), with_zero ? DPU_ZERO : register_at(self, line, 1),
               how->condition, reader_label(self, statement_operand(line, with_zero ? 1 : 2)));
}

static void take_extreme(assembly_reader *self, const statement *line, const mapping *how)
{
    unsigned result = register_at(self, line, 0);
    bool swapped = result == register_at(self, line, 2);
    unsigned first = register_at(self, line, swapped ? 2 : 1);
    unsigned second = register_at(self, line, swapped ? 1 : 2);
    symbol *done = module_new_symbol(self->out, how->mnemonic);
    if (result != first)
        reader_add(self, step_of_immediate(DPU_OR, result, first, 0));
    add_branch(self, result, second, how->condition, done);
    reader_add(self, step_of_immediate(DPU_OR, result, second, 0));
    reader_add(self, step_of_label(done));
}

static void take_negation(assembly_reader *self, const statement *line, const mapping *how)
{
    add(self,
        step_of_registers(how->opcode, register_at(self, line, 0), DPU_ZERO, register_at(self, line, 1)));
}

static void take_trailing_zeros(assembly_reader *self, const statement *line, const mapping *how)
{
    unsigned source = register_at(self, line, 1);
    reader_add(self, step_of_immediate(DPU_ADD, REGISTER_SCRATCH, source, -1));
    reader_add(self, step_of_registers(DPU_ANDN, REGISTER_SCRATCH, source, REGISTER_SCRATCH));
    reader_add(self, step_of_immediate(how->opcode, register_at(self, line, 0), REGISTER_SCRATCH, 0));
}

static void take_byte_reversal(assembly_reader *self, const statement *line, const mapping *how)
{
    unsigned result = register_at(self, line, 0);
    unsigned source = register_at(self, line, 1);
    reader_add(self, step_of_immediate(DPU_ROR, REGISTER_SCRATCH, source, 8));
    reader_add(self, step_of_immediate(DPU_AND, REGISTER_SCRATCH, REGISTER_SCRATCH, ~0x00ff00ff));
    reader_add(self, step_of_immediate(DPU_ROL, result, source, 8));
    reader_add(self, step_of_immediate(DPU_AND, result, result, 0x00ff00ff));
    reader_add(self, step_of_registers(how->opcode, result, result, REGISTER_SCRATCH));
}

/* Each byte that is not 0 becomes 255. */
static void take_byte_test(assembly_reader *self, const statement *line, const mapping *how)
{
    unsigned result = register_at(self, line, 0);
    add(self, step_of_registers(how->opcode, REGISTER_SCRATCH, register_at(self, line, 1), DPU_ZERO));
    reader_add(self, step_of_immediate(DPU_XOR, REGISTER_SCRATCH, REGISTER_SCRATCH, 0x01010101));
    reader_add(self, step_of_immediate(DPU_LSL, result, REGISTER_SCRATCH, 8));
    reader_add(self, step_of_registers(DPU_SUB, result, result, REGISTER_SCRATCH));
}

static void take_jump(assembly_reader *self, const statement *line, const mapping *how)
{
    (void)how;
    reader_add(self, step_of_jump(reader_label(self, statement_operand(line, 0))));
}

static void take_transfer(assembly_reader *self, const statement *line, const mapping *how)
{
    step made = step_of_immediate(DPU_NOP, DPU_ZERO, DPU_ZERO, 0);
    made.kind = (step_kind)how->immediate;
    if (line->operand_count != (made.kind != STEP_RETURN))
        module_fail(self->out, SITU_UNSUPPORTED, "this form of %s is not known", how->mnemonic);
    else if (how->mnemonic[0] == 'j')
        made.code.ra = register_at(self, line, 0);
    else if (made.kind != STEP_RETURN)
        made.symbol = reader_label(self, line->operands[0]);
    reader_add(self, made);
}

static void take_bare(assembly_reader *self, const statement *line, const mapping *how)
{
    (void)line;
    reader_add(self, step_of_immediate(how->opcode, DPU_ZERO, DPU_ZERO, how->immediate));
}

#define PLAIN(mnemonic, take, opcode, immediate) \
    {mnemonic, take_##take, DPU_##opcode, DPU_IF_FALSE, immediate}
#define OPERATION(mnemonic, opcode) PLAIN(mnemonic, operation, opcode, 0)
#define COMPARE(mnemonic, take, condition) {mnemonic, take_##take, DPU_SUB, DPU_IF_##condition, 0}

/* clang-format off */
static const mapping mappings[] = {
    OPERATION("add", ADD), OPERATION("addi", ADD), OPERATION("sub", SUB), OPERATION("mv", OR),
    OPERATION("and", AND), OPERATION("andi", AND), OPERATION("or", OR), OPERATION("ori", OR),
    OPERATION("xor", XOR), OPERATION("xori", XOR), OPERATION("xnor", NXOR), PLAIN("not", operation, XOR, -1),
    OPERATION("sll", LSL), OPERATION("slli", LSL), OPERATION("srl", LSR), OPERATION("srli", LSR),
    OPERATION("sra", ASR), OPERATION("srai", ASR), OPERATION("rol", ROL), OPERATION("ror", ROR),
    OPERATION("rori", ROR), OPERATION("clz", CLZ), OPERATION("cpop", CAO), OPERATION("sext.b", EXTSB),
    OPERATION("sext.h", EXTSH), OPERATION("zext.b", EXTUB), OPERATION("zext.h", EXTUH),
    PLAIN("li", constant, OR, 0), PLAIN("lui", constant, OR, 12), PLAIN("neg", negation, SUB, 0),
    PLAIN("andn", inverting, ANDN, 0), PLAIN("orn", inverting, ORN, 0), PLAIN("ctz", trailing_zeros, CAO, 0),
    PLAIN("rev8", byte_reversal, OR, 0), PLAIN("orc.b", byte_test, CMPB4, 0),
    PLAIN("sh1add", shift_and_add, LSL_ADD, 1), PLAIN("sh2add", shift_and_add, LSL_ADD, 2),
    PLAIN("sh3add", shift_and_add, LSL_ADD, 3),
    COMPARE("slt", operation, LTS), COMPARE("slti", operation, LTS), COMPARE("sltz", operation, LTS),
    COMPARE("sltu", operation, LTU), COMPARE("sltiu", operation, LTU), COMPARE("sgtz", operation, GTS),
    COMPARE("seqz", operation, Z), COMPARE("snez", operation, NZ),
    COMPARE("min", extreme, LES), COMPARE("minu", extreme, LEU),
    COMPARE("max", extreme, GES), COMPARE("maxu", extreme, GEU),
    COMPARE("beq", branch, Z), COMPARE("beqz", branch, Z), COMPARE("bne", branch, NZ),
    COMPARE("bnez", branch, NZ), COMPARE("blt", branch, LTS), COMPARE("bltz", branch, LTS),
    COMPARE("bge", branch, GES), COMPARE("bgez", branch, GES), COMPARE("bltu", branch, LTU),
    COMPARE("bgeu", branch, GEU), COMPARE("blez", branch, LES), COMPARE("bgtz", branch, GTS),
    PLAIN("lw", memory, LW, 0), PLAIN("lh", memory, LHS, 0), PLAIN("lhu", memory, LHU, 0),
    PLAIN("lb", memory, LBS, 0), PLAIN("lbu", memory, LBU, 0), PLAIN("sw", memory, SW, 0),
    PLAIN("sh", memory, SH, 0), PLAIN("sb", memory, SB, 0), PLAIN(".insn", custom, NOP, 0),
    PLAIN("j", jump, NOP, 0), PLAIN("jump", jump, NOP, 0), PLAIN("ret", transfer, NOP, STEP_RETURN),
    PLAIN("call", transfer, NOP, STEP_CALL), PLAIN("jalr", transfer, NOP, STEP_CALL),
    PLAIN("tail", transfer, NOP, STEP_TAIL), PLAIN("jr", transfer, NOP, STEP_TAIL),
    PLAIN("nop", bare, NOP, 0), PLAIN("unimp", bare, FAULT, TRAP_FAULT),
};
/* clang-format on */

void reader_learn_riscv(assembly_reader *self)
{
    for (const mapping *how = mappings; how < mappings + sizeof mappings / sizeof *mappings; how++)
        module_need(self->out,
                    table_put(&self->mnemonics, how->mnemonic, strlen(how->mnemonic), (void *)how));
}

void reader_take_riscv(assembly_reader *self, const statement *line)
{
    const mapping *how = table_get(&self->mnemonics, line->mnemonic, strlen(line->mnemonic));
    if (how)
        how->take(self, line, how);
    else
        module_fail(self->out, SITU_UNSUPPORTED, "the instruction %s has no DPU code", line->mnemonic);
}
