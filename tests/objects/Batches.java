import harness.Check;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import situ.Situ;
import situ.SituException;

/** Queued calls, and calls from many threads. */
final class Batches {
    private Batches() {}

    static Cell[] cells(int number) {
        return Situ.devices().stream().map(device -> device.create(Cell.class, number)).toArray(Cell[] ::new);
    }

    public static void objectsCrossInAMap() {
        Cell[] cells = cells(5);
        List<String> inputs = IntStream.range(0, 200).mapToObj(i -> "x".repeat(i)).toList();
        Check.equal(inputs.stream().map(text -> text + 5).toList(),
                Situ.map(inputs, text -> cells[text.length() % 4].describe(text)));
        Check.equal(Situ.map(List.of(cells), cell -> cell.grow()),
                Arrays.stream(cells).map(cell -> cell.next).toList());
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
