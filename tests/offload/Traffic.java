import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import situ.AnyOrder;
import situ.DoubleArray;
import situ.Independent;
import situ.IntArray;
import situ.Situ;
import situ.Stats;

/** Bounds on the bytes and launches of nests under `--offload auto`, on four cpus. */
public final class Traffic {
    private static final int N = 2000;
    private static final int M = 1000;
    private static final long MATRIX_BYTES = (long) N * M * Double.BYTES;
    private static final long WORDS_BYTES = 64 << 10;

    private Traffic() {}

    public static void main(String[] arguments) throws Exception {
        Path file = Files.createTempFile("traffic", ".npy");
        try (DoubleArray spread = DoubleArray.allocate(N, M);
                DoubleArray onDisk = DoubleArray.create(file, N, M);
                IntArray numbers = IntArray.allocate(N * M)) {
            for (DoubleArray a : new DoubleArray[] {spread, onDisk}) {
                check("fill", 1, 1, WORDS_BYTES, 0, () -> fill(a));
                check("atax", 1, 4, MATRIX_BYTES / 100, (double) N * M, () -> atax(a));
                check("any order", 1, 1, WORDS_BYTES, (double) N * M, () -> sumInAnyOrder(a));
            }
            check("halo", 1, 2, WORDS_BYTES + 24L * M * Double.BYTES, 2, () -> stencil(spread));
            check("region", 2, 2, WORDS_BYTES, 3.0 * N * M, () -> region(numbers));
            check("tiles", 1, 1, WORDS_BYTES, N * M - 1, () -> tiles(numbers, 1000));
            check("distribution", 1, 1, WORDS_BYTES, N * M - 1, () -> bothSides(numbers));
            check("annotation", 1, 3, MATRIX_BYTES, N, () -> permutedRows(onDisk));
            check("small loops", 0, 0, MATRIX_BYTES, 0, () -> smallLoops(numbers));
            check("a long run among short ones", 1, 1, MATRIX_BYTES / 10, 0, () -> shortThenLong(numbers));
            check("running subscript", 1, 1, WORDS_BYTES, N * M, () -> runningSubscript(numbers));
            searchesThatEndEarlyComeHome(numbers);
            onlyChangedBinsAreWritten(file);
            anAccumulatorCrossesOnce();
        } finally {
            Files.delete(file);
        }
    }

    /** The first run installs code and reserves memory. An allocation and a collection take a launch each. */
    private static void check(
            String name, int nests, int launches, long bytes, double result, DoubleSupplier body) {
        body.getAsDouble();
        Stats before = Situ.stats();
        double actual = body.getAsDouble();
        Stats used = Situ.stats().minus(before);
        int allocations = name.equals("halo") || name.equals("region") ? 2 : 0;
        if (actual != result || used.offloadedNests() != nests || used.launches() > launches + allocations
                || used.bytesToDevice() + used.bytesFromDevice()
                        > bytes + (allocations > 0 ? WORDS_BYTES : 0)) {
            throw new AssertionError(name + " gave " + actual + " with " + used);
        }
    }

