import java.util.Arrays;
import situ.IntArray;

/**
 * Nests with iterations that would take for ever if they ran, and nests that really need long inner loops.
 */
final class Unreached {
    private static final int N = 1003;

    private Unreached() {}

    /** Collatz's sequence ends from each of the first values, but not from the 0 that follows them. */
    private static IntArray starts(Data data, int start, int count) {
        IntArray starts = data.ints(0, 0, N);
        int[] values = new int[count];
        Arrays.fill(values, start);
        starts.copyFrom(0, values);
        return starts;
    }

    private static int steps(long start) {
        int steps = 0;
        for (long value = start; value != 1; steps++) {
            value = value % 2 == 0 ? value / 2 : 3 * value + 1;
        }
        return steps;
    }

    static long afterBadSubscript(Data data) {
        IntArray starts = starts(data, 27, 500);
        IntArray places = data.ints(0, 9, N);
        places.set(5, -1);
        long sum = 0;
        try {
            for (int i = 0; i < N; i++) {
                sum += starts.get(places.get(i)) + steps(starts.get(i));
            }
        } catch (IndexOutOfBoundsException failure) {
            sum = -sum;
        }
        return sum;
    }

    static void afterDivisionByZero(Data data) {
        IntArray starts = starts(data, 27, 700);
        IntArray out = data.ints(0, 0, N);
        for (int i = 0; i < N; i++) {
            out.set(i, 1000 / starts.get(i) + steps(starts.get(i)));
        }
    }

    /** The pass that counts the appends meets the endless loop, and does not see the output fill up. */
    static void afterFullOutput(Data data) {
        IntArray starts = starts(data, 27, 301);
        IntArray out = data.ints(0, 0, 300);
        int count = 0;
        for (int i = 0; i < N; i++) {
            if (steps(starts.get(i)) > 100) {
                out.set(count++, i);
            }
        }
    }

    static void laterInTheIterationThatThrows(Data data) {
        IntArray starts = starts(data, 27, 300);
        IntArray sums = data.ints(0, 0, 300);
        int sum = 0;
        for (int i = 0; i < N; i++) {
            sums.set(i, sum);
            sum += steps(starts.get(i));
        }
    }

    static long countedButEndless(Data data) {
        IntArray starts = starts(data, 27, 400);
        long sum = 0;
        for (int i = 0; i < N; i++) {
            if (starts.get(i) == 0 && i < 402) {
                break;
            }
            for (long j = 0; j < Long.MAX_VALUE - 1; j++) {
                if (j * starts.get(i) > 1000) {
                    break;
                }
                sum ^= j * j + i;
            }
        }
        return sum;
    }

    static long outerLoopWithoutBound(Data data) {
        IntArray a = data.ints(1, 99, N);
        long sum = 0;
        for (long i = 0; i < Long.MAX_VALUE; i++) {
            if (i * i == 150_000L * 150_000L) {
                break;
            }
            sum += a.get(i % N);
        }
        return sum;
    }

    /** Each of these needs more than the first budget, and must still give all of its result. */
    static long longInnerLoops(Data data) {
        IntArray starts = starts(data, 63_728_127, N);
        IntArray places = data.ints(0, N - 1, N);
        IntArray out = data.ints(0, 0, N - 1);
        int[] onHost = data.hostInts(0, 0, N);
        long sum = 0;
        for (int i = 0; i < N; i++) {
            onHost[i] = steps(starts.get(places.get(i)) + i % 3);
        }
        for (int i = 0, count = 0; i < N; i++) {
            if (steps(starts.get(i) + i % 3) > 900) {
                out.set(count++, i);
            }
        }
        for (int i = 0; i < N; i++) {
            sum += steps(starts.get(places.get(i)));
        }
        return sum;
    }
}
