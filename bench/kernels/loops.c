/*
 * The nests of Loops.java in C. For each name that it reads, it runs that one and prints its result and time.
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum {
    SIDE = 4096,
    LENGTH = SIDE * SIDE,
    SMALL_SIDE = 400,
    FRAMES = 4,
    BINS = 256,
    SPARE = 272,
    LINE_BYTES = 64
};

/* Distinct objects of known sizes tell the compiler all. Spare elements spread them over the cache's sets. */
static _Alignas(LINE_BYTES) int32_t left[LENGTH + SPARE], right[LENGTH + SPARE], counts[BINS];
static _Alignas(LINE_BYTES) uint32_t numbers[LENGTH + SPARE];
static _Alignas(LINE_BYTES) uint8_t frames[FRAMES][LENGTH];
static _Alignas(LINE_BYTES) double matrix[SIDE][SIDE], vector[SIDE + SPARE], grid[SIDE][SIDE],
    product[SIDE + SPARE];

/* The linker's bounds of the zeroed variables. */
extern char edata[], end[];

static int32_t mix(int32_t number)
{
    uint32_t mixed = (uint32_t)number * 0x9e3779b9;
    mixed = (mixed ^ mixed >> 15) * 0x85ebca6b;
    return (int32_t)(mixed ^ mixed >> 13);
}

static void fill(void)
{
    char *first_page = edata + -(uintptr_t)edata % (uintptr_t)getpagesize();
    (void)madvise(first_page, (size_t)(end - first_page), MADV_HUGEPAGE); /* as a device's memory has */
    for (int i = 0; i < LENGTH; i++) {
        left[i] = mix(i);
        right[i] = mix(~i);
        matrix[i / SIDE][i % SIDE] = mix(i) / 1e9;
        for (int frame = 0; frame < FRAMES; frame++)
            frames[frame][i] = (uint8_t)mix(frame + i * FRAMES);
    }
    for (int i = 0; i < SIDE; i++)
        vector[i] = mix(-i) / 1e9;
}

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t checksum(void)
{
    uint64_t sum = 0;
    for (int i = 0; i < SIDE; i++) {
        sum = sum * 31 + bits_of(product[i]) + counts[i % BINS];
        for (int j = 0; j < SIDE; j++)
            sum += ((int32_t)numbers[i * SIDE + j] + bits_of(grid[i][j])) * (j + 1);
    }
    return sum;
}

static uint64_t add(void)
{
    for (int i = 0; i < LENGTH; i++)
        numbers[i] = (uint32_t)left[i] + right[i];
    return 0;
}

static uint64_t dot(void)
{
    uint64_t sum = 0;
    for (int i = 0; i < LENGTH; i++)
        sum += (int64_t)left[i] * right[i];
    return sum;
}

static uint64_t statistics(void)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        int sum = 0;
        int most = 0;
        int bright = 0;
        for (int i = 0; i < LENGTH; i++) {
            int pixel = frames[frame][i];
            sum += pixel;
            most = pixel > most ? pixel : most;
            if (pixel > 200)
                bright++;
        }
        counts[frame] = sum ^ most ^ bright;
    }
    return 0;
}

static uint64_t histogram(void)
{
    for (int i = 0; i < LENGTH; i++)
        counts[(uint32_t)left[i] >> 24]++;
    return 0;
}

static uint64_t select_some(void)
{
    int kept = 0;
    for (int i = 0; i < LENGTH; i++) {
        if (left[i] % 10 == 0)
            numbers[kept++] = left[i];
    }
    return kept;
}

static uint64_t scan(void)
{
    uint32_t sum = 0;
    for (int i = 0; i < LENGTH; i++) {
        sum += left[i];
        numbers[i] = sum;
    }
    return (int32_t)sum;
}

static double row_times_vector(int row)
{
    double sum = 0;
    for (int j = 0; j < SIDE; j++)
        sum += matrix[row][j] * vector[j];
    return sum;
}

static uint64_t gemv(void)
{
    for (int i = 0; i < SIDE; i++)
        product[i] = row_times_vector(i);
    return 0;
}

static uint64_t atax(void)
{
    for (int i = 0; i < SIDE; i++) {
        double sum = row_times_vector(i);
        for (int j = 0; j < SIDE; j++)
            product[j] += matrix[i][j] * sum;
    }
    return 0;
}

static uint64_t triangle(void)
{
    for (int i = 0; i < SIDE; i++) {
        double sum = 0;
        for (int j = 0; j <= i; j++)
            sum += sqrt(fabs(matrix[i][j]));
        product[i] = sum;
    }
    return 0;
}

static uint64_t jacobi(void)
{
    for (int i = 1; i < SIDE - 1; i++) {
        for (int j = 1; j < SIDE - 1; j++) {
            double across = matrix[i][j - 1] + matrix[i][j + 1];
            grid[i][j] = 0.25 * (across + matrix[i - 1][j] + matrix[i + 1][j]);
        }
    }
    return 0;
}

static uint64_t gemm(void)
{
    for (int i = 0; i < SMALL_SIDE; i++) {
        for (int k = 0; k < SMALL_SIDE; k++) {
            for (int j = 0; j < SMALL_SIDE; j++)
                grid[i][j] += matrix[i][k] * matrix[k][j];
        }
    }
    return 0;
}

static int64_t now_nanos(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

int main(void)
{
    static const struct {
        const char *line;
        uint64_t (*run)(void);
    } nests[] = {
        {"checksum\n", checksum},
        {"add\n", add},
        {"dot\n", dot},
        {"statistics\n", statistics},
        {"histogram\n", histogram},
        {"select\n", select_some},
        {"scan\n", scan},
        {"gemv\n", gemv},
        {"atax\n", atax},
        {"triangle\n", triangle},
        {"jacobi\n", jacobi},
        {"gemm\n", gemm},
    };
    fill();
    for (char line[32]; fgets(line, sizeof line, stdin);) {
        size_t number = 0;
        while (strcmp(nests[number].line, line) != 0) {
            if (++number == sizeof nests / sizeof *nests)
                return EXIT_FAILURE;
        }
        int64_t start = now_nanos();
        int64_t result = (int64_t)nests[number].run();
        printf("%" PRId64 " %" PRId64 "\n", result, now_nanos() - start);
        (void)fflush(stdout);
    }
    return EXIT_SUCCESS;
}
