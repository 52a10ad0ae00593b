/* The system's answers about files, in Situ's terms. */
#ifndef SITU_DEVICE_FILES_SYSTEM_FILE_H
#define SITU_DEVICE_FILES_SYSTEM_FILE_H

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "device/file.h"

/* SITU_LIMIT stands for a lack that closing other files may cure. */
static inline situ_status system_status(int number)
{
    if (number == EMFILE || number == ENFILE || number == ENOSPC || number == EDQUOT)
        return SITU_LIMIT;
    return number == ENOENT ? SITU_NOT_FOUND : SITU_UNAVAILABLE;
}

static inline situ_status system_fail(const char *action, int number, situ_error *error)
{
    return situ_fail(error, system_status(number), "cannot %s: %s", action, strerror(number));
}

static inline file_identity system_identity(const struct stat *facts)
{
    return (file_identity){0, facts->st_dev, facts->st_ino};
}

/* The system would let root write such a file. */
static inline bool system_is_read_only(const struct stat *facts)
{
    return !(facts->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH));
}

#endif
