/* What native code may assume of a processor. */
#ifndef SITU_DEVICE_CPU_PROCESSOR_H
#define SITU_DEVICE_CPU_PROCESSOR_H

typedef struct {
    char triple[64];
    char features[4096]; /* as LLVM spells them: "+sse2,-avx512f,..." */
} processor;

/* That of this process. */
void processor_describe(processor *out);

/* Turns off each feature that the other list does not have turned on. */
void processor_restrict(char *features, const char *others);

#endif
