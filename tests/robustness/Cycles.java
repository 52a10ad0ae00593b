import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import situ.Device;
import situ.IntArray;
import situ.Situ;

/**
 * Opens, fills and closes a thousand times. The rounds together take several times the memory of the devices,
 * so those must reuse it, and what the host holds must not grow after the first rounds.
 */
public class Cycles {
    private static final int ROUNDS = 1000;
    private static final int WARM_ROUNDS = 100;
    private static final int ELEMENTS = 100_000;
    private static final long SLACK_BYTES = 8 * ROUNDS;

    record Held(long libraryBytes, long javaBytes, long files, long fileMappings) {}

    static final class Box {
        final int[] contents = new int[ELEMENTS / 4];
        byte[] garbage;

        void litter() {
            for (int i = 0; i < 400; i++) {
                garbage = new byte[ELEMENTS];
            }
            garbage = null;
        }

        int put(int value) {
            contents[contents.length - 1] = value;
            return contents[contents.length - 1] + contents[0];
        }
    }

    private static void require(boolean condition, Object complaint) {
        if (!condition) {
            throw new AssertionError(complaint);
        }
    }

    private static void round(int round, Path file, Device device) {
        try (IntArray array = IntArray.allocate(ELEMENTS); IntArray stored = IntArray.create(file, 1000)) {
            require(array.get(ELEMENTS - 1) == 0, "a new array has old contents");
            array.set(ELEMENTS - 1, round);
            for (int i = 0; i < 1000; i++) {
                stored.set(i, round + i);
            }
            Situ.fence();
        }
        try (IntArray stored = IntArray.open(file)) {
            require(stored.get(999) == round + 999, "a write was lost");
        }
        require(device.create(Box.class).put(round) == round, "a new object has old contents");
    }

    private static Held measure(Path file) throws IOException {
        System.gc();
        // The host forgets collected proxies when their device collects, which this garbage makes it do.
        for (int i = 0; i < 2; i++) {
            Situ.devices().get(0).create(Box.class).litter();
        }
        Runtime runtime = Runtime.getRuntime();
        return new Held(Allocator.heldBytes(), runtime.totalMemory() - runtime.freeMemory(),
                new File("/proc/self/fd").list().length,
                Files.readString(Path.of("/proc/self/maps")).split(file.getFileName().toString()).length);
    }

    public static void main(String[] args) throws IOException {
        Path file = Path.of(args[0], "cycles.npy");
        Device device = Situ.devices().get(0);
        Held before = measure(file);
        for (int round = 1; round <= ROUNDS; round++) {
            round(round, file, device);
            if (round % WARM_ROUNDS == 0) {
                System.gc(); // An object lives until the host has collected its proxy.
            }
            before = round == 3 * WARM_ROUNDS ? measure(file) : before;
        }
        Held after = measure(file);
        System.out.println(before + " -> " + after);
        require(before.libraryBytes() > 0, "the allocator is not in use");
        require(after.libraryBytes() <= before.libraryBytes() + SLACK_BYTES, "the library's memory grows");
        require(after.javaBytes() <= before.javaBytes() + (1 << 20), "Java's heap grows");
        require(after.files() <= before.files(), "files stay open");
        require(after.fileMappings() <= before.fileMappings(), "files stay mapped");
    }
}
