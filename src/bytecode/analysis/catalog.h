/*
 * What has been found among the application's loaded classes. Classes are only ever added, so it outlasts an
 * analysis, and the next one reads only those that are new.
 */
#ifndef SITU_BYTECODE_ANALYSIS_CATALOG_H
#define SITU_BYTECODE_ANALYSIS_CATALOG_H

#include "base/arena.h"
#include "base/table.h"
#include "base/vector.h"
#include "bytecode/classfile/class.h"

typedef VECTOR(void *) token_list;

/* The subtypes of a class, or the members of a package. */
typedef struct {
    VECTOR(java_class *) classes;
    token_list unread; /* the others */
    uint64_t analysis; /* the last that brought it up to date */
    bool misses_class; /* one of the unread, which matters to that analysis */
} class_list;

/* A method that was picked for a class, which may have inherited it. */
typedef struct {
    const java_class *class;
    java_method *method;
} picked_method;

typedef struct {
    VECTOR(picked_method) methods;
    size_t examined; /* of the classes of its list */
    bool has_met_unread_class;
} selection;

/* Zeroed, it is empty. */
typedef struct {
    arena memory;
    table list_by_key, selection_by_key;
    VECTOR(class_list *) lists;
    VECTOR(selection *) selections;
} catalog;

/* Each is empty when its key is first asked for, and NULL if memory ran out. */
class_list *catalog_list(catalog *self, const void *key, size_t key_bytes);
selection *catalog_selection(catalog *self, const void *key, size_t key_bytes);

/* Leaves it empty. */
void catalog_release(catalog *self);

#endif
