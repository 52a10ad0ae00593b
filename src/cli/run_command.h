#ifndef SITU_CLI_RUN_COMMAND_H
#define SITU_CLI_RUN_COMMAND_H

/* `situ run`, with argv[0] "run". The process becomes the JVM; this returns an exit status only if not. */
int run_command(int argc, char **argv);

#endif
