import java.util.Arrays;
import java.util.function.Supplier;
import situ.DoubleArray;
import situ.FloatArray;
import situ.Situ;
import situ.Stats;

/**
 * Loops that cross the order of storage. Under Situ, on one or two devices, each must keep within its
 * launches and bytes.
 */
final class Order {
    private static final int DAYS = 730;
    private static final int Y = 30;
    private static final int X = 50;
    private static final int CELLS = Y * X;
    private static final long WORDS_BYTES = 24 << 10;
    private static final boolean IS_BOUNDED = System.getProperty("situ.offload") != null;

    private Order() {}

    private static FloatArray series(Data data, int... shape) {
        return data.floats(-700, 700, shape);
    }

    /** The first run installs code and reserves memory. */
    private static Object within(int launches, long bytes, Supplier<Object> body) {
        body.get();
        Stats before = IS_BOUNDED ? Situ.stats() : null;
        Object result = body.get();
        Stats used = IS_BOUNDED ? Situ.stats().minus(before) : null;
        if (used != null
                && (used.launches() > launches
                        || used.bytesToDevice() + used.bytesFromDevice() > bytes + WORDS_BYTES)) {
            throw new AssertionError(used);
        }
        return result;
    }

    static Object trend(Data data) {
        FloatArray t = series(data, DAYS, Y, X);
        t.set(400, 3, 4, Float.NaN);
        return within(4, CELLS * (2 * 4 * 8 + 8), () -> {
            double[][] slope = new double[Y][X];
            for (int y = 0; y < Y; y++) {
                for (int x = 0; x < X; x++) {
                    double n = 0, days = 0, values = 0, products = 0;
                    for (int d = 0; d < DAYS; d++) {
                        double v = t.get(d, y, x);
                        if (Double.isNaN(v)) {
                            continue;
                        }
                        n++;
                        days += d;
                        values += v;
                        products += d * v;
                    }
                    slope[y][x] = n * products - days * values;
                }
            }
            return slope;
        });
    }

    static Object sumsInHostArray(Data data) {
        FloatArray t = series(data, DAYS, CELLS);
        return within(4, CELLS * 4 * 8, () -> {
            double[] mean = new double[CELLS];
            for (int c = 0; c < CELLS; c++) {
                mean[c] = 1;
                for (int d = 0; d < DAYS; d++) {
                    mean[c] += t.get(d, c);
                }
                mean[c] /= DAYS;
            }
            return mean;
        });
    }

    static Object sumsInResidentArray(Data data) {
        FloatArray t = series(data, DAYS, CELLS);
        DoubleArray sums = data.doubles(0, 9, CELLS);
        return within(2, CELLS * 10 * 8, () -> {
            for (int c = 0; c < CELLS; c++) {
                for (int d = DAYS - 1; d >= 0; d--) {
                    sums.set(c, sums.get(c) + t.get(d, c));
                }
            }
            return 0;
        });
    }

    static Object meanThenVariance(Data data) {
        FloatArray t = series(data, DAYS * CELLS);
        return within(7, CELLS * 10 * 8, () -> {
            double total = 0;
            for (int c = 0; c < CELLS; c++) {
                double mean = 0, squares = 0;
                for (int d = 0; d < DAYS; d++) {
                    mean += t.get(d * CELLS + c);
                }
                mean /= DAYS;
                for (int d = 0; d < DAYS; d++) {
                    double apart = t.get(d * CELLS + c) - mean;
                    squares += apart * apart;
                }
                total += Math.sqrt(squares / DAYS);
            }
            return total;
        });
    }

    static Object runsAndExtremes(Data data) {
        FloatArray t = series(data, DAYS, Y, X);
        int[] mask = data.hostInts(0, 3, CELLS);
        return within(4, CELLS * 17 * 4, () -> {
            int[] found = new int[CELLS];
            int count = 0;
            long hot = 0;
            float least = Float.MAX_VALUE;
            for (int y = 0; y < Y; y++) {
                for (int x = 0; x < X; x++) {
                    if (mask[y * X + x] == 0) {
                        continue;
                    }
                    int run = 0, longest = 0;
                    for (int d = 0; d < DAYS; d++) {
                        float v = t.get(d, y, x);
                        run = v > 0 ? run + 1 : 0;
                        longest = Math.max(longest, run);
                        hot += v > 90 ? 1 : 0;
                        least = Math.min(least, v);
                    }
                    if (longest > 9) {
                        found[count++] = y * X + x;
                    }
                }
            }
            return Arrays.hashCode(found) + " " + count + " " + hot + " " + least;
        });
    }

    static Object firstRise(Data data) {
        FloatArray t = series(data, DAYS, CELLS);
        return within(5, CELLS * 15 * 4, () -> {
            int[] first = new int[CELLS];
            for (int c = 0; c < CELLS; c++) {
                int d = 1;
                while (d < DAYS && t.get(d, c) - t.get(d - 1, c) < 190) {
                    d++;
                }
                first[c] = d;
            }
            return first;
        });
    }

