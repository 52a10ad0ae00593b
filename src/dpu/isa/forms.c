/*
 * The instruction table: 973 forms, as families of layouts. A form's fixed bits are its family's bits
 * together with its layout's. The bit positions are those of the ISA description in the UPMEM SDK 2023.1.0.
 */
#include "dpu/isa/forms.h"

#define BIT(n) (UINT64_C(1) << (n))
#define BITS_2(n) BIT(n), BIT((n) + 1)
#define BITS_3(n) BITS_2(n), BIT((n) + 2)
#define BITS_4(n) BITS_2(n), BITS_2((n) + 2)
#define BITS_5(n) BITS_4(n), BIT((n) + 4)
#define BITS_8(n) BITS_4(n), BITS_4((n) + 4)
#define BITS_12(n) BITS_8(n), BITS_4((n) + 8)
#define BITS_16(n) BITS_8(n), BITS_8((n) + 8)
#define REVERSED_4 BIT(15), BIT(14), BIT(13), BIT(12)
#define IMMEDIATE_8 BITS_4(20), BITS_4(16)
#define IMMEDIATE_24 IMMEDIATE_8, REVERSED_4, BITS_12(0)
#define FIELD_A BITS_5(34)
#define FIELD_B BITS_3(17), BITS_2(32)

static const dpu_operand if_acquire = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 2, &dpu_acquire_conditions, {BITS_2(24)}};
static const dpu_operand if_add_nz = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 5, &dpu_add_nz_conditions, {BITS_5(24)}};
static const dpu_operand if_boot = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 4, &dpu_boot_conditions, {BITS_4(24)}};
static const dpu_operand if_count_nz = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 4, &dpu_count_nz_conditions, {BITS_4(24)}};
static const dpu_operand if_div = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 4, &dpu_div_conditions, {BITS_4(24)}};
static const dpu_operand if_div_nz = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 4, &dpu_div_nz_conditions, {BITS_4(24)}};
static const dpu_operand if_ext_sub_set = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 6, &dpu_ext_sub_set_conditions, {BITS_5(24), BIT(30)}};
static const dpu_operand if_false = {DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 0, &dpu_false_conditions, {0}};
static const dpu_operand if_imm_shift_nz = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 5, &dpu_imm_shift_nz_conditions, {BITS_4(24), BIT(29)}};
static const dpu_operand if_log_nz = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 4, &dpu_log_nz_conditions, {BITS_4(24)}};
static const dpu_operand if_log_set = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 4, &dpu_log_set_conditions, {BITS_4(24)}};
static const dpu_operand if_log_set_5 = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 5, &dpu_log_set_conditions, {BITS_5(24)}};
static const dpu_operand if_mul_nz = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 5, &dpu_mul_nz_conditions, {BITS_5(24)}};
static const dpu_operand if_release = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 2, &dpu_release_conditions, {BITS_2(24)}};
static const dpu_operand if_shift_nz = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 5, &dpu_shift_nz_conditions, {BITS_4(24), BIT(29)}};
static const dpu_operand if_sub_nz = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 5, &dpu_sub_nz_conditions, {BITS_5(24)}};
static const dpu_operand if_sub_nz_6 = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 6, &dpu_sub_nz_conditions, {BITS_5(24), BIT(30)}};
static const dpu_operand if_sub_set = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 5, &dpu_sub_set_conditions, {BITS_5(24)}};
static const dpu_operand if_true = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 4, &dpu_true_conditions, {BITS_4(24)}};
static const dpu_operand if_true_false = {
    DPU_ROLE_CONDITION, DPU_KIND_CONDITION, 4, &dpu_true_false_conditions, {BITS_4(24)}};
static const dpu_operand endian = {DPU_ROLE_ENDIAN, DPU_KIND_ENDIAN, 1, NULL, {BIT(27)}};
static const dpu_operand dma_length = {DPU_ROLE_IMMEDIATE, DPU_KIND_UNSIGNED, 8, NULL, {BITS_8(24)}};
static const dpu_operand immediate_s11 = {
    DPU_ROLE_IMMEDIATE, DPU_KIND_SIGNED, 11, NULL, {IMMEDIATE_8, BITS_3(39)}};
static const dpu_operand immediate_s12 = {
    DPU_ROLE_IMMEDIATE, DPU_KIND_SIGNED, 12, NULL, {IMMEDIATE_8, BITS_3(39), BIT(44)}};
static const dpu_operand immediate_s16 = {
    DPU_ROLE_IMMEDIATE, DPU_KIND_SIGNED, 16, NULL, {IMMEDIATE_8, BITS_5(26), BITS_3(39)}};
static const dpu_operand immediate_s17 = {
    DPU_ROLE_IMMEDIATE, DPU_KIND_SIGNED, 17, NULL, {IMMEDIATE_8, REVERSED_4, BITS_4(0), UINT64_C(0xff0)}};
static const dpu_operand immediate_s24 = {DPU_ROLE_IMMEDIATE, DPU_KIND_SIGNED, 24, NULL, {IMMEDIATE_24}};
static const dpu_operand immediate_s27 = {
    DPU_ROLE_IMMEDIATE, DPU_KIND_SIGNED, 27, NULL, {IMMEDIATE_24, BITS_3(39)}};
static const dpu_operand immediate_s28 = {
    DPU_ROLE_IMMEDIATE, DPU_KIND_SIGNED, 28, NULL, {IMMEDIATE_24, BITS_3(39), BIT(44)}};
static const dpu_operand immediate_s8 = {DPU_ROLE_IMMEDIATE, DPU_KIND_SIGNED, 8, NULL, {IMMEDIATE_8}};
static const dpu_operand immediate_u24 = {DPU_ROLE_IMMEDIATE, DPU_KIND_UNSIGNED, 24, NULL, {IMMEDIATE_24}};
static const dpu_operand immediate_u28 = {
    DPU_ROLE_IMMEDIATE, DPU_KIND_UNSIGNED, 28, NULL, {IMMEDIATE_24, BITS_3(39), BIT(44)}};
static const dpu_operand immediate_u32 = {
    DPU_ROLE_IMMEDIATE, DPU_KIND_UNSIGNED, 32, NULL, {IMMEDIATE_24, BITS_8(24)}};
