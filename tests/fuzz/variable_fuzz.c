/* Unpacks any bytes as the description of a variable. One that is accepted must survive being packed again.
 */
#include "tests/fuzz/dataset_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes)
{
    arena memory = {0};
    variable found;
    situ_error error;
    if (variable_unpack(bytes, size_bytes, &memory, &found, &error) == SITU_OK)
        fuzz_check_packing(&found, &memory);
    arena_release(&memory);
    return 0;
}
