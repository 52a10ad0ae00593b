import situ.ByteArray;
import situ.DoubleArray;
import situ.FloatArray;
import situ.IntArray;
import situ.LongArray;
import situ.ShortArray;

/** The forms of loops and subscripts that make a nest. */
final class Shapes {
    private static final int N = 1003;
    private static int offset = 5;

    private Shapes() {}

    private record Matrix(DoubleArray cells, double scale) {
        double at(int i, int j) {
            return cells.get(i, j) * scale;
        }
    }

    private static final class Tally {
        static double total;
        long count = 3;
        int place;

        void add(IntArray a) {
            for (int i = 0; i < a.dim(0); i++) {
                for (int j = 0; j < a.dim(1); j++) {
                    count += a.get(i, j);
                }
                total += count / 3.0;
                if (i == 30) {
                    place = i;
                    break;
                }
            }
        }
    }

    static Object fields(Data data) {
        Tally tally = new Tally();
        tally.add(data.ints(-99, 99, 40, 5));
        return Tally.total + " " + tally.count + " " + tally.place;
    }

    static long noNestWithOneFieldOfTwoNames(Data data) {
        IntArray a = data.ints(-99, 99, N);
        Tally one = new Tally();
        Tally same = one;
        for (int i = 0; i < N; i++) {
            one.count += same.count / 2 + a.get(i);
        }
        return one.count;
    }

    static void library(Data data) {
        DoubleArray a = data.doubles(-999, 999, N);
        long[] results = data.watch(new long[N]);
        for (int i = 0; i < N; i++) {
            double x = a.get(i);
            results[i] = Math.round(x) + Math.floorMod((int) x, 7) + (long) Math.signum(x)
                    + Long.signum(i - 5) + Integer.compare(i, 500) + Byte.toUnsignedInt((byte) i)
                    + (Double.isFinite(1 / x) ? 1 : 0) + Math.floorDiv((long) x, 3L)
                    + Integer.rotateLeft(i, 29) + Double.compare(x, 0);
            a.set(i, Math.floor(x) + Math.ceil(x / 3) + Math.rint(x * 3.5));
        }
    }

    static void map(Data data) {
        IntArray a = data.ints(-999, 999, N);
        ShortArray b = data.shorts(-999, 999, N);
        ByteArray c = data.bytes(0, 0, N);
        for (int i = 0; i < a.length(); i++) {
            c.set(i, (byte) (a.get(i) * 3 - b.get(i) + offset));
        }
    }

    static long backwardsInStrides(Data data) {
        LongArray a = data.longs(-9999, 9999, N);
        int i = N - 2;
        long last = 0;
        while (i >= 10) {
            last = a.get(i);
            a.set(i, last >>> i);
            i -= 3;
        }
        return last + i;
    }

    static long longSubscripts(Data data) {
        ByteArray a = data.bytes(-128, 127, N);
        long sum = 0;
        for (long i = 1; i != a.length(); i++) {
            sum += a.get(i) & 0xff;
        }
        return sum;
    }

    static void reversal(Data data) {
        ShortArray a = data.shorts(-999, 999, N);
        ShortArray b = data.shorts(0, 9, N + 200);
        for (int i = 0; i < N; i++) {
            b.set(N - i, a.get(i));
        }
    }

    static void stencil(Data data) {
        FloatArray a = data.floats(-99, 99, 37, 21);
        FloatArray b = data.floats(-99, 99, 37, 21);
        for (int step = 0; step < 3; step++) {
            for (int i = 1; i < a.dim(0) - 1; i++) {
                for (int j = 1; j < a.dim(1) - 1; j++) {
                    b.set(i, j, (a.get(i - 1, j) + a.get(i + 1, j) + a.get(i, j - 1) + a.get(i, j + 1)) / 4);
                }
            }
            FloatArray older = a;
            a = b;
            b = older;
        }
    }

    static void triangle(Data data) {
        DoubleArray lower = data.doubles(1, 9, 41, 41);
        double[] x = data.hostDoubles(41);
        for (int i = 0; i < x.length; i++) {
            for (int j = 0; j < i; j++) {
                x[i] -= lower.get(i, j) * x[j];
            }
            x[i] /= lower.get(i, i);
        }
    }

