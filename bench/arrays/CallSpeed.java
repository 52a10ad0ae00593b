import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleSupplier;
import situ.Device;
import situ.FloatArray;
import situ.IntArray;
import situ.Situ;
import situ.Task;

/** Times loops over a file inside Device.call, and the same loops on HotSpot over plain arrays. */
public final class CallSpeed {
    private static final int WIDTH = 1000;
    private static final int LENGTH = 24_000 * WIDTH;
    private static final int ROUNDS = 15;
    private static final int BINS = 256;

    private CallSpeed() {}

    public static void main(String[] args) throws Exception {
        float[] plain = new float[LENGTH];
        int[] plainInts = new int[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            plainInts[i] = i * 0x9e3779b9 >>> 24;
            plain[i] = plainInts[i];
        }
        Path folder = Files.createTempDirectory("calls");
        FloatArray floats = FloatArray.create(folder.resolve("floats.npy"), LENGTH);
        IntArray ints = IntArray.create(folder.resolve("ints.npy"), LENGTH);
        FloatArray table = floats.reshape(-1, WIDTH);
        floats.copyFrom(0, plain);
        ints.copyFrom(0, plainInts);
        System.out.println("ns for an element, fastest of " + ROUNDS + "     HotSpot    call   ratio");
        compare("sum of floats", () -> sum(plain), () -> sum(floats));
        compare("sum of ints", () -> sum(plainInts), () -> sum(ints));
        compare("histogram", () -> histogram(plainInts), () -> histogram(ints));
        compare("sums of columns", () -> columns(plain), () -> columns(table));
        compare("update in place", () -> update(plainInts), () -> update(ints));
        compare("copyTo by rows", () -> copy(plain), () -> copy(floats));
        table.close();
        floats.discard();
        ints.discard();
        Files.delete(folder);
    }

    private static void compare(String name, DoubleSupplier onHost, Task<Double> task) {
        Device device = Situ.devices().get(0);
        double host = Double.MAX_VALUE;
        double call = Double.MAX_VALUE;
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            double expected = onHost.getAsDouble();
            long middle = System.nanoTime();
            if (device.call(task) != expected) {
                throw new AssertionError(name);
            }
            call = Math.min(call, System.nanoTime() - middle);
            host = Math.min(host, middle - start);
        }
        System.out.printf("%-37s %7.2f %7.2f %7.2f%n", name, host / LENGTH, call / LENGTH, call / host);
    }

    private static double sum(float[] values) {
        double sum = 0;
        for (int i = 0; i < values.length; i++) {
            sum += values[i];
        }
        return sum;
    }

    private static double sum(FloatArray values) {
        double sum = 0;
        for (long i = 0; i < values.length(); i++) {
            sum += values.get(i);
        }
        return sum;
    }

    private static double sum(int[] values) {
        long sum = 0;
        for (int i = 0; i < values.length; i++) {
            sum += values[i];
        }
        return sum;
    }

    private static double sum(IntArray values) {
        long sum = 0;
        for (int i = 0; i < values.dim(0); i++) {
            sum += values.get(i);
        }
        return sum;
    }

    private static double histogram(int[] values) {
        int[] bins = new int[BINS];
        for (int i = 0; i < values.length; i++) {
            bins[values[i]]++;
        }
        return bins[7];
    }

    private static double histogram(IntArray values) {
        int[] bins = new int[BINS];
        for (int i = 0; i < values.dim(0); i++) {
            bins[values.get(i)]++;
        }
        return bins[7];
    }

    private static double columns(float[] values) {
        double[] sums = new double[WIDTH];
        for (int i = 0; i < values.length / WIDTH; i++) {
            for (int j = 0; j < WIDTH; j++) {
                sums[j] += values[i * WIDTH + j];
            }
        }
        return sums[7];
    }

    private static double columns(FloatArray table) {
        double[] sums = new double[WIDTH];
        for (int i = 0; i < table.dim(0); i++) {
            for (int j = 0; j < table.dim(1); j++) {
                sums[j] += table.get(i, j);
            }
        }
        return sums[7];
    }

    private static double update(int[] values) {
        for (int i = 0; i < values.length; i++) {
            values[i] = values[i] * 3 + 1;
        }
        return values[7];
    }

    private static double update(IntArray values) {
        for (int i = 0; i < values.dim(0); i++) {
            values.set(i, values.get(i) * 3 + 1);
        }
        return values.get(7);
    }

    private static double copy(float[] values) {
        float[] row = new float[WIDTH];
        double sum = 0;
        for (int first = 0; first < values.length; first += WIDTH) {
            System.arraycopy(values, first, row, 0, WIDTH);
            sum += row[7];
        }
        return sum;
    }

    private static double copy(FloatArray values) {
        float[] row = new float[WIDTH];
        double sum = 0;
        for (long first = 0; first < values.length(); first += WIDTH) {
            values.copyTo(first, row);
            sum += row[7];
        }
        return sum;
    }
}