static const dpu_operand immediate_u32_to_pair = {
    DPU_ROLE_IMMEDIATE,
    DPU_KIND_UNSIGNED,
    32,
    NULL,
    {BITS_4(20), BITS_3(34), BIT(44), REVERSED_4, BITS_12(0), BITS_8(24)}};
static const dpu_operand immediate_u32_to_zero = {
    DPU_ROLE_IMMEDIATE,
    DPU_KIND_UNSIGNED,
    32,
    NULL,
    {BITS_4(20), BITS_3(34), BIT(39), REVERSED_4, BITS_12(0), BITS_8(24)}};
static const dpu_operand shift = {DPU_ROLE_IMMEDIATE, DPU_KIND_UNSIGNED, 5, NULL, {BITS_4(20), BIT(28)}};
static const dpu_operand stored_s16 = {
    DPU_ROLE_IMMEDIATE, DPU_KIND_SIGNED, 16, NULL, {BITS_4(16), BITS_12(0)}};
static const dpu_operand stored_s8 = {DPU_ROLE_IMMEDIATE, DPU_KIND_SIGNED, 8, NULL, {BITS_4(16), BITS_4(0)}};
static const dpu_operand offset_s12 = {
    DPU_ROLE_OFFSET, DPU_KIND_SIGNED, 12, NULL, {BITS_4(20), BITS_3(39), BIT(24), REVERSED_4}};
static const dpu_operand offset_s24 = {DPU_ROLE_OFFSET, DPU_KIND_SIGNED, 24, NULL, {IMMEDIATE_24}};
static const dpu_operand store_offset_s24 = {
    DPU_ROLE_OFFSET, DPU_KIND_SIGNED, 24, NULL, {BITS_4(20), BITS_3(39), BIT(24), REVERSED_4, BITS_12(0)}};
static const dpu_operand ra = {DPU_ROLE_RA, DPU_KIND_ANY_REGISTER, 5, NULL, {FIELD_A}};
static const dpu_operand ra_in_b = {DPU_ROLE_RA, DPU_KIND_REGISTER, 5, NULL, {FIELD_B}};
static const dpu_operand ra_writable = {DPU_ROLE_RA, DPU_KIND_REGISTER, 5, NULL, {FIELD_A}};
static const dpu_operand sa = {DPU_ROLE_RA, DPU_KIND_ANY_SAFE, 5, NULL, {FIELD_A}};
static const dpu_operand sa_in_b = {DPU_ROLE_RA, DPU_KIND_ANY_SAFE, 5, NULL, {FIELD_B}};
static const dpu_operand db = {DPU_ROLE_RB, DPU_KIND_PAIR, 5, NULL, {FIELD_B}};
static const dpu_operand rb = {DPU_ROLE_RB, DPU_KIND_REGISTER, 5, NULL, {FIELD_B}};
static const dpu_operand sb = {DPU_ROLE_RB, DPU_KIND_SAFE, 5, NULL, {FIELD_A}};
static const dpu_operand dc = {DPU_ROLE_RC, DPU_KIND_PAIR, 5, NULL, {0, BITS_4(40)}};
static const dpu_operand dc_arithmetic = {DPU_ROLE_RC, DPU_KIND_PAIR, 5, NULL, {0, BITS_2(40), BITS_2(44)}};
static const dpu_operand dc_whole = {DPU_ROLE_RC, DPU_KIND_PAIR, 5, NULL, {BITS_5(39)}};
static const dpu_operand rc = {DPU_ROLE_RC, DPU_KIND_REGISTER, 5, NULL, {BITS_5(39)}};
static const dpu_operand rc_arithmetic = {DPU_ROLE_RC, DPU_KIND_REGISTER, 5, NULL, {BITS_3(39), BITS_2(44)}};
static const dpu_operand sc = {DPU_ROLE_RC, DPU_KIND_SAFE, 5, NULL, {BITS_3(39), BITS_2(44)}};
static const dpu_operand zero = {DPU_ROLE_RC, DPU_KIND_ZERO, 0, NULL, {0}};
static const dpu_operand target = {DPU_ROLE_TARGET, DPU_KIND_UNSIGNED, 16, NULL, {BITS_16(0)}};

static const dpu_pattern field_b_is_high = {0x000300000000, 0x000300000000};
static const dpu_pattern ra_is_zero = {0x007c00000000, 0x006000000000};

#define FORM(extension, mask, value, ...)     \
    {                                         \
        {mask, value}, NULL, DPU_##extension, \
        {                                     \
            __VA_ARGS__                       \
        }                                     \
    }
#define EXCEPT(excluded, extension, mask, value, ...) \
    {                                                 \
        {mask, value}, &(excluded), DPU_##extension,  \
        {                                             \
            __VA_ARGS__                               \
        }                                             \
    }

/*
 * A form that writes rc has twins that fill a pair. One bit selects them; rc's lowest bit tells .s from .u.
 */
#define SIGNED_TWIN(bit, pair, mask, value, ...) \
    FORM(SIGNED, (mask) | BIT(39), (value) | BIT(bit) | BIT(39), pair, __VA_ARGS__)
#define UNSIGNED_TWIN(bit, pair, mask, value, ...) \
    FORM(UNSIGNED, (mask) | BIT(39), (value) | BIT(bit), pair, __VA_ARGS__)
#define ARITHMETIC_SIGNED(mask, value, ...)                \
    FORM(PLAIN, mask, value, &rc_arithmetic, __VA_ARGS__), \
        SIGNED_TWIN(46, &dc_arithmetic, mask, value, __VA_ARGS__)
#define ARITHMETIC_UNSIGNED(mask, value, ...)              \
    FORM(PLAIN, mask, value, &rc_arithmetic, __VA_ARGS__), \
        UNSIGNED_TWIN(46, &dc_arithmetic, mask, value, __VA_ARGS__)
#define ARITHMETIC(...) ARITHMETIC_SIGNED(__VA_ARGS__), UNSIGNED_TWIN(46, &dc_arithmetic, __VA_ARGS__)
#define LOGIC_SIGNED(mask, value, ...) \
    FORM(PLAIN, mask, value, &rc, __VA_ARGS__), SIGNED_TWIN(44, &dc, mask, value, __VA_ARGS__)
