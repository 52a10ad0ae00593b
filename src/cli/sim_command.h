/* situ sim: runs a DPU executable on one simulated DPU. */
#ifndef SITU_CLI_SIM_COMMAND_H
#define SITU_CLI_SIM_COMMAND_H

/* arguments[0] is "sim". Gives the exit status: 0, 1 for a failure, or 2 for a wrong command line. */
int sim_command(int count, char **arguments);

#endif
