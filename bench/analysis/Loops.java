import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import situ.FloatArray;
import situ.Situ;

/**
 * General loops, timed warm. run.sh also makes a copy of this file in which each FloatArray is a float[][],
 * for HotSpot. So the array is always called x, and has only get and set with simple subscripts.
 *
 * <p>Arguments: a regular expression of names. Each line has a name, the least milliseconds of processor time
 * and of wall time, the loops that went to a device, and a checksum.
 */
public final class Loops {
    private static final int ROWS = 2048;
    private static final int COLUMNS = 4096;
    private static final int WARM_UPS = 3;
    private static final int TRIALS = 5;
    private static final long LEAST_TRIAL_NANOS = 300_000_000;

    private record Cell(int band, int level) {}

    private record Peak(int row, int column, float value) {}

    private static final class Moments {
        long count;
        double mean, squares;

        void add(double value) {
            double step = value - mean;
            mean += step / ++count;
            squares += step * (value - mean);
        }
    }

    private Loops() {}

    /** The iterations are independent. */
    static double medians(FloatArray x) {
        float[] medians = new float[COLUMNS];
        for (int j = 0; j < COLUMNS; j++) {
            float[] series = new float[ROWS];
            for (int i = 0; i < ROWS; i++) {
                series[i] = x.get(i, j);
            }
            Arrays.sort(series);
            medians[j] = series[ROWS / 2];
        }
        return Arrays.hashCode(medians);
    }

    /** The iterations are independent. */
    static double spectra(FloatArray x) {
        double[] cosines = new double[COLUMNS / 2], sines = new double[COLUMNS / 2],
                 powers = new double[ROWS];
        Arrays.setAll(cosines, k -> StrictMath.cos(2 * Math.PI * k / COLUMNS));
        Arrays.setAll(sines, k -> - StrictMath.sin(2 * Math.PI * k / COLUMNS));
        for (int i = 0; i < ROWS; i++) {
            double[] real = new double[COLUMNS], imaginary = new double[COLUMNS];
            for (int j = 0; j < COLUMNS; j++) {
                real[j] = x.get(i, j);
            }
            transform(real, imaginary, cosines, sines);
            for (int k = 0; k < COLUMNS; k++) {
                powers[i] = Math.max(powers[i], real[k] * real[k] + imaginary[k] * imaginary[k]);
            }
        }
        return Arrays.hashCode(powers);
    }

    /** An FFT by decimation in frequency, which leaves the frequencies in bit-reversed order. */
    private static void transform(double[] real, double[] imaginary, double[] cosines, double[] sines) {
        for (int half = real.length / 2, stride = 1; half > 0; half /= 2, stride *= 2) {
            for (int start = 0; start < real.length; start += 2 * half) {
                for (int k = 0; k < half; k++) {
                    int low = start + k, high = low + half;
                    double a = real[low] - real[high], b = imaginary[low] - imaginary[high];
                    real[low] += real[high];
                    imaginary[low] += imaginary[high];
                    real[high] = a * cosines[k * stride] - b * sines[k * stride];
                    imaginary[high] = a * sines[k * stride] + b * cosines[k * stride];
                }
            }
        }
    }

    static double accumulator(FloatArray x) {
        Moments[] groups = {new Moments(), new Moments(), new Moments()};
        for (int i = 0; i < ROWS; i++) {
            Moments group = groups[i % groups.length];
            for (int j = 0; j < COLUMNS; j++) {
                group.add(x.get(i, j));
            }
        }
        return groups[0].mean + groups[2].squares;
    }

    static double records(FloatArray x) {
        Map<Cell, Integer> counts = new HashMap<>();
        for (int i = 0; i < ROWS; i++) {
            for (int j = 0; j < COLUMNS; j++) {
                counts.merge(new Cell(i / 256, (int) (50 * x.get(i, j))), 1, Integer::sum);
            }
        }
        return counts.hashCode();
    }

    static double strings(FloatArray x) {
        Map<String, Integer> counts = new HashMap<>();
        for (int i = 0; i < ROWS; i++) {
            StringBuilder word = new StringBuilder();
            for (int j = 0; j < COLUMNS; j++) {
                word.append((char) ('a' + 4 * x.get(i, j)));
                if (word.length() == 4) {
                    counts.merge(word.toString(), 1, Integer::sum);
                    word.setLength(0);
                }
            }
        }
        return counts.hashCode();
    }

