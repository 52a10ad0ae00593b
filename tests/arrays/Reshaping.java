import harness.Check;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import situ.ByteArray;
import situ.IntArray;
import situ.Situ;
import situ.Stats;

/** A reshaped array is a view of the same elements, wherever they lie. */
public final class Reshaping {
    private static final int LENGTH = 2 * 3 * 5 * 7 * 11 * 13;

    private Reshaping() {}

    private static int[] counting(int first, int end) {
        return IntStream.range(first, end).toArray();
    }

    private static List<IntArray> ofEachKind() throws IOException {
        Path folder = Disk.newFolder();
        int[] edges = {0, 10_001, 10_001, 10_004, 21_000, LENGTH};
        for (int i = 0; i + 1 < edges.length; i++) {
            Disk.save(folder.resolve("s" + i), counting(edges[i], edges[i + 1]));
        }
        IntArray created = IntArray.create(folder.resolve("new"), 7, LENGTH / 7);
        created.copyFrom(0, counting(0, LENGTH));
        return List.of(IntArray.copyOf(counting(0, LENGTH)), created,
                IntArray.open(Disk.save(folder.resolve("one"), counting(0, LENGTH))),
                IntArray.open(folder.resolve("s{node}")));
    }

    private static long weigh(IntArray table) {
        long sum = 0;
        for (int i = 0; i < table.dim(0); i++) {
            for (int j = 0; j < table.dim(1); j++) {
                sum += (long) table.get(i, j) * (i * table.dim(1) + j);
            }
        }
        return sum;
    }

    private static void increase(IntArray table) {
        for (int i = 0; i < table.dim(0); i++) {
            for (int j = 0; j < table.dim(1); j++) {
                table.set(i, j, table.get(i, j) + 1);
            }
        }
    }

    public static void nestsSeeTheSameElements() throws IOException {
        for (IntArray array : ofEachKind()) {
            int added = 0;
            for (int width : new int[] {1, 13, 143, 5005, LENGTH}) {
                try (IntArray table = array.reshape(-1, width)) {
                    Check.equal(new long[] {LENGTH / width, width}, table.shape());
                    int[] expected = counting(added, added + LENGTH);
                    long weight = IntStream.range(0, LENGTH).mapToLong(i -> (long) i * expected[i]).sum();
                    Disk.onDevices(() -> Check.equal(weight, weigh(table)));
                    Disk.onDevices(() -> increase(table));
                    added++;
                    Check.equal(counting(added, added + LENGTH), array.toArray());
                }
            }
            array.close();
        }
    }

    public static void onlySplitRowsCross() throws IOException {
        for (IntArray array : ofEachKind()) {
            try (array; IntArray table = array.reshape(-1, 13)) {
                weigh(table);
                Stats before = Situ.stats();
                weigh(table);
                Check.that(Situ.stats().minus(before).bytesFromDevice() < LENGTH * Integer.BYTES / 5);
            }
        }
    }

    public static void theHostSeesWritesThroughEither() throws IOException {
        for (IntArray array : ofEachKind()) {
            try (array; IntArray flat = array.reshape(-1); IntArray cube = flat.reshape(30, -1, 13)) {
                for (int i = 0; i < LENGTH; i += 97) {
                    flat.set(i, -i);
                    Check.equal(-i, cube.get(i / 1001, i / 13 % 77, i % 13));
                    cube.set(i / 1001, i / 13 % 77, i % 13, i + 5);
                    Check.equal(i + 5, flat.get(i));
                }
            }
        }
    }

    public static void aNestMayUseTwoShapes() {
        try (IntArray flat = IntArray.allocate(4000); IntArray table = flat.reshape(-1, 4)) {
            for (int i = 1; i < 1000; i++) {
                flat.set(4 * i, table.get(i - 1, 0) + 1);
            }
            Check.equal(999, table.get(999, 0));
        }
    }

    public static void eachIsClosedByItself() throws IOException {
        Path file = Disk.newFolder().resolve("a");
        IntArray created = IntArray.create(file, 6);
        IntArray table = created.reshape(2, 3);
        created.reshape(3, 2).close();
        table.set(1, 0, 7);
        Check.that(!Files.exists(file));
        created.close();
        Check.equal(new int[] {0, 0, 0, 7, 0, 0}, Disk.load(file));
        Check.fails(IllegalStateException.class, () -> created.reshape(6), "closed");
        table.set(1, 2, 8);
        table.close();
        Check.equal(new int[] {0, 0, 0, 7, 0, 8}, Disk.load(file));
        Check.fails(IllegalStateException.class, () -> table.get(0, 0), "as [2, 3] is closed");
    }

    public static void wrongSizesAreRefused() {
        try (ByteArray array = ByteArray.allocate(3, 4); ByteArray empty = ByteArray.allocate(0, 4)) {
            Check.fails(IllegalArgumentException.class, () -> array.reshape(5, -1), "[5, -1]", "12 elements");
            Check.fails(IllegalArgumentException.class, () -> array.reshape(), "12 elements");
            Check.fails(IllegalArgumentException.class, () -> array.reshape(-1, -1), "only one");
            Check.fails(IllegalArgumentException.class, () -> array.reshape(new long[] {4, (1L << 62) + 3}));
            Check.fails(NegativeArraySizeException.class, () -> array.reshape(-3, -4));
            Check.fails(IllegalArgumentException.class, () -> empty.reshape(0, -1));
            Check.equal(new long[] {7, 0}, empty.reshape(7, -1).shape());
            Check.fails(ArrayIndexOutOfBoundsException.class,
                    () -> array.reshape(2, 6).get(2, 0), "dimension 0 of ByteArray[3, 4] as [2, 6]");
        }
    }

    public static void fortranOrderOnlyGainsOrLosesOnes() throws IOException {
        Path file = Disk.save(Disk.newFolder().resolve("f"), 0, 3, 1, 4, 2, 5);
        String text = Files.readString(file, StandardCharsets.ISO_8859_1);
        Files.writeString(file, text.replace("False, 'shape': (6,)", "True,'shape': (2, 3)"),
                StandardCharsets.ISO_8859_1);
        try (IntArray array = IntArray.open(file); IntArray view = array.reshape(2, 1, 3)) {
            Check.equal(counting(0, 6), view.toArray());
            Check.equal(4, view.get(1, 0, 1));
            Disk.refused(() -> array.reshape(-1), "Fortran order");
            Disk.refused(() -> array.reshape(3, 2), Arrays.toString(new int[] {3, 2}));
        }
    }
}