#define LOGIC_UNSIGNED(mask, value, ...) \
    FORM(PLAIN, mask, value, &rc, __VA_ARGS__), UNSIGNED_TWIN(44, &dc, mask, value, __VA_ARGS__)
#define LOGIC(...) LOGIC_SIGNED(__VA_ARGS__), UNSIGNED_TWIN(44, &dc, __VA_ARGS__)

static const dpu_layout acquire_forms[] = {
    FORM(PLAIN, 0xfc0380000000, 0x000000000000, &ra, &immediate_s16, &if_acquire, &target),
};

static const dpu_layout wide_forms[] = {
    FORM(PLAIN, 0xf00300000000, 0x000000000000, &rc, &ra, &immediate_u32),
};

static const dpu_layout add_immediate_forms[] = {
    ARITHMETIC(0xcc03f2000000, 0x000002000000, &ra, &immediate_s24, &if_log_set_5),
    ARITHMETIC(0xcc03e0000000, 0x000000000000, &ra, &immediate_s8, &if_add_nz, &target),
    ARITHMETIC(0xcc03ff000000, 0x000000000000, &ra, &immediate_s24, &if_false),
    FORM(PLAIN, 0xfc03f2000000, 0x300002000000, &zero, &ra, &immediate_s27, &if_log_set_5),
    FORM(PLAIN, 0xfc03e0000000, 0x300000000000, &zero, &ra, &immediate_s11, &if_add_nz, &target),
    FORM(PLAIN, 0xfc03ff000000, 0x300000000000, &zero, &ra, &immediate_s27, &if_false),
};

static const dpu_layout add_register_forms[] = {
    ARITHMETIC(0xcc00ffc10000, 0x000000000000, &ra, &rb),
    ARITHMETIC(0xcc00f2c10000, 0x000002000000, &ra, &rb, &if_log_set_5),
    ARITHMETIC(0xcc00e0c10000, 0x000000000000, &ra, &rb, &if_add_nz, &target),
    FORM(PLAIN, 0xfc00ffc10000, 0x300000000000, &zero, &ra, &rb),
    FORM(PLAIN, 0xfc00f2c10000, 0x300002000000, &zero, &ra, &rb, &if_log_set_5),
    FORM(PLAIN, 0xfc00e0c10000, 0x300000000000, &zero, &ra, &rb, &if_add_nz, &target),
};

static const dpu_layout safe_add_immediate_forms[] = {
    FORM(PLAIN, 0xcc03ff000000, 0x000000000000, &sc, &sa, &immediate_s17),
};

static const dpu_layout safe_add_register_forms[] = {
    EXCEPT(field_b_is_high, PLAIN, 0xcc00ffc10000, 0x000000000000, &sc, &sa_in_b, &sb),
};

static const dpu_layout wide_to_zero_forms[] = {
    FORM(PLAIN, 0xff6000010000, 0x000000000000, &zero, &ra_in_b, &immediate_u32_to_zero),
};

static const dpu_layout wide_to_pair_forms[] = {
    FORM(SIGNED, 0xe0e000010000, 0x008000000000, &dc, &ra_in_b, &immediate_u32_to_pair),
    FORM(UNSIGNED, 0xe0e000010000, 0x000000000000, &dc, &ra_in_b, &immediate_u32_to_pair),
};

static const dpu_layout wide_and_forms[] = {
    FORM(PLAIN, 0xf00300000000, 0x000000000000, &rc, &ra_writable, &immediate_u32),
};

static const dpu_layout logic_immediate_forms[] = {
    LOGIC(0xf003f2000000, 0x000002000000, &ra, &immediate_s24, &if_log_set),
    LOGIC(0xf003f0000000, 0x000000000000, &ra, &immediate_s8, &if_log_nz, &target),
    LOGIC(0xf003ff000000, 0x000000000000, &ra, &immediate_s24, &if_false),
    FORM(PLAIN, 0xec03f2000000, 0x0c0002000000, &zero, &ra, &immediate_s28, &if_log_set),
    FORM(PLAIN, 0xec03f0000000, 0x0c0000000000, &zero, &ra, &immediate_s12, &if_log_nz, &target),
    FORM(PLAIN, 0xec03ff000000, 0x0c0000000000, &zero, &ra, &immediate_s28, &if_false),
};

static const dpu_layout logic_register_forms[] = {
    LOGIC(0xf000fff10000, 0x000000000000, &ra, &rb),
    LOGIC(0xf000f2f10000, 0x000002000000, &ra, &rb, &if_log_set),
    LOGIC(0xf000f0f10000, 0x000000000000, &ra, &rb, &if_log_nz, &target),
    FORM(PLAIN, 0xec00fff10000, 0x0c0000000000, &zero, &ra, &rb),
    FORM(PLAIN, 0xec00f2f10000, 0x0c0002000000, &zero, &ra, &rb, &if_log_set),
    FORM(PLAIN, 0xec00f0f10000, 0x0c0000000000, &zero, &ra, &rb, &if_log_nz, &target),
};

static const dpu_layout wide_and_constant_forms[] = {
    FORM(SIGNED, 0xf0e300000000, 0x008000000000, &dc, &ra, &immediate_u32),
    FORM(UNSIGNED, 0xf0e300000000, 0x000000000000, &dc, &ra, &immediate_u32),
};

static const dpu_layout shift_immediate_forms[] = {
    LOGIC(0xf003ef0f0000, 0x000000000000, &ra, &shift),
    LOGIC(0xf003c20f0000, 0x000002000000, &ra, &shift, &if_log_set),
    LOGIC(0xf003c00f0000, 0x000000000000, &ra, &shift, &if_imm_shift_nz, &target),
    FORM(PLAIN, 0xec03ef0f0000, 0x0c0000000000, &zero, &ra, &shift),
    FORM(PLAIN, 0xec03c20f0000, 0x0c0002000000, &zero, &ra, &shift, &if_log_set),
    FORM(PLAIN, 0xec03c00f0000, 0x0c0000000000, &zero, &ra, &shift, &if_imm_shift_nz, &target),
};

