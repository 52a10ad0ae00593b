#include "device/node/mpi.h"

#include <dlfcn.h>

situ_status node_mpi_load(const char *path, node_mpi_joiner **out, situ_error *error)
{
    void *library = dlopen(path, RTLD_NOW);
    *out = library ? (node_mpi_joiner *)dlsym(library, "situ_mpi_join") : NULL;
    if (!*out)
        return situ_fail(error, SITU_UNAVAILABLE,
                         "nodes on other machines or in an MPI job need Open MPI (Debian's openmpi-bin): %s",
                         dlerror());
    return SITU_OK;
}
