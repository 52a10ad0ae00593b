#include "device/files/host_files.h"

#include "device/files/local_file.h"
#include "device/files/local_folder.h"

situ_status host_files_open(device_set *set, const device_file_request *request, device_file **out,
                            situ_error *error)
{
    (void)set;
    return local_file_open(request, NULL, out, error);
}

situ_status host_files_use_folder(device_set *set, const folder_request *request, folder_result *out,
                                  situ_error *error)
{
    (void)set;
    return local_folder_use(request, out, error);
}
