/*
 * The DPU's printf leaves the formatting to the host. One call appends one record to a buffer in MRAM: its
 * conversions as one string (literal text counts as %s), then their values, unaligned, then zeros.
 */
#include "dpu/sim/vendor_runtime.h"

#include <inttypes.h>
#include <string.h>

#include "dpu/isa/instruction.h"

enum { MAX_WIDTH_DIGITS = 3, MAX_FLAGS = 5, FORMAT_BYTES = 24 };

static const char buffer_name[] = "__stdout_buffer";
static const char state_name[] = "__stdout_buffer_state";

typedef struct {
    const char *at;
    const char *end;
} cursor;

static bool take(cursor *log, void *value, size_t size_bytes)
{
    if ((size_t)(log->end - log->at) < size_bytes)
        return false;
    memcpy(value, log->at, size_bytes);
    log->at += size_bytes;
    return true;
}

/* NULL if it has no end. */
static const char *take_text(cursor *log)
{
    const char *text = log->at;
    const char *end = memchr(text, 0, (size_t)(log->end - text));
    if (!end)
        return NULL;
    log->at = end + 1;
    return text;
}

static const char *skip(const char *text, const char *characters, size_t most)
{
    size_t length = strspn(text, characters);
    return text + (length < most ? length : most);
}

/* Only flags, a width and a precision of a few digits ever reach the host's printf. */
static const char *skip_layout(const char *conversion)
{
    const char *rest = skip(skip(conversion + 1, "-+ #0", MAX_FLAGS), "0123456789", MAX_WIDTH_DIGITS);
    return *rest == '.' ? skip(rest + 1, "0123456789", MAX_WIDTH_DIGITS) : rest;
}

static bool print_value(cursor *log, const char *format, char letter, bool wide, FILE *stream)
{
    if (letter == 's') {
        const char *text = take_text(log);
        return text && fprintf(stream, format, text) >= 0;
    }
    if (strchr("eEfFgG", letter)) {
        double number = 0;
        return take(log, &number, sizeof number) && fprintf(stream, format, number) >= 0;
    }
    unsigned long long bits = 0;
    if (letter == 'c')
        return take(log, &bits, 1) && fprintf(stream, format, (int)bits) >= 0;
    if (!take(log, &bits, wide ? sizeof(uint64_t) : sizeof(uint32_t)))
        return false;
    if (!wide && strchr("di", letter))
        bits = (unsigned long long)(int32_t)bits;
    return fprintf(stream, format, bits) >= 0;
}

/* Gives the next conversion, or NULL if this one is damaged. */
static const char *print_conversion(cursor *log, const char *conversion, FILE *stream)
{
    const char *sizes = skip_layout(conversion);
    const char *letter = sizes + strspn(sizes, "lhzL");
    if (*conversion != '%' || !*letter || !strchr("scdiuxXopeEfFgG%", *letter))
        return NULL;
    if (*letter == '%')
        return fputc('%', stream) == EOF ? NULL : letter + 1;
    char format[FORMAT_BYTES];
    (void)snprintf(format, sizeof format, "%%%s%.*s%s%c", *letter == 'p' ? "#" : "",
                   (int)(sizes - conversion - 1), conversion + 1, strchr("diuxXop", *letter) ? "ll" : "",
                   *letter == 'p' ? 'x' : *letter);
    return print_value(log, format, *letter, *sizes == 'l', stream) ? letter + 1 : NULL;
}

static bool print_record(cursor *log, FILE *stream)
{
    const char *conversion = take_text(log);
    while (conversion && *conversion)
        conversion = print_conversion(log, conversion, stream);
    return conversion != NULL;
}

bool sim_has_log(const dpu_program *program)
{
    return dpu_program_symbol(program, buffer_name) && dpu_program_symbol(program, state_name);
}

static situ_status open_log(const sim_system *system, uint32_t dpu, const dpu_program *program, cursor *log,
                            situ_error *error)
{
    const dpu_symbol *buffer = dpu_program_symbol(program, buffer_name);
    const dpu_symbol *state = dpu_program_symbol(program, state_name);
    struct {
        uint32_t written_bytes;
        uint32_t wrapped;
    } progress;
    SITU_TRY(dpu_chip_check_range(sim_chip(system), state->memory, state->address, sizeof progress, error));
    memcpy(&progress, sim_memory(system, dpu, state->memory) + state->address, sizeof progress);
    if (progress.wrapped || progress.written_bytes > buffer->size_bytes)
        return situ_fail(error, SITU_LIMIT,
                         "the program printed more than its buffer of %" PRIu32 " bytes holds",
                         buffer->size_bytes);
    SITU_TRY(dpu_chip_check_range(sim_chip(system), buffer->memory, buffer->address, progress.written_bytes,
                                  error));
    log->at = (const char *)sim_memory(system, dpu, buffer->memory) + buffer->address;
    log->end = log->at + progress.written_bytes;
    return SITU_OK;
}

situ_status sim_print_log(const sim_system *system, uint32_t dpu, const dpu_program *program, FILE *stream,
                          situ_error *error)
{
    cursor log = {0};
    if (sim_has_log(program) && open_log(system, dpu, program, &log, error) != SITU_OK)
        return situ_error_prefix(error, "DPU %" PRIu32 ", printf", dpu);
    while (log.at != log.end) {
        if (*log.at != '%')
            log.at++;
        else if (!print_record(&log, stream))
            return situ_fail(error, SITU_INVALID,
                             "DPU %" PRIu32 ", printf: a record is damaged, or cannot be written out", dpu);
    }
    return SITU_OK;
}

situ_status sim_check_finished(const sim_system *system, uint32_t dpu, const dpu_program *program,
                               situ_error *error)
{
    const dpu_symbol *end = dpu_program_symbol(program, "__sys_end");
    for (uint32_t tasklet = 0; end && tasklet < DPU_MAX_TASKLETS; tasklet++) {
        uint32_t pc = 0;
        if (sim_tasklet_pc(system, dpu, tasklet, &pc) && pc != end->address / DPU_INSTRUCTION_BYTES)
            return situ_fail(error, SITU_DEVICE_FAULT,
                             "DPU %" PRIu32 ": tasklet %" PRIu32 ", pc 0x%" PRIx32
                             ": deadlock: it sleeps, and no tasklet is left to wake it",
                             dpu, tasklet, pc);
    }
    return SITU_OK;
}
