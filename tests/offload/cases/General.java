import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import situ.FloatArray;
import situ.IntArray;
import situ.Situ;
import situ.Stats;

/** Loops with objects, and streams. Under Situ, most must leave their data where it is. */
final class General {
    private static final int ROWS = 600;
    private static final int COLUMNS = 1000;
    private static final long TABLE_BYTES = (long) ROWS * COLUMNS * Integer.BYTES;

    /** Each thread of a device is sent a task of its own. */
    private static final long LITTLE =
            TABLE_BYTES / 100 * Math.max(2, Runtime.getRuntime().availableProcessors());

    private static final boolean IS_BOUNDED = System.getProperty("situ.offload") != null;

    /** More than the `--memory` of these tests. */
    private static final int TOO_MANY_INTS = 20 << 20;

    private static volatile int published;

    private enum Parity { EVEN, ODD }

    private static final class Range {
        int least = Integer.MAX_VALUE;
        long count;

        void add(int value) {
            least = Math.min(least, value);
            count++;
        }
    }

    private General() {}

    private static IntArray table(Data data, int most) {
        return data.ints(0, most, ROWS, COLUMNS);
    }

    /** The first run sends the code. */
    private static Object moving(long leastBytes, long mostBytes, Supplier<Object> body) {
        if (leastBytes == 0) {
            body.get();
        }
        Stats before = IS_BOUNDED ? Situ.stats() : null;
        Object result = body.get();
        Stats used = IS_BOUNDED ? Situ.stats().minus(before) : null;
        long bytes = used == null ? leastBytes : used.bytesToDevice() + used.bytesFromDevice();
        if (bytes < leastBytes || bytes > mostBytes) {
            throw new AssertionError(used);
        }
        return result;
    }

    private static Object atTheData(Supplier<Object> body) {
        return moving(0, LITTLE, body);
    }

    private static Object onTheHost(Supplier<Object> body) {
        return moving(TABLE_BYTES, Long.MAX_VALUE, body);
    }

    private static long rowSum(IntArray a, int row) {
        int[] values = new int[COLUMNS];
        a.copyTo((long) row * COLUMNS, values);
        return Arrays.stream(values).asLongStream().sum();
    }

    static Object medians(Data data) {
        IntArray a = table(data, 9999);
        return atTheData(() -> {
            int[] medians = new int[ROWS];
            for (int i = 0; i < ROWS; i++) {
                int[] row = new int[COLUMNS];
                a.copyTo((long) i * COLUMNS, row);
                Arrays.sort(row);
                medians[i] = row[COLUMNS / 2];
            }
            return medians;
        });
    }

    static Object objectsKeepTheirIdentity(Data data) {
        IntArray a = table(data, 9999);
        return atTheData(() -> {
            Range first = new Range();
            Map<Integer, Range> ranges = new HashMap<>(Map.of(0, first));
            for (int i = 0; i < ROWS; i++) {
                for (int j = 0; j < COLUMNS; j++) {
                    ranges.computeIfAbsent(a.get(i, j) / 1000, key -> new Range()).add(a.get(i, j));
                }
            }
            return (ranges.get(0) == first) + " " + first.count + " " + ranges.get(7).least + ranges.keySet();
        });
    }

    static Object writesRows(Data data) {
        IntArray a = table(data, 9999);
        return atTheData(() -> {
            for (int i = 0; i < ROWS; i++) {
                int[] row = new int[COLUMNS];
                a.copyTo((long) i * COLUMNS, row);
                Arrays.sort(row, 0, 50);
                a.copyFrom((long) i * COLUMNS, row);
            }
            return null;
        });
    }

    static Object carriesThroughTheArray(Data data) {
        IntArray a = table(data, 9999);
        for (int i = 1; i < ROWS; i++) {
            a.set(i, 0, List.of(a.get(i - 1, 0), a.get(i, 5)).hashCode());
        }
        return null;
    }

    static Object throwsInTheMiddle(Data data) {
        IntArray a = table(data, 9999);
        List<String> notes = new ArrayList<>();
        int i = 0;
        try {
            for (; i < ROWS; i++) {
                notes.add("row " + rowSum(a, i));
                a.set(i, 0, -1);
                a.set(i, 1, 100 / (i - 400));
            }
        } catch (ArithmeticException failure) {
            notes.add(failure.getMessage() + " at line " + failure.getStackTrace()[0].getLineNumber());
        }
        return i + " " + notes.size() + " " + notes.hashCode();
    }

    static Object runsOutOfMemoryOnce(Data data) {
        IntArray a = table(data, 9999);
        return moving(0, 2 * LITTLE, () -> {
            List<Long> sums = new ArrayList<>();
            for (int i = 0; i < ROWS; i++) {
                int[] scratch = new int[i == 77 ? TOO_MANY_INTS : 1];
                scratch[a.get(i, 0) % scratch.length] = 1;
                sums.add(rowSum(a, i) + Arrays.binarySearch(scratch, 1));
            }
            return sums.hashCode();
        });
    }

    private static int methodCount() {
        return Range.class.getDeclaredMethods().length;
    }

    static Object meetsCodeThatNoDeviceRuns(Data data) {
        IntArray a = table(data, 9999);
        return moving(0, 2 * LITTLE, () -> {
            List<Long> sums = new ArrayList<>();
            for (int i = 0; i < ROWS; i++) {
                sums.add(rowSum(a, i) + (i % 250 == 9 ? methodCount() : 0));
            }
            return sums.hashCode();
        });
    }

    static void staysToPrint(Data data) {
        IntArray a = table(data, 9999);
        onTheHost(() -> {
            for (int i = 0; i < ROWS; i++) {
                int[] row = new int[COLUMNS];
                a.copyTo((long) i * COLUMNS, row);
                System.out.print(i % 100 == 0 ? row[3] + " " : "");
            }
            return null;
        });
    }

