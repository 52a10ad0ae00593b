import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import situ.Device;
import situ.IntArray;
import situ.Situ;
import situ.SituException;

/**
 * Repeats each piece of work until every place that it allocates from has failed once. A failure must be an
 * exception that names its cause, or do no harm, and the work must succeed afterwards.
 */
public class Starved {
    record Pair(int number, String text) {}

    static class Link {
        static final Object[] NOTES = new Object[2];
        static int scale = 3;
        static Link chosen;
        int[] kept = new int[1000];
        int value;
        Link next;

        Link(int value) {
            this.value = value;
        }

        Link append(int added) {
            next = new Link(added);
            return next;
        }

        int scaled(int added) {
            return value * scale + added;
        }

        int fill(int[] target, Pair pair) {
            target[0] = pair.number();
            return pair.text().length();
        }

        int share(int index) {
            kept[index] = kept[0];
            NOTES[1] = new Object[] {NOTES[0], new int[1]};
            return chosen.value;
        }

        int divide(int divisor) {
            return value / divisor;
        }
    }

    private static void starve(String name, Object expected, Supplier<Object> work) {
        int first = Allocator.failures();
        boolean mayFailLate = false; // A pending write fails in a later call.
        for (boolean done = false; !done;) {
            int before = Allocator.failures();
            Allocator.failNextNewPlace();
            try {
                Object result = work.get();
                done = Allocator.failures() == before;
                if (!Objects.deepEquals(expected, result)) {
                    throw new AssertionError(name + " gave " + Arrays.deepToString(new Object[] {result}));
                }
            } catch (SituException | OutOfMemoryError failure) {
                boolean hasCause = Allocator.failures() > before || mayFailLate;
                if (!hasCause || !failure.toString().matches("(?is).*memory.*")) {
                    throw new AssertionError(name + " failed wrongly", failure);
                }
            }
            mayFailLate = Allocator.failures() > before;
        }
        System.out.println(name + ": " + (Allocator.failures() - first) + " allocations failed");
    }

    private static Object catchRemotely(Link link) {
        try {
            return link.divide(0);
        } catch (ArithmeticException failure) {
            return failure.getMessage();
        }
    }

    private static void starveObjects(Device device) {
        starve("calls", 10, () -> device.create(Link.class, 2).append(3).scaled(1));
        Link link = device.create(Link.class, 2);
        starve("fields", 5, () -> link.append(5).value);
        starve("values", 10, () -> {
            int[] target = new int[1];
            return link.fill(target, new Pair(7, "abc")) + target[0];
        });
        starve("graphs", 4, () -> {
            Link local = new Link(1);
            local.append(4).next = local;
            return Situ.fetch(device.copyOf(local)).next.value;
        });
        starve("lambdas", 42, () -> device.call(() -> link.value * 21));
        starve("exceptions", "/ by zero", () -> catchRemotely(link));
        starve("batches", new int[] {7, 8, 9}, () -> Situ.map(new int[] {1, 2, 3}, i -> link.scaled(i)));
    }

    private static void starveSharing(Device device, Device other) {
        Link link = device.create(Link.class, 0);
        Link foreign = other.create(Link.class, 6);
        int[] turn = {0};
        starve("sharing", true, () -> {
            int index = ++turn[0];
            Link.chosen = foreign;
            Link.NOTES[0] = new Pair(index, "note");
            link.kept[0] = index;
            return link.share(index) == 6 && link.kept[index] == index
                    && ((Object[]) Link.NOTES[1])[0] == Link.NOTES[0];
        });
    }

    /** Pending writes that cannot be sent put their device out of use, so that no later call misses them. */
    private static void starveWrites(Device device) {
        Link link = device.create(Link.class, 0);
        for (int value = 1; value < 30; value++) {
            Allocator.failNextNewPlace();
            try {
                link.value = value;
                if (link.divide(1) != value) {
                    throw new AssertionError("a write was lost");
                }
            } catch (SituException failure) {
                if (!failure.getMessage().contains("memory")) {
                    throw failure;
                }
            }
        }
    }

    private static void starveArrays(Path folder) {
        int[] values = {3, 1, 4, 1, 5};
        starve("arrays", values, () -> {
            try (IntArray array = IntArray.copyOf(new int[5])) {
                for (int i = 0; i < values.length; i++) {
                    array.set(i, values[i]);
                }
                return array.toArray();
            }
        });
        starve("files", 9, () -> {
            Path file = folder.resolve("starved.npy");
            try (IntArray array = IntArray.create(file, 3, 3)) {
                array.set(2, 1, 9);
            }
            try (IntArray array = IntArray.open(file)) {
                return array.get(2, 1);
            }
        });
    }

    private static void starveGeneralLoops() {
        try (IntArray array = IntArray.allocate(64, 2048)) {
            Supplier<Object> work = () -> {
                String[] labels = new String[array.dim(0)];
                for (int i = 0; i < labels.length; i++) {
                    int[] row = new int[array.dim(1)];
                    array.copyTo((long) i * row.length, row);
                    labels[i] = "row ".concat(Integer.toString(i + row[i]));
                }
                return labels[labels.length - 1];
            };
            work.get(); // A loop whose workers fail to start is not offered again.
            // Nor, for a while, is one that fails twice running.
            starve("general loops", "row 63row 63", () -> "" + work.get() + work.get());
        }
    }

    public static void main(String[] args) {
        starve("opening", 2, () -> Situ.devices().size());
        starveObjects(Situ.devices().get(1));
        starveSharing(Situ.devices().get(1), Situ.devices().get(0));
        starveArrays(Path.of(args[0]));
        starveGeneralLoops();
        starveWrites(Situ.devices().get(0));
        if (Allocator.failures() < 100) {
            throw new AssertionError("the allocator is not in use");
        }
    }
}
