import situ.IntArray;
import situ.LongArray;

/** Nests that end early. What they wrote until then stays, and nothing after it is written. */
final class Stops {
    private static final int N = 1003;

    private Stops() {}

    static Object search(Data data) {
        IntArray a = data.ints(0, 99, N);
        a.set(0, -1);
        a.set(700, -2);
        a.set(701, -2);
        a.set(N - 1, -3);
        return new long[] {find(a, -1), find(a, -2), find(a, -3), find(a, -4)};
    }

    private static long find(IntArray a, int wanted) {
        long sum = 0;
        for (int i = 0; i < N; i++) {
            sum += a.get(i);
            if (a.get(i) == wanted) {
                return sum * N + i;
            }
        }
        return sum;
    }

    static int breakAfterWrite(Data data) {
        IntArray a = data.ints(0, 599, N);
        a.set(100, 600);
        a.set(431, 600);
        IntArray b = data.ints(0, 0, N);
        int[] onHost = data.hostInts(0, 0, N);
        int i = 0;
        for (; i < N; i++) {
            b.set(i, a.get(i) + 1);
            if (a.get(i) == 600 && i > 200) {
                break;
            }
            onHost[i] = i;
        }
        return i;
    }

    static int breakFromInnerLoop(Data data) {
        IntArray a = data.ints(0, 99, 40, 30);
        a.set(25, 11, -1);
        int[] sums = data.hostInts(0, 0, 40);
        int seen = 0;
    rows:
        for (int i = 0; i < 40; i++) {
            for (int j = 0; j < 30; j++) {
                if (a.get(i, j) < 0) {
                    break rows;
                }
                if (a.get(i, j) > 97) {
                    break;
                }
                sums[i] += a.get(i, j);
                seen++;
            }
        }
        return seen;
    }

    static void divisionByZero(Data data) {
        IntArray a = data.ints(1, 99, 40, 30);
        LongArray b = data.longs(0, 0, 40, 30);
        a.set(33, 17, 0);
        for (int i = 0; i < 40; i++) {
            for (int j = 0; j < 30; j++) {
                b.set(i, j, 1000L / a.get(i, j));
            }
        }
    }

    static void pastTheEnd(Data data) {
        IntArray a = data.ints(1, 99, N);
        for (int i = 0; i <= N + 500; i++) {
            a.set(i, a.get(i) * 2);
        }
    }

    static void beforeTheStart(Data data) {
        IntArray a = data.ints(1, 99, N);
        IntArray b = data.ints(1, 99, N);
        for (int i = N - 1; i >= 0; i--) {
            b.set(i, a.get(i - 2));
        }
    }

    static void binOutOfRange(Data data) {
        IntArray a = data.ints(0, 63, N);
        a.set(555, 64);
        int[] bins = data.hostInts(0, 0, 64);
        for (int i = 0; i < N; i++) {
            bins[a.get(i)]++;
        }
    }

    static void outputFull(Data data) {
        IntArray a = data.ints(0, 9, N);
        IntArray chosen = data.ints(0, 0, 300);
        int count = 0;
        for (int i = 0; i < N; i++) {
            if (a.get(i) > 3) {
                chosen.set(count++, i);
            }
        }
    }

    static void hostOutputFull(Data data) {
        IntArray a = data.ints(0, 9, N);
        int[] chosen = data.hostInts(0, 0, 300);
        int count = 0;
        for (int i = 0; i < N; i++) {
            if (a.get(i) > 3) {
                chosen[count++] = i;
            }
        }
    }

    static double ownException(Data data) {
        IntArray a = data.ints(0, 99, N);
        a.set(800, -5);
        double sum = 0;
        try {
            for (int i = 0; i < N; i++) {
                sum += checked(a.get(i)) / 3.0;
            }
        } catch (IllegalStateException failure) {
            return sum + failure.getMessage().length();
        }
        return -1;
    }

    private static int checked(int value) {
        if (value < 0) {
            throw new IllegalStateException("negative: " + value);
        }
        return value;
    }

    static int caughtInside(Data data) {
        IntArray a = data.ints(0, 200, N);
        int faults = 0;
        for (int i = 0; i < N; i++) {
            try {
                a.set(i, 1000 / a.get(i));
            } catch (ArithmeticException failure) {
                faults++;
            }
        }
        return faults;
    }

    static int staysAndThrowsAtTheLineOfItsBound(Data data) {
        IntArray a = data.ints(0, 9, N);
        IntArray missing = null;
        try {
            for (int i = 0; i < missing // the call has a line of its own
                                    .dim(0);
                    i++) {
                a.set(i, i);
            }
        } catch (NullPointerException failure) {
            return failure.getStackTrace()[0].getLineNumber();
        }
        return 0;
    }

    static void noNestWithNull(Data data) {
        IntArray a = data.ints(0, 9, N);
        int[] missing = null;
        for (int i = 0; i < N; i++) {
            a.set(i, i < 500 ? i : missing[i]);
        }
    }
}
