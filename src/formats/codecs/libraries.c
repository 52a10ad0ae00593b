#include "formats/codecs/libraries.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_loaded[LIBRARY_COUNT];
static codec_functions functions;

#define AS_LIBRARY(name, file, package) {file, package},
static const struct {
    const char *file, *package;
} libraries[] = {CODEC_LIBRARIES(AS_LIBRARY)};

#define AS_BINDING(library, name) {LIBRARY_##library, #name, (void **)&functions.name},
static const struct {
    codec_library library;
    const char *name;
    void **pointer;
} bindings[] = {CODEC_FUNCTIONS(AS_BINDING)};

static situ_status load(codec_library library, situ_error *error)
{
    void *handle = dlopen(libraries[library].file, RTLD_NOW | RTLD_LOCAL);
    bool is_whole = handle != NULL;
    for (size_t i = 0; is_whole && i < sizeof bindings / sizeof *bindings; i++)
        if (bindings[i].library == library)
            is_whole = (*bindings[i].pointer = dlsym(handle, bindings[i].name)) != NULL;
    if (!is_whole)
        return situ_fail(error, SITU_UNAVAILABLE, "decoding it needs %s, from Debian's package %s: %s",
                         libraries[library].file, libraries[library].package, dlerror());
    is_loaded[library] = true;
    return SITU_OK;
}

situ_status codec_library_load(codec_library library, const codec_functions **out, situ_error *error)
{
    *out = &functions;
    if (is_loaded[library])
        return SITU_OK;
    pthread_mutex_lock(&lock);
    situ_status status = is_loaded[library] ? SITU_OK : load(library, error);
    pthread_mutex_unlock(&lock);
    return status;
}
