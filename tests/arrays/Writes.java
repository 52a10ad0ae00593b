import harness.Check;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import situ.ByteArray;
import situ.IntArray;
import situ.LongArray;
import situ.Situ;
import situ.SituException;
import situ.Stats;

/** The writes that Java holds back are all made, in order. Lambdas keep a loop on the host. */
public final class Writes {
    /** Longs this far apart compete for the slot of a page. */
    private static final int RIVAL = 1 << 20;

    private Writes() {}

    static void each(int count, IntConsumer step) {
        IntStream.range(0, count).forEach(step);
    }

    static CompletableFuture<Void> inThread(Runnable work) {
        return CompletableFuture.runAsync(work, task -> new Thread(task).start());
    }

    public static void runsFetchNothingAndSendEachByteOnce() {
        int length = 100_000;
        try (IntArray array = IntArray.allocate(length)) {
            Stats cost = Messages.costOf(() -> each(length, i -> array.set(i, i)));
            Check.atMost(4.05 * length, cost.bytesToDevice());
            Check.atMost(0.02 * length, cost.bytesFromDevice());
            Check.equal(IntStream.range(0, length).toArray(), array.toArray());
        }
    }

    public static void countersIncludeThem() {
        try (IntArray array = IntArray.allocate(100_000)) {
            each(100_000, i -> array.set(i, array.get(i) + 1));
            Stats before = Situ.stats();
            Situ.fence();
            Check.atMost(40_000, Situ.stats().minus(before).bytesToDevice());
        }
    }

    public static void runsAndScatteredWritesKeepTheirOrderThroughEvictions() {
        long[] model = new long[RIVAL + 2000];
        Random random = new Random(1);
        try (LongArray array = LongArray.allocate(model.length)) {
            each(1500, step -> {
                int start = 600 + random.nextInt(800) + random.nextInt(2) * RIVAL;
                int stride = random.nextInt(5) - 2;
                int kind = random.nextInt(4);
                each(random.nextInt(step % 4 == 0 ? 300 : 4), i -> {
                    int at = start + i * stride;
                    if (kind < 2) {
                        Check.that(model[at] == array.get(at));
                    }
                    if (kind > 0) {
                        array.set(at, model[at] = random.nextLong());
                    }
                });
            });
            Check.equal(model, array.toArray());
        }
    }

    /** The first writer is still at work when the others start, and fences seal pages under all of them. */
    public static void threadsThatWriteNeighboursLoseNothing() {
        int length = 6000;
        int rounds = 20;
        each(4, trial -> {
            try (ByteArray array = ByteArray.allocate(length)) {
                IntConsumer writer = own -> each(rounds * length / 3, step -> {
                    int at = step * 3 % length + own;
                    int round = step * 3 / length;
                    Check.that(trial % 2 == 0 || array.get(at) == round);
                    array.set(at, (byte) (round + 1));
                    if (step % 4999 == own + 1000) {
                        Situ.fence();
                    }
                });
                IntStream.range(0, 3)
                        .mapToObj(own -> inThread(() -> writer.accept(own)))
                        .toList()
                        .forEach(CompletableFuture::join);
                byte[] found = array.toArray();
                each(length, i -> Check.that(found[i] == rounds));
            }
        });
    }

    public static void theLaterOfTwoThreadsWins() {
        try (IntArray array = IntArray.allocate(5000)) {
            each(1000, i -> array.set(i < 900 ? i : 5 * i, 1));
            inThread(() -> each(1000, i -> array.set(5 * i, array.get(5 * i) + 1))).join();
            Check.equal(2000, IntStream.of(array.toArray()).sum());
        }
    }

    public static void loopsOnTheDevicesSeeThem() {
        try (IntArray array = IntArray.allocate(50_000)) {
            for (int round = 1; round <= 2; round++) {
                each(50_000, i -> array.set(i, array.get(i) + 1));
                Check.equal(50_000L * round, sum(array));
            }
        }
    }

    static long sum(IntArray array) {
        long sum = 0;
        for (int i = 0; i < array.dim(0); i++) {
            sum += array.get(i);
        }
        return sum;
    }

    public static void aFileWithoutWritePermissionIsRefusedEvenToRoot() {
        Path path = Path.of("protected.npy");
        IntArray.create(path, 3).close();
        Check.that(path.toFile().setReadOnly());
        try (IntArray array = IntArray.open(path)) {
            each(2,
                    i
                    -> Check.fails(SituException.class, () -> array.set(i, 1), "protected.npy", "read-only"));
        }
    }

    public static void anOpenPageHidesNoBadWrite() {
        IntArray array = IntArray.create(Path.of("held.npy"), 100);
        each(100, i -> array.set(i, i));
        Check.fails(ArrayIndexOutOfBoundsException.class, () -> array.set(100, 1), "Index 100");
        array.close();
        Check.fails(IllegalStateException.class, () -> array.set(0, 1), "is closed");
        try (IntArray again = IntArray.open(Path.of("held.npy"))) {
            Check.equal(IntStream.range(0, 100).toArray(), again.toArray());
        }
        try (IntArray narrow = IntArray.open(Path.of("narrow-written.npy"))) {
            each(100, i -> narrow.set(i, 65_435 + i));
            Check.fails(SituException.class, () -> narrow.set(0, 65_536), "65536 does not fit");
            Check.fails(SituException.class, () -> narrow.set(0, -1), "-1 does not fit");
        }
    }
}
