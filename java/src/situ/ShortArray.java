package situ;

import java.nio.file.Path;
import situ.internal.array.ArraySource;
import situ.internal.array.ElementType;
import situ.internal.array.ResidentArray;

/**
 * An array of shorts that lies on the devices or in a file. Loops over it may run there; the host reaches it
 * through a cache. Any thread may use it.
 */
public final class ShortArray extends ResidentArray {
    private ShortArray(ArraySource source) {
        super(ElementType.SHORT, source);
    }

    /** An array of zeros, spread over the devices by its first dimension. */
    public static ShortArray allocate(int... shape) {
        return allocate(ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static ShortArray allocate(long[] shape) {
        return new ShortArray(ArraySource.allocated(shape));
    }

    /** An array of one dimension with these values. */
    public static ShortArray copyOf(short[] values) {
        ShortArray array = allocate(values.length);
        array.copyFrom(0, values);
        return array;
    }

    /** The array in a .npy file, or in a .npz file of one member. It holds int16, uint8 or uint16. */
    public static ShortArray open(Path npy) {
        return open(npy, null);
    }

    /** A member of a .npz file that is not compressed. It is read-only. */
    public static ShortArray open(Path npz, String member) {
        return new ShortArray(ArraySource.opened(npz, member));
    }

    /**
     * A file of nothing but little-endian elements in row-major order. With no shape, it is one dimension.
     */
    public static ShortArray openRaw(Path file, int... shape) {
        return openRaw(file, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static ShortArray openRaw(Path file, long[] shape) {
        return new ShortArray(ArraySource.raw(file, shape));
    }

    /** The same from an offset in a file, which may go on after them. With no shape, all that follow. */
    public static ShortArray openRawAt(Path file, long offsetBytes, int... shape) {
        return openRawAt(file, offsetBytes, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static ShortArray openRawAt(Path file, long offsetBytes, long[] shape) {
        return new ShortArray(ArraySource.rawAt(file, offsetBytes, shape));
    }

    /** A new .npy file of zeros. It replaces any file of that name when it is closed, or at a normal exit. */
    public static ShortArray create(Path npy, int... shape) {
        return create(npy, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static ShortArray create(Path npy, long[] shape) {
        return new ShortArray(ArraySource.created(npy, shape));
    }

    @Override
    public int dim(int dimension) {
        return super.dim(dimension);
    }

    @Override
    public long length() {
        return super.length();
    }

    public short get(int i) {
        return (short) loadAt(i, Short.BYTES);
    }

    public short get(long i) {
        return (short) loadAt(i, Short.BYTES);
    }

    public short get(int i, int j) {
        return (short) load(position(i, j), Short.BYTES);
    }

    public short get(int i, int j, int k) {
        return (short) load(position(i, j, k), Short.BYTES);
    }

    public short get(int i, int j, int k, int l) {
        return (short) load(position(i, j, k, l), Short.BYTES);
    }

    public void set(int i, short value) {
        store(position(i), value, Short.BYTES);
    }

    public void set(long i, short value) {
        store(position(i), value, Short.BYTES);
    }

    public void set(int i, int j, short value) {
        store(position(i, j), value, Short.BYTES);
    }

    public void set(int i, int j, int k, short value) {
        store(position(i, j, k), value, Short.BYTES);
    }

    public void set(int i, int j, int k, int l, short value) {
        store(position(i, j, k, l), value, Short.BYTES);
    }

    /** All elements, in row-major order. */
    public short[] toArray() {
        return loadAll(new short[javaLength()]);
    }

    /** Fills {@code values} with the elements from {@code first} on, counted as they are stored. */
    public void copyTo(long first, short[] values) {
        loadRun(first, values, values.length);
    }

    /** Writes {@code values} over the elements from {@code first} on, counted as they are stored. */
    public void copyFrom(long first, short[] values) {
        storeRun(first, values, values.length);
    }
}
