/*
 * The actions of device/folder.h, done with this process's system calls. They are the steps by which a new
 * file replaces an old one: find where the name leads, check early that it may be replaced, make the new file
 * with the old one's permissions, lock the name against other processes, rename, and sync the folder.
 */
#include "device/files/local_folder.h"

#include <fcntl.h>
#include <linux/limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <xxhash.h>

#include "device/files/shard_pattern.h"
#include "device/files/system_file.h"

enum { MOST_LINKS = 40 };

/* The descriptor of the folder in which this process has locked a name, or -1. */
static atomic_int locked_folder = -1;

/* The path of another name in the same folder. It may be written over the first. Sets errno if it fails. */
static bool beside(const char *path, const char *name, char out[PATH_MAX])
{
    size_t folder_bytes = *name == '/' ? 0 : (size_t)(basename(path) - path);
    if (folder_bytes + strlen(name) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(out, path, folder_bytes);
    memcpy(out + folder_bytes, name, strlen(name) + 1);
    return true;
}

/* Unlike realpath, it also follows a link to a file that is not there yet. */
static bool follow_links(const char *path, char out[PATH_MAX])
{
    char target[PATH_MAX];
    bool fits = beside("", path, out);
    for (int links = 0; fits && links < MOST_LINKS; links++) {
        ssize_t length = readlink(out, target, sizeof target - 1);
        if (length < 0)
            break;
        target[length] = '\0';
        fits = beside(out, target, out);
    }
    return fits;
}

/* The first stat lets the system refuse a loop of links, or one that it would not follow. */
static situ_status locate(const char *path, file_place *out, situ_error *error)
{
    char followed[PATH_MAX], folder[PATH_MAX], real[PATH_MAX];
    struct stat facts;
    *out = (file_place){0};
    if ((stat(path, &facts) != 0 && (errno != ENOENT || !*path)) || !follow_links(path, followed) ||
        !beside(followed, ".", folder) || !realpath(folder, real) || stat(real, &facts) != 0)
        return system_fail("find a place for the file", errno, error);
    out->folder = system_identity(&facts);
    if (snprintf(out->path, PATH_MAX, "%s/%s", real[1] ? real : "", basename(followed)) >= PATH_MAX)
        return system_fail("find a place for the file", ENAMETOOLONG, error);
    if (stat(out->path, &facts) == 0) {
        out->size_bytes = (uint64_t)facts.st_size;
        out->mode = facts.st_mode;
    }
    return SITU_OK;
}

/* In a folder such as /tmp, only an owner may replace a file. */
static bool is_kept_by_folder(const char *path, const struct stat *file)
{
    char name[PATH_MAX];
    struct stat folder;
    uid_t user = geteuid();
    return user != 0 && user != file->st_uid && beside(path, ".", name) && stat(name, &folder) == 0 &&
           (folder.st_mode & S_ISVTX) && user != folder.st_uid;
}

/* As when a container is given a single file. */
static bool is_mount_point(const char *path)
{
    struct statx facts;
    return statx(AT_FDCWD, path, 0, 0, &facts) == 0 && (facts.stx_attributes & STATX_ATTR_MOUNT_ROOT);
}

static situ_status check_replaceable(const char *path, situ_error *error)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return errno == ENOENT ? SITU_OK : system_fail("replace the file", errno, error);
    if (!S_ISREG(facts.st_mode))
        return situ_fail(error, SITU_INVALID, "it is not a regular file");
    if (is_mount_point(path))
        return situ_fail(error, SITU_UNAVAILABLE,
                         "it is a mount point, which cannot be replaced; mount its folder");
    if (system_is_read_only(&facts))
        return system_fail("replace a read-only file", EACCES, error);
    if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
        return system_fail("replace a read-only file", errno, error);
    return is_kept_by_folder(path, &facts) ? system_fail("replace another user's file", EPERM, error)
                                           : SITU_OK;
}

static int open_folder_of(const char *path)
{
    char folder[PATH_MAX];
    return beside(path, ".", folder) ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
}

/* A folder that may not be read is synced with its whole file system. Some systems have nothing to sync. */
static situ_status sync_folder(const char *path, situ_error *error)
{
    int descriptor = open_folder_of(path);
    bool is_unreadable = descriptor < 0 && errno == EACCES;
    if (is_unreadable)
        descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return system_fail("sync the folder", errno, error);
    int failure = (is_unreadable ? syncfs : fsync)(descriptor) == 0 ? 0 : errno;
    close(descriptor);
    return failure && failure != EINVAL ? system_fail("sync the folder", failure, error) : SITU_OK;
}

