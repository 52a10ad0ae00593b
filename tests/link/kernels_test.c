/* C that clang has compiled gives the host's results on both chips. */
#include "tests/link/device/kernels.h"
#include "tests/link/rig.h"

enum { ROUNDS = 150 };

#define AS_ROW(name) {#name, name},

static const struct {
    const char *name;
    kernel *on_host;
} kernels[] = {KERNELS(AS_ROW)};

static void kernels_agree_with_the_host(void **state)
{
    rig dpu;
    rig_open(&dpu, *state);
    const linker_image *unit = rig_add(&dpu, kernels_text);
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
            uint64_t first = rig_random_value(&seed);
            uint64_t second = round % 8 ? rig_random_value(&seed) : first;
            if (rig_call(&dpu, rig_address(unit, kernels[i].name), first, second) !=
                kernels[i].on_host(first, second))
                fail_msg("%s(%#llx, %#llx)", kernels[i].name, (unsigned long long)first,
                         (unsigned long long)second);
        }
    }
    rig_close(&dpu);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(kernels_agree_with_the_host, "v1A"),
        cmocka_unit_test_prestate(kernels_agree_with_the_host, "v1B"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