static const dpu_layout shift_register_forms[] = {
    LOGIC(0xf000fff10000, 0x000000000000, &ra, &rb),
    LOGIC(0xf000d2f10000, 0x000002000000, &ra, &rb, &if_log_set),
    LOGIC(0xf000d0f10000, 0x000000000000, &ra, &rb, &if_shift_nz, &target),
    FORM(PLAIN, 0xec00fff10000, 0x0c0000000000, &zero, &ra, &rb),
    FORM(PLAIN, 0xec00d2f10000, 0x0c0002000000, &zero, &ra, &rb, &if_log_set),
    FORM(PLAIN, 0xec00d0f10000, 0x0c0000000000, &zero, &ra, &rb, &if_shift_nz, &target),
};

static const dpu_layout boot_forms[] = {
    FORM(PLAIN, 0xfd83e0000000, 0x000000000000, &ra, &immediate_s8, &if_boot, &target),
};

static const dpu_layout call_immediate_forms[] = {
    FORM(PLAIN, 0xf003ff000000, 0x000000000000, &rc, &ra, &immediate_u24),
    FORM(PLAIN, 0xec03ff000000, 0x0c0000000000, &zero, &ra, &immediate_u28),
};

static const dpu_layout call_register_forms[] = {
    FORM(PLAIN, 0xf000fff10000, 0x000000000000, &rc, &ra, &rb),
    FORM(PLAIN, 0xec00fff10000, 0x0c0000000000, &zero, &ra, &rb),
};

static const dpu_layout count_forms[] = {
    LOGIC(0xf003ff700000, 0x000000000000, &ra),
    LOGIC(0xf003f2700000, 0x000002000000, &ra, &if_log_set),
    LOGIC(0xf003f0700000, 0x000000000000, &ra, &if_count_nz, &target),
    FORM(PLAIN, 0xec03ff700000, 0x0c0000000000, &zero, &ra),
    FORM(PLAIN, 0xec03f2700000, 0x0c0002000000, &zero, &ra, &if_log_set),
    FORM(PLAIN, 0xec03f0700000, 0x0c0000000000, &zero, &ra, &if_count_nz, &target),
};

static const dpu_layout clr_run_forms[] = {
    FORM(PLAIN, 0xff83e0000000, 0x000000000000, &ra, &immediate_s8, &if_boot, &target),
};

static const dpu_layout cmpb4_register_forms[] = {
    LOGIC(0xf000cf010000, 0x000000000000, &ra, &rb),
    LOGIC(0xf000c2010000, 0x000002000000, &ra, &rb, &if_log_set),
    LOGIC(0xf000c0010000, 0x000000000000, &ra, &rb, &if_log_nz, &target),
    FORM(PLAIN, 0xec00cf010000, 0x0c0000000000, &zero, &ra, &rb),
    FORM(PLAIN, 0xec00c2010000, 0x0c0002000000, &zero, &ra, &rb, &if_log_set),
    FORM(PLAIN, 0xec00c0010000, 0x0c0000000000, &zero, &ra, &rb, &if_log_nz, &target),
};

static const dpu_layout div_step_forms[] = {
    FORM(PLAIN, 0xe000e0010000, 0x000000000000, &dc_whole, &ra, &db, &shift, &if_div, &target),
};

static const dpu_layout sign_extension_forms[] = {
    LOGIC_SIGNED(0xf003ff700000, 0x000000000000, &ra),
    LOGIC_SIGNED(0xf003f2700000, 0x000002000000, &ra, &if_log_set),
    LOGIC_SIGNED(0xf003f0700000, 0x000000000000, &ra, &if_log_nz, &target),
    FORM(PLAIN, 0xec03ff700000, 0x0c0000000000, &zero, &ra),
    FORM(PLAIN, 0xec03f2700000, 0x0c0002000000, &zero, &ra, &if_log_set),
    FORM(PLAIN, 0xec03f0700000, 0x0c0000000000, &zero, &ra, &if_log_nz, &target),
};

static const dpu_layout zero_extension_forms[] = {
    LOGIC_UNSIGNED(0xf003ff700000, 0x000000000000, &ra),
    LOGIC_UNSIGNED(0xf003f2700000, 0x000002000000, &ra, &if_log_set),
    LOGIC_UNSIGNED(0xf003f0700000, 0x000000000000, &ra, &if_log_nz, &target),
    FORM(PLAIN, 0xec03ff700000, 0x0c0000000000, &zero, &ra),
    FORM(PLAIN, 0xec03f2700000, 0x0c0002000000, &zero, &ra, &if_log_set),
    FORM(PLAIN, 0xec03f0700000, 0x0c0000000000, &zero, &ra, &if_log_nz, &target),
};

static const dpu_layout fault_forms[] = {
    FORM(PLAIN, 0xffffef000000, 0x000000000000, &immediate_s24),
};

static const dpu_layout signed_load_forms[] = {
    FORM(PLAIN, 0xf003f7000000, 0x000000000000, &endian, &rc, &ra, &offset_s24),
    FORM(PLAIN, 0xf003f7000000, 0x000010000000, &endian, &rc, &sa, &offset_s24),
    FORM(SIGNED, 0xf083f7000000, 0x008020000000, &endian, &dc, &ra, &offset_s24),
};

static const dpu_layout unsigned_load_forms[] = {
    FORM(PLAIN, 0xf003f7000000, 0x000000000000, &endian, &rc, &ra, &offset_s24),
    FORM(PLAIN, 0xf003f7000000, 0x000010000000, &endian, &rc, &sa, &offset_s24),
    FORM(UNSIGNED, 0xf083f7000000, 0x000020000000, &endian, &dc, &ra, &offset_s24),
};

static const dpu_layout ld_forms[] = {
    FORM(PLAIN, 0xf003f6000000, 0x000000000000, &endian, &dc_whole, &ra, &offset_s24),
    FORM(PLAIN, 0xf003f6000000, 0x000010000000, &endian, &dc_whole, &sa, &offset_s24),
};

static const dpu_layout dma_forms[] = {
    FORM(PLAIN, 0xff800000ffff, 0x000000000000, &ra, &rb, &dma_length),
};

static const dpu_layout shift_and_add_forms[] = {
    LOGIC(0xf000ef010000, 0x000000000000, &rb, &ra, &shift),
    LOGIC(0xf000e0010000, 0x000000000000, &rb, &ra, &shift, &if_div_nz, &target),
    FORM(PLAIN, 0xec00ef010000, 0x0c0000000000, &zero, &rb, &ra, &shift),
    FORM(PLAIN, 0xec00e0010000, 0x0c0000000000, &zero, &rb, &ra, &shift, &if_div_nz, &target),
};

