import harness.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import situ.ByteArray;
import situ.IntArray;
import situ.LongArray;
import situ.Situ;

/** Arrays that have a file for each of the four devices. */
public final class Shards {
    private interface InFolder {
        void run(Path folder) throws IOException;
    }

    private Shards() {}

    public static void unevenShardsAreJoinedAndWritten() throws IOException {
        inFolder(folder -> {
            int[] rows = {700, 0, 1, 302};
            int[] model = IntStream.range(0, 1003 * 3).toArray();
            for (int node = 0, next = 0; node < rows.length; node++) {
                try (IntArray shard = IntArray.create(folder.resolve("p" + node + ".npy"), rows[node], 3)) {
                    for (int i = 0; i < rows[node] * 3; i++) {
                        shard.set(i / 3, i % 3, next++);
                    }
                }
            }
            try (IntArray whole = IntArray.open(folder.resolve("p{node}.npy"))) {
                Check.equal(1003, whole.dim(0));
                Check.equal(model, whole.toArray());
                Random random = new Random(1);
                for (int step = 0; step < 3000; step++) {
                    int written = random.nextInt(model.length);
                    int read = random.nextInt(model.length);
                    model[written] = random.nextInt();
                    whole.set(written / 3, written % 3, model[written]);
                    Check.equal(model[read], whole.get(read / 3, read % 3));
                }
                Check.equal(sumAndMark(model), sumAndMark(whole));
                Check.equal(model, whole.toArray());
            }
            try (IntArray third = IntArray.open(folder.resolve("p2.npy"))) {
                Check.equal(new int[] {model[2100], model[2101], model[2102]}, third.toArray());
            }
        });
    }

    public static void createDealsOutTheRows() throws IOException {
        inFolder(folder -> {
            try (IntArray whole = IntArray.create(folder.resolve("p{node}.npy"), 5)) {
                for (int i = 0; i < 5; i++) {
                    whole.set(i, i + 1);
                }
            }
            int[][] expected = {{1, 2}, {3, 4}, {5}, {}};
            for (int node = 0; node < expected.length; node++) {
                try (IntArray shard = IntArray.open(folder.resolve("p" + node + ".npy"))) {
                    Check.equal(expected[node], shard.toArray());
                }
            }
        });
    }

    public static void rawShardsHoldWholeRows() throws IOException {
        inFolder(folder -> {
            String[] contents = {"ab", "cdef", "", "gh"};
            for (int node = 0; node < contents.length; node++) {
                Files.writeString(folder.resolve("raw" + node), contents[node]);
            }
            Path all = folder.resolve("raw{node}");
            try (ByteArray flat = ByteArray.openRaw(all); ByteArray pairs = ByteArray.openRaw(all, 4, 2)) {
                Check.equal("abcdefgh", new String(flat.toArray()));
                Check.equal((byte) 'f', pairs.get(2, 1));
            }
            refused(() -> ByteArray.openRaw(all, 5, 2), "5 rows", "4 shards have 4");
            refused(() -> ByteArray.openRaw(all, 2, 4), "raw0", "cut short");
        });
    }

    public static void aFaultyShardIsNamed() throws IOException {
        inFolder(folder -> {
            Path all = folder.resolve("p{node}.npy");
            Path third = folder.resolve("p2.npy");
            IntArray.create(all, 8, 3).close();
            IntArray.create(third, 2, 4).close();
            refused(() -> IntArray.open(all), third.toString(), "differ from those of shard 0");
            LongArray.create(third, 2, 3).close();
            refused(() -> IntArray.open(all), third.toString(), "int64");
            Files.delete(third);
            refused(() -> IntArray.open(all), third.toString(), "No such file");
        });
    }

    public static void scatteredWritesLeaveInFewMessages() throws IOException {
        inFolder(folder -> {
            try (IntArray whole = IntArray.create(folder.resolve("p{node}.npy"), 4000)) {
                long before = Situ.stats().messages();
                new Random(2).ints(500, 0, 4000).forEach(index -> whole.set(index, 1));
                Situ.fence();
                Check.atMost(12, Situ.stats().messages() - before);
            }
        });
    }

    private static long sumAndMark(IntArray rows) {
        long sum = 0;
        for (int i = 0; i < rows.dim(0); i++) {
            sum += rows.get(i, 0) + (long) rows.get(i, 1);
            rows.set(i, 2, i);
        }
        return sum;
    }

    private static long sumAndMark(int[] rows) {
        long sum = 0;
        for (int i = 0; i < rows.length / 3; i++) {
            sum += rows[3 * i] + (long) rows[3 * i + 1];
            rows[3 * i + 2] = i;
        }
        return sum;
    }

    private static void refused(Check.Action action, String... words) {
        Check.fails(situ.SituException.class, action, words);
    }

    private static void inFolder(InFolder body) throws IOException {
        Path folder = Files.createTempDirectory("shards");
        try {
            body.run(folder);
        } finally {
            try (Stream<Path> paths = Files.walk(folder)) {
                paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
            }
        }
    }
}
