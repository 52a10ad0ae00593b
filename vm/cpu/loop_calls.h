/* A worker's calls of the host's methods. */
#ifndef SITU_VM_CPU_LOOP_CALLS_H
#define SITU_VM_CPU_LOOP_CALLS_H

#include <stdint.h>

void vm_calls_forget(void);

/* The reply has so many words ready: the method's question, and its arguments. */
uint64_t vm_calls_make(uint32_t word_count);

#endif
