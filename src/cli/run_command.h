#ifndef SITU_CLI_RUN_COMMAND_H
#define SITU_CLI_RUN_COMMAND_H

#include "base/arena.h"

/* `situ run`, with argv[0] "run". The process becomes the JVM; this returns an exit status only if not. */
int run_command(int argc, char **argv);
int explain_command(int argc, char **argv);

/* That of JAVA_HOME, or else the plain name. NULL if memory runs out. */
const char *run_java_path(arena *memory);

/* The process becomes the JVM that the first word names; this returns an exit status only if not. */
int run_java(const char *const *words);

#endif
