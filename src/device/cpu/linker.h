/* Links native object files into this process with LLVM's ORC, in a separate namespace for each device. */
#ifndef SITU_DEVICE_CPU_LINKER_H
#define SITU_DEVICE_CPU_LINKER_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct cpu_linker cpu_linker;
typedef struct LLVMOrcOpaqueJITDylib cpu_namespace;

/* Any thread may call these. Destroying the linker frees its namespaces and their code. */
situ_status cpu_linker_create(cpu_linker **out, situ_error *error);
void cpu_linker_destroy(cpu_linker *linker);

/* At first it holds vm_memory and the few functions of the C library that LLVM calls. Numbers must differ. */
situ_status cpu_linker_add_namespace(cpu_linker *linker, uint32_t number, void *memory, cpu_namespace **out,
                                     situ_error *error);

/* Copies the object file. It is linked when one of its symbols is first looked up. */
situ_status cpu_linker_add_object(cpu_linker *linker, cpu_namespace *names, const void *object,
                                  size_t size_bytes, situ_error *error);
situ_status cpu_linker_find(cpu_linker *linker, cpu_namespace *names, const char *symbol, void **out,
                            situ_error *error);

#endif
