import situ.AnyOrder;
import situ.ByteArray;
import situ.DoubleArray;
import situ.FloatArray;
import situ.Independent;
import situ.IntArray;
import situ.LongArray;
import situ.ShortArray;

/** Iterations that meet: in variables, in elements, or through two names for one array. */
final class Dependences {
    private static final int N = 1003;

    private Dependences() {}

    static Object reductions(Data data) {
        IntArray a = data.ints(-9999, 9999, N);
        long sum = 3;
        int product = 1;
        int least = 0;
        int bits = 0;
        int lastNegative = -1;
        for (int i = 0; i < N; i++) {
            int value = a.get(i);
            sum -= value;
            product *= value | 1;
            least = Math.min(least, value);
            bits ^= value;
            if (value < -9000) {
                lastNegative = i;
            }
        }
        return new long[] {sum, product, least, bits, lastNegative};
    }

    static Object placeOfMaximum(Data data) {
        FloatArray a = data.floats(-50, 50, N);
        a.set(400, Float.NaN);
        float most = Float.NEGATIVE_INFINITY;
        int place = -1;
        for (int i = 0; i < N; i++) {
            if (a.get(i) > most) {
                most = a.get(i);
                place = i;
            }
        }
        return most + " at " + place;
    }

    static double floatingOrder(Data data) {
        DoubleArray a = data.doubles(-99999, 99999, 61, 23);
        double[] columns = data.hostDoubles(23);
        double sum = 0.1;
        for (int i = 0; i < 61; i++) {
            for (int j = 0; j < 23; j++) {
                sum += a.get(i, j);
                columns[j] += a.get(i, j) * sum;
            }
        }
        return sum;
    }

    /** The terms are whole numbers, so every order gives the same. */
    @AnyOrder
    static double anyOrder(Data data) {
        IntArray a = data.ints(-99, 99, 61, 23);
        float[] columns = data.watch(new float[23]);
        double sum = 0;
        for (int i = 0; i < 61; i++) {
            for (int j = 0; j < 23; j++) {
                sum += a.get(i, j);
                columns[j] += a.get(i, j);
            }
        }
        return sum;
    }

    static void histograms(Data data) {
        ByteArray pixels = data.bytes(-128, 127, N);
        int[] onHost = data.hostInts(0, 5, 256);
        ShortArray resident = data.shorts(0, 5, 16);
        for (int i = 0; i < N; i++) {
            int pixel = pixels.get(i) & 0xff;
            onHost[pixel]++;
            resident.set(pixel >> 4, (short) (resident.get(pixel >> 4) - pixel * 100));
        }
    }

    static long prefixSums(Data data) {
        IntArray a = data.ints(-99, 99, N);
        LongArray sums = data.longs(0, 0, N);
        long sum = 10;
        long sumOfSums = 0;
        for (int i = 0; i < N; i++) {
            sum += a.get(i);
            sumOfSums += sum;
            sums.set(i, sumOfSums);
        }
        return sum;
    }

    static void prefixSumsInPlace(Data data) {
        IntArray a = data.ints(-99, 99, N);
        int sum = 0;
        for (int i = 0; i < N; i++) {
            sum += a.get(i);
            a.set(i, sum);
        }
    }

    static void prefixSumsThroughMemory(Data data) {
        IntArray a = data.ints(-99, 99, N);
        LongArray sums = data.longs(1, 9, N);
        for (int i = 1; i < N; i++) {
            sums.set(i, sums.get(i - 1) + a.get(i));
        }
    }

    static void prefixSumsThroughMemoryInPlace(Data data) {
        IntArray a = data.ints(-99, 99, N);
        for (int i = 1; i < N; i++) {
            a.set(i, a.get(i) + a.get(i - 1));
        }
    }

    static int selection(Data data) {
        ByteArray a = data.bytes(-99, 99, N);
        ByteArray chosen = data.bytes(0, 9, 700);
        int[] places = data.hostInts(0, 9, N + 2);
        int count = 2;
        for (int i = 0; i < N; i++) {
            if (a.get(i) % 2 != 0) {
                places[count] = i;
                chosen.set(count++, a.get(i));
            }
        }
        return count;
    }

