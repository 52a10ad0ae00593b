import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import situ.Device;
import situ.IntArray;
import situ.Situ;
import situ.Stats;

/** Uses each thing that the agent rewrites, and prints the results and where they were computed. */
public final class Work {
    private static final int LENGTH = 5000;
    private static final List<Integer> KEYS = List.of(1, 2, 3);

    static class Base {
        long total;
        String label = "new";

        void add(int amount) {
            total += amount * factor();
        }
    }

    static class Counter extends Base {
        int scaled(int key) {
            if (key > 2 && total > 0) {
                key *= factor();
            } else {
                key = -key;
            }
            if (total < 0) {
                return 0;
            }
            while (key > Integer.MAX_VALUE / 2) {
                key /= 2;
            }
            return key;
        }
    }

    static final class Sealed {}

    private Work() {}

    /** Meddler changes this constant. */
    static int factor() {
        return 1000;
    }

    static long doubled(Base base) {
        return 2 * base.total;
    }

    static void neverCalled() {
        System.out.println("never");
    }

    static String objects() {
        Device device = Situ.devices().get(1);
        Base base = device.create(Base.class);
        Counter counter = device.create(Counter.class);
        base.total = 5;
        base.label = "written";
        base.add(2);
        counter.add(1);
        int[] keys = IntStream.range(0, 200).toArray();
        Situ.map(keys, key -> counter.scaled(key));
        Stats before = Situ.stats();
        int sum = Arrays.stream(Situ.map(keys, key -> counter.scaled(key))).sum();
        Situ.map(keys, key -> KEYS.indexOf(key) + counter.scaled(key));
        long launches = Situ.stats().minus(before).launches();
        return doubled(base) + " " + device.call(() -> base.label + base.total) + " " + counter.total + " "
                + sum + (launches < 10 ? " batched" : " one by one");
    }

    static String loops() {
        Stats before = Situ.stats();
        try (IntArray array = IntArray.allocate(LENGTH)) {
            for (int i = 0; i < LENGTH; i++) {
                array.set(i, i % 7 * factor());
            }
            long sum = 0;
            for (int i = 0; i < array.length(); i++) {
                if (array.get(i) > 2000) {
                    sum += array.get(i);
                }
            }
            return sum + " in " + Situ.stats().minus(before).offloadedNests() + " nests";
        }
    }

    static String files() {
        Path file = Path.of("a.npy");
        IntArray.create(file, 1).close();
        try (IntArray array = IntArray.create(file, 2)) {
            return "no exception at " + array.get(2);
        } catch (ArrayIndexOutOfBoundsException failure) {
            return "the file has " + IntArray.open(file).length();
        }
    }

    public static void main(String[] args) {
        for (String step : args) {
            switch (step) {
                case "objects" -> System.out.print(objects() + "; ");
                case "loops" -> System.out.print(loops() + "; ");
                case "files" -> System.out.print(files());
                case "final" -> Situ.devices().get(0).create(Sealed.class);
                default -> Meddler.retransform(step.equals("change"));
            }
        }
    }
}
