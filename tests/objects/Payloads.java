import harness.Check;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import situ.Situ;
import situ.Stats;

/** Objects that cross in a batch, to and from DPUs whose heaps differ. */
final class Payloads {
    record Entry(String name, long[] values) {}

    static final class Shard {
        final int[] ballast;

        Shard(int size) {
            ballast = new int[size];
        }

        int[] codes(String text) {
            int[] codes = new int[text.length()];
            for (int i = 0; i < codes.length; i++) {
                codes[i] = text.charAt(i);
            }
            return codes;
        }

        Entry entry(String name, int size) {
            return size % 7 == 0 ? null : new Entry(name + 100 / (size + 1), new long[size]);
        }

        int reverse(short[] pair) {
            short first = pair[0];
            pair[0] = pair[1];
            pair[1] = first;
            return first;
        }
    }

    private Payloads() {}

    private static List<Shard> shards() {
        return Situ.map(Situ.devices(), device -> device.create(Shard.class, 1000 * device.id()));
    }

    private static String describe(Entry entry) {
        return entry == null ? "none" : entry.name + Arrays.toString(entry.values);
    }

    public static void allDevicesShareEachTransfer() {
        List<Shard> shards = shards();
        Stats cost =
                Traffic.costOf(()
                                       -> Situ.map(shards, shard -> shard.codes("ab"))
                                               .forEach(codes -> Check.equal(new int[] {97, 98}, codes)));
        Check.equal(1L, cost.launches());
        Check.atMost(4, cost.messages());
        short[][] pairs = {{1, 2}, {3, 4}, {5, 6}, {7, 8}};
        cost = Traffic.costOf(() -> {
            short first = pairs[3][0];
            Situ.map(new int[] {0, 1, 2, 3}, i -> shards.get(i).reverse(pairs[i]));
            Check.equal(first, pairs[3][1]);
        });
        Check.atMost(4, cost.messages());
    }

    public static void resultsOfAnySize() {
        List<Shard> shards = shards();
        Shard local = new Shard(0);
        Random random = new Random(3);
        for (int round = 0; round < 12; round++) {
            List<Integer> sizes = random.ints(1 + random.nextInt(30), 0, 2 << round % 9).boxed().toList();
            Check.equal(sizes.stream().map(size -> describe(local.entry("n", size))).toList(),
                    Situ.map(sizes, size -> shards.get(size % 4).entry("n", size))
                            .stream()
                            .map(Payloads::describe)
                            .toList());
        }
        List<Integer> failing = IntStream.range(-9, 9).boxed().sorted((a, b) -> b - a).toList();
        Check.fails(ArithmeticException.class,
                () -> Situ.map(failing, size -> shards.get(size & 3).entry("n", size)));
    }
}
