package situ;

import java.nio.file.Path;
import situ.internal.array.ArraySource;
import situ.internal.array.ElementType;
import situ.internal.array.ResidentArray;

/**
 * An array of ints that lies on the devices or in a file. Loops over it may run there; the host reaches it
 * through a cache. Any thread may use it.
 */
public final class IntArray extends ResidentArray {
    private IntArray(ArraySource source) {
        super(ElementType.INT, source);
    }

    /** An array of zeros, spread over the devices by its first dimension. */
    public static IntArray allocate(int... shape) {
        return allocate(ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static IntArray allocate(long[] shape) {
        return new IntArray(ArraySource.allocated(shape));
    }

    /** An array of one dimension with these values. */
    public static IntArray copyOf(int[] values) {
        IntArray array = allocate(values.length);
        array.copyFrom(0, values);
        return array;
    }

    /** The array in a .npy file, or in a .npz file of one member. It holds int32, or uint8 to uint32. */
    public static IntArray open(Path npy) {
        return open(npy, null);
    }

    /** A member of a .npz file that is not compressed. It is read-only. */
    public static IntArray open(Path npz, String member) {
        return new IntArray(ArraySource.opened(npz, member));
    }

    /**
     * A file of nothing but little-endian elements in row-major order. With no shape, it is one dimension.
     */
    public static IntArray openRaw(Path file, int... shape) {
        return openRaw(file, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static IntArray openRaw(Path file, long[] shape) {
        return new IntArray(ArraySource.raw(file, shape));
    }

    /** The same from an offset in a file, which may go on after them. With no shape, all that follow. */
    public static IntArray openRawAt(Path file, long offsetBytes, int... shape) {
        return openRawAt(file, offsetBytes, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static IntArray openRawAt(Path file, long offsetBytes, long[] shape) {
        return new IntArray(ArraySource.rawAt(file, offsetBytes, shape));
    }

    /** A new .npy file of zeros. It replaces any file of that name when it is closed, or at a normal exit. */
    public static IntArray create(Path npy, int... shape) {
        return create(npy, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static IntArray create(Path npy, long[] shape) {
        return new IntArray(ArraySource.created(npy, shape));
    }

    @Override
    public int dim(int dimension) {
        return super.dim(dimension);
    }

    @Override
    public long length() {
        return super.length();
    }

    public int get(int i) {
        return (int) loadAt(i, Integer.BYTES);
    }

    public int get(long i) {
        return (int) loadAt(i, Integer.BYTES);
    }

    public int get(int i, int j) {
        return (int) load(position(i, j), Integer.BYTES);
    }

    public int get(int i, int j, int k) {
        return (int) load(position(i, j, k), Integer.BYTES);
    }

    public int get(int i, int j, int k, int l) {
        return (int) load(position(i, j, k, l), Integer.BYTES);
    }

    public void set(int i, int value) {
        store(position(i), value, Integer.BYTES);
    }

    public void set(long i, int value) {
        store(position(i), value, Integer.BYTES);
    }

    public void set(int i, int j, int value) {
        store(position(i, j), value, Integer.BYTES);
    }

    public void set(int i, int j, int k, int value) {
        store(position(i, j, k), value, Integer.BYTES);
    }

    public void set(int i, int j, int k, int l, int value) {
        store(position(i, j, k, l), value, Integer.BYTES);
    }

    /** All elements, in row-major order. */
    public int[] toArray() {
        return loadAll(new int[javaLength()]);
    }

    /** Fills {@code values} with the elements from {@code first} on, counted as they are stored. */
    public void copyTo(long first, int[] values) {
        loadRun(first, values, values.length);
    }

    /** Writes {@code values} over the elements from {@code first} on, counted as they are stored. */
    public void copyFrom(long first, int[] values) {
        storeRun(first, values, values.length);
    }
}
