#include "formats/netcdf3/netcdf3.h"

bool netcdf3_recognises(const dataset_file *file)
{
    (void)file;
    return false;
}

situ_status netcdf3_open(const dataset_file *file, dataset **out, situ_error *error)
{
    (void)file;
    (void)out;
    return situ_fail(error, SITU_UNSUPPORTED, "this format is not read yet");
}
