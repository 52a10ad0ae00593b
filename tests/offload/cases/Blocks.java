import java.util.Arrays;
import java.util.Random;
import situ.DoubleArray;
import situ.FloatArray;

/**
 * Loops that native kernels run in blocks, on values for which the order of the updates matters. Each row is
 * a trial: its first element is a variable's first value, and the others are its terms.
 */
final class Blocks {
    private static final int TRIALS = Integer.getInteger("trials", 1500);
    private static final int TERMS = 1200;
    private static final int LONG = 100_003;
    private static final double[] SPECIAL = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY, Double.MAX_VALUE, -Double.MAX_VALUE, Double.MIN_VALUE,
            Double.MIN_NORMAL, Float.MAX_VALUE, Float.MIN_VALUE, -Float.MIN_NORMAL, 1e30, -1e30};

    private Blocks() {}

    /** At, just above, just below or between powers of two, which may be the least or the greatest. */
    private static double firstValue(Random random, int fractionBits, int mostExponent) {
        int[] exponents = {0, 30, -9, mostExponent, 1 - mostExponent, 3 - mostExponent, -mostExponent};
        double power = Math.scalb(1.0, exponents[random.nextInt(exponents.length)]);
        double near = Math.scalb((double) random.nextInt(1 << random.nextInt(16)), -fractionBits);
        double[] factors = {1, 1 + near, 2 - near, 1 + random.nextDouble(), 1 + random.nextDouble()};
        return power * factors[random.nextInt(factors.length)] * (random.nextBoolean() ? 1 : -1);
    }

    /** Terms of a few bits around the first value's last place, so that many are ties. */
    private static void fillSum(Random random, double[] row, int fractionBits, int mostExponent) {
        row[0] = firstValue(random, fractionBits, mostExponent);
        int exponent = Math.getExponent(row[0]) - fractionBits - random.nextInt(8);
        int bound = 2 << random.nextInt(random.nextBoolean() ? 6 : 20);
        int shift = random.nextInt(3) * bound / 2;
        int gap = 1 << random.nextInt(3) * 3;
        for (int i = 1; i < row.length; i++) {
            row[i] = random.nextInt(gap) > 0 ? 0
                                             : Math.scalb((double) random.nextInt(bound) - shift, exponent);
        }
    }

    private static double[] trials(int fractionBits, int mostExponent) {
        Random random = new Random(fractionBits);
        double[] all = new double[TRIALS * TERMS];
        double[] row = new double[TERMS];
        for (int trial = 0; trial < TRIALS; trial++) {
            fillSum(random, row, fractionBits, mostExponent);
            for (int i = 0; trial % 7 == 0 && i < TERMS; i++) {
                row[i] = trial % 3 == 0 ? SPECIAL[trial % 2] : random.nextInt(9) * (trial % 3 - 1.5);
            }
            for (int count = random.nextInt(8) - 4; count > 0; count--) {
                row[random.nextInt(9) == 0 ? 0 : random.nextInt(TERMS)] =
                        SPECIAL[random.nextInt(trial % 7 == 0 ? 2 : SPECIAL.length)];
            }
            System.arraycopy(row, 0, all, trial * TERMS, TERMS);
        }
        return all;
    }

    private static DoubleArray withTrials(DoubleArray trials) {
        trials.copyFrom(0, trials(52, Double.MAX_EXPONENT));
        return trials;
    }

    private static FloatArray withTrials(FloatArray trials) {
        double[] wide = trials(23, Float.MAX_EXPONENT);
        float[] narrow = new float[wide.length];
        for (int i = 0; i < wide.length; i++) {
            narrow[i] = (float) wide[i];
        }
        trials.copyFrom(0, narrow);
        return trials;
    }

    /** Through text, since two wrong signs would cancel in a hash of the numbers. */
    private static int digest(Object[] results) {
        return Arrays.deepToString(results).hashCode();
    }

    static int foldsDoubles(Data data) {
        DoubleArray a = withTrials(data.doubles(0, 0, TRIALS, TERMS));
        double[][] results = new double[TRIALS][7];
        for (int trial = 0; trial < TRIALS; trial++) {
            double sum = a.get(trial, 0);
            double difference = sum;
            double known = sum;
            double min = sum;
            double max = sum;
            double least = sum;
            double most = sum;
            for (int i = 1; i < TERMS; i++) {
                double v = a.get(trial, i);
                sum += v;
                difference -= v;
                known = Double.isNaN(v) ? known : v + known;
                min = Math.min(min, v);
                max = Math.max(v, max);
                least = v < least ? v : least;
                most = v > most ? v : most;
            }
            results[trial][0] = sum;
            results[trial][1] = difference;
            results[trial][2] = known;
            results[trial][3] = min;
            results[trial][4] = max;
            results[trial][5] = least;
            results[trial][6] = most;
        }
        return digest(results);
    }

    static int foldsFloats(Data data) {
        FloatArray a = withTrials(data.floats(0, 0, TRIALS, TERMS));
        float[][] results = new float[TRIALS][5];
        for (int trial = 0; trial < TRIALS; trial++) {
            float sum = a.get(trial, 0);
            float min = sum;
            float max = sum;
            float least = sum;
            float most = sum;
            for (int i = TERMS - 1; i >= 1; i--) {
                float v = a.get(trial, i);
                max = Math.max(max, v);
                least = v < least ? v : least;
                if (Float.isNaN(v)) {
                    continue;
                }
                sum += v;
                min = Math.min(min, v);
                most = v > most ? v : most;
            }
            results[trial][0] = sum;
            results[trial][1] = min;
            results[trial][2] = max;
            results[trial][3] = least;
            results[trial][4] = most;
        }
        return digest(results);
    }

    /** Blocks of every length, and loops with no iterations. */
    static double[] foldsTriangle(Data data) {
        DoubleArray a = data.doubles(-50, 99, TERMS);
        double[] results = new double[TERMS];
        double sum = 0;
        for (int last = 0; last < TERMS; last++) {
            double most = -1;
            long i = 3;
            for (; i <= last; i += 2) {
                sum += a.get(i);
                most = Math.max(most, a.get(i) / last);
            }
            results[last] = sum + most + i;
        }
        return results;
    }

    static double[] cancels(Data data) {
        FloatArray a = data.floats(-9999, 9999, LONG);
        a.set(40_000, 1e20f);
        a.set(60_001, -1e20f);
        double wide = 0;
        float narrow = 0;
        for (int i = 0; i < LONG; i++) {
            wide += a.get(i) * 0.1;
            narrow += a.get(i);
        }
        return new double[] {wide, narrow};
    }

    /** Something else uses each variable, or it is updated twice or in two ways. */
    static double[] keepsOthersInOrder(Data data) {
        DoubleArray a = data.doubles(-50, 99, LONG);
        double twice = 0;
        double sum = 0;
        double most = 0;
        for (int i = 0; i < LONG; i++) {
            sum += a.get(i);
            most = Math.max(most, sum);
        }
        for (int i = 0; i < LONG; i++) {
            twice = twice + a.get(i) + 0.1;
        }
        double mixed = 0;
        for (int i = 0; i < LONG; i++) {
            mixed = a.get(i) > 0 ? mixed + a.get(i) : Math.min(mixed, 1e4 - a.get(i));
        }
        double flipped = 0;
        for (int i = 0; i < LONG; i++) {
            flipped = a.get(i) - flipped;
        }
        double least = 0;
        int place = -1;
        for (int i = 0; i < LONG; i++) {
            if (a.get(i) < least) {
                least = a.get(i);
                place = i;
            }
        }
        double reset = 0;
        for (int i = 0; i < LONG; i++) {
            reset = a.get(i) < -7 ? 0 : reset + a.get(i);
        }
        return new double[] {most, twice, mixed, flipped, least, place, reset};
    }

    /** Short sums of floats in a double, which are exact unless a term is far smaller than the rest. */
    static int sumsExactly(Data data) {
        FloatArray a = data.floats(0, 0, TRIALS, TERMS);
        Random random = new Random(1);
        float[] all = new float[TRIALS * TERMS];
        for (int i = 0; i < all.length; i++) {
            int trial = i / TERMS;
            float term = Math.scalb(random.nextFloat() + 1, -random.nextInt(1 + trial % 32));
            all[i] = trial % 50 == 0 ? -0f : trial % 3 == 0 && random.nextBoolean() ? -term : term;
        }
        a.copyFrom(0, all);
        double[][] results = new double[TRIALS][2];
        for (int trial = 0; trial < TRIALS; trial++) {
            double sum = trial % 5 == 1 ? 0.1 : -0.0;
            float most = 0;
            for (int i = 0; i < TERMS; i++) {
                sum += a.get(trial, i);
                most = Math.max(most, a.get(trial, i));
            }
            results[trial][0] = sum;
            results[trial][1] = most;
        }
        return digest(results);
    }

    /** Extremes that change in a few blocks, at times only in the sign of a zero or in their place. */
    static double[] keepsExtremesSteady(Data data) {
        DoubleArray a = data.doubles(1, 99, LONG);
        a.set(20_000, 0.0);
        a.set(30_207, 200);
        a.set(40_960, -0.0);
        a.set(50_175, 200);
        a.set(60_000, Double.NaN);
        double sum = 0;
        double least = 50;
        double most = 50;
        double kept = 50;
        long place = -1;
        for (int i = 0; i < LONG; i++) {
            double v = a.get(i);
            kept = kept < v ? kept : v;
            if (v <= least) {
                least = v;
            } else if (v >= most) {
                most = v;
                place = i;
            }
            sum += v > 0 ? v - least + kept : 0;
        }
        return new double[] {sum, least, most, kept, place};
    }

    /** The first two updates need no branch. Without its own, the third would leave the array. */
    static double[] updatesUnderConditions(Data data) {
        DoubleArray a = data.doubles(-50, 99, 40, TERMS);
        double[] sums = data.hostDoubles(TERMS);
        int[] counts = new int[40];
        double[] few = new double[TERMS / 2];
        for (int row = 0; row < 40; row++) {
            for (int i = 0; i < TERMS; i++) {
                if (a.get(row, i) > 7) {
                    sums[i] += a.get(row, i);
                    counts[row]++;
                }
                if (i < few.length) {
                    few[i] -= a.get(row, i);
                }
            }
        }
        return new double[] {Arrays.hashCode(sums), Arrays.hashCode(counts), Arrays.hashCode(few)};
    }

    /** Each value that needs a path of its own lies alone among ordinary ones. */
    static int takesLogarithms(Data data) {
        DoubleArray a = data.doubles(0, 0, TRIALS, TERMS);
        Random random = new Random(1);
        double[] all = random.doubles(TRIALS * TERMS, 5, 7).toArray();
        for (int trial = 0; trial < TRIALS; trial++) {
            all[trial * TERMS + random.nextInt(TERMS)] =
                    trial < SPECIAL.length ? SPECIAL[trial] : 1 + random.nextDouble(-0x1p-20, 0x1p-20);
        }
        a.copyFrom(0, all);
        double[][] results = new double[TRIALS][TERMS];
        for (int trial = 0; trial < TRIALS; trial++) {
            for (int i = 0; i < TERMS; i++) {
                results[trial][i] = StrictMath.log(a.get(trial, i));
            }
        }
        return Arrays.deepHashCode(results);
    }

    /** Rows go in groups in the first nest only. In the others, cells meet or the inner loop varies. */
    static double[] groupsRows(Data data) {
        int rows = 23;
        int width = 100;
        DoubleArray a = data.doubles(-50, 99, rows, width, width);
        double[] weights = data.hostDoubles(rows);
        double[] cells = new double[width * width];
        for (int t = rows - 1; t >= 0; t--) {
            for (int y = 0; y < width; y++) {
                for (int x = 0; x < width; x++) {
                    if (a.get(t, y, x) > -40) {
                        cells[y * width + x] = cells[y * width + x] * 0.9 + weights[t] * a.get(t, y, x) + t;
                    }
                }
            }
        }
        for (int t = 0; t < rows; t++) {
            for (int y = 0; y < width; y++) {
                for (int x = 0; x < width; x++) {
                    cells[y * (width - 1) + x] = cells[y * (width - 1) + x] * 0.9 + a.get(t, y, x);
                }
            }
        }
        for (int t = 0; t < rows; t++) {
            for (int y = 0; y < width; y++) {
                for (int x = 1; x < width; x++) {
                    cells[y * width + x] += cells[y * width + x - 1] * 0.01 + a.get(t, y, x);
                }
            }
        }
        for (int t = 0; t < rows; t++) {
            for (int y = 0; y < width; y++) {
                for (int x = 0; x < width - t; x++) {
                    cells[y * width + x] += a.get(t, y, x);
                }
            }
        }
        return cells;
    }

    static double[] breaksInBlock(Data data) {
        DoubleArray a = data.doubles(1, 99, LONG);
        a.set(70_001, -1);
        double sum = 0;
        double most = 0;
        int i = 0;
        for (; i < LONG; i++) {
            sum += a.get(i);
            if (a.get(i) < 0) {
                break;
            }
            most = Math.max(most, 1 / a.get(i));
        }
        return new double[] {sum, most, i};
    }

    static double throwsInBlock(Data data) {
        DoubleArray a = data.doubles(1, 99, 40, TERMS);
        DoubleArray roots = data.doubles(0, 0, 40, TERMS);
        double[] weights = data.hostDoubles(20);
        a.set(31, 777, 20);
        double sum = 0;
        try {
            for (int row = 0; row < 40; row++) {
                for (int i = 0; i < TERMS; i++) {
                    roots.set(row, i, Math.sqrt(a.get(row, i)));
                    sum += weights[(int) a.get(row, i)];
                }
            }
        } catch (ArrayIndexOutOfBoundsException expected) {
            return sum;
        }
        return 0;
    }

    /** The first root may be computed ahead, but not the second, which reads what was just stored. */
    static double computesAhead(Data data) {
        DoubleArray a = data.doubles(-9, 99, LONG);
        DoubleArray b = data.doubles(1, 99, LONG);
        double mean = 0;
        for (int i = 1; i < LONG; i++) {
            if (a.get(i) > 0) {
                mean += (Math.sqrt(a.get(i - 1) + 2) - mean) / i;
            }
            b.set(i, Math.sqrt(b.get(i - 1)) + mean);
        }
        return mean;
    }
}
