/* The nests of Loops.java in C. For each name that it reads, it runs that one and prints its result and time.
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum {
    SIDE = 2048,
    LENGTH = SIDE * SIDE,
    SMALL_SIDE = 400,
    FRAMES = 8,
    BINS = 256,
    SPARE = 272,
    HUGE_PAGE = 2 << 20
};

/* The spare elements keep arrays from starting on the same cache sets, which would slow them. */
static _Alignas(HUGE_PAGE) struct {
    int32_t left[LENGTH + SPARE], right[LENGTH + SPARE];
    uint32_t numbers[LENGTH + SPARE];
    uint8_t frames[FRAMES][LENGTH];
    double matrix[SIDE][SIDE], vector[SIDE + SPARE];
    double grid[SIDE][SIDE], product[SIDE + SPARE];
    int32_t counts[BINS];
} data;

static int32_t mix(int32_t number)
{
    uint32_t mixed = (uint32_t)number * 0x9e3779b9;
    mixed = (mixed ^ mixed >> 15) * 0x85ebca6b;
    return (int32_t)(mixed ^ mixed >> 13);
}

static void fill(void)
{
    (void)madvise(&data, sizeof data, MADV_HUGEPAGE); /* as a device's memory has */
    for (int i = 0; i < LENGTH; i++) {
        data.left[i] = mix(i);
        data.right[i] = mix(~i);
        data.matrix[i / SIDE][i % SIDE] = mix(i) / 1e9;
        for (int frame = 0; frame < FRAMES; frame++)
            data.frames[frame][i] = (uint8_t)mix(frame + i * FRAMES);
    }
    for (int i = 0; i < SIDE; i++)
        data.vector[i] = mix(-i) / 1e9;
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
        sum = sum * 31 + bits_of(data.product[i]) + data.counts[i % BINS];
        for (int j = 0; j < SIDE; j++)
            sum += ((int32_t)data.numbers[i * SIDE + j] + bits_of(data.grid[i][j])) * (j + 1);
    }
    return sum;
}

static uint64_t add(void)
{
    for (int i = 0; i < LENGTH; i++)
        data.numbers[i] = (uint32_t)data.left[i] + data.right[i];
    return 0;
}

static uint64_t dot(void)
{
    uint64_t sum = 0;
    for (int i = 0; i < LENGTH; i++)
        sum += (int64_t)data.left[i] * data.right[i];
    return sum;
}

static uint64_t statistics(void)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        int sum = 0;
        int most = 0;
        int bright = 0;
        for (int i = 0; i < LENGTH; i++) {
            int pixel = data.frames[frame][i];
            sum += pixel;
            most = pixel > most ? pixel : most;
            if (pixel > 200)
                bright++;
        }
        data.counts[frame] = sum ^ most ^ bright;
    }
    return 0;
}

static uint64_t histogram(void)
{
    for (int i = 0; i < LENGTH; i++)
        data.counts[(uint32_t)data.left[i] >> 24]++;
    return 0;
}

static uint64_t select_some(void)
{
    int kept = 0;
    for (int i = 0; i < LENGTH; i++) {
        if (data.left[i] % 10 == 0)
            data.numbers[kept++] = data.left[i];
    }
    return kept;
}

static uint64_t scan(void)
{
    uint32_t sum = 0;
    for (int i = 0; i < LENGTH; i++) {
        sum += data.left[i];
        data.numbers[i] = sum;
    }
    return (int32_t)sum;
}

static double row_times_vector(int row)
{
    double sum = 0;
    for (int j = 0; j < SIDE; j++)
        sum += data.matrix[row][j] * data.vector[j];
    return sum;
}

static uint64_t gemv(void)
{
    for (int i = 0; i < SIDE; i++)
        data.product[i] = row_times_vector(i);
    return 0;
}

static uint64_t atax(void)
{
    for (int i = 0; i < SIDE; i++) {
        double sum = row_times_vector(i);
        for (int j = 0; j < SIDE; j++)
            data.product[j] += data.matrix[i][j] * sum;
    }
    return 0;
}

static uint64_t triangle(void)
{
    for (int i = 0; i < SIDE; i++) {
        double sum = 0;
        for (int j = 0; j <= i; j++)
            sum += sqrt(fabs(data.matrix[i][j]));
        data.product[i] = sum;
    }
    return 0;
}

static uint64_t jacobi(void)
{
    for (int i = 1; i < SIDE - 1; i++) {
        for (int j = 1; j < SIDE - 1; j++) {
            double across = data.matrix[i][j - 1] + data.matrix[i][j + 1];
            data.grid[i][j] = 0.25 * (across + data.matrix[i - 1][j] + data.matrix[i + 1][j]);
        }
    }
    return 0;
}

static uint64_t gemm(void)
{
    for (int i = 0; i < SMALL_SIDE; i++) {
        for (int k = 0; k < SMALL_SIDE; k++) {
            for (int j = 0; j < SMALL_SIDE; j++)
                data.grid[i][j] += data.matrix[i][k] * data.matrix[k][j];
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
