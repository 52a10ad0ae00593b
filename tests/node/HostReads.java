import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import situ.FloatArray;
import situ.Situ;
import situ.Stats;

/** What the host's reads from a far node cost. The argument is the value of --offload. */
final class HostReads {
    private static final int DAYS = 400;
    private static final int ROWS = 61;
    private static final int COLUMNS = 360;
    private static final Path FILE = Path.of("reads.npy");

    private HostReads() {}

    /** One element of each day is 1, and the others are 0. */
    private static void create() {
        try (FloatArray made = FloatArray.create(FILE, DAYS, ROWS, COLUMNS)) {
            for (int t = 0; t < DAYS; t++) {
                made.set(t, 30, 200, 1);
            }
        }
    }

    private static void within(long trips, long bytes, double expected, ToDoubleFunction<FloatArray> body) {
        try (FloatArray a = FloatArray.open(FILE)) {
            Stats before = Situ.stats();
            double actual = body.applyAsDouble(a);
            Stats used = Situ.stats().minus(before);
            if (actual != expected || used.roundTrips() > trips || used.bytesFromDevice() > bytes) {
                throw new AssertionError(actual + " with " + used);
            }
        }
    }

    private static double box(FloatArray a, int t, int rows, int columns) {
        double sum = 0;
        for (int y = 25; y < 25 + rows; y++) {
            for (int x = 220 - columns; x < 220; x++) {
                sum += a.get(t, y, x);
            }
        }
        return sum;
    }

    private static double boxes(FloatArray a, int rows, int columns) {
        double sum = 0;
        for (int t = 0; t < DAYS; t++) {
            sum += box(a, t, rows, columns);
        }
        return sum;
    }

    /** Java has copies of most of these rows, so the cache sees few of the reads. */
    private static double wholeRows(FloatArray a) {
        double sum = 0;
        for (int t = DAYS - 1; t >= 0; t -= 2) {
            for (int i = 20 * COLUMNS; i < 35 * COLUMNS; i++) {
                sum += a.get(t, i / COLUMNS, i % COLUMNS);
            }
        }
        return sum;
    }

    private static double copiedRows(FloatArray a) {
        float[] row = new float[50];
        double sum = 0;
        for (int t = 0; t < DAYS; t++) {
            for (int y = 28; y < 33; y++) {
                a.copyTo(((long) t * ROWS + y) * COLUMNS + 200, row);
                sum += row[0];
            }
        }
        return sum;
    }

    private static double window(FloatArray a) {
        double sum = 0;
        for (int t = 29; t < DAYS; t++) {
            for (int back = 0; back < 30; back++) {
                sum += a.get(t - back, 30, 200);
            }
        }
        return sum;
    }

    private static double scattered(FloatArray a) {
        Random random = new Random(1);
        double sum = 0;
        for (int i = 0; i < 300; i++) {
            sum += a.get(random.nextInt(DAYS), random.nextInt(30), random.nextInt(COLUMNS));
        }
        return sum;
    }

    private static double printedBoxes(FloatArray a) {
        double sum = 0;
        for (int t = 0; t < DAYS; t++) {
            sum += box(a, t, 11, 50);
            System.out.print("");
        }
        return sum;
    }

    /** A long loop with a nest inside, so the host runs its first iteration. */
    private static double maxima(FloatArray a) {
        float[] series = new float[DAYS];
        float[][] maxima = new float[128][100];
        for (int i = 0; i < maxima.length; i++) {
            for (int x = 0; x < 100; x++) {
                for (int t = 0; t < DAYS; t++) {
                    series[t] = a.get(t, i / 4, 200 + x);
                }
                Arrays.sort(series);
                maxima[i][x] = series[DAYS - 1];
            }
        }
        return maxima[120][0];
    }

    public static void main(String[] arguments) {
        if (!Files.exists(FILE)) {
            create();
        }
        switch (arguments[0]) {
            case "never" -> {
                within(18, 1_400_000, DAYS, a -> boxes(a, 11, 50));
                within(18, 3_400_000, DAYS, a -> boxes(a, 8, 220));
                within(18, 5_400_000, DAYS / 2, HostReads::wholeRows);
                within(12, 650_000, DAYS, HostReads::copiedRows);
                within(12, 50_000, (DAYS - 29) * 30, HostReads::window);
                within(300, 50_000, 0, HostReads::scattered);
            }
            case "auto" -> within(30, 1_400_000, DAYS, HostReads::printedBoxes);
            default -> {
                within(70, 200_000, 1, HostReads::maxima);
                within(DAYS + 10, 100_000, DAYS, HostReads::printedBoxes);
            }
        }
    }
}
