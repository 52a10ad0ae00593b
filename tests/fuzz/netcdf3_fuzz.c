/* Reads any bytes as a NetCDF-3 file. */
#include "formats/netcdf3/netcdf3.h"
#include "tests/fuzz/dataset_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes)
{
    fuzz_dataset(bytes, size_bytes, netcdf3_recognises, netcdf3_open);
    return 0;
}
