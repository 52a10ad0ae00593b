import harness.Check;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import situ.Situ;
import situ.Stats;

/** The launches and bytes that batches take once their code is on the devices. */
final class Traffic {
    static final class Sums {
        long total;

        void add(int[] values) {
            for (int value : values) {
                total += value;
            }
        }

        void advance(int[] values) {
            values[0]++;
        }

        void addMany(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k,
                long l, long m, long n, long o, long p) {
            total += a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p;
        }
    }

    private Traffic() {}

    static Stats costOf(Runnable action) {
        action.run();
        return Check.cost(action);
    }

    public static void aSkewedMapIsNotPadded() {
        Cell[] cells = Batches.cells(1 << 20);
        int[] inputs = IntStream.rangeClosed(1, 70_000).toArray();
        int[] expected = Arrays.stream(inputs).map(x -> (1 << 20) / x).toArray();
        Stats cost = costOf(
                () -> Check.equal(expected, Situ.map(inputs, x -> cells[x % 100 < 4 ? x % 4 : 0].divide(x))));
        Check.equal((long) inputs.length, cost.calls());
        Check.atMost(2, cost.launches());
        Check.atMost(13 * inputs.length, cost.bytesToDevice() + cost.bytesFromDevice());
    }

    public static void allDevicesRunTogether() {
        Stats cost = costOf(
                ()
                        -> Check.equal(List.of(6, 6, 6, 6),
                                Situ.map(Situ.devices(), device -> device.call(() -> new Cell(3).add(3)))));
        Check.equal(1L, cost.launches());
    }

    public static void arraysAreTakenWhenQueued() {
        Sums sums = Check.device(0).create(Sums.class);
        int[] buffer = new int[2];
        Stats cost = costOf(() -> Situ.batch(() -> {
            for (int i = 1; i <= 10; i++) {
                buffer[0] = i;
                sums.add(buffer);
            }
        }));
        Check.equal(1L, cost.launches());
        Situ.batch(() -> {
            sums.advance(buffer);
            sums.advance(buffer);
            Check.equal(12, buffer[0]);
            sums.addMany(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1);
        });
        Check.equal(126L, sums.total);
    }
}
