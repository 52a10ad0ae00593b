#include "cli/sim_arguments.h"

#include <getopt.h>
#include <string.h>

#include "base/number.h"
#include "base/spelling.h"

const char sim_usage[] =
    "Usage: situ sim PROGRAM.dpu [OPTIONS]\n"
    "Runs a DPU executable on one simulated DPU. What it prints goes to standard output.\n"
    "\n"
    "  --set SYMBOL[+OFFSET]=FILE          before the run, copy the file into the DPU\n"
    "  --get SYMBOL[+OFFSET][:BYTES]=FILE  after the run, copy from the DPU into the file\n"
    "  --stats FILE.json                   write the run's counters\n"
    "  --chip v1A|v1B                      default v1A\n"
    "  --timing FILE.json                  override constants of the time model\n"
    "  --cycle-limit N                     fail if the run takes more than N cycles\n"
    "  --garbage                           start memory and registers as noise, not zeros\n"
    "  --lockstep                          interleave tasklets after every instruction\n"
    "  --trace FILE                        write each instruction as it runs\n"
    "  --profile                           count instructions and DMAs by symbol\n"
    "  --disassemble                       print the code instead of running it\n"
    "  -h, --help\n"
    "\n"
    "For --get and --trace, FILE may be - for standard output.\n";

enum {
    OPERAND = 1,
    SET = 256,
    GET,
    STATS,
    CHIP,
    TIMING,
    CYCLE_LIMIT,
    GARBAGE,
    LOCKSTEP,
    TRACE,
    PROFILE,
    DISASSEMBLE
};

static const struct option long_options[] = {
    {"set", required_argument, NULL, SET},
    {"get", required_argument, NULL, GET},
    {"stats", required_argument, NULL, STATS},
    {"chip", required_argument, NULL, CHIP},
    {"timing", required_argument, NULL, TIMING},
    {"cycle-limit", required_argument, NULL, CYCLE_LIMIT},
    {"garbage", no_argument, NULL, GARBAGE},
    {"lockstep", no_argument, NULL, LOCKSTEP},
    {"trace", required_argument, NULL, TRACE},
    {"profile", no_argument, NULL, PROFILE},
    {"disassemble", no_argument, NULL, DISASSEMBLE},
    {"help", no_argument, NULL, 'h'},
    {0},
};

/* Ends the text at the separator and gives what followed it, or NULL. */
static const char *cut(char *text, char separator)
{
    char *place = strchr(text, separator);
    if (!place)
        return NULL;
    *place = 0;
    return place + 1;
}

static situ_status parse_copy(const char *text, bool gets, arena *memory, sim_copy *copy, situ_error *error)
{
    char *symbol = arena_copy(memory, text, strlen(text));
    if (!symbol)
        return situ_fail_memory(error);
    const char *path = cut(symbol, '=');
    const char *size = cut(symbol, ':');
    const char *offset = cut(symbol, '+');
    *copy = (sim_copy){.gets = gets, .symbol = symbol, .has_size = size != NULL, .path = path};
    if (!*symbol || !path || !*path || (offset && !number_parse(offset, &copy->offset)) ||
        (size && !(gets && number_parse(size, &copy->size_bytes))))
        return situ_fail(error, SITU_INVALID, "expected %s=FILE, not '%s'",
                         gets ? "--get SYMBOL[+OFFSET][:BYTES]" : "--set SYMBOL[+OFFSET]", text);
    return SITU_OK;
}

static situ_status take_program(const char *path, sim_arguments *out, situ_error *error)
{
    if (out->program_path)
        return situ_fail(error, SITU_INVALID, "one program runs at a time, and '%s' is a second", path);
    out->program_path = path;
    return SITU_OK;
}

static situ_status refuse_option(const char *word, arena *memory, situ_error *error)
{
    enum { COUNT = sizeof long_options / sizeof *long_options - 1 };
    const char *names[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        names[i] = arena_format(memory, "--%s", long_options[i].name);
        if (!names[i])
            return situ_fail_memory(error);
    }
    const char *name = arena_copy(memory, word, strcspn(word, "="));
    spelling_describe(error, "option", name ? name : word, names, COUNT);
    return SITU_INVALID;
}

static situ_status take_option(int option, const char *word, arena *memory, sim_arguments *out,
                               situ_error *error)
{
    switch (option) {
    case OPERAND:
        return take_program(optarg, out, error);
    case SET:
    case GET:
        return parse_copy(optarg, option == GET, memory, &out->copies[out->copy_count++], error);
    case CYCLE_LIMIT:
        if (!number_parse(optarg, &out->options.cycle_limit) || out->options.cycle_limit == 0)
            return situ_fail(error, SITU_INVALID, "--cycle-limit takes a whole number above 0, not '%s'",
                             optarg);
        break;
    case STATS:
        out->stats_path = optarg;
        break;
    case CHIP:
        out->options.chip = optarg;
        break;
    case TIMING:
        out->options.timing_path = optarg;
        break;
    case TRACE:
        out->trace_path = optarg;
        break;
    case GARBAGE:
        out->options.garbage = true;
        break;
    case LOCKSTEP:
        out->options.lockstep = true;
        break;
    case PROFILE:
        out->profile = true;
        break;
    case DISASSEMBLE:
        out->disassemble = true;
        break;
    case 'h':
        out->help = true;
        break;
    case ':':
        return situ_fail(error, SITU_INVALID, "%s needs a value", word);
    default:
        return refuse_option(word, memory, error);
    }
    return SITU_OK;
}

situ_status sim_arguments_parse(int count, char **arguments, arena *memory, sim_arguments *out,
                                situ_error *error)
{
    *out = (sim_arguments){.options.count = 1, .copies = ARENA_NEW(memory, sim_copy, (size_t)count)};
    if (!out->copies)
        return situ_fail_memory(error);
    optind = 0;
    for (int word = 1, option; (option = getopt_long(count, arguments, "-:h", long_options, NULL)) != -1;
         word = optind)
        SITU_TRY(take_option(option, arguments[word], memory, out, error));
    for (int i = optind; i < count; i++)
        SITU_TRY(take_program(arguments[i], out, error));
    if (!out->program_path && !out->help)
        return situ_fail(error, SITU_INVALID, "name the DPU program to run");
    return SITU_OK;
}
