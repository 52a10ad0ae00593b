import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import situ.IntArray;
import situ.Situ;

/**
 * What the host pays for an element of a resident array, beside a plain array. The measures take turns, and
 * the fastest and the median round of each are shown, in wall time. With --no-cache it measures remote
 * accesses.
 *
 * <p>Usage: situ run --offload never [--device ...] [--no-cache] bench/arrays/ArraySpeed.java
 */
public class ArraySpeed {
    static final int HOT = 1 << 14;
    static final int COLD = 1 << 25;
    static final int ROUNDS = 15;

    record Measure(String name, int count, LongSupplier work) {}

    static long sum(int[] array, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += array[i];
        }
        return sum;
    }

    static long sum(IntArray array, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += array.get(i);
        }
        return sum;
    }

    static long gather(int[] array, int[] places) {
        long sum = 0;
        for (int place : places) {
            sum += array[place];
        }
        return sum;
    }

    static long gather(IntArray array, int[] places) {
        long sum = 0;
        for (int place : places) {
            sum += array.get(place);
        }
        return sum;
    }

    /** A column of a square, then the next. */
    static long columns(int[][] square) {
        long sum = 0;
        for (int j = 0; j < square.length; j++) {
            for (int[] row : square) {
                sum += row[j];
            }
        }
        return sum;
    }

    static long columns(IntArray square, int side) {
        long sum = 0;
        for (int j = 0; j < side; j++) {
            for (int i = 0; i < side; i++) {
                sum += square.get(i, j);
            }
        }
        return sum;
    }

    static long scatter(IntArray array, int[] places) {
        for (int place : places) {
            array.set(place, 1);
        }
        Situ.fence();
        return 0;
    }

    static long fill(int[] array, int count) {
        for (int i = 0; i < count; i++) {
            array[i] = i;
        }
        return 0;
    }

    static long fill(IntArray array, int count) {
        for (int i = 0; i < count; i++) {
            array.set(i, i);
        }
        return 0;
    }

    static long update(int[] array, int[] places) {
        for (int place : places) {
            array[place]++;
        }
        return 0;
    }

    static long update(IntArray array, int[] places) {
        for (int place : places) {
            array.set(place, array.get(place) + 1);
        }
        return 0;
    }

    static long fenced(long result) {
        Situ.fence();
        return result;
    }

    static Measure repeated(String name, LongSupplier pass) {
        int passes = 8;
        return new Measure(name, passes * HOT, () -> {
            long sum = 0;
            for (int i = 0; i < passes; i++) {
                sum += pass.getAsLong();
            }
            return sum;
        });
    }

    static void hits(Random random) {
        int side = (int) Math.sqrt(HOT);
        int[] plain = random.ints(HOT).toArray();
        int[][] plainSquare = new int[side][side];
        int[] places = random.ints(HOT, 0, HOT).toArray();
        try (IntArray array = IntArray.copyOf(plain); IntArray square = IntArray.allocate(side, side)) {
            report(100 * ROUNDS, repeated("plain, in order", () -> sum(plain, HOT)),
                    repeated("hit, in order", () -> sum(array, HOT)),
                    repeated("plain, at random", () -> gather(plain, places)),
                    repeated("hit, at random", () -> gather(array, places)),
                    repeated("plain, by columns", () -> columns(plainSquare)),
                    repeated("hit, by columns", () -> columns(square, side)));
            report(100 * ROUNDS, repeated("plain, set in order", () -> fill(plain, HOT)),
                    repeated("hit, set in order", () -> fill(array, HOT)),
                    repeated("plain, += at random", () -> update(plain, places)),
                    repeated("hit, += at random", () -> update(array, places)));
            CompletableFuture.runAsync(Situ::fence, task -> new Thread(task).start()).join();
            report(100 * ROUNDS, repeated("the same, once shared", () -> update(array, places)));
        }
    }

    static void misses(Random random, boolean cached) {
        int scanned = cached ? COLD / 4 : 500;
        int written = cached ? 1 << 17 : 500;
        int[] buffer = new int[COLD / 4];
        int[] places = random.ints(written, 0, COLD).toArray();
        try (IntArray array = IntArray.allocate(COLD)) {
            report(ROUNDS,
                    new Measure("copyTo and sum", buffer.length,
                            () -> {
                                array.copyTo(0, buffer);
                                return sum(buffer, buffer.length);
                            }),
                    new Measure("scan", scanned, () -> sum(array, scanned)),
                    new Measure("fill and copyFrom", buffer.length,
                            () -> {
                                fill(buffer, buffer.length);
                                array.copyFrom(0, buffer);
                                return 0;
                            }),
                    new Measure("fill", scanned, () -> fenced(fill(array, scanned))),
                    new Measure("scattered writes", written, () -> scatter(array, places)),
                    new Measure("random reads, no reuse", 500,
                            () -> gather(array, random.ints(500, 0, COLD).toArray())));
        }
    }

    static void report(int rounds, Measure... measures) {
        double[][] nanos = new double[measures.length][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < measures.length; i++) {
                long start = System.nanoTime();
                measures[i].work().getAsLong();
                nanos[i][round] = (double) (System.nanoTime() - start) / measures[i].count();
            }
        }
        for (int i = 0; i < measures.length; i++) {
            Arrays.sort(nanos[i]);
            System.out.printf(Locale.ROOT, "%-24s %10.2f %10.2f%n", measures[i].name(), nanos[i][0],
                    nanos[i][rounds / 2]);
        }
    }

    public static void main(String[] args) {
        boolean cached = !"false".equals(System.getProperty("situ.cache"));
        System.out.printf("%-24s %10s %10s%n", "ns per element", "fastest", "median");
        if (cached) {
            hits(new Random(1));
        }
        misses(new Random(2), cached);
    }
}