    static Object anomalies(Data data) {
        FloatArray t = series(data, DAYS, CELLS);
        return within(6, CELLS * 8 * 8, () -> {
            for (int c = 0; c < CELLS; c++) {
                double sum = 0;
                for (int d = 0; d < DAYS; d++) {
                    sum += t.get(d, c);
                }
                for (int d = 0; d < DAYS; d++) {
                    t.set(d, c, (float) (t.get(d, c) - sum / DAYS));
                }
            }
            return t.get(DAYS - 1, CELLS - 1);
        });
    }

    static Object sumsByLabel(Data data) {
        FloatArray t = series(data, DAYS, CELLS);
        int[] season = data.hostInts(0, 3, DAYS);
        return within(2, CELLS * 4 * 4 * 8, () -> {
            double[][] sums = new double[4][CELLS];
            for (int c = 0; c < CELLS; c++) {
                for (int d = 0; d < DAYS; d++) {
                    sums[season[d]][c] += t.get(d, c);
                }
            }
            return sums;
        });
    }

    static Object covariance(Data data) {
        FloatArray x = series(data, 40_000, 32);
        return within(4, 32 * 32 * 5 * 8, () -> {
            double[][] products = new double[32][32];
            for (int i = 0; i < 32; i++) {
                for (int j = 0; j <= i; j++) {
                    double sum = 0;
                    for (int row = 0; row < x.dim(0); row++) {
                        sum += x.get(row, i) * x.get(row, j);
                    }
                    products[i][j] = products[j][i] = sum;
                }
            }
            return products;
        });
    }

    /** The division throws in the middle: once with sums in a variable, and once with sums that stay. */
    static Object stopsAfterSweep(Data data) {
        FloatArray t = series(data, DAYS, CELLS);
        int[] counts = data.watch(new int[CELLS]);
        long total = 0;
        try {
            for (int c = 0; c < CELLS; c++) {
                int count = 0;
                for (int d = 0; d < DAYS; d++) {
                    count += t.get(d, c) > 0 ? 1 : 0;
                }
                total += count / (c - 700);
            }
        } catch (ArithmeticException expected) {
            for (int c = 0; c < CELLS; c++) {
                for (int d = 0; d < DAYS; d++) {
                    counts[c] += t.get(d, c) > 0 ? 1 : 0;
                }
                counts[c] += (int) total / (c - 20);
            }
        }
        return total;
    }

    static Object nestedFilter(Data data) {
        FloatArray t = series(data, DAYS, Y, X);
        return within(1, 12 * 1000, () -> {
            int[] places = new int[2 * DAYS * CELLS];
            float[] values = new float[DAYS * CELLS];
            int next = 0, count = 0;
            for (int d = 0; d < DAYS; d++) {
                for (int y = 0; y < Y; y++) {
                    for (int x = 0; x < X; x++) {
                        if (t.get(d, y, x) >= 100) {
                            places[next++] = d;
                            places[next++] = y * X + x;
                            values[count++] = t.get(d, y, x) + y;
                        }
                    }
                }
            }
            return new Object[] {places, values, next, count};
        });
    }

    static Object serialFilter(Data data) {
        FloatArray t = series(data, DAYS, CELLS);
        return within(2, 4 * 1000, () -> {
            float[] sums = new float[DAYS * CELLS];
            int count = 0;
            float sum = 0;
            for (int d = 0; d < DAYS; d++) {
                for (int c = 0; c < CELLS; c++) {
                    sum += t.get(d, c);
                    if (t.get(d, c) >= 100) {
                        sums[count++] = sum;
                        break;
                    }
                }
            }
            return sums;
        });
    }

    /** The inner loop is offered for each column, but the cache has most of each from the one before. */
    static Object columnByColumn(Data data) {
        FloatArray t = series(data, DAYS, CELLS);
        return within(20, 2L * DAYS * CELLS * 4, () -> {
            float[] column = new float[DAYS];
            StringBuilder medians = new StringBuilder();
            for (int c = 0; c < CELLS; c++) {
                int count = 0;
                for (int d = 0; d < DAYS; d++) {
                    if (!Float.isNaN(t.get(d, c))) {
                        column[count++] = t.get(d, c);
                    }
                }
                synchronized (medians) {
                    Arrays.sort(column, 0, count);
                    medians.append(column[count / 2]);
                    System.out.print("");
                }
            }
            return medians.toString().hashCode();
        });
    }

    /** The table is larger than the cache, and the loop stays on the host. */
    static Object tallColumns(Data data) {
        FloatArray x = series(data, 60_000, 64);
        return within(0, 2L * 60_000 * 64 * 4, () -> {
            double sum = 0;
            for (int column = 0; column < 64; column++) {
                for (int row = 0; row < 60_000; row++) {
                    sum += x.get(row, column);
                    if (row == 50_000) {
                        x.set(row + 9, column, (float) sum % 7);
                        System.out.print("");
                    }
                }
            }
            return sum;
        });
    }
}