    static void product(Data data) {
        IntArray a = data.ints(-99, 99, 23, 17);
        IntArray b = data.ints(-99, 99, 17, 19);
        IntArray c = data.ints(-99, 99, 23, 19);
        for (int i = 0; i < 23; i++) {
            for (int k = 0; k < 17; k++) {
                for (int j = 0; j < 19; j++) {
                    c.set(i, j, c.get(i, j) + a.get(i, k) * b.get(k, j));
                }
            }
        }
    }

    static void transposition(Data data) {
        ByteArray a = data.bytes(-99, 99, 29, 31);
        ByteArray b = data.bytes(0, 0, 31, 29);
        for (int i = 0; i < 29; i++) {
            for (int j = 0; j < 31; j++) {
                b.set(j, i, a.get(i, j));
            }
        }
    }

    static void pooling(Data data) {
        ByteArray frames = data.bytes(-128, 127, 22, 8, 9);
        char[][] pooled = data.watch(new char[11][8]);
        for (int t = 0; t < frames.dim(0); t++) {
            for (int y = 0; y < pooled[t / 2].length; y++) {
                for (int x = 0; x < 9; x++) {
                    pooled[t / 2][y] = (char) Math.max(pooled[t / 2][y], frames.get(t, y, x) & 0xff);
                }
            }
        }
    }

    static void flatRows(Data data) {
        IntArray a = data.ints(-99, 99, 59 * 17);
        boolean[] isPositive = data.watch(new boolean[59]);
        for (int i = 0; i < 59; i++) {
            int sum = 0;
            for (int j = 0; j < 17; j++) {
                sum += a.get(i * 17 + j);
            }
            isPositive[i] = sum > 0;
        }
    }

    static void helpers(Data data) {
        Matrix matrix = new Matrix(data.doubles(-99, 99, 33, 9), 1.5);
        double[] norms = data.watch(new double[33]);
        for (int i = 0; i < norms.length; i++) {
            norms[i] = norm(matrix, i);
        }
    }

    private static double norm(Matrix matrix, int row) {
        double sum = 0;
        for (int j = 0; j < matrix.cells().dim(1); j++) {
            sum += matrix.at(row, j) * matrix.at(row, j);
        }
        return sum > 900 ? Math.sqrt(sum) : -sum;
    }

    static void conditionals(Data data) {
        IntArray a = data.ints(-20, 20, N);
        for (int i = 0; i < N; i++) {
            int value = a.get(i);
            if (value < -10 || value == 7) {
                continue;
            }
            switch (value & 3) {
                case 0 -> a.set(i, value / 3);
                case 2 -> a.set(i, value != 2 && 100 % (value - 2) > 1 ? i : -i);
                default -> value++;
            }
        }
    }

    static void binarySearch(Data data) {
        IntArray sorted = data.ints(0, 0, 300);
        for (int i = 0; i < 300; i++) {
            sorted.set(i, 3 * i);
        }
        IntArray queries = data.ints(-5, 950, N);
        for (int i = 0; i < N; i++) {
            int low = 0;
            int high = 300;
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (sorted.get(middle) < queries.get(i)) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            queries.set(i, low);
        }
    }

    static void hostLoopInside(Data data) {
        IntArray a = data.ints(-9, 9, 5, 200);
        StringBuilder sums = data.watch(new StringBuilder());
        for (int i = 0; i < 5; i++) {
            int sum = i;
            for (int j = 0; j < 200; j++) {
                sum += a.get(i, j);
            }
            sums.append(sum).append(' ');
        }
    }

    static int staysWithNoIterations(Data data) {
        IntArray a = data.ints(1, 9, 0);
        int sum = 7;
        for (int i = 0; i < a.length(); i++) {
            sum += a.get(i);
        }
        return sum;
    }

    static void noNestWithRaggedRows(Data data) {
        IntArray a = data.ints(1, 9, 2);
        int[][] rows = data.watch(new int[][] {{1, 2}, {3}});
        for (int i = 0; i < 2; i++) {
            rows[i][0] = a.get(i);
        }
    }
}