static const dpu_layout lw_forms[] = {
    FORM(PLAIN, 0xf003f6000000, 0x000000000000, &endian, &rc, &ra, &offset_s24),
    FORM(PLAIN, 0xf003f6000000, 0x000010000000, &endian, &rc, &sa, &offset_s24),
    FORM(SIGNED, 0xf083f6000000, 0x008020000000, &endian, &dc, &ra, &offset_s24),
    FORM(UNSIGNED, 0xf083f6000000, 0x000020000000, &endian, &dc, &ra, &offset_s24),
};

static const dpu_layout movd_forms[] = {
    FORM(PLAIN, 0xe07cf0010000, 0x000000000000, &dc_whole, &db, &if_true_false, &target),
};

static const dpu_layout signed_multiply_forms[] = {
    ARITHMETIC_SIGNED(0xcc002ff10000, 0x000000000000, &ra, &rb),
    ARITHMETIC_SIGNED(0xcc0022f10000, 0x000002000000, &ra, &rb, &if_log_set),
    ARITHMETIC_SIGNED(0xcc0020f10000, 0x000000000000, &ra, &rb, &if_mul_nz, &target),
    FORM(PLAIN, 0xfc002ff10000, 0x300000000000, &zero, &ra, &rb),
    FORM(PLAIN, 0xfc0022f10000, 0x300002000000, &zero, &ra, &rb, &if_log_set),
    FORM(PLAIN, 0xfc0020f10000, 0x300000000000, &zero, &ra, &rb, &if_mul_nz, &target),
};

static const dpu_layout mul_step_forms[] = {
    EXCEPT(ra_is_zero, PLAIN, 0xe000e0010000, 0x000000000000, &dc_whole, &ra, &db, &shift, &if_boot, &target),
};

static const dpu_layout unsigned_multiply_forms[] = {
    ARITHMETIC_UNSIGNED(0xcc002ff10000, 0x000000000000, &ra, &rb),
    ARITHMETIC_UNSIGNED(0xcc0022f10000, 0x000002000000, &ra, &rb, &if_log_set),
    ARITHMETIC_UNSIGNED(0xcc0020f10000, 0x000000000000, &ra, &rb, &if_mul_nz, &target),
    FORM(PLAIN, 0xfc002ff10000, 0x300000000000, &zero, &ra, &rb),
    FORM(PLAIN, 0xfc0022f10000, 0x300002000000, &zero, &ra, &rb, &if_log_set),
    FORM(PLAIN, 0xfc0020f10000, 0x300000000000, &zero, &ra, &rb, &if_mul_nz, &target),
};

static const dpu_layout nop_forms[] = {
    FORM(PLAIN, 0xffffff0fffff, 0x000000000000, NULL),
};

static const dpu_layout read_run_forms[] = {
    FORM(PLAIN, 0xff83f0000000, 0x000000000000, &ra, &immediate_s8, &if_boot, &target),
};

static const dpu_layout release_forms[] = {
    FORM(PLAIN, 0xfc0383000000, 0x000000000000, &ra, &immediate_s16, &if_release, &target),
};

static const dpu_layout rsub_register_forms[] = {
    ARITHMETIC(0xcc00ffc10000, 0x000000000000, &ra, &rb),
    ARITHMETIC(0xcc00f2c10000, 0x000002000000, &ra, &rb, &if_sub_set),
    ARITHMETIC(0xcc00e0c10000, 0x000000000000, &ra, &rb, &if_sub_nz, &target),
    FORM(PLAIN, 0xfc00ffc10000, 0x300000000000, &zero, &ra, &rb),
    FORM(PLAIN, 0xfc00f2c10000, 0x300002000000, &zero, &ra, &rb, &if_sub_set),
    FORM(PLAIN, 0xfc00e0c10000, 0x300000000000, &zero, &ra, &rb, &if_sub_nz, &target),
};

static const dpu_layout sats_forms[] = {
    LOGIC(0xf003ffc00000, 0x000000000000, &ra),
    LOGIC(0xf003f2c00000, 0x000002000000, &ra, &if_log_set),
    LOGIC(0xf003f0c00000, 0x000000000000, &ra, &if_log_nz, &target),
    FORM(PLAIN, 0xec03ffc00000, 0x0c0000000000, &zero, &ra),
    FORM(PLAIN, 0xec03f2c00000, 0x0c0002000000, &zero, &ra, &if_log_set),
    FORM(PLAIN, 0xec03f0c00000, 0x0c0000000000, &zero, &ra, &if_log_nz, &target),
};

static const dpu_layout sb_immediate_forms[] = {
    FORM(PLAIN, 0xfc03f6000000, 0x000000000000, &endian, &ra, &offset_s12, &stored_s8),
    FORM(PLAIN, 0xfc03f6000000, 0x000010000000, &endian, &sa, &offset_s12, &stored_s8),
};

static const dpu_layout store_register_forms[] = {
    FORM(PLAIN, 0xfc00d6010000, 0x000000000000, &endian, &ra, &store_offset_s24, &rb),
    FORM(PLAIN, 0xfc00d6010000, 0x000010000000, &endian, &sa, &store_offset_s24, &rb),
};

static const dpu_layout sb_id_forms[] = {
    FORM(PLAIN, 0xfc03e6000000, 0x000000000000, &endian, &ra, &offset_s12, &stored_s8),
};

static const dpu_layout store_immediate_forms[] = {
    FORM(PLAIN, 0xfc03f6000000, 0x000000000000, &endian, &ra, &offset_s12, &stored_s16),
    FORM(PLAIN, 0xfc03f6000000, 0x000010000000, &endian, &sa, &offset_s12, &stored_s16),
};

static const dpu_layout sd_register_forms[] = {
    FORM(PLAIN, 0xfc00d6010000, 0x000000000000, &endian, &ra, &store_offset_s24, &db),
    FORM(PLAIN, 0xfc00d6010000, 0x000010000000, &endian, &sa, &store_offset_s24, &db),
};

