import java.nio.file.Path;
import java.util.Arrays;
import situ.FloatArray;

/** Usage: Scans FILE SCAN. Prints the scan's results on one line, as xarray_scans.py does. */
public final class Scans {
    private static final int BINS = 64;

    private Scans() {}

    public static void main(String[] arguments) {
        try (FloatArray u = FloatArray.open(Path.of(arguments[0]), "u")) {
            double[] results = switch (arguments[1]) {
                case "count" -> new double[] {count(u)};
                case "summary" -> summary(u);
                case "mean" -> digest(meanOverTime(u));
                case "histogram" -> Arrays.stream(histogram(u)).asDoubleStream().toArray();
                default -> throw new IllegalArgumentException("there is no scan " + arguments[1]);
            };
            print(results);
        }
    }

    public static void print(double... results) {
        for (double result : results) {
            System.out.print(result);
            System.out.print(' ');
        }
        System.out.println();
    }

    /** A few numbers that depend on all of a map: its mean magnitude, and two corners. */
    public static double[] digest(double[][] map) {
        double sum = 0;
        for (double[] row : map) {
            for (double value : row) {
                sum += Math.abs(value);
            }
        }
        return new double[] {sum / map.length / map[0].length, map[0][0], map[map.length - 1][0]};
    }

    static long count(FloatArray u) {
        long count = 0;
        for (int t = 0; t < u.dim(0); t++) {
            for (int y = 0; y < u.dim(1); y++) {
                for (int x = 0; x < u.dim(2); x++) {
                    if (u.get(t, y, x) > 5) {
                        count++;
                    }
                }
            }
        }
        return count;
    }

    static double[] summary(FloatArray u) {
        double sum = 0;
        long count = 0;
        float least = Float.POSITIVE_INFINITY;
        float greatest = Float.NEGATIVE_INFINITY;
        for (int t = 0; t < u.dim(0); t++) {
            for (int y = 0; y < u.dim(1); y++) {
                for (int x = 0; x < u.dim(2); x++) {
                    float value = u.get(t, y, x);
                    if (!Float.isNaN(value)) {
                        sum += value;
                        count++;
                        least = Math.min(least, value);
                        greatest = Math.max(greatest, value);
                    }
                }
            }
        }
        return new double[] {sum / count, least, greatest};
    }

    static double[][] meanOverTime(FloatArray u) {
        double[][] means = new double[u.dim(1)][u.dim(2)];
        int[][] counts = new int[u.dim(1)][u.dim(2)];
        for (int t = 0; t < u.dim(0); t++) {
            for (int y = 0; y < u.dim(1); y++) {
                for (int x = 0; x < u.dim(2); x++) {
                    float value = u.get(t, y, x);
                    if (!Float.isNaN(value)) {
                        means[y][x] += value;
                        counts[y][x]++;
                    }
                }
            }
        }
        for (int y = 0; y < means.length; y++) {
            for (int x = 0; x < means[y].length; x++) {
                means[y][x] /= counts[y][x];
            }
        }
        return means;
    }

    static long[] histogram(FloatArray u) {
        long[] counts = new long[BINS];
        for (int t = 0; t < u.dim(0); t++) {
            for (int y = 0; y < u.dim(1); y++) {
                for (int x = 0; x < u.dim(2); x++) {
                    double place = u.get(t, y, x) + BINS / 2.0;
                    if (place >= 0 && place < BINS) {
                        counts[(int) place]++;
                    }
                }
            }
        }
        return counts;
    }
}
