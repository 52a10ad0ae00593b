/* The codes of the conditions. A code means different things in different classes of instructions. */
#include "dpu/isa/conditions.h"

#define CODE(code, name) [code] = {true, DPU_IF_##name}
#define ZERO_TESTS(base)                                                                     \
    CODE((base) + 1, TRUE), CODE((base) + 2, Z), CODE((base) + 3, NZ), CODE((base) + 4, XZ), \
        CODE((base) + 5, XNZ)
#define SIGN_TESTS(base) CODE((base) + 8, PL), CODE((base) + 9, MI)
#define SOURCE_TESTS(base) \
    CODE((base) + 12, SZ), CODE((base) + 13, SNZ), CODE((base) + 14, SPL), CODE((base) + 15, SMI)
#define PARITY_TESTS(base) \
    CODE((base) + 24, E), CODE((base) + 25, O), CODE((base) + 30, SE), CODE((base) + 31, SO)
#define SET_TESTS(base) \
    CODE((base) + 6, Z), CODE((base) + 7, NZ), CODE((base) + 10, XZ), CODE((base) + 11, XNZ)
#define COMPARISONS(base)                                                                                 \
    CODE((base) + 18, OV), CODE((base) + 19, NOV), CODE((base) + 20, LTU), CODE((base) + 21, GEU),        \
        CODE((base) + 22, LTS), CODE((base) + 23, GES), CODE((base) + 24, LES), CODE((base) + 25, GTS),   \
        CODE((base) + 26, LEU), CODE((base) + 27, GTU), CODE((base) + 28, XLES), CODE((base) + 29, XGTS), \
        CODE((base) + 30, XLEU), CODE((base) + 31, XGTU)

const dpu_condition_class dpu_acquire_conditions = {{CODE(1, TRUE), CODE(2, Z), CODE(3, NZ)}};
const dpu_condition_class dpu_add_nz_conditions = {
    {ZERO_TESTS(0), SIGN_TESTS(0), SOURCE_TESTS(0), CODE(18, OV), CODE(19, NOV), CODE(20, C), CODE(21, NC),
     CODE(22, NC5), CODE(23, NC6), CODE(24, NC7), CODE(25, NC8), CODE(26, NC9), CODE(27, NC10),
     CODE(28, NC11), CODE(29, NC12), CODE(30, NC13), CODE(31, NC14)}};
const dpu_condition_class dpu_boot_conditions = {{CODE(0, FALSE), ZERO_TESTS(0), SOURCE_TESTS(0)}};
const dpu_condition_class dpu_count_nz_conditions = {
    {ZERO_TESTS(0), CODE(8, MAX), CODE(9, NMAX), SOURCE_TESTS(0)}};
const dpu_condition_class dpu_div_conditions = {{CODE(0, FALSE), CODE(1, TRUE), SOURCE_TESTS(0)}};
const dpu_condition_class dpu_div_nz_conditions = {{CODE(1, TRUE), SOURCE_TESTS(0)}};
const dpu_condition_class dpu_ext_sub_set_conditions = {
    {SET_TESTS(0), ZERO_TESTS(32), SIGN_TESTS(32), SOURCE_TESTS(32), COMPARISONS(32)}};
const dpu_condition_class dpu_false_conditions = {{CODE(0, FALSE)}};
const dpu_condition_class dpu_imm_shift_nz_conditions = {
    {ZERO_TESTS(0), SIGN_TESTS(0), SOURCE_TESTS(0), PARITY_TESTS(0)}};
const dpu_condition_class dpu_log_nz_conditions = {{ZERO_TESTS(0), SIGN_TESTS(0), SOURCE_TESTS(0)}};
const dpu_condition_class dpu_log_set_conditions = {{SET_TESTS(0)}};
const dpu_condition_class dpu_mul_nz_conditions = {
    {ZERO_TESTS(0), SOURCE_TESTS(0), CODE(30, SMALL), CODE(31, LARGE)}};
const dpu_condition_class dpu_release_conditions = {{CODE(0, NZ)}};
const dpu_condition_class dpu_shift_nz_conditions = {
    {ZERO_TESTS(0), SIGN_TESTS(0), SOURCE_TESTS(0), PARITY_TESTS(0), CODE(28, NSH32), CODE(29, SH32)}};
const dpu_condition_class dpu_sub_nz_conditions = {
    {ZERO_TESTS(0), SIGN_TESTS(0), SOURCE_TESTS(0), COMPARISONS(0)}};
const dpu_condition_class dpu_sub_set_conditions = {{SET_TESTS(0)}};
const dpu_condition_class dpu_true_conditions = {{CODE(1, TRUE)}};
const dpu_condition_class dpu_true_false_conditions = {{CODE(0, FALSE), CODE(1, TRUE)}};
