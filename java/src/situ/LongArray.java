package situ;

import java.nio.file.Path;
import situ.internal.array.ArraySource;
import situ.internal.array.ElementType;
import situ.internal.array.ResidentArray;

/**
 * An array of longs that lies on the devices or in a file. Loops over it may run there; the host reaches it
 * through a cache. Any thread may use it.
 */
public final class LongArray extends ResidentArray {
    private LongArray(ArraySource source) {
        super(ElementType.LONG, source);
    }

    /** An array of zeros, spread over the devices by its first dimension. */
    public static LongArray allocate(int... shape) {
        return allocate(ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static LongArray allocate(long[] shape) {
        return new LongArray(ArraySource.allocated(shape));
    }

    /** An array of one dimension with these values. */
    public static LongArray copyOf(long[] values) {
        LongArray array = allocate(values.length);
        array.copyFrom(0, values);
        return array;
    }

    /** The array in a .npy file, or in a .npz file of one member. It holds int64, or uint8 to uint64. */
    public static LongArray open(Path npy) {
        return open(npy, null);
    }

    /** A member of a .npz file that is not compressed. It is read-only. */
    public static LongArray open(Path npz, String member) {
        return new LongArray(ArraySource.opened(npz, member));
    }

    /**
     * A file of nothing but little-endian elements in row-major order. With no shape, it is one dimension.
     */
    public static LongArray openRaw(Path file, int... shape) {
        return openRaw(file, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static LongArray openRaw(Path file, long[] shape) {
        return new LongArray(ArraySource.raw(file, shape));
    }

    /** The same from an offset in a file, which may go on after them. With no shape, all that follow. */
    public static LongArray openRawAt(Path file, long offsetBytes, int... shape) {
        return openRawAt(file, offsetBytes, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static LongArray openRawAt(Path file, long offsetBytes, long[] shape) {
        return new LongArray(ArraySource.rawAt(file, offsetBytes, shape));
    }

    /** A new .npy file of zeros. It replaces any file of that name when it is closed, or at a normal exit. */
    public static LongArray create(Path npy, int... shape) {
        return create(npy, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static LongArray create(Path npy, long[] shape) {
        return new LongArray(ArraySource.created(npy, shape));
    }

    @Override
    public int dim(int dimension) {
        return super.dim(dimension);
    }

    @Override
    public long length() {
        return super.length();
    }

    public long get(int i) {
        return loadAt(i, Long.BYTES);
    }

    public long get(long i) {
        return loadAt(i, Long.BYTES);
    }

    public long get(int i, int j) {
        return load(position(i, j), Long.BYTES);
    }

    public long get(int i, int j, int k) {
        return load(position(i, j, k), Long.BYTES);
    }

    public long get(int i, int j, int k, int l) {
        return load(position(i, j, k, l), Long.BYTES);
    }

    public void set(int i, long value) {
        store(position(i), value, Long.BYTES);
    }

    public void set(long i, long value) {
        store(position(i), value, Long.BYTES);
    }

    public void set(int i, int j, long value) {
        store(position(i, j), value, Long.BYTES);
    }

    public void set(int i, int j, int k, long value) {
        store(position(i, j, k), value, Long.BYTES);
    }

    public void set(int i, int j, int k, int l, long value) {
        store(position(i, j, k, l), value, Long.BYTES);
    }

    /** All elements, in row-major order. */
    public long[] toArray() {
        return loadAll(new long[javaLength()]);
    }

    /** Fills {@code values} with the elements from {@code first} on, counted as they are stored. */
    public void copyTo(long first, long[] values) {
        loadRun(first, values, values.length);
    }

    /** Writes {@code values} over the elements from {@code first} on, counted as they are stored. */
    public void copyFrom(long first, long[] values) {
        storeRun(first, values, values.length);
    }
}
