import situ.ByteArray;
import situ.IntArray;
import situ.LongArray;

/**
 * Subscripts and counters at the edges of their types, arrays with no elements, and arrays that share a
 * file.
 */
final class Extremes {
    private static final int N = 1003;

    /** Enough for `auto` to split a nest. */
    private static final int LARGE = 60_000;

    private Extremes() {}

    static long gatherByLongs(Data data) {
        Inputs inputs = new Inputs(data);
        IntArray table = data.ints(1, 99, N);
        LongArray places =
                (LongArray) inputs.make(long.class, Inputs.Storage.ALLOCATED, Inputs.Fill.PLACES, N);
        long sum = 0;
        for (int i = 0; i < N; i++) {
            sum += table.get(places.get(i));
        }
        return sum;
    }

    static void scatterByLongs(Data data) {
        IntArray table = data.ints(1, 99, N);
        LongArray places = (LongArray) new Inputs(data).make(
                long.class, Inputs.Storage.ALLOCATED, Inputs.Fill.PLACES, N);
        places.set(900, (1L << 32) + 5);
        for (long i = N - 1; i >= 0; i--) {
            table.set(places.get(N - 1 - i), (int) i);
        }
    }

    static void searchWithLongs(Data data) {
        LongArray keys = (LongArray) new Inputs(data).make(
                long.class, Inputs.Storage.ALLOCATED, Inputs.Fill.SORTED, N);
        IntArray queries = data.ints(0, 2 * N, N);
        LongArray found = data.longs(0, 0, N);
        for (long i = 0; i < queries.length(); i++) {
            long low = 0;
            for (long high = keys.length(); low < high;) {
                long middle = (low + high) >>> 1;
                if (keys.get(middle) < queries.get(i)) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            found.set(i, low);
        }
    }

    static long countsToTheEdge(Data data) {
        IntArray a = data.ints(1, 99, N);
        long sum = 0;
        for (long i = Long.MAX_VALUE - N; i < Long.MAX_VALUE; i++) {
            sum += a.get(Long.MAX_VALUE - 1 - i) * i;
        }
        for (long i = Long.MIN_VALUE + N; i > Long.MIN_VALUE; i--) {
            sum ^= a.get(i - Long.MIN_VALUE - 1) * i;
        }
        return sum;
    }

    static long wrapsBelowTheLeastLong(Data data) {
        IntArray a = data.ints(1, 99, N);
        long sum = 0;
        for (int i = 0; i < N; i++) {
            sum += Long.MIN_VALUE - i < 0 ? a.get(i) : 1000;
        }
        return sum;
    }

    static Object filterByLongCounter(Data data) {
        IntArray in = data.ints(0, 3, N);
        IntArray out = data.ints(0, 0, N);
        long[] counts = {0, N - 50, -1, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
        for (int k = 0; k < counts.length; k++) {
            counts[k] = filter(in, out, counts[k]);
        }
        return counts;
    }

    private static long filter(IntArray in, IntArray out, long first) {
        long count = first;
        try {
            for (int i = 0; i < N; i++) {
                if (in.get(i) == 0) {
                    out.set(count++, i);
                }
            }
        } catch (IndexOutOfBoundsException failure) {
            count = ~count;
        }
        return count;
    }

    static long emptyRows(Data data) {
        IntArray a = data.ints(1, 99, N);
        IntArray noColumns = data.ints(0, 0, N, 0);
        IntArray noRows = data.ints(0, 0, 0, N);
        int[][] onHost = data.watch(new int[N][0]);
        long sum = 0;
        for (int i = 0; i < N; i++) {
            sum += a.get(i);
            for (int j = 0; j < noColumns.dim(1); j++) {
                noColumns.set(i, j, onHost[i][j] + noRows.get(j, i));
                onHost[i][j] = i;
            }
        }
        return sum;
    }

    static void emptyTableAndOutput(Data data) {
        IntArray a = data.ints(0, 99, N);
        IntArray none = data.ints(0, 0, 0);
        IntArray out = data.ints(0, 0, 0);
        a.set(600, 100);
        for (int i = 0, count = 0; i < N; i++) {
            if (a.get(i) > 100) {
                out.set(count++, i);
            }
        }
        for (int i = 0; i < N; i++) {
            a.set(i, a.get(i) == 100 ? none.get(i) : -1);
        }
    }

    static String splitKeepsVariables(Data data) {
        IntArray levels = data.ints(-99, -1, LARGE);
        int[] marks = data.hostInts(0, 9, LARGE);
        float most = Float.NEGATIVE_INFINITY;
        double least = -0.0;
        float mostMark = -1;
        for (int i = 0; i < LARGE; i++) {
            most = Math.max(most, levels.get(i));
            least = Math.min(least, levels.get(i));
            mostMark = Math.max(mostMark, marks[i]);
            marks[i] = i;
        }
        return most + " " + least + " " + mostMark;
    }

    /** The statement for the host reads rows that do not lie together. */
    static long splitBesideFortranOrder(Data data) {
        IntArray levels = data.ints(0, 99, LARGE);
        ByteArray pairs = (ByteArray) new Inputs(data).make(
                byte.class, Inputs.Storage.FORTRAN, Inputs.Fill.SMALL, LARGE, 2);
        int[] seconds = data.hostInts(0, 0, LARGE);
        long sum = 0;
        for (int i = 1000; i < LARGE; i++) {
            sum += levels.get(i);
            seconds[i] = pairs.get(i, 1);
        }
        return sum + total(levels);
    }

    /** Only the part for the devices is parallel, and adds into copies. */
    static long splitAddsIntoBigEndian(Data data) {
        IntArray levels = data.ints(0, 99, LARGE);
        IntArray bins =
                (IntArray) new Inputs(data).make(int.class, Inputs.Storage.BIG_ENDIAN, Inputs.Fill.SMALL, 64);
        int[] marks = data.hostInts(0, 9, LARGE);
        int hash = 0;
        for (int i = 0; i < LARGE; i++) {
            int bin = levels.get(i) & 63;
            bins.set(bin, bins.get(bin) + 1);
            hash = hash * 31 + marks[i];
        }
        return hash + total(levels);
    }

    /** It goes to the devices also where the other loop of its case cannot. */
    private static long total(IntArray a) {
        long sum = 0;
        for (int i = 0; i < a.length(); i++) {
            sum += a.get(i);
        }
        return sum;
    }

    static void twoOpensOfOneFile(Data data) {
        Inputs inputs = new Inputs(data);
        IntArray a = (IntArray) inputs.make(int.class, Inputs.Storage.FILE, Inputs.Fill.SMALL, N);
        shift(a, (IntArray) inputs.openAgain(a));
        shift((IntArray) inputs.openLink(a), a);
    }

    static long arraysThatShareSomeShards(Data data) {
        Inputs inputs = new Inputs(data);
        long sum = 0;
        for (int round = 0; round < 3; round++) {
            IntArray a = (IntArray) inputs.make(int.class, Inputs.Storage.SHARDS, Inputs.Fill.SMALL, N);
            IntArray b = (IntArray) inputs.shareShards(a);
            shift(a, b);
            sum += total(b);
        }
        return sum;
    }

    private static void shift(IntArray to, IntArray from) {
        for (int i = 1; i < N; i++) {
            to.set(i, from.get(i - 1) + 1);
        }
    }

    static void staysWithTwoClassesOverOneFile(Data data) {
        Inputs inputs = new Inputs(data);
        IntArray ints = (IntArray) inputs.make(int.class, Inputs.Storage.RAW, Inputs.Fill.SMALL, N);
        ByteArray bytes = (ByteArray) inputs.bytesOf(ints, N);
        for (int i = 1; i < N; i++) {
            ints.set(i, bytes.get(4 * i - 4) + 3);
        }
    }
}
