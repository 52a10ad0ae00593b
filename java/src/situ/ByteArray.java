package situ;

import java.nio.file.Path;
import situ.internal.array.ArraySource;
import situ.internal.array.ElementType;
import situ.internal.array.ResidentArray;

/**
 * An array of bytes that lies on the devices or in a file. Loops over it may run there; the host reaches it
 * through a cache. Any thread may use it.
 */
public final class ByteArray extends ResidentArray {
    private ByteArray(ArraySource source) {
        super(ElementType.BYTE, source);
    }

    /** An array of zeros, spread over the devices by its first dimension. */
    public static ByteArray allocate(int... shape) {
        return allocate(ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static ByteArray allocate(long[] shape) {
        return new ByteArray(ArraySource.allocated(shape));
    }

    /** An array of one dimension with these values. */
    public static ByteArray copyOf(byte[] values) {
        ByteArray array = allocate(values.length);
        array.copyFrom(0, values);
        return array;
    }

    /** The array in a .npy file, or in a .npz file of one member. It holds int8, uint8 or bool. */
    public static ByteArray open(Path npy) {
        return open(npy, null);
    }

    /** A member of a .npz file that is not compressed. It is read-only. */
    public static ByteArray open(Path npz, String member) {
        return new ByteArray(ArraySource.opened(npz, member));
    }

    /**
     * A file of nothing but little-endian elements in row-major order. With no shape, it is one dimension.
     */
    public static ByteArray openRaw(Path file, int... shape) {
        return openRaw(file, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static ByteArray openRaw(Path file, long[] shape) {
        return new ByteArray(ArraySource.raw(file, shape));
    }

    /** The same from an offset in a file, which may go on after them. With no shape, all that follow. */
    public static ByteArray openRawAt(Path file, long offsetBytes, int... shape) {
        return openRawAt(file, offsetBytes, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static ByteArray openRawAt(Path file, long offsetBytes, long[] shape) {
        return new ByteArray(ArraySource.rawAt(file, offsetBytes, shape));
    }

    /** A new .npy file of zeros. It replaces any file of that name when it is closed, or at a normal exit. */
    public static ByteArray create(Path npy, int... shape) {
        return create(npy, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static ByteArray create(Path npy, long[] shape) {
        return new ByteArray(ArraySource.created(npy, shape));
    }

    @Override
    public int dim(int dimension) {
        return super.dim(dimension);
    }

    @Override
    public long length() {
        return super.length();
    }

    public byte get(int i) {
        return (byte) loadAt(i, Byte.BYTES);
    }

    public byte get(long i) {
        return (byte) loadAt(i, Byte.BYTES);
    }

    public byte get(int i, int j) {
        return (byte) load(position(i, j), Byte.BYTES);
    }

    public byte get(int i, int j, int k) {
        return (byte) load(position(i, j, k), Byte.BYTES);
    }

    public byte get(int i, int j, int k, int l) {
        return (byte) load(position(i, j, k, l), Byte.BYTES);
    }

    public void set(int i, byte value) {
        store(position(i), value, Byte.BYTES);
    }

    public void set(long i, byte value) {
        store(position(i), value, Byte.BYTES);
    }

    public void set(int i, int j, byte value) {
        store(position(i, j), value, Byte.BYTES);
    }

    public void set(int i, int j, int k, byte value) {
        store(position(i, j, k), value, Byte.BYTES);
    }

    public void set(int i, int j, int k, int l, byte value) {
        store(position(i, j, k, l), value, Byte.BYTES);
    }

    /** All elements, in row-major order. */
    public byte[] toArray() {
        return loadAll(new byte[javaLength()]);
    }

    /** Fills {@code values} with the elements from {@code first} on, counted as they are stored. */
    public void copyTo(long first, byte[] values) {
        loadRun(first, values, values.length);
    }

    /** Writes {@code values} over the elements from {@code first} on, counted as they are stored. */
    public void copyFrom(long first, byte[] values) {
        storeRun(first, values, values.length);
    }
}
