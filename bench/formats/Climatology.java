import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import situ.FloatArray;
import situ.IntArray;
import situ.Situ;
import situ.Stats;

/**
 * Usage: Climatology FILE days|months. Takes each cell's mean for each calendar month. It prints a digest of
 * them, and then the round trips and bytes that they took.
 */
public final class Climatology {
    private static final int MONTHS = 12;

    private Climatology() {}

    public static void main(String[] arguments) {
        Path file = Path.of(arguments[0]);
        try (IntArray time = IntArray.open(file, "time"); FloatArray u = FloatArray.open(file, "u")) {
            int[] months = months(time);
            Stats before = Situ.stats();
            double[][][] means = arguments[1].equals("days") ? dayByDay(u, months) : monthByMonth(u, months);
            Stats loop = Situ.stats().minus(before);
            Scans.print(Scans.digest(Arrays.stream(means).flatMap(Arrays::stream).toArray(double[][] ::new)));
            Scans.print(loop.roundTrips(), loop.bytesToDevice() + loop.bytesFromDevice());
        }
    }

    static int[] months(IntArray time) {
        LocalDate start =
                LocalDate.parse(time.attributes().get("units").toString().replace("days since ", ""));
        int[] days = time.toArray();
        int[] months = new int[days.length];
        for (int t = 0; t < days.length; t++) {
            months[t] = start.plusDays(days[t]).getMonthValue() - 1;
        }
        return months;
    }

    static double[][][] dayByDay(FloatArray u, int[] months) {
        double[][][] means = new double[MONTHS][u.dim(1)][u.dim(2)];
        int[][][] counts = new int[MONTHS][u.dim(1)][u.dim(2)];
        for (int t = 0; t < u.dim(0); t++) {
            for (int y = 0; y < u.dim(1); y++) {
                for (int x = 0; x < u.dim(2); x++) {
                    float value = u.get(t, y, x);
                    if (!Float.isNaN(value)) {
                        means[months[t]][y][x] += value;
                        counts[months[t]][y][x]++;
                    }
                }
            }
        }
        for (int month = 0; month < MONTHS; month++) {
            divide(means[month], counts[month]);
        }
        return means;
    }

    static double[][][] monthByMonth(FloatArray u, int[] months) {
        double[][][] means = new double[MONTHS][][];
        for (int month = 0; month < MONTHS; month++) {
            double[][] sums = new double[u.dim(1)][u.dim(2)];
            int[][] counts = new int[u.dim(1)][u.dim(2)];
            for (int t = 0; t < u.dim(0); t++) {
                if (months[t] != month) {
                    continue;
                }
                for (int y = 0; y < u.dim(1); y++) {
                    for (int x = 0; x < u.dim(2); x++) {
                        float value = u.get(t, y, x);
                        if (!Float.isNaN(value)) {
                            sums[y][x] += value;
                            counts[y][x]++;
                        }
                    }
                }
            }
            divide(sums, counts);
            means[month] = sums;
        }
        return means;
    }

    static void divide(double[][] sums, int[][] counts) {
        for (int y = 0; y < sums.length; y++) {
            for (int x = 0; x < sums[y].length; x++) {
                sums[y][x] /= counts[y][x];
            }
        }
    }
}
