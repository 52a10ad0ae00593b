/*
 * A *file driver*, in place of the library's own. It reads the very file that the parent opened, whatever has
 * happened to the path since. It takes no locks. Bytes past the end are an error, where the library's driver
 * gives zeros. And it notices a missing source of a virtual dataset, for which the library gives fill values.
 */
#include "formats/hdf5/program/driver.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

typedef struct {
    H5FD_t base;
    int descriptor;
    uint64_t identity[3];
    haddr_t claimed_end, end;
    bool is_duplicate; /* the library drops it for one that is open already */
    char name[NAME_MAX + 1];
} open_file;

static struct {
    hid_t access;
    uint64_t file;
    int given;
    open_file *newest;
    size_t open_count;
    char sought[NAME_MAX + 1]; /* the library tries one name in several folders */
    bool has_given_up;
} driver = {.given = -1};

static void note_search(const char *path, bool is_found)
{
    driver.has_given_up |= *driver.sought && strcmp(driver.sought, basename(path)) != 0;
    if (!driver.has_given_up)
        text_format(driver.sought, sizeof driver.sought, "%s", is_found ? "" : basename(path));
}

static H5FD_t *open_path(const char *path, unsigned flags, hid_t access, haddr_t most)
{
    (void)flags, (void)access, (void)most;
    int descriptor = driver.given >= 0 ? dup(driver.given) : open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    struct stat facts;
    bool is_file = descriptor >= 0 && fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
    open_file *self = is_file ? malloc(sizeof *self) : NULL;
    note_search(path, self != NULL);
    if (!self) {
        if (descriptor >= 0)
            close(descriptor);
        return NULL;
    }
    *self = (open_file){.descriptor = descriptor,
                        .identity = {driver.file, facts.st_dev, facts.st_ino},
                        .end = (haddr_t)facts.st_size};
    text_format(self->name, sizeof self->name, "%s", basename(path));
    driver.newest = self;
    driver.open_count++;
    return &self->base;
}

static herr_t close_file(H5FD_t *base)
{
    open_file *self = (open_file *)base;
    if (!self->is_duplicate) {
        note_search(self->name, false);
        driver.has_given_up = true;
    }
    driver.newest = NULL;
    driver.open_count--;
    close(self->descriptor);
    free(self);
    return 0;
}

static int compare(const H5FD_t *one, const H5FD_t *other)
{
    const open_file *first = (const open_file *)one, *second = (const open_file *)other;
    int order = memcmp(first->identity, second->identity, sizeof first->identity);
    if (order == 0 && first != second && driver.newest)
        driver.newest->is_duplicate = true;
    return order;
}

static herr_t tell_features(const H5FD_t *self, unsigned long *flags)
{
    (void)self;
    *flags = H5FD_FEAT_DATA_SIEVE;
    return 0;
}

static haddr_t get_claimed_end(const H5FD_t *self, H5FD_mem_t kind)
{
    (void)kind;
    return ((const open_file *)self)->claimed_end;
}

static herr_t set_claimed_end(H5FD_t *self, H5FD_mem_t kind, haddr_t address)
{
    (void)kind;
    ((open_file *)self)->claimed_end = address;
    return 0;
}

static haddr_t get_end(const H5FD_t *self, H5FD_mem_t kind)
{
    (void)kind;
    return ((const open_file *)self)->end;
}

static herr_t read_bytes(H5FD_t *self, H5FD_mem_t kind, hid_t transfer, haddr_t address, size_t size_bytes,
                         void *to)
{
    (void)kind, (void)transfer;
    situ_error error;
    if (dataset_read_exactly(((open_file *)self)->descriptor, address, to, size_bytes, &error) == SITU_OK)
        return 0;
    library_note_cause("%s", error.message);
    return -1;
}

static herr_t refuse_write(H5FD_t *self, H5FD_mem_t kind, hid_t transfer, haddr_t address, size_t size_bytes,
                           const void *from)
{
    (void)self, (void)kind, (void)transfer, (void)address, (void)size_bytes, (void)from;
    return -1;
}

bool driver_start(void)
{
    static const H5FD_class_t operations = {.name = "situ",
                                            .maxaddr = INT64_MAX,
                                            .fc_degree = H5F_CLOSE_WEAK,
                                            .open = open_path,
                                            .close = close_file,
                                            .cmp = compare,
                                            .query = tell_features,
                                            .get_eoa = get_claimed_end,
                                            .set_eoa = set_claimed_end,
                                            .get_eof = get_end,
                                            .read = read_bytes,
                                            .write = refuse_write,
                                            .fl_map = H5FD_FLMAP_DICHOTOMY};
    driver.access = H5Pcreate(H5P_FILE_ACCESS);
    return H5Pset_driver(driver.access, H5FDregister(&operations), NULL) >= 0 &&
           H5Pset_file_locking(driver.access, false, true) >= 0;
}

void driver_begin(uint64_t file)
{
    driver.file = file;
}

void driver_watch(void)
{
    *driver.sought = '\0';
    driver.has_given_up = false;
}

hid_t driver_open(const char *path, int descriptor)
{
    driver.given = descriptor;
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, driver.access);
    driver.given = -1;
    return file;
}

size_t driver_open_count(void)
{
    return driver.open_count;
}

const char *driver_missing_file(void)
{
    return *driver.sought ? driver.sought : NULL;
}