    /** The sparse file is larger than what a piece of other nests may pin. */
    private static void anAccumulatorCrossesOnce() throws IOException {
        int cells = 1 << 17;
        int days = 160;
        Path file = Files.createTempFile("traffic", ".raw");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength((long) days * cells * Double.BYTES);
            try (DoubleArray a = DoubleArray.openRaw(file, days, cells)) {
                check("sums over time", 1, 1, 2L * cells * Double.BYTES + WORDS_BYTES, days, () -> {
                    double[] sums = new double[cells];
                    for (int day = 0; day < days; day++) {
                        for (int cell = 0; cell < cells; cell++) {
                            sums[cell] += a.get(day, cell) + 1;
                        }
                    }
                    return sums[7];
                });
            }
        } finally {
            Files.delete(file);
        }
    }

    private static double fill(DoubleArray a) {
        for (int i = 0; i < N; i++) {
            for (int j = 0; j < M; j++) {
                a.set(i, j, 1);
            }
        }
        return 0;
    }

    private static double atax(DoubleArray a) {
        double[] x = new double[M];
        java.util.Arrays.fill(x, 1);
        double[] y = new double[M];
        for (int i = 0; i < N; i++) {
            double product = 0;
            for (int j = 0; j < M; j++) {
                product += a.get(i, j) * x[j];
            }
            for (int j = 0; j < M; j++) {
                y[j] += a.get(i, j) * product;
            }
        }
        return y[7];
    }

    private static double sumInAnyOrder(DoubleArray a) {
        @AnyOrder double sum = 0;
        for (int i = 0; i < N; i++) {
            for (int j = 0; j < M; j++) {
                sum += a.get(i, j);
            }
        }
        return sum;
    }

    private static double stencil(DoubleArray a) {
        try (DoubleArray b = DoubleArray.allocate(N, M)) {
            for (int i = 1; i < N - 1; i++) {
                for (int j = 0; j < M; j++) {
                    b.set(i, j, a.get(i - 1, j) + a.get(i + 1, j));
                }
            }
            return b.get(N / 4, 0);
        }
    }

    private static double region(IntArray a) {
        long[] larger = new long[N * M];
        for (int i = 0; i < larger.length; i++) {
            larger[i] = a.get(i) + 3L;
        }
        long sum = 0;
        for (long each : larger) {
            sum += each;
        }
        return sum;
    }

    /** It leaves zeros, as it found. */
    private static double tiles(IntArray a, int size) {
        int last = 0;
        for (int first = 0; first < N * M - 1; first += size) {
            for (int i = first; i < Math.min(first + size, N * M - 1); i++) {
                a.set(i, a.get(i) * i);
                last++;
            }
        }
        return last;
    }

    private static double bothSides(IntArray a) {
        long[] onHost = new long[N * M];
        long sum = 0;
        for (int i = 0; i < onHost.length; i++) {
            sum += a.get(i);
            onHost[i] += i;
        }
        return sum + onHost[N * M - 1];
    }

    /** In order, it would take a launch on each device. */
    private static double permutedRows(DoubleArray a) {
        try (IntArray rows = IntArray.copyOf(IntStream.range(0, N).toArray())) {
            double[] sums = new double[N];
            for (@Independent int i = 0; i < N; i++) {
                for (int j = 0; j < M; j++) {
                    sums[rows.get(i)] += a.get(i, j);
                }
            }
            return sums[N - 1] * N / M;
        }
    }

    /** The clock keeps the outer loop on the host. */
    private static double smallLoops(IntArray a) {
        int sum = 0;
        for (int first = 0; first < 100_000 && System.currentTimeMillis() > 0; first += 10) {
            for (int i = first; i < first + 10; i++) {
                sum += a.get(i);
            }
        }
        return sum;
    }

    private static int sumOfFirst(IntArray a, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += a.get(i);
        }
        return sum;
    }

    private static double shortThenLong(IntArray a) {
        IntStream rounds = IntStream.iterate(0, round -> round < 10_000, round -> round + 1);
        return rounds.map(round -> sumOfFirst(a, 10)).sum() + sumOfFirst(a, N * M);
    }

    private static double runningSubscript(IntArray a) {
        int next = 0;
        for (int i = 0; i < N; i++) {
            for (int j = 0; j < M; j++) {
                a.set(next++, 0);
            }
        }
        return next;
    }

    private static int firstZero(IntArray a) {
        for (int i = 0; i < N * M; i++) {
            if (a.get(i) == 0) {
                return i;
            }
        }
        return -1;
    }

    /** Another process may be writing the other elements. */
    private static void onlyChangedBinsAreWritten(Path file) throws IOException {
        try (IntArray values = IntArray.allocate(N * M); IntArray bins = IntArray.create(file, 4096)) {
            values.set(5, 4000);
            count(values, bins);
            Stats before = Situ.stats();
            long written = -bytesWritten();
            count(values, bins);
            written += bytesWritten();
            if (written != 2 * Integer.BYTES || Situ.stats().minus(before).offloadedNests() != 1
                    || bins.get(4000) != 2) {
                throw new AssertionError(written + " bytes were written for two bins");
            }
        }
    }

    private static void count(IntArray values, IntArray bins) {
        for (int i = 0; i < values.length(); i++) {
            int bin = values.get(i) & 4095;
            bins.set(bin, bins.get(bin) + 1);
        }
    }

    /** By this thread's system calls. */
    private static long bytesWritten() throws IOException {
        return Long.parseLong(
                Files.readAllLines(Path.of("/proc/thread-self/io")).get(1).substring("wchar: ".length()));
    }

    private static void searchesThatEndEarlyComeHome(IntArray a) {
        Stats before = Situ.stats();
        int found = IntStream.range(0, 1000).map(round -> firstZero(a)).sum();
        Stats used = Situ.stats().minus(before);
        if (found != 0 || used.launches() > 20) {
            throw new AssertionError("1,000 searches gave " + found + " with " + used);
        }
    }
}
