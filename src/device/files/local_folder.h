/* The names of files, as this process sees them. */
#ifndef SITU_DEVICE_FILES_LOCAL_FOLDER_H
#define SITU_DEVICE_FILES_LOCAL_FOLDER_H

#include "device/folder.h"

situ_status local_folder_use(const folder_request *request, folder_result *out, situ_error *error);

/* Makes an empty file where none is, with the owner and permissions of its target or else its model. */
situ_status local_folder_add(const device_file_request *request, int *descriptor, situ_error *error);

#endif
