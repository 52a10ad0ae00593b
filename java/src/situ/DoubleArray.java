package situ;

import java.nio.file.Path;
import situ.internal.array.ArraySource;
import situ.internal.array.ElementType;
import situ.internal.array.ResidentArray;

/**
 * An array of doubles that lies on the devices or in a file. Loops over it may run there; the host reaches it
 * through a cache. Any thread may use it.
 */
public final class DoubleArray extends ResidentArray {
    private DoubleArray(ArraySource source) {
        super(ElementType.DOUBLE, source);
    }

    /** An array of zeros, spread over the devices by its first dimension. */
    public static DoubleArray allocate(int... shape) {
        return allocate(ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static DoubleArray allocate(long[] shape) {
        return new DoubleArray(ArraySource.allocated(shape));
    }

    /** An array of one dimension with these values. */
    public static DoubleArray copyOf(double[] values) {
        DoubleArray array = allocate(values.length);
        array.copyFrom(0, values);
        return array;
    }

    /** The array in a .npy file, or in a .npz file of one member. It holds float64. */
    public static DoubleArray open(Path npy) {
        return open(npy, null);
    }

    /** A member of a .npz file that is not compressed. It is read-only. */
    public static DoubleArray open(Path npz, String member) {
        return new DoubleArray(ArraySource.opened(npz, member));
    }

    /**
     * A file of nothing but little-endian elements in row-major order. With no shape, it is one dimension.
     */
    public static DoubleArray openRaw(Path file, int... shape) {
        return openRaw(file, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static DoubleArray openRaw(Path file, long[] shape) {
        return new DoubleArray(ArraySource.raw(file, shape));
    }

    /** The same from an offset in a file, which may go on after them. With no shape, all that follow. */
    public static DoubleArray openRawAt(Path file, long offsetBytes, int... shape) {
        return openRawAt(file, offsetBytes, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static DoubleArray openRawAt(Path file, long offsetBytes, long[] shape) {
        return new DoubleArray(ArraySource.rawAt(file, offsetBytes, shape));
    }

    /** A new .npy file of zeros. It replaces any file of that name when it is closed, or at a normal exit. */
    public static DoubleArray create(Path npy, int... shape) {
        return create(npy, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static DoubleArray create(Path npy, long[] shape) {
        return new DoubleArray(ArraySource.created(npy, shape));
    }

    @Override
    public int dim(int dimension) {
        return super.dim(dimension);
    }

    @Override
    public long length() {
        return super.length();
    }

    public double get(int i) {
        return Double.longBitsToDouble(loadAt(i, Double.BYTES));
    }

    public double get(long i) {
        return Double.longBitsToDouble(loadAt(i, Double.BYTES));
    }

    public double get(int i, int j) {
        return Double.longBitsToDouble(load(position(i, j), Double.BYTES));
    }

    public double get(int i, int j, int k) {
        return Double.longBitsToDouble(load(position(i, j, k), Double.BYTES));
    }

    public double get(int i, int j, int k, int l) {
        return Double.longBitsToDouble(load(position(i, j, k, l), Double.BYTES));
    }

    public void set(int i, double value) {
        store(position(i), Double.doubleToRawLongBits(value), Double.BYTES);
    }

    public void set(long i, double value) {
        store(position(i), Double.doubleToRawLongBits(value), Double.BYTES);
    }

    public void set(int i, int j, double value) {
        store(position(i, j), Double.doubleToRawLongBits(value), Double.BYTES);
    }

    public void set(int i, int j, int k, double value) {
        store(position(i, j, k), Double.doubleToRawLongBits(value), Double.BYTES);
    }

    public void set(int i, int j, int k, int l, double value) {
        store(position(i, j, k, l), Double.doubleToRawLongBits(value), Double.BYTES);
    }

    /** All elements, in row-major order. */
    public double[] toArray() {
        return loadAll(new double[javaLength()]);
    }

    /** Fills {@code values} with the elements from {@code first} on, counted as they are stored. */
    public void copyTo(long first, double[] values) {
        loadRun(first, values, values.length);
    }

    /** Writes {@code values} over the elements from {@code first} on, counted as they are stored. */
    public void copyFrom(long first, double[] values) {
        storeRun(first, values, values.length);
    }
}
