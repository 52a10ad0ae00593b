import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import situ.FloatArray;
import situ.Situ;
import situ.Stats;

/** What a far node costs. The argument is "first", or "again" if the code cache has seen this program. */
final class RoundTrips {
    /** The file is larger than what one launch takes on this machine. */
    private static final int DAYS = 4200;

    private static final int ROWS = 32;
    private static final int COLUMNS = 128;
    private static final int FILES = 50;

    private RoundTrips() {}

    private static <T> T within(long most, String what, Supplier<T> body) {
        Stats before = Situ.stats();
        T result = body.get();
        Stats used = Situ.stats().minus(before);
        if (used.roundTrips() > most) {
            throw new AssertionError(what + ": " + used);
        }
        return result;
    }

    private static void loop(long most, String what, Object expected, Supplier<Object> body) {
        long before = Situ.stats().offloadedNests();
        Object actual = within(most, what, body);
        if (!expected.equals(actual) || Situ.stats().offloadedNests() == before) {
            throw new AssertionError(what + " gave " + actual + ", or stayed on the host");
        }
    }

    private static Object sumByDays(FloatArray a) {
        double[][][] sums = new double[12][ROWS][COLUMNS];
        int[][][] counts = new int[12][ROWS][COLUMNS];
        for (int t = 0; t < DAYS; t++) {
            for (int y = 0; y < ROWS; y++) {
                for (int x = 0; x < COLUMNS; x++) {
                    float value = a.get(t, y, x);
                    if (!Float.isNaN(value)) {
                        sums[t % 12][y][x] += value;
                        counts[t % 12][y][x]++;
                    }
                }
            }
        }
        return sums[1][2][3] + " of " + counts[1][2][3];
    }

    private static Object sumByPlaces(FloatArray a) {
        double[][][] sums = new double[12][ROWS][COLUMNS];
        int[][][] counts = new int[12][ROWS][COLUMNS];
        for (int y = 0; y < ROWS; y++) {
            for (int x = 0; x < COLUMNS; x++) {
                for (int t = 0; t < DAYS; t++) {
                    float value = a.get(t, y, x);
                    if (!Float.isNaN(value)) {
                        sums[t % 12][y][x] += value;
                        counts[t % 12][y][x]++;
                    }
                }
            }
        }
        return sums[1][2][3] + " of " + counts[1][2][3];
    }

    /** It runs on one worker, so no pause adds to the count. */
    private static Object largest(FloatArray a) {
        PriorityQueue<Float> top = new PriorityQueue<>();
        List<String> notes = new ArrayList<>();
        float last = 0;
        for (int t = 0; t < DAYS; t++) {
            if (a.get(t, 2, 3) > last) {
                last = a.get(t, 2, 3);
                top.add(-last);
                notes.add("day " + t);
            }
        }
        return top.peek() + " " + notes;
    }

    private static Object readOnHost(FloatArray a) {
        float sum = 0;
        for (int t = 0; t < DAYS / 8; t++) {
            for (int i = 0; i < ROWS * COLUMNS; i += 16) {
                synchronized (a) {
                    sum += a.get(t, i / COLUMNS, i % COLUMNS);
                }
            }
        }
        return sum;
    }

    private static Object sumOfFiles(Path folder) {
        float sum = 0;
        for (int k = 0; k < FILES; k++) {
            try (FloatArray one = FloatArray.open(folder.resolve(String.format("part-%d.npy", k)))) {
                sum += one.get(1);
            }
        }
        return sum;
    }

    /** A loop takes one round trip to come to each open, and one for that. */
    private static void openManyFiles(boolean isFirst) {
        for (int k = 0; isFirst && k < FILES; k++) {
            try (FloatArray made = FloatArray.create(Path.of("part-" + k + ".npy"), 2)) {
                made.set(1, k);
            }
        }
        Object sum = FILES * (FILES - 1) / 2f;
        loop(4 * FILES, "a loop over files", sum, () -> sumOfFiles(Path.of(".")));
        loop(2 * FILES + 4, "that loop again", sum, () -> sumOfFiles(Path.of(".")));
        within(4, "shards", () -> FloatArray.open(Path.of("part-{node}.npy"))).close();
    }

    public static void main(String[] arguments) throws Exception {
        Path file = Path.of("days.npy");
        if (!Files.exists(file)) {
            try (FloatArray made = FloatArray.create(file, DAYS, ROWS, COLUMNS)) {
                made.set(1, 2, 3, 1.5f);
                made.set(13, 2, 3, Float.NaN);
                made.set(DAYS - 11, 2, 3, 4);
            }
        }
        FloatArray a = within(1, "open", () -> FloatArray.open(file));
        loop(4, "the first nest", "5.5 of 349", () -> sumByDays(a));
        loop(1, "that nest again", "5.5 of 349", () -> sumByDays(a));
        loop(3, "a nest in phases", "5.5 of 349", () -> sumByPlaces(a));
        String top = "-4.0 [day 1, day 4189]";
        loop(arguments[0].equals("first") ? 30 : 3, "the first general loop", top, () -> largest(a));
        loop(2, "that loop again", top, () -> largest(a));
        within(16, "8 MB through the cache", () -> readOnHost(a));
        within(0, "close", () -> {
            a.close();
            return null;
        });
        openManyFiles(arguments[0].equals("first"));
    }
}
