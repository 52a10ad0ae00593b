import harness.Check;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Sharing keeps neither side's garbage alive, and loses no write as it lets go. It needs a small heap. */
final class SharedLifetimes {
    private static final int LARGE = 1 << 20;

    record Point(int x) {}

    static final class Store {
        final List<int[]> all = new ArrayList<>();
        int[] last;

        void keep(int[] array) {
            last = array;
        }

        void add(int[] array) {
            all.add(array);
        }

        long sum() {
            long sum = 0;
            for (int[] array : all) {
                sum += array[0];
            }
            return sum;
        }
    }

    private SharedLifetimes() {}

    public static void whatTheDeviceDropsIsFreedThere() {
        Store store = Check.device(0).create(Store.class);
        List<int[]> kept = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            kept.add(new int[LARGE]);
            store.keep(kept.get(i));
        }
        kept.get(0)[0] = 4;
        store.add(kept.get(0));
        Check.equal(4L, store.sum());
    }

    public static void whatTheHostDropsKeepsItsLastWrite() {
        Store store = Check.device(1).create(Store.class);
        WeakReference<int[]> first = addAndDrop(store, 1);
        for (int i = 0; i < 5000; i++) {
            addAndDrop(store, 1);
            if (i % 4 == 0) {
                Check.equal(i + 2L, store.sum());
            }
        }
        System.gc();
        Check.equal(null, first.get());
        store.all.get(0)[0] += 10;
        Check.equal(5011L, store.sum());
    }

    private static WeakReference<int[]> addAndDrop(Store store, int value) {
        int[] array = new int[1];
        store.add(array);
        array[0] = value;
        return new WeakReference<>(array);
    }

    public static void garbageThatPointsToGarbageStaysJoined() {
        Cell cell = Check.device(2).create(Cell.class, 0);
        WeakReference<Object> numbers = shareAndLink(cell);
        for (int i = 0; i < 20; i++) {
            cell.echo(new int[LARGE]);
        }
        Check.equal(null, numbers.get());
        Check.equal(true, Check.device(2).call(() -> ((Object[]) cell.held)[0] == ((Object[]) cell.held)[1]));
    }

    private static WeakReference<Object> shareAndLink(Cell cell) {
        Object[] holder = {new int[1], null};
        cell.hold(holder);
        holder[1] = holder[0];
        return new WeakReference<>(holder[0]);
    }

    public static void aValueOnTwoDevicesOutlivesTheHostsUse() {
        Cell first = Check.device(2).create(Cell.class, 0);
        Cell second = Check.device(3).create(Cell.class, 0);
        first.hold(new Point(1));
        second.hold(first.held());
        System.gc();
        Check.that(first.held() == second.held(), "one record");
    }
}