static void keep_locked_folder(int descriptor)
{
    int earlier = atomic_exchange(&locked_folder, descriptor);
    if (earlier >= 0)
        close(earlier);
}

/*
 * A name stands for one byte of its folder. Such a lock leaves no file, ends with its process, and does not
 * meet the flock of a user's script. A folder takes only shared locks, so each process takes one and then
 * looks for another's: of two at once, at least one sees the other. A folder that takes none goes without.
 */
static situ_status lock_name(const char *path, situ_error *error)
{
    int descriptor = open_folder_of(path);
    if (descriptor < 0)
        return errno == EACCES ? SITU_OK : system_fail("lock the folder", errno, error);
    off_t byte = (off_t)(XXH3_64bits(basename(path), strlen(basename(path))) % INT32_MAX);
    struct flock own = {.l_type = F_RDLCK, .l_start = byte, .l_len = 1};
    struct flock other = {.l_type = F_WRLCK, .l_start = byte, .l_len = 1};
    if (fcntl(descriptor, F_OFD_SETLK, &own) == 0 && fcntl(descriptor, F_OFD_GETLK, &other) == 0 &&
        other.l_type != F_UNLCK) {
        close(descriptor);
        return situ_fail(error, SITU_LIMIT, "another process is replacing %s", path);
    }
    keep_locked_folder(descriptor);
    return SITU_OK;
}

situ_status local_folder_use(const folder_request *request, folder_result *out, situ_error *error)
{
    const char *path = request->path;
    switch (request->action) {
    case FOLDER_LOCATE:
        return locate(path, &out->place, error);
    case FOLDER_FIND_SHARDS:
        return pattern_find_shards(path, request->least_number, &out->shards, error);
    case FOLDER_CHECK_REPLACEABLE:
        return check_replaceable(path, error);
    case FOLDER_RENAME:
        return rename(path, request->new_path) == 0 ? SITU_OK : system_fail("rename the file", errno, error);
    case FOLDER_REMOVE:
        return unlink(path) == 0 ? SITU_OK : system_fail("remove the file", errno, error);
    case FOLDER_LOCK:
        return lock_name(path, error);
    case FOLDER_UNLOCK:
        keep_locked_folder(-1);
        return SITU_OK;
    default:
        return sync_folder(path, error);
    }
}

/* The new file may have taken a list from its folder, which the model need not have. */
static situ_status copy_access_list(const char *model, int descriptor, situ_error *error)
{
    static const char attribute[] = "system.posix_acl_access";
    char *list = malloc(XATTR_SIZE_MAX);
    if (!list)
        return situ_fail_memory(error);
    ssize_t size_bytes = getxattr(model, attribute, list, XATTR_SIZE_MAX);
    situ_status status = SITU_OK;
    if (size_bytes <= 0)
        (void)fremovexattr(descriptor, attribute);
    else if (fsetxattr(descriptor, attribute, list, (size_t)size_bytes, 0) != 0)
        status = system_fail("give the file the old one's permissions", errno, error);
    free(list);
    return status;
}

/*
 * Only root may give a file away, and a user only to the user's own groups. Another group gets no more than
 * everybody has. A file system with no permissions refuses the mode, and the file then stays as it was made.
 */
static situ_status copy_access(const char *model, const struct stat *facts, int descriptor, situ_error *error)
{
    bool has_group = fchown(descriptor, facts->st_uid, facts->st_gid) == 0 ||
                     fchown(descriptor, (uid_t)-1, facts->st_gid) == 0;
    mode_t allowed = has_group ? ACCESSPERMS : S_IRWXU | (facts->st_mode & S_IRWXO) << 3 | S_IRWXO;
    SITU_TRY(copy_access_list(model, descriptor, error));
    (void)fchmod(descriptor, facts->st_mode & allowed);
    return SITU_OK;
}

situ_status local_folder_add(const device_file_request *request, int *descriptor, situ_error *error)
{
    struct stat facts;
    const char *path = request->path, *model = NULL;
    if (request->target && stat(request->target, &facts) == 0)
        model = request->target;
    else if (request->model && stat(request->model, &facts) == 0)
        model = request->model;
    mode_t mode = request->model_mode ? request->model_mode & DEFFILEMODE : DEFFILEMODE;
    *descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, model ? S_IRUSR | S_IWUSR : mode);
    int failure = errno;
    if (*descriptor < 0)
        return situ_fail(error, system_status(failure), "cannot create a file in the folder %.*s: %s",
                         (int)(basename(path) - path), path, strerror(failure));
    return model ? copy_access(model, &facts, *descriptor, error) : SITU_OK;
}
