/* A worker's calls of the host's methods. */
#ifndef SITU_VM_CPU_LOOP_CALLS_H
#define SITU_VM_CPU_LOOP_CALLS_H

#include <stdint.h>

void vm_calls_forget(void);

/* The reply has so many words ready: the method's question, and its arguments. */
uint64_t vm_calls_make(uint32_t word_count);

/* Also on going back to one. Gives the number of calls that the host has had since the last. */
uint64_t vm_calls_note_checkpoint(void);

/* The views whose arrays the host has yet to close, with a bit for each. */
uint16_t vm_calls_take_closed(void);

#endif
