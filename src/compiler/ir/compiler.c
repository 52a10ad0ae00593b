#include "compiler/ir/compiler.h"

#include <pthread.h>
#include <stdlib.h>

#include <llvm-c/Core.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>

#include "dpu/codegen/target.h"

static void register_targets(void)
{
    LLVMInitializeRISCVTargetInfo();
    LLVMInitializeRISCVTarget();
    LLVMInitializeRISCVTargetMC();
    LLVMInitializeRISCVAsmPrinter();
    LLVMInitializeRISCVAsmParser();
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNativeAsmParser();
    static const char *const options[] = {
        "situ",
        /* Any constant is one instruction on a DPU, so it should be made again rather than kept in the frame.
         */
        "-riscv-use-rematerializable-movimm",
        /* A loop may be vectorised around a floating-point sum, whose terms are then still added one by one.
         */
        "-force-ordered-reductions",
    };
    LLVMParseCommandLineOptions(sizeof options / sizeof *options, options, NULL);
}

static situ_status create_machine(compiler *self, const char *triple, const char *cpu, const char *features,
                                  LLVMRelocMode relocation, situ_error *error)
{
    LLVMTargetRef target;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &target, &message)) {
        situ_error_set(error, SITU_UNAVAILABLE, "this LLVM cannot compile for %s: %s", triple, message);
        LLVMDisposeMessage(message);
        return SITU_UNAVAILABLE;
    }
    self->machine = LLVMCreateTargetMachine(target, triple, cpu, features, LLVMCodeGenLevelDefault,
                                            relocation, LLVMCodeModelSmall);
    return self->machine ? SITU_OK : situ_fail_memory(error);
}

static situ_status create_host_machine(compiler *self, const char *common_features, situ_error *error)
{
    char *triple = LLVMGetDefaultTargetTriple();
    char *cpu = LLVMGetHostCPUName();
    char *features = LLVMGetHostCPUFeatures();
    situ_status status =
        create_machine(self, triple, cpu, common_features ? common_features : features, LLVMRelocPIC, error);
    LLVMDisposeMessage(features);
    LLVMDisposeMessage(cpu);
    LLVMDisposeMessage(triple);
    return status;
}

situ_status compiler_create(compiler_target target, const char *features, compiler **out, situ_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_targets);
    compiler *self = calloc(1, sizeof *self);
    if (!self)
        return situ_fail_memory(error);
    *self = (compiler){.target = target};
    situ_status status = target == COMPILE_FOR_DPU ? create_machine(self, CODEGEN_TRIPLE, CODEGEN_CPU,
                                                                    CODEGEN_FEATURES, LLVMRelocStatic, error)
                                                   : create_host_machine(self, features, error);
    if (status != SITU_OK) {
        free(self);
        return status;
    }
    self->cache = code_cache_open(CODE_CACHE_DEFAULT_BYTES);
    *out = self;
    return SITU_OK;
}

void compiler_destroy(compiler *self)
{
    if (!self)
        return;
    LLVMDisposeTargetMachine(self->machine);
    code_cache_close(self->cache);
    free(self);
}
