/*
 * Each device has a namespace of its own, so it gets its own copy of the runtime's variables. A namespace
 * starts with only the address of that device's memory and a few functions of the C library, which are all
 * that device code can reach in this process. An object file is linked when one of its symbols is first
 * looked up, and that is where a missing symbol shows.
 */
#include "device/cpu/linker.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>

/* clang-format off */
#define LIBRARY_FUNCTIONS(X) \
    X(memcpy) X(memmove) X(memset) X(memcmp) X(fmod) X(fmodf) X(sqrt) X(sqrtf) X(floor) X(floorf) \
    X(ceil) X(ceilf) X(rint) X(rintf) X(trunc) X(truncf) X(fma) X(fmaf) X(clock_gettime)
/* clang-format on */

struct cpu_linker {
    LLVMOrcLLJITRef jit;
    LLVMOrcExecutionSessionRef session;
    pthread_mutex_t lock; /* held for a lookup, so that what ORC reports meanwhile belongs to it */
    situ_error reported;
};

typedef struct {
    LLVMErrorRef failure;
    LLVMOrcExecutorAddress address;
} lookup_result;

static situ_status take_failure(LLVMErrorRef failure, situ_error *error)
{
    if (!failure)
        return SITU_OK;
    char *message = LLVMGetErrorMessage(failure);
    situ_error_set(error, SITU_INVALID, "cannot link code for a cpu: %s", message);
    LLVMDisposeErrorMessage(message);
    return SITU_INVALID;
}

/* ORC tells the cause of a failed link here, and would otherwise print it. */
static void remember_report(void *context, LLVMErrorRef failure)
{
    cpu_linker *linker = context;
    if (linker->reported.status == SITU_OK)
        take_failure(failure, &linker->reported);
    else
        LLVMConsumeError(failure);
}

static bool has_native_target;

/* LLVM's list of targets has no lock, so two threads must not add to it at once. */
static void register_native_target(void)
{
    has_native_target = !LLVMInitializeNativeTarget() && !LLVMInitializeNativeAsmPrinter();
}

situ_status cpu_linker_create(cpu_linker **out, situ_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_native_target);
    if (!has_native_target)
        return situ_fail(error, SITU_UNAVAILABLE, "LLVM cannot compile for this machine");
    cpu_linker *linker = malloc(sizeof *linker);
    if (!linker)
        return situ_fail_memory(error);
    *linker = (cpu_linker){.lock = PTHREAD_MUTEX_INITIALIZER};
    situ_status status = take_failure(LLVMOrcCreateLLJIT(&linker->jit, NULL), error);
    if (status != SITU_OK) {
        free(linker);
        return status;
    }
    linker->session = LLVMOrcLLJITGetExecutionSession(linker->jit);
    LLVMOrcExecutionSessionSetErrorReporter(linker->session, remember_report, linker);
    *out = linker;
    return SITU_OK;
}

void cpu_linker_destroy(cpu_linker *linker)
{
    if (!linker)
        return;
    LLVMConsumeError(LLVMOrcDisposeLLJIT(linker->jit));
    pthread_mutex_destroy(&linker->lock);
    free(linker);
}

static LLVMOrcCSymbolMapPair symbol_at(const cpu_linker *linker, const char *name, uintptr_t address)
{
    return (LLVMOrcCSymbolMapPair){LLVMOrcExecutionSessionIntern(linker->session, name),
                                   {address, {LLVMJITSymbolGenericFlagsExported, 0}}};
}

situ_status cpu_linker_add_namespace(cpu_linker *linker, uint32_t number, void *memory, cpu_namespace **out,
                                     situ_error *error)
{
    char name[sizeof "cpu 4294967295"];
    snprintf(name, sizeof name, "cpu %u", number);
    cpu_namespace *names = LLVMOrcExecutionSessionCreateBareJITDylib(linker->session, name);
#define AS_SYMBOL(function) symbol_at(linker, #function, (uintptr_t)(function)),
    LLVMOrcCSymbolMapPair symbols[] = {symbol_at(linker, "vm_memory", (uintptr_t)memory),
                                       symbol_at(linker, "bcmp", (uintptr_t)memcmp),
                                       LIBRARY_FUNCTIONS(AS_SYMBOL)};
    LLVMOrcMaterializationUnitRef unit = LLVMOrcAbsoluteSymbols(symbols, sizeof symbols / sizeof *symbols);
    situ_status status = take_failure(LLVMOrcJITDylibDefine(names, unit), error);
    if (status != SITU_OK) {
        LLVMOrcDisposeMaterializationUnit(unit);
        return status;
    }
    *out = names;
    return SITU_OK;
}

situ_status cpu_linker_add_object(cpu_linker *linker, cpu_namespace *names, const void *object,
                                  size_t size_bytes, situ_error *error)
{
    LLVMMemoryBufferRef copy = LLVMCreateMemoryBufferWithMemoryRangeCopy(object, size_bytes, "unit");
    if (!copy)
        return situ_fail_memory(error);
    return take_failure(LLVMOrcLLJITAddObjectFile(linker->jit, names, copy), error);
}

static void receive_address(LLVMErrorRef failure, LLVMOrcCSymbolMapPairs symbols, size_t count, void *context)
{
    *(lookup_result *)context = (lookup_result){failure, count ? symbols[0].Sym.Address : 0};
}

situ_status cpu_linker_find(cpu_linker *linker, cpu_namespace *names, const char *symbol, void **out,
                            situ_error *error)
{
    LLVMOrcCJITDylibSearchOrderElement place = {names, LLVMOrcJITDylibLookupFlagsMatchAllSymbols};
    LLVMOrcCLookupSetElement wanted = {LLVMOrcExecutionSessionIntern(linker->session, symbol),
                                       LLVMOrcSymbolLookupFlagsRequiredSymbol};
    lookup_result result = {0};
    pthread_mutex_lock(&linker->lock);
    linker->reported.status = SITU_OK;
    /* ORC has been given no threads, so it links and answers before the call returns. */
    LLVMOrcExecutionSessionLookup(linker->session, LLVMOrcLookupKindStatic, &place, 1, &wanted, 1,
                                  receive_address, &result);
    situ_status status = take_failure(result.failure, error);
    if (status != SITU_OK && linker->reported.status != SITU_OK)
        *error = linker->reported;
    pthread_mutex_unlock(&linker->lock);
    if (status == SITU_OK)
        *out = (void *)result.address;
    return status;
}
