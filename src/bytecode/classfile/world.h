/* A world holds the classes that have been loaded from one host: HotSpot, or a test. */
#ifndef SITU_BYTECODE_CLASSFILE_WORLD_H
#define SITU_BYTECODE_CLASSFILE_WORLD_H

#include "base/error.h"
#include "bytecode/classfile/class.h"
#include "bytecode/classfile/host.h"

situ_status java_world_create(const java_host *host, java_world **out, situ_error *error);
void java_world_destroy(java_world *world);

/* Says that the host's Math gives what StrictMath does. It must come before any method is looked at. */
void java_world_set_strict_math(java_world *world);

/* Whether its code is for workers, which run general loops. */
bool java_world_is_for_loops(const java_world *world);

/* Loads the class that a token of the host stands for, if the world does not have it yet. */
situ_status java_class_of_token(java_world *world, void *token, java_class **out, situ_error *error);

/* As the loader of `from` sees the name; with no `from`, a class of the JDK or of Situ. */
situ_status java_load_class(java_world *world, const java_class *from, const char *name, java_class **out,
                            situ_error *error);

/* An index into the pool of `from`. The result is remembered. */
situ_status java_resolve_class(java_class *from, uint16_t index, java_class **out, situ_error *error);

situ_status java_array_of(java_class *component, java_class **out, situ_error *error);
java_class *java_primitive_class(java_world *world, java_kind kind);

/* NULL if no class has that number. */
java_class *java_class_numbered(const java_world *world, uint32_t number);

/*
 * For a class that Situ makes: an empty one, or NULL; and once it is filled in, its linking and its number.
 */
java_class *java_class_allocate(java_world *world);
situ_status java_class_register(java_class *class, situ_error *error);

/* The same pointer for the same text; NULL when memory runs out. */
const char *java_intern(java_world *world, const char *text);

#endif
