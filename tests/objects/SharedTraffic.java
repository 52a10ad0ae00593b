import harness.Check;
import java.util.function.IntConsumer;
import situ.Stats;

/** The bytes that calls move while the host and a device share an array of 16 MB. */
final class SharedTraffic {
    private static final int LENGTH = 4 << 20;
    private static final int FEW_BYTES = 1023;
    private static final int ARGUMENTS = 32;
    private static final int ONE_WRITE = 4096;

    /** The first is only for warming up. The others lie at the array's ends and on both sides of 4 KB. */
    private static final int[] INDICES = {12_345, 0, 1023, 1024, LENGTH / 2 + 77, LENGTH - 1};

    private static int[] table;

    /** Reaches the array through its own field, or through the static one if that is null. */
    static final class Holder {
        int[] values;
        int calls;

        void allocate() {
            values = new int[LENGTH];
        }

        void keep(int[] array) {
            values = array;
        }

        int count() {
            return ++calls;
        }

        int get(int index) {
            return array()[index];
        }

        void set(int index, int value) {
            array()[index] = value;
        }

        int sum(int start, int end) {
            int sum = 0;
            for (int i = start; i < end; i++) {
                sum += array()[i];
            }
            return sum;
        }

        private int[] array() {
            return values != null ? values : table;
        }
    }

    private SharedTraffic() {}

    public static void anArrayThatADeviceKept() {
        Holder holder = Check.device(0).create(Holder.class);
        int[] array = new int[LENGTH];
        holder.keep(array);
        checkTraffic(holder, array);
    }

    public static void anArrayThatADeviceMade() {
        Holder holder = Check.device(1).create(Holder.class);
        holder.allocate();
        checkTraffic(holder, holder.values);
    }

    public static void anArrayInAStaticField() {
        table = new int[LENGTH];
        checkTraffic(Check.device(2).create(Holder.class), table);
    }

    private static void checkTraffic(Holder holder, int[] array) {
        // The array may go to the device as late as its first use there.
        Check.equal(0, holder.sum(0, LENGTH));
        long idle = movesAtMost(FEW_BYTES, "a call that does not touch it", index -> holder.count());
        Check.equal(INDICES.length, holder.calls);
        movesAtMost(ONE_WRITE, "a write of the host", index -> {
            array[index] = index + 1;
            Check.equal(index + 1, holder.get(index));
        });
        movesAtMost(ONE_WRITE, "a write of the device", index -> {
            holder.set(index, -index - 1);
            Check.equal(-index - 1, array[index]);
        });
        movesAtMost(idle + ARGUMENTS, "a call that reads an element",
                index -> Check.equal(-index - 1, holder.get(index)));
        movesAtMost(idle + ARGUMENTS, "a call that reads 32 KB",
                index -> Check.equal(-1 - 1024 - 1025, holder.sum(0, 8192)));
        checkHostWriteWaits(holder, array);
    }

    /** The write may go with either call, but must not bring the array along. */
    private static void checkHostWriteWaits(Holder holder, int[] array) {
        movesAtMost(ONE_WRITE, "a write of the host before two calls", index -> {
            array[index] = 7;
            holder.count();
            Check.equal(7, holder.get(index));
        });
    }

    /** Gives the most that a turn moved. */
    private static long movesAtMost(long bytes, String what, IntConsumer action) {
        action.accept(INDICES[0]);
        long most = 0;
        for (int turn = 1; turn < INDICES.length; turn++) {
            int index = INDICES[turn];
            Stats cost = Check.cost(() -> action.accept(index));
            most = Math.max(most, cost.bytesToDevice() + cost.bytesFromDevice());
        }
        Check.atMost(bytes, most, "the traffic of " + what);
        return most;
    }
}
