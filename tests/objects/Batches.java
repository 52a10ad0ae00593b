import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import situ.Situ;
import situ.SituException;
import situ.Stats;

/** Queued calls, and calls from many threads. */
final class Batches {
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

    private Batches() {}

    static Cell[] cells(int number) {
        return Situ.devices().stream().map(device -> device.create(Cell.class, number)).toArray(Cell[] ::new);
    }

    static Stats costOf(Runnable action) {
        action.run();
        Stats before = Situ.stats();
        action.run();
        return Situ.stats().minus(before);
    }

    public static void aSkewedMapIsNotPadded() {
        Cell[] cells = cells(1 << 20);
        int[] inputs = IntStream.rangeClosed(1, 70_000).toArray();
        int[] expected = Arrays.stream(inputs).map(x -> (1 << 20) / x).toArray();
        Stats cost = costOf(
                () -> Check.equal(expected, Situ.map(inputs, x -> cells[x % 100 < 4 ? x % 4 : 0].divide(x))));
        Check.equal((long) inputs.length, cost.calls());
        Check.atMost(2, cost.launches());
        Check.atMost(13 * inputs.length, cost.bytesToDevice() + cost.bytesFromDevice());
    }

    public static void objectsCrossInAMap() {
        Cell[] cells = cells(5);
        List<String> inputs = IntStream.range(0, 200).mapToObj(i -> "x".repeat(i)).toList();
        Check.equal(inputs.stream().map(text -> text + 5).toList(),
                Situ.map(inputs, text -> cells[text.length() % 4].describe(text)));
        Check.equal(Situ.map(List.of(cells), cell -> cell.grow()),
                Arrays.stream(cells).map(cell -> cell.next).toList());
    }

    public static void allDevicesRunTogether() {
        Stats cost = costOf(
                ()
                        -> Check.equal(List.of(6, 6, 6, 6),
                                Situ.map(Situ.devices(), device -> device.call(() -> new Cell(3).add(3)))));
        Check.equal(1L, cost.launches());
    }

    public static void callsKeepTheirOrder() {
        Cell[] cells = cells(0);
        Situ.batch(() -> {
            for (int digit : new int[] {1, 2, 4, 5}) {
                for (Cell cell : cells) {
                    cell.append(digit);
                    cell.hold(digit);
                }
            }
            Check.equal(1245, cells[3].number);
        });
        Check.equal(5, cells[0].held);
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

    public static void theFirstFailureIsThrown() {
        Cell[] cells = cells(0);
        Check.fails(ArithmeticException.class,
                ()
                        -> Situ.batch(() -> {
                    cells[0].append(1);
                    cells[1].append(2);
                    cells[1].append(0);
                    cells[1].append(4);
                }),
                "/ by zero");
        Check.fails(SituException.class,
                ()
                        -> Situ.batch(() -> {
                    cells[0].append(5);
                    cells[0].hold(new Object[] {"text", cells[1]});
                }),
                "another device");
        Check.equal(new int[] {15, 2, 0, 0}, Situ.map(new int[] {0, 1, 2, 3}, i -> cells[i].add(0)));
    }

    public static void threadsShareDevices() throws InterruptedException {
        Cell[] cells = cells(0);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            threads.add(new Thread(() -> {
                for (int round = 0; round < 25; round++) {
                    Situ.map(new int[] {3, 2, 1, 0}, k -> cells[k].add(1));
                    Cell cell = cells[round % 4];
                    cell.add(cell.echo("text").equals("text") && cell.grow().number > 0 ? 0 : 1);
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        Check.equal(List.of(200, 200, 200, 200), Arrays.stream(cells).map(cell -> cell.number).toList());
    }
}