static const dpu_layout store_id_forms[] = {
    FORM(PLAIN, 0xfc03e6000000, 0x000000000000, &endian, &ra, &offset_s12, &stored_s16),
};

static const dpu_layout stop_forms[] = {
    FORM(PLAIN, 0xffffe0000000, 0x000000000000, &if_boot, &target),
};

static const dpu_layout wide_first_forms[] = {
    FORM(PLAIN, 0xf00300000000, 0x000000000000, &rc, &immediate_u32, &ra),
};

static const dpu_layout sub_immediate_first_forms[] = {
    ARITHMETIC(0xcc03f2000000, 0x000002000000, &immediate_s24, &ra, &if_sub_set),
    ARITHMETIC(0xcc03e0000000, 0x000000000000, &immediate_s8, &ra, &if_sub_nz, &target),
    ARITHMETIC(0xcc03ff000000, 0x000000000000, &immediate_s24, &ra, &if_false),
    FORM(PLAIN, 0xfc03f2000000, 0x300002000000, &zero, &immediate_s27, &ra, &if_sub_set),
    FORM(PLAIN, 0xfc03e0000000, 0x300000000000, &zero, &immediate_s11, &ra, &if_sub_nz, &target),
    FORM(PLAIN, 0xfc03ff000000, 0x300000000000, &zero, &immediate_s27, &ra, &if_false),
};

static const dpu_layout sub_immediate_forms[] = {
    ARITHMETIC(0xcc03a0000000, 0x000000000000, &ra, &immediate_s24, &if_ext_sub_set),
    ARITHMETIC(0xcc03e0000000, 0x000000000000, &ra, &immediate_s8, &if_sub_nz_6, &target),
    ARITHMETIC(0xcc03ff000000, 0x000000000000, &ra, &immediate_s24, &if_false),
    FORM(PLAIN, 0xfc03a0000000, 0x300000000000, &zero, &ra, &immediate_s27, &if_ext_sub_set),
    FORM(PLAIN, 0xfc03e0000000, 0x300000000000, &zero, &ra, &immediate_s11, &if_sub_nz_6, &target),
    FORM(PLAIN, 0xfc03ff000000, 0x300000000000, &zero, &ra, &immediate_s27, &if_false),
};

static const dpu_layout sub_register_forms[] = {
    ARITHMETIC(0xcc00ffc10000, 0x000000000000, &ra, &rb),
    ARITHMETIC(0xcc00a0c10000, 0x000000000000, &ra, &rb, &if_ext_sub_set),
    ARITHMETIC(0xcc00e0c10000, 0x000000000000, &ra, &rb, &if_sub_nz_6, &target),
    FORM(PLAIN, 0xfc00ffc10000, 0x300000000000, &zero, &ra, &rb),
    FORM(PLAIN, 0xfc00a0c10000, 0x300000000000, &zero, &ra, &rb, &if_ext_sub_set),
    FORM(PLAIN, 0xfc00e0c10000, 0x300000000000, &zero, &ra, &rb, &if_sub_nz_6, &target),
};

static const dpu_layout safe_sub_immediate_forms[] = {
    FORM(PLAIN, 0xcc03bf000000, 0x000000000000, &sc, &sa, &immediate_s17),
};

static const dpu_layout wide_first_to_zero_forms[] = {
    FORM(PLAIN, 0xff6000010000, 0x000000000000, &zero, &immediate_u32_to_zero, &ra_in_b),
};

static const dpu_layout tell_forms[] = {
    FORM(PLAIN, 0xff83ff000000, 0x000000000000, &ra_writable, &offset_s24),
};

static const dpu_layout time_forms[] = {
    EXCEPT(field_b_is_high, PLAIN, 0xcc7c3ff10000, 0x000000000000, &rc_arithmetic),
    EXCEPT(field_b_is_high, PLAIN, 0xcc7c30f10000, 0x000000000000, &rc_arithmetic, &if_true, &target),
    EXCEPT(field_b_is_high, PLAIN, 0xfc7c3ff10000, 0x300000000000, &zero),
    EXCEPT(field_b_is_high, PLAIN, 0xfc7c30f10000, 0x300000000000, &zero, &if_true, &target),
    EXCEPT(field_b_is_high, SIGNED, 0xccfc3ff10000, 0x408000000000, &dc_arithmetic),
    EXCEPT(field_b_is_high, SIGNED, 0xccfc30f10000, 0x408000000000, &dc_arithmetic, &if_true, &target),
    EXCEPT(field_b_is_high, UNSIGNED, 0xccfc3ff10000, 0x400000000000, &dc_arithmetic),
    EXCEPT(field_b_is_high, UNSIGNED, 0xccfc30f10000, 0x400000000000, &dc_arithmetic, &if_true, &target),
};

static const dpu_layout time_cfg_forms[] = {
    ARITHMETIC(0xcc7c3ff10000, 0x000000000000, &rb),
    ARITHMETIC(0xcc7c30f10000, 0x000000000000, &rb, &if_true, &target),
    FORM(PLAIN, 0xfc7c3ff10000, 0x300000000000, &zero, &rb),
    FORM(PLAIN, 0xfc7c30f10000, 0x300000000000, &zero, &rb, &if_true, &target),
};

