import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import situ.Device;
import situ.Situ;
import situ.Stats;

/**
 * An ordered store of long keys with range scans, under a load that is skewed towards a few keys. The host
 * cuts the keys into many more ranges than there are devices and deals them out in turn, so that
 * neighbouring keys in heavy use are spread over many devices.
 *
 * <p>Usage: situ run examples/OrderedStore.java [KEYS [SCANS]]
 */
public class OrderedStore {
    static final int RANGES_PER_DEVICE = 8;
    static final int KEYS_PER_SCAN = 20;

    static class Range {
        private final TreeMap<Long, Long> entries = new TreeMap<>();

        void put(long key, long value) {
            entries.put(key, value);
        }

        /** The sum of the values whose keys are from the first to the last. */
        long scan(long first, long last) {
            long sum = 0;
            for (Map.Entry<Long, Long> entry = entries.ceilingEntry(first);
                    entry != null && entry.getKey() <= last; entry = entries.higherEntry(entry.getKey())) {
                sum += entry.getValue();
            }
            return sum;
        }
    }

    /** The part of a scan that one range answers. */
    record Piece(int scan, Range range, long first, long last) {}

    /** By their least keys. */
    private final TreeMap<Long, Range> ranges = new TreeMap<>();

    OrderedStore(long[] sortedKeys) {
        List<Device> devices = Situ.devices();
        int count = Math.min(devices.size() * RANGES_PER_DEVICE, sortedKeys.length);
        for (int i = 0; i < count; i++) {
            long least = i == 0 ? Long.MIN_VALUE : sortedKeys[(int) ((long) i * sortedKeys.length / count)];
            ranges.put(least, devices.get(i % devices.size()).create(Range.class));
        }
    }

    void put(long key, long value) {
        ranges.floorEntry(key).getValue().put(key, value);
    }

    long[] scanAll(long[] firsts, long[] lasts) {
        List<Piece> pieces = new ArrayList<>();
        for (int i = 0; i < firsts.length; i++) {
            for (Range range : ranges.subMap(ranges.floorKey(firsts[i]), true, lasts[i], true).values()) {
                pieces.add(new Piece(i, range, firsts[i], lasts[i]));
            }
        }
        List<Long> parts = Situ.map(pieces, piece -> piece.range().scan(piece.first(), piece.last()));
        long[] sums = new long[firsts.length];
        for (int i = 0; i < pieces.size(); i++) {
            sums[pieces.get(i).scan()] += parts.get(i);
        }
        return sums;
    }

    public static void main(String[] args) {
        int size = args.length > 0 ? Integer.parseInt(args[0]) : 100_000;
        int scans = args.length > 1 ? Integer.parseInt(args[1]) : 10_000;
        Random random = new Random(1);
        long[] keys = random.longs(size).toArray();
        long[] sorted = LongStream.of(keys).sorted().toArray();

        OrderedStore store = new OrderedStore(sorted);
        Range onHost = new Range();
        Situ.batch(() -> {
            for (long key : keys) {
                store.put(key, key >> 32);
                onHost.put(key, key >> 32);
            }
        });

        // Half of the scans start in the lowest sixteenth of the keys.
        int[] starts = random.doubles(scans).mapToInt(x -> (int) (Math.pow(x, 4) * size)).toArray();
        long[] firsts = Arrays.stream(starts).mapToLong(start -> sorted[start]).toArray();
        long[] lasts = Arrays.stream(starts)
                               .mapToLong(start -> sorted[Math.min(start + KEYS_PER_SCAN, size) - 1])
                               .toArray();
        Stats before = Situ.stats();
        long[] sums = store.scanAll(firsts, lasts);
        Stats cost = Situ.stats().minus(before);

        for (int i = 0; i < scans; i++) {
            if (sums[i] != onHost.scan(firsts[i], lasts[i])) {
                throw new AssertionError("the stores differ from key " + firsts[i]);
            }
        }
        System.out.printf(
                "%,d keys in %,d ranges on %d devices%n", size, store.ranges.size(), Situ.devices().size());
        System.out.printf(
                "%,d skewed scans, %d launches, %,d bytes moved: every sum agrees with the host-only store%n",
                scans, cost.launches(), cost.bytesToDevice() + cost.bytesFromDevice());
    }
}
