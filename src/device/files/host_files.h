/* The operations on files and folders for a kind of device whose files are the host's. */
#ifndef SITU_DEVICE_FILES_HOST_FILES_H
#define SITU_DEVICE_FILES_HOST_FILES_H

#include "device/backend.h"

/* The devices cannot map such a file, and nothing that it moves is counted. */
device_file_opener host_files_open;
device_folder_user host_files_use_folder;

#endif