#define FAMILY(opcode, source, bits, layouts) \
    {DPU_##opcode, DPU_SOURCE_##source, bits, layouts, sizeof(layouts) / sizeof *(layouts)}

const dpu_family dpu_families[] = {
    FAMILY(ACQUIRE, ANY, 0x7c0380000000, acquire_forms),
    FAMILY(ADD, IMMEDIATE, 0x0c0300000000, add_immediate_forms),
    FAMILY(ADD, IMMEDIATE, 0x000300000000, wide_forms),
    FAMILY(ADD, IMMEDIATE, 0x606000000000, wide_to_zero_forms),
    FAMILY(ADD, IMMEDIATE, 0x006000000000, wide_to_pair_forms),
    FAMILY(ADD, IMMEDIATE, 0x0c0310000000, safe_add_immediate_forms),
    FAMILY(ADD, REGISTER, 0x0c0000c00000, add_register_forms),
    FAMILY(ADD, REGISTER, 0x0c0010c00000, safe_add_register_forms),
    FAMILY(ADDC, IMMEDIATE, 0x0c0320000000, add_immediate_forms),
    FAMILY(ADDC, IMMEDIATE, 0x100300000000, wide_forms),
    FAMILY(ADDC, IMMEDIATE, 0x616000000000, wide_to_zero_forms),
    FAMILY(ADDC, REGISTER, 0x0c0020c00000, add_register_forms),
    FAMILY(AND, IMMEDIATE, 0x8003a0000000, logic_immediate_forms),
    FAMILY(AND, IMMEDIATE, 0x500300000000, wide_and_forms),
    FAMILY(AND, IMMEDIATE, 0x656000000000, wide_to_zero_forms),
    FAMILY(AND, IMMEDIATE, 0x206000000000, wide_to_pair_forms),
    FAMILY(AND, IMMEDIATE, 0x506300000000, wide_and_constant_forms),
    FAMILY(AND, REGISTER, 0x8000c0a00000, logic_register_forms),
    FAMILY(ANDN, IMMEDIATE, 0x8003c0000000, logic_immediate_forms),
    FAMILY(ANDN, REGISTER, 0x8000c0c00000, logic_register_forms),
    FAMILY(ASR, IMMEDIATE, 0x800340080000, shift_immediate_forms),
    FAMILY(ASR, REGISTER, 0x8000d0800000, shift_register_forms),
    FAMILY(BOOT, ANY, 0x7d8320000000, boot_forms),
    FAMILY(CALL, IMMEDIATE, 0x800300000000, call_immediate_forms),
    FAMILY(CALL, REGISTER, 0x8000c0000000, call_register_forms),
    FAMILY(CAO, ANY, 0x800330000000, count_forms),
    FAMILY(CLO, ANY, 0x800330100000, count_forms),
    FAMILY(CLR_RUN, ANY, 0x7c8320000000, clr_run_forms),
    FAMILY(CLS, ANY, 0x800330200000, count_forms),
    FAMILY(CLZ, ANY, 0x800330300000, count_forms),
    FAMILY(CMPB4, REGISTER, 0x800080000000, cmpb4_register_forms),
    FAMILY(DIV_STEP, ANY, 0x800060010000, div_step_forms),
    FAMILY(EXTSB, ANY, 0x800330500000, sign_extension_forms),
    FAMILY(EXTSH, ANY, 0x800330700000, sign_extension_forms),
    FAMILY(EXTUB, ANY, 0x800330400000, zero_extension_forms),
    FAMILY(EXTUH, ANY, 0x800330600000, zero_extension_forms),
    FAMILY(FAULT, ANY, 0x7e6320000000, fault_forms),
    FAMILY(HASH, IMMEDIATE, 0x800310000000, logic_immediate_forms),
    FAMILY(HASH, REGISTER, 0x8000c0100000, logic_register_forms),
    FAMILY(LBS, ANY, 0x700341000000, signed_load_forms),
    FAMILY(LBU, ANY, 0x700340000000, unsigned_load_forms),
    FAMILY(LD, ANY, 0x700346000000, ld_forms),
    FAMILY(LDMA, ANY, 0x700000000000, dma_forms),
    FAMILY(LDMAI, ANY, 0x700000000001, dma_forms),
    FAMILY(LHS, ANY, 0x700343000000, signed_load_forms),
    FAMILY(LHU, ANY, 0x700342000000, unsigned_load_forms),
    FAMILY(LSL, IMMEDIATE, 0x800340040000, shift_immediate_forms),
    FAMILY(LSL, REGISTER, 0x8000d0400000, shift_register_forms),
    FAMILY(LSL1, IMMEDIATE, 0x800340060000, shift_immediate_forms),
    FAMILY(LSL1, REGISTER, 0x8000d0600000, shift_register_forms),
    FAMILY(LSL1X, IMMEDIATE, 0x800340070000, shift_immediate_forms),
    FAMILY(LSL1X, REGISTER, 0x8000d0700000, shift_register_forms),
    FAMILY(LSL_ADD, ANY, 0x800040000000, shift_and_add_forms),
    FAMILY(LSL_SUB, ANY, 0x800060000000, shift_and_add_forms),
    FAMILY(LSLX, IMMEDIATE, 0x800340050000, shift_immediate_forms),
    FAMILY(LSLX, REGISTER, 0x8000d0500000, shift_register_forms),
    FAMILY(LSR, IMMEDIATE, 0x8003400c0000, shift_immediate_forms),
    FAMILY(LSR, REGISTER, 0x8000d0c00000, shift_register_forms),
    FAMILY(LSR1, IMMEDIATE, 0x8003400e0000, shift_immediate_forms),
    FAMILY(LSR1, REGISTER, 0x8000d0e00000, shift_register_forms),
    FAMILY(LSR1X, IMMEDIATE, 0x8003400f0000, shift_immediate_forms),
    FAMILY(LSR1X, REGISTER, 0x8000d0f00000, shift_register_forms),
    FAMILY(LSR_ADD, ANY, 0x800020000000, shift_and_add_forms),
    FAMILY(LSRX, IMMEDIATE, 0x8003400d0000, shift_immediate_forms),
    FAMILY(LSRX, REGISTER, 0x8000d0d00000, shift_register_forms),
    FAMILY(LW, ANY, 0x700344000000, lw_forms),
    FAMILY(MOVD, ANY, 0x806020010000, movd_forms),
    FAMILY(MUL_SH_SH, REGISTER, 0x0c0000700000, signed_multiply_forms),
    FAMILY(MUL_SH_SL, REGISTER, 0x0c0000600000, signed_multiply_forms),
    FAMILY(MUL_SH_UH, REGISTER, 0x0c0000b00000, signed_multiply_forms),
    FAMILY(MUL_SH_UL, REGISTER, 0x0c0000a00000, signed_multiply_forms),
    FAMILY(MUL_SL_SH, REGISTER, 0x0c0000500000, signed_multiply_forms),
    FAMILY(MUL_SL_SL, REGISTER, 0x0c0000400000, signed_multiply_forms),
    FAMILY(MUL_SL_UH, REGISTER, 0x0c0000900000, signed_multiply_forms),
    FAMILY(MUL_SL_UL, REGISTER, 0x0c0000800000, signed_multiply_forms),
    FAMILY(MUL_STEP, ANY, 0x800040010000, mul_step_forms),
    FAMILY(MUL_UH_UH, REGISTER, 0x0c0000300000, unsigned_multiply_forms),
    FAMILY(MUL_UH_UL, REGISTER, 0x0c0000200000, unsigned_multiply_forms),
    FAMILY(MUL_UL_UH, REGISTER, 0x0c0000100000, unsigned_multiply_forms),
    FAMILY(MUL_UL_UL, REGISTER, 0x0c0000000000, unsigned_multiply_forms),
    FAMILY(NAND, IMMEDIATE, 0x8003f0000000, logic_immediate_forms),
    FAMILY(NAND, REGISTER, 0x8000c0f00000, logic_register_forms),
    FAMILY(NOP, ANY, 0x7c6300000000, nop_forms),
    FAMILY(NOR, IMMEDIATE, 0x8003e0000000, logic_immediate_forms),
    FAMILY(NOR, REGISTER, 0x8000c0e00000, logic_register_forms),
    FAMILY(NXOR, IMMEDIATE, 0x800390000000, logic_immediate_forms),
    FAMILY(NXOR, REGISTER, 0x8000c0900000, logic_register_forms),
    FAMILY(OR, IMMEDIATE, 0x8003b0000000, logic_immediate_forms),
    FAMILY(OR, IMMEDIATE, 0x600300000000, wide_forms),
    FAMILY(OR, IMMEDIATE, 0x666000000000, wide_to_zero_forms),
    FAMILY(OR, IMMEDIATE, 0x406000000000, wide_to_pair_forms),
    FAMILY(OR, REGISTER, 0x8000c0b00000, logic_register_forms),
    FAMILY(ORN, IMMEDIATE, 0x8003d0000000, logic_immediate_forms),
    FAMILY(ORN, REGISTER, 0x8000c0d00000, logic_register_forms),
    FAMILY(READ_RUN, ANY, 0x7c0330000000, read_run_forms),
    FAMILY(RELEASE, ANY, 0x7c0380000000, release_forms),
    FAMILY(RESUME, ANY, 0x7d0320000000, boot_forms),
    FAMILY(ROL, IMMEDIATE, 0x800340020000, shift_immediate_forms),
    FAMILY(ROL, REGISTER, 0x8000d0200000, shift_register_forms),
    FAMILY(ROL_ADD, ANY, 0x800000000000, shift_and_add_forms),
    FAMILY(ROR, IMMEDIATE, 0x8003400a0000, shift_immediate_forms),
    FAMILY(ROR, REGISTER, 0x8000d0a00000, shift_register_forms),
    FAMILY(RSUB, REGISTER, 0x0c0040c00000, rsub_register_forms),
    FAMILY(RSUBC, REGISTER, 0x0c0060c00000, rsub_register_forms),
    FAMILY(SATS, ANY, 0x800320000000, sats_forms),
    FAMILY(SB, IMMEDIATE, 0x7c0340000000, sb_immediate_forms),
    FAMILY(SB, REGISTER, 0x7c0040000000, store_register_forms),
    FAMILY(SB_ID, ANY, 0x7c0360000000, sb_id_forms),
    FAMILY(SD, IMMEDIATE, 0x7c0346000000, store_immediate_forms),
    FAMILY(SD, REGISTER, 0x7c0046010000, sd_register_forms),
    FAMILY(SD_ID, ANY, 0x7c0366000000, store_id_forms),
    FAMILY(SDMA, ANY, 0x700000000002, dma_forms),
    FAMILY(SH, IMMEDIATE, 0x7c0342000000, store_immediate_forms),
    FAMILY(SH, REGISTER, 0x7c0042000000, store_register_forms),
    FAMILY(SH_ID, ANY, 0x7c0362000000, store_id_forms),
    FAMILY(STOP, ANY, 0x7ef320000000, stop_forms),
    FAMILY(SUB, IMMEDIATE, 0x0c0380000000, sub_immediate_forms),
    FAMILY(SUB, IMMEDIATE, 0x0c0390000000, safe_sub_immediate_forms),
    FAMILY(SUB, IMMEDIATE_FIRST, 0x0c0340000000, sub_immediate_first_forms),
    FAMILY(SUB, IMMEDIATE_FIRST, 0x200300000000, wide_first_forms),
    FAMILY(SUB, IMMEDIATE_FIRST, 0x626000000000, wide_first_to_zero_forms),
    FAMILY(SUB, REGISTER, 0x0c0080c00000, sub_register_forms),
    FAMILY(SUB, REGISTER, 0x0c0050c00000, safe_add_register_forms),
    FAMILY(SUBC, IMMEDIATE, 0x0c03a0000000, sub_immediate_forms),
    FAMILY(SUBC, IMMEDIATE_FIRST, 0x0c0360000000, sub_immediate_first_forms),
    FAMILY(SUBC, IMMEDIATE_FIRST, 0x300300000000, wide_first_forms),
    FAMILY(SUBC, IMMEDIATE_FIRST, 0x636000000000, wide_first_to_zero_forms),
    FAMILY(SUBC, REGISTER, 0x0c00a0c00000, sub_register_forms),
    FAMILY(SW, IMMEDIATE, 0x7c0344000000, store_immediate_forms),
    FAMILY(SW, REGISTER, 0x7c0044000000, store_register_forms),
    FAMILY(SW_ID, ANY, 0x7c0364000000, store_id_forms),
    FAMILY(SWAPD, ANY, 0x8060a0010000, movd_forms),
    FAMILY(TELL, ANY, 0x7c0300000000, tell_forms),
    FAMILY(TIME, ANY, 0x0c6020800000, time_forms),
    FAMILY(TIME_CFG, ANY, 0x0c6420800000, time_cfg_forms),
    FAMILY(XOR, IMMEDIATE, 0x800380000000, logic_immediate_forms),
    FAMILY(XOR, IMMEDIATE, 0x400300000000, wide_forms),
    FAMILY(XOR, IMMEDIATE, 0x646000000000, wide_to_zero_forms),
    FAMILY(XOR, REGISTER, 0x8000c0800000, logic_register_forms),
};

const size_t dpu_family_count = sizeof dpu_families / sizeof *dpu_families;
