import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import situ.Device;
import situ.Situ;

/**
 * Usage: Sharing heading | KILOBYTES | small-arrays | counter | map. What calls cost the host while it shares
 * that with a device. On `sim` the time includes simulating. The status is 1 if a write was not seen.
 */
public final class Sharing {
    private static final int MANY = 10_000;
    private static final int SMALL = 8;
    private static final Map<Integer, Integer> PRICES = new HashMap<>();

    private static int counter;

    static final class Worker {
        int[] array;
        int[][] rows;

        int same(int value) {
            return value;
        }

        int get(int index) {
            return array[index];
        }

        void set(int index, int value) {
            array[index] = value;
        }

        int getInRow(int row) {
            return rows[row][0];
        }

        void setInRow(int row, int value) {
            rows[row][0] = value;
        }

        int counter() {
            return counter;
        }

        void setCounter(int value) {
            counter = value;
        }

        int price(int key) {
            return PRICES.get(key);
        }

        void setPrice(int key, int value) {
            PRICES.put(key, value);
        }
    }

    /** Carries a graph to a device and back. */
    static final class Parcel {
        final Object content;

        Parcel(Object content) {
            this.content = content;
        }
    }

    interface Reader {
        int get(int index);
    }

    interface Writer {
        void set(int index, int value);
    }

    /** How the host or the device reaches an element of what is shared. */
    record Side(Reader reader, Writer writer) {}

    private final Device device = Situ.devices().get(0);
    private final Worker worker = device.create(Worker.class);
    private final IntPredicate plainCall = turn -> worker.same(turn) == turn;

    private Sharing() {}

    public static void main(String[] arguments) {
        if (arguments[0].equals("heading")) {
            Table.printHeading();
            return;
        }
        Sharing sharing = new Sharing();
        Table table = switch (arguments[0]) {
            case "small-arrays" -> sharing.smallArrays();
            case "counter" -> sharing.counter();
            case "map" -> sharing.map();
            default -> sharing.array(Integer.parseInt(arguments[0]));
        };
        System.exit(table.isRight() ? 0 : 1);
    }

    private Table array(int kilobytes) {
        int[] array = new int[kilobytes * 256];
        String size = kilobytes < 1024 ? kilobytes + " KB" : kilobytes / 1024 + " MB";
        Table table = new Table("an array of " + size, plainCall, copying(array.clone()));
        worker.array = array;
        return measure(table, array.length, new Side(i -> array[i], (i, value) -> array[i] = value),
                new Side(worker::get, worker::set));
    }

    private Table smallArrays() {
        int[][] rows = new int[MANY][SMALL];
        Table table = new Table("10,000 arrays of 32 bytes", plainCall, copying(new int[MANY][SMALL]));
        worker.rows = rows;
        return measure(table, MANY, new Side(i -> rows[i][0], (i, value) -> rows[i][0] = value),
                new Side(worker::getInRow, worker::setInRow));
    }

    /** By hand, a number goes as an argument and comes back as the result. */
    private Table counter() {
        Table table = new Table("a static counter", plainCall, plainCall);
        return measure(table, 1, new Side(i -> counter, (i, value) -> counter = value),
                new Side(i -> worker.counter(), (i, value) -> worker.setCounter(value)));
    }

    private Table map() {
        for (int key = 0; key < MANY; key++) {
            PRICES.put(key, key);
        }
        Table table = new Table("a static `HashMap` of 10,000", plainCall, copying(new HashMap<>(PRICES)));
        return measure(
                table, MANY, new Side(PRICES::get, PRICES::put), new Side(worker::price, worker::setPrice));
    }

    private IntPredicate copying(Object graph) {
        return turn -> Situ.fetch(device.copyOf(new Parcel(graph))).content != graph;
    }

    private Table measure(Table table, int length, Side host, Side remote) {
        // The device must have used it once before not touching it tells anything.
        remote.reader.get(0);
        table.add("does not touch it", plainCall);
        table.add("reads one element",
                turn -> remote.reader.get(index(turn, length)) == host.reader.get(index(turn, length)));
        table.add(
                "writes one, and the host reads it", turn -> isSeen(remote, host, index(turn, length), turn));
        table.add("reads one that the host wrote", turn -> isSeen(host, remote, index(turn, length), turn));
        return table;
    }

    private static boolean isSeen(Side writing, Side reading, int index, int value) {
        writing.writer.set(index, value);
        return reading.reader.get(index) == value;
    }

    /** Scattered, so that no turn gains from the one before. */
    private static int index(int turn, int length) {
        return (int) (turn * 1_000_003L % length);
    }
}
