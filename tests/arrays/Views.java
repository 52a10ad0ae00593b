import harness.Check;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import situ.ByteArray;
import situ.IntArray;
import situ.LongArray;
import situ.Stats;

/** Arrays that share stored bytes are views of the same elements. */
public final class Views {
    private static final int SHARD_INTS = 1500;
    private static final int FILE_BYTES = Disk.HEADER_BYTES + 4 * SHARD_INTS;
    private static final int FILES = 3;

    /** `place` gives where an element lies among the bytes of all files, end to end. */
    private static final class View {
        final Supplier<IntArray> opener;
        final IntUnaryOperator place;
        IntArray array;

        View(Supplier<IntArray> opener, IntUnaryOperator place) {
            this.opener = opener;
            this.place = place;
        }
    }

    private Views() {}

    private static int inShards(int index) {
        return index / SHARD_INTS * FILE_BYTES + Disk.HEADER_BYTES + index % SHARD_INTS * 4;
    }

    private static List<View> viewsIn(Path folder) throws IOException {
        Path middle = folder.resolve("s1");
        Files.createLink(folder.resolve("t0"), middle);
        Files.createSymbolicLink(folder.resolve("t1"), Path.of("s2"));
        Supplier<IntArray> all = () -> IntArray.open(folder.resolve("s{node}"));
        return List.of(new View(all, Views::inShards), new View(all, Views::inShards),
                new View(() -> IntArray.open(folder.resolve("t{node}")), i -> inShards(SHARD_INTS + i)),
                new View(() -> IntArray.open(folder.resolve("s0")), Views::inShards),
                new View(() -> IntArray.openRawAt(middle, 131, 700), i -> FILE_BYTES + 131 + 4 * i),
                new View(() -> IntArray.openRawAt(middle, 2000), i -> FILE_BYTES + 2000 + 4 * i));
    }

    private static void step(View view, ByteBuffer model, Random random) {
        IntArray array = view.array;
        int first = random.nextInt(array.dim(0));
        int end = Math.min(array.dim(0), first + 1 + random.nextInt(random.nextBoolean() ? 5 : 2500));
        int value = random.nextInt(3) * 0x01020304;
        int[] expected = IntStream.range(0, array.dim(0)).map(view.place).map(model::getInt).toArray();
        int kind = random.nextInt(8);
        switch (kind) {
            case 0 -> IntStream.range(first, end).forEach(i -> array.set(i, value));
            case 1 -> array.copyFrom(first, Disk.filled(end - first, value));
            case 2 -> Disk.fill(array, first, end, value);
            case 3 -> Check.equal(IntStream.of(expected).asLongStream().sum(), Disk.sum(array));
            case 4 -> Check.equal(expected, array.toArray());
            case 5 -> {
                view.array = null;
                array.close();
            }
            default -> IntStream.range(first, end).forEach(i -> Check.that(expected[i] == array.get(i)));
        }
        IntStream.range(first, kind < 3 ? end : first)
                .forEach(i -> model.putInt(view.place.applyAsInt(i), value));
    }

    public static void anyMixOfAccessesActsOnOneSetOfBytes() throws IOException {
        Path folder = Disk.newFolder();
        ByteBuffer model = ByteBuffer.allocate(FILES * FILE_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int shard = 0; shard < FILES; shard++) {
            model.put(Files.readAllBytes(Disk.save(folder.resolve("s" + shard), new int[SHARD_INTS])));
        }
        List<View> views = viewsIn(folder);
        Random random = new Random(Long.getLong("seed", 1));
        Disk.onDevices(() -> Writes.each(Integer.getInteger("steps", 1500), step -> {
            View view = views.get(random.nextInt(views.size()));
            if (view.array == null && random.nextInt(step / 300 % 2 == 0 ? 1 : 12) == 0) {
                view.array = view.opener.get();
            }
            if (view.array != null) {
                step(view, model, random);
            }
        }));
        views.stream().filter(view -> view.array != null).forEach(view -> view.array.close());
        for (int shard = 0; shard < FILES; shard++) {
            Check.equal(model.slice(shard * FILE_BYTES, FILE_BYTES),
                    ByteBuffer.wrap(Files.readAllBytes(folder.resolve("s" + shard))));
        }
    }

    public static void aChainThroughTwoViewsTakesFewMessages() throws IOException {
        int length = 100_000;
        Path file = Disk.save(Disk.newFolder().resolve("a.npy"), new int[length]);
        try (IntArray line = IntArray.open(file);
                IntArray rows = IntArray.openRawAt(file, Disk.HEADER_BYTES, length, 1)) {
            Stats cost = Messages.costOf(() -> {
                for (int i = 1; i < length; i++) {
                    line.set(i, rows.get(i - 1, 0) + 1);
                }
            });
            Check.atMost(length / 100, cost.messages());
        }
        Check.equal(IntStream.range(0, length).toArray(), Disk.load(file));
    }

    private static void raiseBytes(Path file, int byteInWord) {
        try (ByteArray view = ByteArray.openRawAt(file, byteInWord)) {
            Writes.each(1000, i -> view.set(4 * i, (byte) (view.get(4 * i) + 1)));
        }
    }

    public static void threadsWithAViewEachLoseNothing() throws IOException {
        Path file = Files.write(Disk.newFolder().resolve("raw"), new byte[4000]);
        IntStream.range(0, 3)
                .mapToObj(own -> Writes.inThread(() -> Writes.each(20, round -> raiseBytes(file, own))))
                .toList()
                .forEach(done -> done.join());
        try (IntArray words = IntArray.openRaw(file)) {
            Check.equal(Disk.filled(1000, 0x141414), words.toArray());
        }
    }

    public static void partsThatShareNoByteAreLeftAlone() throws IOException {
        Path file = Files.write(Disk.newFolder().resolve("raw"), new byte[80_000]);
        try (LongArray front = LongArray.openRawAt(file, 0, 5000);
                LongArray back = LongArray.openRawAt(file, 40_000)) {
            Writes.each(5000, i -> back.get(i));
            Disk.onDevices(() -> {
                for (int i = 0; i < 5000; i++) {
                    front.set(i, back.get(i) + i);
                }
            });
            Check.equal(4999L, front.get(4999));
            Check.equal(0L, Messages.costOf(() -> Writes.each(5000, i -> back.get(i))).cacheMisses());
        }
    }

    public static void shardsThatAreOneFileCannotBeWritten() throws IOException {
        Path folder = Disk.newFolder();
        Files.createLink(folder.resolve("s1"), Disk.save(folder.resolve("s0"), 4));
        try (IntArray twice = IntArray.open(folder.resolve("s{node}"))) {
            Check.equal(8L, Disk.sum(twice));
            Disk.refused(() -> twice.set(0, 1), "two of its shards are one file");
        }
    }

    public static void aRawShapeMustFitTheFile() throws IOException {
        Path file = Disk.save(Disk.newFolder().resolve("a.npy"), 5, 6, 7);
        Disk.refused(() -> IntArray.openRaw(file, 3), "needs 12 bytes", "has 140", "openRawAt");
        Disk.refused(() -> IntArray.openRawAt(file, 132, 3), "cut short");
        Disk.refused(() -> IntArray.openRawAt(file, 141), "cut short");
        Check.fails(IllegalArgumentException.class, () -> IntArray.openRawAt(file, -1, 1), "negative");
        try (IntArray two = IntArray.openRawAt(file, 128, 2);
                LongArray rest = LongArray.openRawAt(file, 128)) {
            Check.equal(new int[] {5, 6}, two.toArray());
            Check.equal(new long[] {6L << 32 | 5}, rest.toArray());
        }
    }
}
