/* One running situ-hdf5. One thread at a time uses it, except to send. */
#ifndef SITU_FORMATS_HDF5_CHILD_H
#define SITU_FORMATS_HDF5_CHILD_H

#include <sys/types.h>

#include "formats/hdf5/protocol.h"

typedef struct {
    pid_t process; /* 0 if none runs */
    int socket;
} hdf5_child;

/* A request with all that goes with it. */
typedef struct {
    hdf5_request request;
    int descriptor;
    const char *path, *name;
} hdf5_question;

situ_status hdf5_child_start(hdf5_child *self, int shared_memory, situ_error *error);

/* False if the child has gone. */
bool hdf5_child_ask(const hdf5_child *self, const hdf5_question *question, hdf5_reply *reply);

/* It never waits. */
void hdf5_child_close_file(const hdf5_child *self, uint64_t file);

/* Kills the process if it still runs, and reaps it. Gives the status of waitpid, or -1. The socket stays. */
int hdf5_child_end(hdf5_child *self);

bool hdf5_child_ran_out_of_time(int wait_status);
situ_status hdf5_child_explain_end(int wait_status, situ_error *error);

#endif
