import harness.Check;
import java.util.Random;
import java.util.function.LongSupplier;
import situ.IntArray;
import situ.Situ;
import situ.Stats;

/** What the cache saves, in exact counts. Accesses are in lambdas, so that no loop goes to the devices. */
public final class Messages {
    private static final int LENGTH = 1 << 18;

    private Messages() {}

    static Stats costOf(Runnable work) {
        Situ.fence();
        Stats before = Situ.stats();
        work.run();
        Situ.fence();
        return Situ.stats().minus(before);
    }

    /** The lock keeps the loop on the host. */
    static void repeat(int count, LongSupplier access) {
        for (int i = 0; i < count; i++) {
            synchronized (access) {
                access.getAsLong();
            }
        }
    }

    public static void aScanReadsAheadAndCountsEveryHit() {
        try (IntArray array = IntArray.allocate(LENGTH)) {
            int[] next = {0};
            Stats cost = costOf(() -> repeat(LENGTH, () -> array.get(next[0]++)));
            Check.equal((long) LENGTH, cost.cacheHits() + cost.cacheMisses());
            Check.atMost(4, cost.cacheMisses());
            Check.atMost(24, cost.messages());
            Check.atMost(4.01 * LENGTH, cost.bytesFromDevice());
        }
    }

    public static void shortRunsShareMessages() {
        try (IntArray array = IntArray.allocate(LENGTH)) {
            int[] run = new int[8];
            long[] next = {0};
            Stats cost = costOf(() -> repeat(LENGTH / run.length, () -> {
                array.copyTo(next[0], run);
                return next[0] += run.length;
            }));
            Check.atMost(24, cost.messages());
        }
    }

    public static void scatteredWritesArePacked() {
        try (IntArray array = IntArray.allocate(LENGTH / 16)) {
            Random random = new Random(1);
            Stats cost = costOf(() -> random.ints(10_000, 0, LENGTH / 16).forEach(i -> array.set(i, 1)));
            Check.atMost(100, cost.messages());
        }
    }

    public static void readsWithoutReuseFetchLittle() {
        try (IntArray array = IntArray.allocate(32 * LENGTH)) {
            Random random = new Random(1);
            Stats cost = costOf(() -> repeat(300, () -> array.get(random.nextInt(32 * LENGTH))));
            Check.atMost(300 * 200, cost.bytesFromDevice());
        }
    }

    public static void aWalkOverFieldsTakesFewMessages() {
        Fields.Link root = Check.device(0).create(Fields.Link.class, 999);
        Stats cost = costOf(() -> {
            for (Fields.Link link = root; link != null; link = link.next) {
                link.medium = (short) (link.small + 1);
            }
        });
        Check.atMost(20, cost.messages());
        Check.equal(1, (int) Situ.fetch(root).next.next.medium);
    }

    public static void volatileFieldsAreStrict() {
        Fields.Link link = Check.device(0).create(Fields.Link.class, 0);
        Check.equal(1L, costOf(() -> repeat(10, () -> link.large)).messages());
        Check.equal(10L, costOf(() -> repeat(10, () -> link.flag)).messages());
        Stats before = Situ.stats();
        link.large = 1;
        Check.equal(0L, Situ.stats().minus(before).bytesToDevice());
        link.flag = 1;
        Check.that(Situ.stats().minus(before).bytesToDevice() >= Long.BYTES + Integer.BYTES);
    }
}
