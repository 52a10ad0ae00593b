/* The interpreter of Huang and Ugawa's in-memory JVM, for all of the bytecode. It runs on a lone tasklet. */
#ifndef SITU_VM_INTERPRETER_INTERPRETER_H
#define SITU_VM_INTERPRETER_INTERPRETER_H

#include "vm/runtime.h"

/* The one entry of all methods. The tasklet's `entry` says which. */
vm_entry vm_interpret_entry;

#endif
