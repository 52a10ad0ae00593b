package situ;

import java.nio.file.Path;
import situ.internal.array.ArraySource;
import situ.internal.array.ElementType;
import situ.internal.array.ResidentArray;

/**
 * An array of floats that lies on the devices or in a file. Loops over it may run there; the host reaches it
 * through a cache. Any thread may use it.
 */
public final class FloatArray extends ResidentArray {
    private FloatArray(ArraySource source) {
        super(ElementType.FLOAT, source);
    }

    /** An array of zeros, spread over the devices by its first dimension. */
    public static FloatArray allocate(int... shape) {
        return allocate(ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static FloatArray allocate(long[] shape) {
        return new FloatArray(ArraySource.allocated(shape));
    }

    /** An array of one dimension with these values. */
    public static FloatArray copyOf(float[] values) {
        FloatArray array = allocate(values.length);
        array.copyFrom(0, values);
        return array;
    }

    /** The array in a .npy file, or in a .npz file of one member. It holds float32. */
    public static FloatArray open(Path npy) {
        return open(npy, null);
    }

    /** A member of a .npz file that is not compressed. It is read-only. */
    public static FloatArray open(Path npz, String member) {
        return new FloatArray(ArraySource.opened(npz, member));
    }

    /**
     * A file of nothing but little-endian elements in row-major order. With no shape, it is one dimension.
     */
    public static FloatArray openRaw(Path file, int... shape) {
        return openRaw(file, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static FloatArray openRaw(Path file, long[] shape) {
        return new FloatArray(ArraySource.raw(file, shape));
    }

    /** The same from an offset in a file, which may go on after them. With no shape, all that follow. */
    public static FloatArray openRawAt(Path file, long offsetBytes, int... shape) {
        return openRawAt(file, offsetBytes, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static FloatArray openRawAt(Path file, long offsetBytes, long[] shape) {
        return new FloatArray(ArraySource.rawAt(file, offsetBytes, shape));
    }

    /** A new .npy file of zeros. It replaces any file of that name when it is closed, or at a normal exit. */
    public static FloatArray create(Path npy, int... shape) {
        return create(npy, ArraySource.widen(shape));
    }

    /** The same, with a shape such as {@link #shape} gives. */
    public static FloatArray create(Path npy, long[] shape) {
        return new FloatArray(ArraySource.created(npy, shape));
    }

    @Override
    public int dim(int dimension) {
        return super.dim(dimension);
    }

    @Override
    public long length() {
        return super.length();
    }

    public float get(int i) {
        return Float.intBitsToFloat((int) loadAt(i, Float.BYTES));
    }

    public float get(long i) {
        return Float.intBitsToFloat((int) loadAt(i, Float.BYTES));
    }

    public float get(int i, int j) {
        return Float.intBitsToFloat((int) load(position(i, j), Float.BYTES));
    }

    public float get(int i, int j, int k) {
        return Float.intBitsToFloat((int) load(position(i, j, k), Float.BYTES));
    }

    public float get(int i, int j, int k, int l) {
        return Float.intBitsToFloat((int) load(position(i, j, k, l), Float.BYTES));
    }

    public void set(int i, float value) {
        store(position(i), Float.floatToRawIntBits(value), Float.BYTES);
    }

    public void set(long i, float value) {
        store(position(i), Float.floatToRawIntBits(value), Float.BYTES);
    }

    public void set(int i, int j, float value) {
        store(position(i, j), Float.floatToRawIntBits(value), Float.BYTES);
    }

    public void set(int i, int j, int k, float value) {
        store(position(i, j, k), Float.floatToRawIntBits(value), Float.BYTES);
    }

    public void set(int i, int j, int k, int l, float value) {
        store(position(i, j, k, l), Float.floatToRawIntBits(value), Float.BYTES);
    }

    /** All elements, in row-major order. */
    public float[] toArray() {
        return loadAll(new float[javaLength()]);
    }

    /** Fills {@code values} with the elements from {@code first} on, counted as they are stored. */
    public void copyTo(long first, float[] values) {
        loadRun(first, values, values.length);
    }

    /** Writes {@code values} over the elements from {@code first} on, counted as they are stored. */
    public void copyFrom(long first, float[] values) {
        storeRun(first, values, values.length);
    }
}
