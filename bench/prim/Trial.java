import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import situ.IntArray;
import situ.LongArray;
import situ.Situ;
import situ.Stats;

/** A workload with its inputs on the DPUs. */
final class Trial implements AutoCloseable {
    private final List<AutoCloseable> arrays = new ArrayList<>();
    private long units;
    private Runnable work;
    private BooleanSupplier check;

    /** Closes the array when the trial is closed. */
    <T extends AutoCloseable> T keep(T array) {
        arrays.add(array);
        return array;
    }

    IntArray ints(int[] values) {
        return keep(IntArray.copyOf(values));
    }

    LongArray longs(long[] values) {
        return keep(LongArray.copyOf(values));
    }

    IntArray matrix(int[] values, int columns) {
        IntArray matrix = keep(IntArray.allocate(values.length / columns, columns));
        matrix.copyFrom(0, values);
        return matrix;
    }

    /** The check fetches the results and compares them with those of plain Java arrays. */
    Trial does(long unitCount, Runnable loops, BooleanSupplier isRight) {
        units = unitCount;
        work = loops;
        check = isRight;
        return this;
    }

    long units() {
        return units;
    }

    /** Gives what one run of the loops cost. */
    Stats run() {
        Situ.fence();
        Stats before = Situ.stats();
        work.run();
        Situ.fence();
        Stats cost = Situ.stats().minus(before);
        if (cost.offloadedNests() == 0) {
            throw new IllegalStateException("the loops stayed on the host");
        }
        return cost;
    }

    void check() {
        if (!check.getAsBoolean()) {
            throw new IllegalStateException("the results differ from those of plain Java arrays");
        }
    }

    @Override
    public void close() {
        for (AutoCloseable array : arrays) {
            try {
                array.close();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
