/* The one list of formats. Each is recognised by its content, never by its name. */
#include "formats/kinds/kinds.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "formats/hdf5/hdf5.h"
#include "formats/kinds/strangers.h"
#include "formats/netcdf3/netcdf3.h"
#include "formats/numpy/numpy.h"
#include "formats/zarr/zarr.h"

static const struct {
    dataset_recogniser *recognises;
    dataset_opener *open;
} formats[] = {
    {zarr_recognises, zarr_open},
    {numpy_recognises, numpy_open},
    {netcdf3_recognises, netcdf3_open},
    {hdf5_recognises, hdf5_open},
};

enum { LISTED_NAME_BYTES = 600 };

static situ_status open_described(const char *path, int descriptor, dataset **out, situ_error *error)
{
    struct stat facts;
    if (fstat(descriptor, &facts) != 0 || !(S_ISREG(facts.st_mode) || S_ISDIR(facts.st_mode)))
        return situ_fail(error, SITU_INVALID, "it is not a regular file");
    uint8_t start[DATASET_START_BYTES];
    dataset_file file = {path, descriptor, S_ISDIR(facts.st_mode), .start = start};
    file.size_bytes = file.is_folder ? 0 : (uint64_t)facts.st_size;
    file.start_bytes = file.size_bytes < sizeof start ? file.size_bytes : sizeof start;
    SITU_TRY(dataset_read_exactly(descriptor, 0, start, file.start_bytes, error));
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (formats[i].recognises(&file))
            return formats[i].open(&file, out, error);
    return strangers_refuse(&file, error);
}

/* A named pipe would block an ordinary open. */
situ_status dataset_open(const char *path, dataset **out, situ_error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return situ_fail(error, errno == ENOENT ? SITU_NOT_FOUND : SITU_UNAVAILABLE, "cannot open it: %s%s",
                         strerror(errno), errno == ENOENT ? strangers_path_hint(path) : "");
    situ_status status = open_described(path, descriptor, out, error);
    if (status != SITU_OK)
        close(descriptor);
    return status;
}

static void join_names(const name_list *names, char text[LISTED_NAME_BYTES])
{
    enum { ENDING_BYTES = 40 };
    size_t used = 0, count = 0;
    text_format(text, LISTED_NAME_BYTES, "none");
    for (; count < names->count && used + strlen(names->items[count]) < LISTED_NAME_BYTES - ENDING_BYTES;
         count++)
        used += (size_t)sprintf(text + used, "%s%s", count ? ", " : "", names->items[count]);
    if (count < names->count)
        sprintf(text + used, " and %zu more", names->count - count);
}

/* Leaves only the names of data, unless there are only coordinates. */
static situ_status drop_coordinates(dataset *self, name_list *names, situ_error *error)
{
    size_t kept = 0;
    VECTOR_EACH (name, names) {
        arena memory = {0};
        variable found;
        situ_status status = self->operations->select(self, *name, &memory, &found, error);
        arena_release(&memory);
        SITU_TRY(status);
        if (!found.is_coordinate)
            names->items[kept++] = *name;
    }
    names->count = kept ? kept : names->count;
    return SITU_OK;
}

static situ_status find_only_name(dataset *self, arena *memory, name_list *names, const char **out,
                                  situ_error *error)
{
    SITU_TRY(self->operations->list(self, memory, names, error));
    if (names->count > 1)
        SITU_TRY(drop_coordinates(self, names, error));
    if (names->count == 1) {
        *out = names->items[0];
        return SITU_OK;
    }
    char text[LISTED_NAME_BYTES];
    join_names(names, text);
    return names->count ? situ_fail(error, SITU_INVALID, "it has several variables, so name one: %s", text)
                        : situ_fail(error, SITU_INVALID, "it has no variables");
}

static situ_status select_named(dataset *self, const char *name, arena *memory, name_list *names,
                                variable *out, situ_error *error)
{
    situ_status status = self->operations->select(self, name, memory, out, error);
    if (status != SITU_NOT_FOUND)
        return status;
    if (self->only_name && !*self->only_name)
        return situ_fail(error, SITU_INVALID,
                         "it has no variable '%.200s', but is itself one array; open it with no name", name);
    char text[LISTED_NAME_BYTES];
    names->count = 0;
    SITU_TRY(self->operations->list(self, memory, names, error));
    join_names(names, text);
    return situ_fail(error, SITU_INVALID, "it has no variable '%.200s'; it has %s", name, text);
}

situ_status dataset_choose(dataset *self, const char *name, arena *memory, variable *out, situ_error *error)
{
    name_list names = {0};
    name = name ? name : self->only_name;
    situ_status status = name ? SITU_OK : find_only_name(self, memory, &names, &name, error);
    if (status == SITU_OK)
        status = select_named(self, name, memory, &names, out, error);
    vector_release(&names);
    SITU_TRY(status);
    if (out->refusal)
        return situ_fail(error, SITU_UNSUPPORTED, "%s", out->refusal);
    return out->is_plain ? SITU_OK : variable_chunk_bytes(out, &(size_t){0}, error);
}
