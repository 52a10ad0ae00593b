import java.util.Arrays;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.ToIntBiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import situ.ByteArray;
import situ.FloatArray;
import situ.IntArray;
import situ.LongArray;
import situ.ShortArray;

/** Inputs of the kinds that PrIM's host programs make, and the right results. A size counts elements. */
final class Trials {
    private static final int COLUMNS = 64;
    private static final int QUERY_LENGTH = 64;
    private static final int TASKLETS = 15;
    private static final int LAYERS = 3;
    private static final int ROW_ENTRIES = 16;

    /** Loops over three arrays. */
    interface Loops<A, B, C> {
        void run(A first, B second, C result);
    }

    private static int[] randomInts(int count, int bound) {
        return new Random(count + bound).ints(count, 0, bound).toArray();
    }

    private static long[] randomLongs(int count) {
        return new Random(count).longs(count, 0, Integer.MAX_VALUE).toArray();
    }

    static Trial add(int size, Loops<IntArray, IntArray, IntArray> loops) {
        Trial trial = new Trial();
        int[] a = randomInts(size, Integer.MAX_VALUE);
        int[] b = randomInts(size, Integer.MAX_VALUE - 1);
        IntArray first = trial.ints(a);
        IntArray second = trial.ints(b);
        IntArray sum = trial.keep(IntArray.allocate(size));
        int[] expected = IntStream.range(0, size).map(i -> a[i] + b[i]).toArray();
        return trial.does(
                size, () -> loops.run(first, second, sum), () -> Arrays.equals(sum.toArray(), expected));
    }

    static Trial xorShorts(int size) {
        Trial trial = new Trial();
        short[] a = new short[size];
        short[] b = new short[size];
        short[] expected = new short[size];
        for (int i = 0; i < size; i++) {
            a[i] = (short) (i * 31);
            b[i] = (short) (i * 1001);
            expected[i] = (short) (a[i] ^ b[i]);
        }
        ShortArray first = trial.keep(ShortArray.copyOf(a));
        ShortArray second = trial.keep(ShortArray.copyOf(b));
        ShortArray result = trial.keep(ShortArray.allocate(size));
        return trial.does(size,
                ()
                        -> Spellings.xorShorts(first, second, result),
                () -> Arrays.equals(result.toArray(), expected));
    }

    static Trial reduce(int size, ToLongFunction<LongArray> loops, ToLongFunction<LongStream> model) {
        Trial trial = new Trial();
        long[] values = randomLongs(size);
        LongArray resident = trial.longs(values);
        long[] result = {0};
        return trial.does(size,
                ()
                        -> result[0] = loops.applyAsLong(resident),
                () -> result[0] == model.applyAsLong(Arrays.stream(values)));
    }

    /** Of a reduction that gives each tasklet one element. */
    static long startUpCycles() {
        try (Trial trial = reduce(TASKLETS, Reduction::run, LongStream::sum)) {
            trial.run();
            return trial.run().cycles();
        }
    }

    static Trial histogram(int size) {
        Trial trial = new Trial();
        int[] pixels = randomInts(size, 4096);
        IntArray resident = trial.ints(pixels);
        int[] expected = new int[256];
        Arrays.stream(pixels).forEach(pixel -> expected[pixel / 16]++);
        int[][] counts = {null};
        return trial.does(size,
                ()
                        -> counts[0] = Histogram.run(resident, expected.length),
                () -> Arrays.equals(counts[0], expected));
    }

    static Trial countBytes(int size) {
        Trial trial = new Trial();
        byte[] pixels = new byte[size];
        new Random(size).nextBytes(pixels);
        ByteArray resident = trial.keep(ByteArray.copyOf(pixels));
        int[] expected = new int[256];
        IntStream.range(0, size).forEach(i -> expected[pixels[i] & 0xff]++);
        int[][] counts = {null};
        return trial.does(size,
                () -> counts[0] = Spellings.countBytes(resident), () -> Arrays.equals(counts[0], expected));
    }

    private static int dot(int[] values, int first, int[] x) {
        return IntStream.range(0, x.length).map(i -> values[first + i] * x[i]).sum();
    }

    private static IntStream product(int[] matrix, int[] x) {
        return IntStream.range(0, matrix.length / x.length).map(row -> dot(matrix, row * x.length, x));
    }

    static Trial multiply(int size, Loops<IntArray, int[], IntArray> loops) {
        Trial trial = new Trial();
        int[] values = randomInts(size / COLUMNS * COLUMNS, 50);
        int[] x = randomInts(COLUMNS, 50);
        IntArray matrix = trial.matrix(values, COLUMNS);
        IntArray y = trial.keep(IntArray.allocate(size / COLUMNS));
        return trial.does(values.length,
                ()
                        -> loops.run(matrix, x, y),
                () -> Arrays.equals(y.toArray(), product(values, x).toArray()));
    }

    private static Trial filter(long[] values, long[] expected, ToIntBiFunction<LongArray, LongArray> loops) {
        Trial trial = new Trial();
        LongArray resident = trial.longs(values);
        LongArray kept = trial.keep(LongArray.allocate(values.length));
        int[] count = {0};
        return trial.does(values.length, () -> count[0] = loops.applyAsInt(resident, kept), () -> {
            long[] found = new long[count[0]];
            kept.copyTo(0, found);
            return Arrays.equals(found, expected);
        });
    }

