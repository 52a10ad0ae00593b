#include "tests/classfile/folder_host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "bytecode/classfile/world.h"

class_file *folder_host_file(folder_host *host, const char *name)
{
    class_file *file = table_get(&host->files, name, strlen(name));
    FILE *stream = file ? NULL : fopen(arena_format(&host->memory, CLASS_FOLDER "/%s.class", name), "rb");
    if (!stream)
        return file;
    struct stat facts;
    assert_int_equal(fstat(fileno(stream), &facts), 0);
    file = ARENA_NEW(&host->memory, class_file, 1);
    file->bytes = ARENA_NEW(&host->memory, uint8_t, (size_t)facts.st_size);
    file->size_bytes = fread(file->bytes, 1, (size_t)facts.st_size, stream);
    file->is_platform = text_starts_with(name, "java/");
    assert_int_equal(fclose(stream), 0);
    assert_true(table_put(&host->files, name, strlen(name), file));
    return file;
}

static situ_status find(void *context, void *from, const char *name, void **out, situ_error *error)
{
    (void)from;
    *out = folder_host_file(context, name);
    return *out ? SITU_OK : situ_fail(error, SITU_NOT_FOUND, "there is no class %s", name);
}

static situ_status array_of(void *context, void *component, void **out, situ_error *error)
{
    (void)component;
    *out = ARENA_NEW(&((folder_host *)context)->memory, class_file, 1);
    return *out ? SITU_OK : situ_fail_memory(error);
}

static situ_status primitive(void *context, java_kind kind, void **out, situ_error *error)
{
    (void)kind;
    return array_of(context, NULL, out, error);
}

static situ_status define(void *context, void *class, arena *memory, java_definition *out, situ_error *error)
{
    (void)context;
    const class_file *file = class;
    *out = (java_definition){.bytes = arena_copy(memory, file->bytes, file->size_bytes),
                             .size_bytes = file->size_bytes,
                             .is_platform = file->is_platform};
    return out->bytes ? SITU_OK : situ_fail_memory(error);
}

static situ_status link_lambda(void *context, const java_lambda_site *site, void **out, situ_error *error)
{
    (void)context;
    (void)out;
    return situ_fail(error, SITU_UNSUPPORTED, "cannot link %s", site->name);
}

static bool is_initialized(void *context, void *class)
{
    (void)context;
    (void)class;
    return false;
}

int folder_host_open(void **state)
{
    folder_host *host = calloc(1, sizeof *host);
    *state = host;
    java_host operations = {.context = host,
                            .find = find,
                            .array_of = array_of,
                            .primitive = primitive,
                            .define = define,
                            .link_lambda = link_lambda,
                            .is_initialized = is_initialized};
    situ_error error;
    return host && java_world_create(&operations, &host->world, &error) == SITU_OK ? 0 : -1;
}

int folder_host_close(void **state)
{
    folder_host *host = *state;
    java_world_destroy(host->world);
    table_release(&host->files);
    arena_release(&host->memory);
    free(host);
    return 0;
}

java_class *folder_host_load(folder_host *host, const char *name)
{
    java_class *class = NULL;
    situ_error error;
    assert_ok(java_load_class(host->world, NULL, name, &class, &error), error);
    return class;
}
