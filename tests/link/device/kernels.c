#include "tests/link/device/kernels.h"

#define NOINLINE __attribute__((noinline))

NOINLINE static uint64_t mix(uint64_t sum, uint64_t value)
{
    return (sum << 5 | sum >> 59) + value;
}

uint64_t wide_sums(uint64_t first, uint64_t second)
{
    uint64_t sum = mix(first + second, first - second);
    sum = mix(mix(sum, first + 1), second - 1);
    sum = mix(mix(sum, -first), second + 0x123456789);
    for (uint32_t i = 0; i < (first & 7); i++)
        sum += (uint32_t)second - (sum >> 7) + (uint64_t)(int32_t)first;
    return sum;
}

uint64_t wide_comparisons(uint64_t first, uint64_t second)
{
    int64_t left = (int64_t)first;
    int64_t right = (int64_t)second;
    uint64_t sum = mix(mix(mix(left < right, left >= right), first < second), first == second);
    if (left > right)
        sum = mix(sum, 3);
    if (first <= second)
        sum = mix(sum, 5);
    if (left < 100)
        sum = mix(sum, 7);
    if (second > 0x80000000)
        sum = mix(sum, 9);
    return mix(sum, (uint64_t)(left < right ? left : right));
}

uint64_t wide_shifts(uint64_t first, uint64_t second)
{
    uint32_t count = second & 63;
    uint64_t sum = mix(mix(first << count, first >> count), (uint64_t)((int64_t)first >> count));
    return mix(mix(mix(sum, first << 3), first >> 9), (uint64_t)((int64_t)first >> 40));
}

uint64_t products(uint64_t first, uint64_t second)
{
    uint32_t low = (uint32_t)first;
    uint32_t divisor = (uint32_t)second | 1;
    uint64_t sum = mix(mix(first * second, first / (second | 1)), first % (second | 2));
    return mix(mix(mix(sum, low * 31), low * divisor), low / divisor + low % 10);
}

uint64_t bits(uint64_t first, uint64_t second)
{
    uint32_t low = (uint32_t)first;
    uint32_t other = (uint32_t)second;
    uint64_t sum = mix(__builtin_bswap64(first), (uint64_t)__builtin_popcountll(second));
    sum = mix(mix(sum, low ? (uint64_t)__builtin_clz(low) : 32), other ? (uint64_t)__builtin_ctz(other) : 32);
    sum = mix(mix(sum, __builtin_rotateleft32(low, other)), __builtin_rotateright32(low, 7));
    return mix(mix(mix(sum, low & ~other), low | ~other), ~(low ^ other));
}

uint64_t extremes(uint64_t first, uint64_t second)
{
    int32_t left = (int32_t)first;
    int32_t right = (int32_t)second;
    uint32_t low = (uint32_t)first;
    uint32_t other = (uint32_t)second;
    uint64_t sum = mix((uint32_t)(left < right ? left : right), (uint32_t)(left > right ? left : right));
    sum = mix(mix(sum, low < other ? low : other), low > other ? low : other);
    return mix(mix(sum, (uint32_t)(left > 0 ? left : 0)), left < 0 ? -low : low);
}

uint64_t narrow_memory(uint64_t first, uint64_t second)
{
    volatile int8_t small[2] = {(int8_t)first, -3};
    volatile uint8_t byte[2] = {(uint8_t)second, 200};
    volatile int16_t half[2] = {(int16_t)first, 0};
    volatile uint16_t unit[2] = {(uint16_t)second, 60000};
    uint32_t at = second >> 8 & 1;
    uint64_t sum = mix(mix(mix((uint64_t)small[at], byte[at]), (uint64_t)half[at]), unit[at]);
    return mix(mix(mix(sum, (uint64_t)(int8_t)second), (uint64_t)(int16_t)second), (uint16_t)first);
}

uint64_t switches(uint64_t first, uint64_t second)
{
    for (uint64_t steps = first; steps; steps >>= 3) {
        switch (steps & 7) {
        case 0:
            second += 77;
            break;
        case 1:
            second = mix(second, first);
            break;
        case 2:
            second ^= first;
            break;
        case 3:
            second >>= 1;
            break;
        case 5:
            second -= steps;
            break;
        case 6:
            second = ~second;
            break;
        default:
            second |= 0x10000;
        }
    }
    return second;
}

uint64_t constant_data(uint64_t first, uint64_t second)
{
    static const char *const words[] = {"a \"b\", c;", "#\\\n\t\377 d:e", "0123456789"};
    static const int16_t halves[] = {-1, 2, -300, 4000};
    static const uint64_t longs[] = {UINT64_MAX, 0x123456789abcdef};
    uint64_t sum = mix((uint64_t)halves[second & 3], longs[second >> 2 & 1]);
    for (const char *letter = words[first % 3]; *letter; letter++)
        sum = mix(sum, (uint8_t)*letter);
    return sum;
}

uint64_t indirect_calls(uint64_t first, uint64_t second)
{
    static kernel *const kernels[] = {wide_sums, bits, extremes, mix};
    return kernels[first & 3](kernels[second & 3](first, second), second);
}

NOINLINE static void sort(uint32_t *values, uint32_t count)
{
    if (count < 2)
        return;
    uint32_t smaller = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t value = values[i];
        if (value < values[count - 1] || i == count - 1) {
            values[i] = values[smaller];
            values[smaller++] = value;
        }
    }
    sort(values, smaller - 1);
    sort(values + smaller, count - smaller);
}

uint64_t sorting(uint64_t first, uint64_t second)
{
    uint32_t values[20];
    for (uint32_t i = 0; i < 20; i++)
        values[i] = (uint32_t)(first = mix(first, second));
    sort(values, 20);
    for (uint32_t i = 0; i < 20; i++)
        second = mix(second, values[i]);
    return second;
}

uint64_t large_frame(uint64_t first, uint64_t second)
{
    volatile uint64_t cells[600];
    cells[0] = cells[599] = first;
    cells[second % 600] = second;
    uint64_t inner = second & 7 ? large_frame(first + 1, second - 1) : 0;
    return mix(cells[0] + inner, cells[599]);
}

uint64_t floating(uint64_t first, uint64_t second)
{
    double left = (double)(int32_t)first;
    float right = (float)(int32_t)(second | 1);
    return (uint64_t)(int64_t)(left / right + left * 0.375 - (double)(right * 3.0F)) + (left < right);
}