    static double queue(FloatArray x) {
        PriorityQueue<Peak> highest = new PriorityQueue<>(Comparator.comparingDouble(Peak::value));
        for (int i = 0; i < ROWS; i++) {
            for (int j = 0; j < COLUMNS; j++) {
                if (highest.size() < 500 || x.get(i, j) > highest.peek().value()) {
                    highest.add(new Peak(i, j, x.get(i, j)));
                    if (highest.size() > 500) {
                        highest.poll();
                    }
                }
            }
        }
        return highest.peek().hashCode();
    }

    /** The inner loop is one that compilers vectorise. */
    static double inner(FloatArray x) {
        List<String> notes = new ArrayList<>();
        float[] sums = new float[COLUMNS];
        for (int i = 0; i < ROWS; i++) {
            for (int j = 0; j < COLUMNS; j++) {
                sums[j] += x.get(i, j);
            }
            if (i % 256 == 0) {
                notes.add(i + ": " + (int) sums[i]);
            }
        }
        return notes.hashCode();
    }

    /** One element in a thousand becomes an object of the host. */
    static double events(FloatArray x) {
        List<Peak> peaks = new ArrayList<>();
        for (int i = 0; i < ROWS; i++) {
            for (int j = 0; j < COLUMNS; j++) {
                if (x.get(i, j) > 0.999f) {
                    peaks.add(new Peak(i, j, x.get(i, j)));
                }
            }
        }
        return peaks.size();
    }

    /** It only reads and writes memory, and leaves the array as it was. */
    static double writes(FloatArray x) {
        List<String> notes = new ArrayList<>();
        for (int i = 0; i < ROWS; i++) {
            for (int j = 0; j < COLUMNS; j++) {
                float value = Math.abs(x.get(i, j));
                x.set(i, j, value);
            }
            if (i % 256 == 0) {
                notes.add("row " + i);
            }
        }
        return notes.hashCode();
    }

    static double stream(FloatArray x) {
        return IntStream.range(0, ROWS * COLUMNS)
                .mapToDouble(i -> x.get(i / COLUMNS, i % COLUMNS))
                .filter(value -> value > 0.01)
                .summaryStatistics()
                .getAverage();
    }

    private static long processorNanos() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime();
    }

    private static void measure(String name, ToDoubleFunction<FloatArray> loop, FloatArray x) {
        double processor = Double.MAX_VALUE, wall = Double.MAX_VALUE, checksum = 0;
        long offloaded = 0;
        for (int trial = -WARM_UPS; trial < TRIALS; trial++) {
            long runs = 0, nests = Situ.stats().offloadedNests();
            long processorStart = processorNanos(), wallStart = System.nanoTime();
            do {
                checksum = loop.applyAsDouble(x);
                runs++;
            } while (System.nanoTime() - wallStart < LEAST_TRIAL_NANOS);
            if (trial >= 0) {
                wall = Math.min(wall, (System.nanoTime() - wallStart) / 1e6 / runs);
                processor = Math.min(processor, (processorNanos() - processorStart) / 1e6 / runs);
                offloaded = (Situ.stats().offloadedNests() - nests) / runs;
            }
        }
        System.out.println(name + " " + processor + " " + wall + " " + offloaded + " " + checksum);
    }

    public static void main(String[] arguments) {
        FloatArray x = FloatArray.allocate(ROWS, COLUMNS);
        Random random = new Random(1);
        for (int i = 0; i < ROWS; i++) {
            for (int j = 0; j < COLUMNS; j++) {
                float value = random.nextFloat();
                x.set(i, j, value);
            }
        }
        Map<String, ToDoubleFunction<FloatArray>> loops = new TreeMap<>(Map.of("medians", Loops::medians,
                "spectra", Loops::spectra, "accumulator", Loops::accumulator, "records", Loops::records,
                "strings", Loops::strings, "queue", Loops::queue, "inner", Loops::inner, "stream",
                Loops::stream, "events", Loops::events, "writes", Loops::writes));
        loops.keySet().removeIf(name -> !name.matches(arguments[0]));
        loops.forEach((name, loop) -> measure(name, loop, x));
    }
}