    static int unique(Data data) {
        IntArray a = data.ints(0, 2, N);
        IntArray kept = data.ints(7, 9, N);
        int last = -1;
        for (int i = 1; i < N; i++) {
            if (a.get(i) != a.get(i - 1)) {
                kept.set(++last, a.get(i));
            }
        }
        return last;
    }

    static int uniqueByVariable(Data data) {
        IntArray a = data.ints(0, 2, N);
        IntArray kept = data.ints(7, 9, N);
        int count = 0;
        int previous = -1;
        for (int i = 0; i < N; i++) {
            int value = a.get(i);
            if (value != previous) {
                kept.set(count++, value);
            }
            previous = value;
        }
        return count;
    }

    static int compactionInPlace(Data data) {
        IntArray a = data.ints(0, 2, N);
        int count = 0;
        for (int i = 0; i < N; i++) {
            if (a.get(i) != 0) {
                a.set(count++, a.get(i));
            }
        }
        return count;
    }

    static void aliases(Data data) {
        IntArray a = data.ints(-99, 99, N);
        IntArray b = data.ints(-99, 99, N);
        shift(a, b, 1);
        shift(a, a, 1);
        shift(b, b, 0);
        shift(b, b, -1);
    }

    private static void shift(IntArray from, IntArray to, int distance) {
        for (int i = 1; i < N - 1; i++) {
            to.set(i + distance, from.get(i) * 3 + 1);
        }
    }

    static void hostAliases(Data data) {
        IntArray a = data.ints(-99, 99, N);
        int[] first = data.hostInts(0, 9, N);
        int[] second = first;
        for (int i = 1; i < N; i++) {
            first[i] = second[i - 1] * 5 ^ a.get(i);
        }
    }

    static void noNestWithRepeatedRows(Data data) {
        IntArray a = data.ints(1, 9, 2);
        int[] row = data.hostInts(0, 9, 1);
        int[][] rows = {row, row};
        for (int i = 0; i < 2; i++) {
            rows[i][0] = rows[i][0] * 10 + a.get(i);
        }
    }

    static void scatter(Data data) {
        IntArray a = data.ints(0, 99, N);
        ByteArray lastSeen = data.bytes(0, 0, 100);
        for (int i = 0; i < N; i++) {
            lastSeen.set(a.get(i), (byte) i);
        }
    }

    static void permutation(Data data) {
        ShortArray a = data.shorts(-999, 999, N);
        ShortArray b = data.shorts(0, 0, N);
        for (@Independent int i = 0; i < N; i++) {
            b.set(i * 10 % N, a.get(i));
        }
    }

    static long hostIntermediate(Data data) {
        IntArray a = data.ints(-99, 99, N, 5);
        long[] sums = new long[N];
        for (int i = 0; i < N; i++) {
            for (int j = 0; j < 5; j++) {
                sums[i] += a.get(i, j);
            }
        }
        long squares = 0;
        for (int i = 0; i < sums.length; i++) {
            squares += sums[i] * sums[i];
        }
        return squares;
    }

    static Object intermediateReturnsToHost(Data data) {
        IntArray a = data.ints(-99, 99, N);
        Object[] results = new Object[2];
        int[] doubled = new int[N];
        int[] tripled = new int[N];
        for (int i = 0; i < N; i++) {
            doubled[i] = 2 * a.get(i);
            tripled[i] = 3 * a.get(i);
        }
        for (int i = 0; i < N; i++) {
            results[0] = doubled[i] + " " + (i % 500 == 0 ? results[0] : "");
        }
        for (int i = 0; i < N; i++) {
            if (tripled[i] == 297) {
                return results[0] + " " + i + " " + tripled[i + 1];
            }
        }
        return results;
    }

    static long statementsForBothSides(Data data) {
        IntArray a = data.ints(-99, 99, 200, 400);
        int[][] image = data.watch(new int[200][400]);
        long sum = 0;
        int count = 0;
        for (int i = 0; i < 200; i++) {
            for (int j = 0; j < 400; j++) {
                sum += a.get(i, j);
                image[i][j] += i ^ j;
                count += image[i][j] & 1;
            }
        }
        return sum * count;
    }
}
