/* A host whose classes are the files in CLASS_FOLDER. None is initialised, and it links no lambdas. */
#ifndef SITU_TESTS_CLASSFILE_FOLDER_HOST_H
#define SITU_TESTS_CLASSFILE_FOLDER_HOST_H

#include "base/table.h"
#include "bytecode/classfile/host.h"
#include "tests/unit.h"

typedef struct {
    uint8_t *bytes;
    size_t size_bytes;
    bool is_platform;
} class_file;

typedef struct {
    arena memory;
    table files; /* by name; a file is its own token */
    java_world *world;
} folder_host;

/* For cmocka's setup and teardown. */
int folder_host_open(void **state);
int folder_host_close(void **state);

/* NULL if there is no such file. A test may change it before the class loads. */
class_file *folder_host_file(folder_host *host, const char *name);

/* Fails the test unless it loads. */
java_class *folder_host_load(folder_host *host, const char *name);

#endif