    static Object staysToSynchronise(Data data) {
        IntArray a = table(data, 9999);
        return onTheHost(() -> {
            for (int i = 0; i < ROWS; i++) {
                int[] row = new int[COLUMNS];
                a.copyTo((long) i * COLUMNS, row);
                published += row[i];
            }
            return published;
        });
    }

    static Object formatsEachRow(Data data) {
        IntArray a = table(data, 9999);
        return atTheData(() -> {
            int hash = 0;
            for (int i = 0; i < ROWS; i++) {
                hash = 31 * hash + String.format("%03d|%-6s|%5d%%%n", i, i % 3 == 0, -a.get(i, 1)).hashCode()
                        + String.format(Locale.ROOT, "%8.2f %x", rowSum(a, i) / 7.0, -i).hashCode();
            }
            return hash;
        });
    }

    static Object opensFiles(Data data) {
        Path[] files = new Path[8];
        for (int k = 0; k < files.length; k++) {
            files[k] = data.file("");
            try (FloatArray day = FloatArray.create(files[k], ROWS * COLUMNS / files.length)) {
                day.set(k, k + 0.5f);
            }
        }
        return atTheData(() -> {
            List<Float> peaks = new ArrayList<>();
            for (Path file : files) {
                try (FloatArray day = FloatArray.open(file)) {
                    float[] values = day.toArray();
                    Arrays.sort(values);
                    peaks.add(values[values.length - 1]);
                }
            }
            return peaks;
        });
    }

    static Object makesPaths(Data data) {
        IntArray a = table(data, 9999);
        Path[] folders = {Path.of(""), Path.of("/"), Path.of("a//b/"), Path.of("/a/../c")};
        List<Object> made = new ArrayList<>();
        for (int i = 0; i < ROWS; i++) {
            Path folder = folders[i % folders.length];
            Path file = folder.resolve(i % 7 == 0 ? "" : "d//" + a.get(i, 0)).normalize();
            if (i < 30) {
                made.addAll(Arrays.asList(file, file.getParent(), file.getFileName(), file.getRoot(),
                        file.startsWith(folder), folder.toAbsolutePath() == folder, file.hashCode(),
                        Path.of("x", "", "y" + i)));
            }
        }
        return made.toString();
    }

    static Object readsThroughAnIterator(Data data) {
        IntArray a = table(data, 9999);
        List<Long> sums = new AbstractList<>() {
            @Override
            public Long get(int row) {
                return rowSum(a, row);
            }

            @Override
            public int size() {
                return ROWS;
            }
        };
        return atTheData(() -> {
            long most = 0;
            for (long sum : sums) {
                most = Math.max(most, sum);
            }
            return most;
        });
    }

    static Object nestGoesOnAfterCatching(Data data) {
        IntArray a = table(data, 9999);
        return moving(0, TABLE_BYTES / 10, () -> {
            long sum = 0;
            for (int i = 0; i < ROWS; i++) {
                try {
                    for (int j = 0; j < COLUMNS; j++) {
                        sum += a.get(i, j) / (i % 150);
                    }
                } catch (ArithmeticException failure) {
                    sum++;
                }
            }
            return sum;
        });
    }

    static Object switchesOnAnEnumAndReshapes(Data data) {
        IntArray a = table(data, 9999);
        return atTheData(() -> {
            long sum = 0;
            for (Parity parity : Parity.values()) {
                try (IntArray pairs = a.reshape(-1, 2)) {
                    for (int i = 0; i < pairs.dim(0); i++) {
                        sum += switch (parity) {
                            case EVEN -> pairs.get(i, 0);
                            case ODD -> -pairs.get(i, 1);
                        };
                    }
                }
            }
            return sum;
        });
    }

    static Object pipelines(Data data) {
        IntArray a = table(data, 9999);
        return atTheData(() -> {
            IntSummaryStatistics all = a.stream().filter(value -> value % 3 == 0).summaryStatistics();
            Map<Integer, Long> counts =
                    IntStream.range(0, ROWS)
                            .mapToObj(i -> (int) (rowSum(a, i) % 4))
                            .collect(Collectors.groupingBy(key -> key, TreeMap::new, Collectors.counting()));
            long first =
                    LongStream.range(0, a.length())
                            .filter(i -> i > 400_000 && a.get((int) (i / COLUMNS), (int) (i % COLUMNS)) == 42)
                            .findFirst()
                            .orElse(-1);
            return all + " " + counts + " " + first;
        });
    }

    static Object parallelForEachLosesNoUpdate(Data data) {
        IntArray a = table(data, 9999);
        return atTheData(() -> {
            AtomicIntegerArray counts = new AtomicIntegerArray(4);
            IntStream.range(0, ROWS).parallel().forEach(
                    i -> counts.incrementAndGet((int) (rowSum(a, i) % 4)));
            return counts;
        });
    }

    static Object asksOfAClassOnce(Data data) {
        IntArray a = table(data, 9999);
        return atTheData(() -> {
            int hash = 0;
            for (int i = 0; i < ROWS; i++) {
                Map<Parity, Long> sums = new EnumMap<>(Parity.class);
                sums.put(Parity.valueOf(i % 2 == 0 ? "EVEN" : "ODD"), rowSum(a, i));
                hash = 31 * hash + sums.toString().hashCode();
            }
            return hash;
        });
    }

    static Object parallelSumAddsInTheSameOrder(Data data) {
        FloatArray a = data.floats(-9999, 9999, ROWS * COLUMNS);
        return atTheData(
                () -> IntStream.range(0, ROWS * COLUMNS).parallel().mapToDouble(i -> a.get(i) / 3.0).sum());
    }
}
