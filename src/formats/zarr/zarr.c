#include "formats/zarr/zarr.h"

bool zarr_recognises(const dataset_file *file)
{
    (void)file;
    return false;
}

situ_status zarr_open(const dataset_file *file, dataset **out, situ_error *error)
{
    (void)file;
    (void)out;
    return situ_fail(error, SITU_UNSUPPORTED, "this format is not read yet");
}
