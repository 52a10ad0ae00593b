/* `situ explain`: the program's source, with what became of each loop that the run reached. */
#ifndef SITU_RUNTIME_OFFLOAD_EXPLAIN_H
#define SITU_RUNTIME_OFFLOAD_EXPLAIN_H

#include "runtime/offload/offered_method.h"

/*
 * Does nothing unless the options ask for it. The file's name is spelled as in a class file. The caller has
 * the session's lock.
 */
situ_status explain_write(const offloader *self, const char *file_name, situ_error *error);

#endif
