import java.nio.file.Path;
import java.util.Arrays;
import situ.FloatArray;

/** Usage: Orders FILE ORDER. Goes through a variable in that order, and prints what xarray_scans.py does. */
public final class Orders {
    private static final int MONTHS = 12;

    private Orders() {}

    public static void main(String[] arguments) {
        try (FloatArray u = FloatArray.open(Path.of(arguments[0]), "u")) {
            double[][] map = switch (arguments[1]) {
                case "outermost" -> timeOutermost(u);
                case "innermost" -> timeInnermost(u);
                case "months" -> monthByMonth(u);
                case "sort" -> medians(u);
                case "point" -> new double[][] {series(u, u.dim(1) / 2, u.dim(2) / 2)};
                default -> throw new IllegalArgumentException("there is no order " + arguments[1]);
            };
            Scans.print(Scans.digest(map));
        }
    }

    static double[][] timeOutermost(FloatArray u) {
        double[][] sums = new double[u.dim(1)][u.dim(2)];
        for (int t = 0; t < u.dim(0); t++) {
            for (int y = 0; y < u.dim(1); y++) {
                for (int x = 0; x < u.dim(2); x++) {
                    sums[y][x] += u.get(t, y, x);
                }
            }
        }
        return sums;
    }

    static double[][] timeInnermost(FloatArray u) {
        double[][] sums = new double[u.dim(1)][u.dim(2)];
        for (int y = 0; y < u.dim(1); y++) {
            for (int x = 0; x < u.dim(2); x++) {
                double sum = 0;
                for (int t = 0; t < u.dim(0); t++) {
                    sum += u.get(t, y, x);
                }
                sums[y][x] = sum;
            }
        }
        return sums;
    }

    /** The sum for each month and latitude. */
    static double[][] monthByMonth(FloatArray u) {
        double[][] sums = new double[MONTHS][u.dim(1)];
        for (int month = 0; month < MONTHS; month++) {
            for (int t = month; t < u.dim(0); t += MONTHS) {
                for (int y = 0; y < u.dim(1); y++) {
                    for (int x = 0; x < u.dim(2); x++) {
                        sums[month][y] += u.get(t, y, x);
                    }
                }
            }
        }
        return sums;
    }

    static double[][] medians(FloatArray u) {
        double[][] medians = new double[u.dim(1)][u.dim(2)];
        for (int y = 0; y < u.dim(1); y++) {
            for (int x = 0; x < u.dim(2); x++) {
                float[] series = new float[u.dim(0)];
                for (int t = 0; t < series.length; t++) {
                    series[t] = u.get(t, y, x);
                }
                Arrays.sort(series);
                medians[y][x] = (series[(series.length - 1) / 2] + series[series.length / 2]) / 2;
            }
        }
        return medians;
    }

    static double[] series(FloatArray u, int y, int x) {
        double[] series = new double[u.dim(0)];
        for (int t = 0; t < series.length; t++) {
            series[t] = u.get(t, y, x);
        }
        return series;
    }
}
