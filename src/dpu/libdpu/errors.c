#include "dpu/libdpu/errors.h"

#include <stdarg.h>

#include "base/error.h"

dpu_error_t libdpu_explain(dpu_error_t code, const char *format, ...)
{
    char cause[SITU_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "situ libdpu: %s\n", cause);
    return code;
}

dpu_error_t libdpu_access_error(dpu_memory memory)
{
    if (memory == DPU_IRAM)
        return DPU_ERR_INVALID_IRAM_ACCESS;
    return memory == DPU_WRAM ? DPU_ERR_INVALID_WRAM_ACCESS : DPU_ERR_INVALID_MRAM_ACCESS;
}

const char *dpu_error_to_string(dpu_error_t error)
{
    static const char *const texts[] = {
        [DPU_OK] = "success",
        [DPU_ERR_SYSTEM] = "system error",
        [DPU_ERR_ALLOCATION] = "the DPUs cannot be allocated",
        [DPU_ERR_INVALID_DPU_SET] = "invalid set of DPUs",
        [DPU_ERR_INVALID_WRAM_ACCESS] = "invalid WRAM access",
        [DPU_ERR_INVALID_IRAM_ACCESS] = "invalid IRAM access",
        [DPU_ERR_INVALID_MRAM_ACCESS] = "invalid MRAM access",
        [DPU_ERR_INVALID_SYMBOL_ACCESS] = "access past the end of the symbol",
        [DPU_ERR_NO_PROGRAM_LOADED] = "no program is loaded",
        [DPU_ERR_DIFFERENT_DPU_PROGRAMS] = "the DPUs hold different programs",
        [DPU_ERR_INVALID_MEMORY_TRANSFER] = "invalid transfer",
        [DPU_ERR_INVALID_LAUNCH_POLICY] = "invalid launch policy",
        [DPU_ERR_DPU_FAULT] = "a DPU is in fault",
        [DPU_ERR_ELF_INVALID_FILE] = "invalid ELF file",
        [DPU_ERR_ELF_NO_SUCH_FILE] = "no such ELF file",
        [DPU_ERR_ELF_NO_SUCH_SECTION] = "the ELF file lacks a section",
        [DPU_ERR_INVALID_PROFILE] = "invalid settings",
        [DPU_ERR_UNKNOWN_SYMBOL] = "unknown symbol",
        [DPU_ERR_LOG_FORMAT] = "the log is damaged",
        [DPU_ERR_LOG_CONTEXT_MISSING] = "the program has no log",
        [DPU_ERR_LOG_BUFFER_TOO_SMALL] = "the log overflowed",
        [DPU_ERR_TOO_MANY_TASKLETS] = "the program has more tasklets than the chip",
    };
    unsigned code = (unsigned)error & UINT16_MAX;
    const char *text = code < sizeof texts / sizeof *texts && texts[code] ? texts[code] : "unknown error";
    char *copy = NULL;
    return asprintf(&copy, "%s%s", text, error & DPU_ERR_ASYNC_JOBS ? ", in an asynchronous call" : "") < 0
               ? NULL
               : copy;
}
