import java.util.Random;
import situ.IntArray;
import situ.LongArray;
import situ.Situ;
import situ.Stats;

/** Nests whose operators a DPU lacks. Usage: situ run --count 1 --offload always OperatorCosts.java */
public final class OperatorCosts {
    private static final int N = 1 << 18;
    private static final int LEVELS = 4096;

    private OperatorCosts() {}

    private static void scale(IntArray a, IntArray b, IntArray out, int k) {
        for (int i = 0; i < N; i++) {
            out.set(i, k * b.get(i) + a.get(i));
        }
    }

    private static void multiplesOfThree(LongArray values, LongArray out) {
        int count = 0;
        for (int i = 0; i < N; i++) {
            if (values.get(i) % 3 == 0) {
                out.set(count++, values.get(i));
            }
        }
    }

    private static void smooth(IntArray a, IntArray out) {
        for (int i = 1; i < N - 1; i++) {
            out.set(i, (a.get(i - 1) + a.get(i) + a.get(i + 1)) / 3);
        }
    }

    private static void histogram(IntArray a, int bins) {
        int[] counts = new int[bins];
        for (int i = 0; i < N; i++) {
            counts[a.get(i) % bins]++;
        }
    }

    private static void measure(String name, Runnable nest) {
        nest.run();
        Stats before = Situ.stats();
        nest.run();
        System.out.printf("%-32s %6.1f%n", name, Situ.stats().minus(before).cycles() / (double) N);
    }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        IntArray levels = IntArray.copyOf(random.ints(N, 0, LEVELS).toArray());
        IntArray ints = IntArray.copyOf(random.ints(N).toArray());
        LongArray smallLongs = LongArray.copyOf(random.longs(N, 0, N).toArray());
        LongArray longs = LongArray.copyOf(random.longs(N).toArray());
        IntArray intsOut = IntArray.allocate(N);
        LongArray longsOut = LongArray.allocate(N);
        System.out.println("simulated cycles for an element");
        measure("7 * b[i] + a[i]", () -> scale(levels, ints, intsOut, 7));
        measure("12345 * b[i] + a[i]", () -> scale(levels, ints, intsOut, 12_345));
        measure("filter on % 3, small longs", () -> multiplesOfThree(smallLongs, longsOut));
        measure("filter on % 3, any longs", () -> multiplesOfThree(longs, longsOut));
        measure("mean of three", () -> smooth(levels, intsOut));
        measure("histogram, 100 bins", () -> histogram(levels, 100));
        measure("histogram, 4,096 bins", () -> histogram(levels, LEVELS));
    }
}
