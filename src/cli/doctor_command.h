#ifndef SITU_CLI_DOCTOR_COMMAND_H
#define SITU_CLI_DOCTOR_COMMAND_H

/* `situ doctor`, with argv[0] "doctor". Gives the exit status. */
int doctor_command(int argc, char **argv);

#endif
