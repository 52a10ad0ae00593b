/* Java reads the name of a file in the locale's encoding, and cannot open one that is not text there. */
#ifndef SITU_CLI_JAVA_PATHS_H
#define SITU_CLI_JAVA_PATHS_H

#include <stdbool.h>

/*
 * Whether Java can name the file or folder, which it does by its real path. If the locale has only ASCII and
 * the path is UTF-8, this changes the environment's locale to C.UTF-8 first. A missing file counts as named.
 */
bool java_paths_allow(const char *path);

/* The same for each entry, but what Java cannot name it leaves out by itself. */
void java_paths_allow_class_path(const char *class_path);

/* For a path that is allowed: whether Java can also load an agent from it, and find that agent's files. */
bool java_paths_allow_agent(const char *path);

#endif
