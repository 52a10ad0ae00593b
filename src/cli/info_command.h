/* `situ info`: the variables of a file, here or on a server. */
#ifndef SITU_CLI_INFO_COMMAND_H
#define SITU_CLI_INFO_COMMAND_H

int info_command(int argc, char **argv);

#endif