    static Trial select(int size, ToIntBiFunction<LongArray, LongArray> loops) {
        long[] values = LongStream.rangeClosed(1, size).toArray();
        return filter(values, Arrays.stream(values).filter(value -> value % 2 != 0).toArray(), loops);
    }

    static Trial unique(int size, ToIntBiFunction<LongArray, LongArray> loops) {
        long[] values = LongStream.range(0, size).map(i -> i + i % 2).toArray();
        return filter(values, LongStream.rangeClosed(0, size / 2).map(i -> 2 * i).toArray(), loops);
    }

    static Trial scan(int size, BiConsumer<LongArray, LongArray> loops) {
        Trial trial = new Trial();
        long[] values = randomLongs(size);
        LongArray resident = trial.longs(values);
        LongArray sums = trial.keep(LongArray.allocate(size));
        Arrays.parallelPrefix(values, Long::sum);
        return trial.does(
                size, () -> loops.accept(resident, sums), () -> Arrays.equals(sums.toArray(), values));
    }

    static Trial search(int keyCount, int queryCount, Loops<long[], LongArray, IntArray> loops) {
        Trial trial = new Trial();
        long[] keys = LongStream.rangeClosed(1, keyCount).toArray();
        long[] queries = new Random(keyCount).longs(queryCount, 0, keyCount + 2).toArray();
        LongArray resident = trial.longs(queries);
        IntArray places = trial.keep(IntArray.allocate(queryCount));
        int[] expected = Arrays.stream(queries)
                                 .mapToInt(key -> Math.max(-1, Arrays.binarySearch(keys, key)))
                                 .toArray();
        return trial.does(queryCount,
                () -> loops.run(keys, resident, places), () -> Arrays.equals(places.toArray(), expected));
    }

    private static float[] randomFloats(int count) {
        Random random = new Random(count);
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = random.nextFloat();
        }
        return values;
    }

    static Trial sparse(int size) {
        Trial trial = new Trial();
        int rows = size / ROW_ENTRIES;
        int[] starts = randomInts(rows + 1, 2 * ROW_ENTRIES + 1);
        starts[0] = 0;
        Arrays.parallelPrefix(starts, Integer::sum);
        int[] columns = randomInts(starts[rows], rows);
        float[] values = randomFloats(columns.length);
        float[] x = randomFloats(rows);
        float[] expected = new float[rows];
        IntStream.range(0, rows).forEach(row
                -> IntStream.range(starts[row], starts[row + 1])
                        .forEach(k -> expected[row] += values[k] * x[columns[k]]));
        IntArray rowStarts = trial.ints(starts);
        IntArray places = trial.ints(columns);
        FloatArray entries = trial.keep(FloatArray.copyOf(values));
        FloatArray y = trial.keep(FloatArray.allocate(rows));
        return trial.does(values.length,
                ()
                        -> SparseMatrixVector.run(rowStarts, places, entries, x, y),
                () -> Arrays.equals(y.toArray(), expected));
    }

    static Trial perceptron(int size) {
        Trial trial = new Trial();
        int width = (int) Math.sqrt((double) size / LAYERS);
        int[] input = randomInts(width, 2);
        int[] signal = input;
        IntArray[] layers = new IntArray[LAYERS];
        for (int layer = 0; layer < LAYERS; layer++) {
            int[] weights = new Random(layer).ints((long) width * width, 0, 100).map(w -> w / 99).toArray();
            layers[layer] = trial.matrix(weights, width);
            signal = product(weights, signal).map(sum -> Math.max(0, sum)).toArray();
        }
        int[] expected = signal;
        int[][] output = {null};
        return trial.does((long) LAYERS * width * width,
                () -> output[0] = Perceptron.run(layers, input), () -> Arrays.equals(output[0], expected));
    }

    private static int mean(int[] values, int first) {
        return Arrays.stream(values, first, first + QUERY_LENGTH).sum() / QUERY_LENGTH;
    }

    private static int deviation(int[] values, int first) {
        int mean = mean(values, first);
        int squares =
                Arrays.stream(values, first, first + QUERY_LENGTH).map(v -> (v - mean) * (v - mean)).sum();
        return Math.max(1, (int) Math.sqrt((double) squares / QUERY_LENGTH));
    }

    static Trial timeSeries(int size) {
        Trial trial = new Trial();
        int[] values = randomInts(size + QUERY_LENGTH - 1, 127);
        int[] query = Arrays.copyOfRange(values, size / 3, size / 3 + QUERY_LENGTH);
        IntArray series = trial.ints(values);
        IntArray means = trial.ints(IntStream.range(0, size).map(i -> mean(values, i)).toArray());
        IntArray deviations = trial.ints(IntStream.range(0, size).map(i -> deviation(values, i)).toArray());
        int[] place = {0};
        return trial.does(size,
                ()
                        -> place[0] = TimeSeries.run(
                                   series, means, deviations, query, mean(query, 0), deviation(query, 0)),
                () -> place[0] == size / 3);
    }
}
