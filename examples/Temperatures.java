import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import situ.FloatArray;

/**
 * What a NumPy user would write as below, on a file that may be far larger than memory. Each loop runs where
 * the file is, and only its result crosses.
 *
 * <pre>
 * t = np.load("temperatures.npy", mmap_mode="r")      # days, latitudes, longitudes
 * daily = np.nanmean(t, axis=(1, 2), dtype=np.float64)
 * hot_days = (t > 30).sum(axis=0)
 * counts, _ = np.histogram(t, bins=10, range=(-50, 50))
 * </pre>
 *
 * <p>Usage: situ run --device node examples/Temperatures.java [FILE.npy [DAYS]]. If the file is not there, it
 * makes one up; 1,000 days take 4.1 GB.
 */
public class Temperatures {
    static final int BINS = 10;

    static void makeUp(Path file, int days) {
        try (FloatArray t = FloatArray.create(file, days, 720, 1440)) {
            for (int day = 0; day < days; day++) {
                for (int y = 0; y < t.dim(1); y++) {
                    for (int x = 0; x < t.dim(2); x++) {
                        float season = Math.abs(day % 365 - 182) / 18f;
                        boolean isMissing = (day + x * y) % 997 == 0;
                        t.set(day, y, x,
                                isMissing ? Float.NaN : 24 - Math.abs(y - 360) / 7f + season + x % 5);
                    }
                }
            }
        }
    }

    static double[] dailyMeans(FloatArray t) {
        double[] means = new double[t.dim(0)];
        for (int day = 0; day < t.dim(0); day++) {
            double sum = 0;
            int count = 0;
            for (int y = 0; y < t.dim(1); y++) {
                for (int x = 0; x < t.dim(2); x++) {
                    if (!Float.isNaN(t.get(day, y, x))) {
                        sum += t.get(day, y, x);
                        count++;
                    }
                }
            }
            means[day] = sum / count;
        }
        return means;
    }

    static int[][] hotDays(FloatArray t) {
        int[][] counts = new int[t.dim(1)][t.dim(2)];
        for (int day = 0; day < t.dim(0); day++) {
            for (int y = 0; y < t.dim(1); y++) {
                for (int x = 0; x < t.dim(2); x++) {
                    counts[y][x] += t.get(day, y, x) > 30 ? 1 : 0;
                }
            }
        }
        return counts;
    }

    static long[] histogram(FloatArray t) {
        long[] counts = new long[BINS];
        for (int day = 0; day < t.dim(0); day++) {
            for (int y = 0; y < t.dim(1); y++) {
                for (int x = 0; x < t.dim(2); x++) {
                    double value = t.get(day, y, x);
                    if (value >= -50 && value <= 50) {
                        counts[Math.min((int) ((value + 50) / 10), BINS - 1)]++;
                    }
                }
            }
        }
        return counts;
    }

    public static void main(String[] args) {
        Path file = Path.of(args.length > 0 ? args[0] : "temperatures.npy");
        if (!Files.exists(file)) {
            makeUp(file, args.length > 1 ? Integer.parseInt(args[1]) : 1000);
        }
        try (FloatArray t = FloatArray.open(file)) {
            double[] means = dailyMeans(t);
            System.out.printf(
                    Locale.ROOT, "first and last mean: %.6f %.6f%n", means[0], means[means.length - 1]);
            System.out.println("hot days in the middle: " + hotDays(t)[t.dim(1) / 2][t.dim(2) / 2]);
            System.out.println("histogram: " + java.util.Arrays.toString(histogram(t)));
        }
    }
}
