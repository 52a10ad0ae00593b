package situ.internal.loop;

import java.lang.reflect.Array;
import java.util.IdentityHashMap;
import java.util.Map;
import situ.DoubleArray;
import situ.FloatArray;
import situ.IntArray;
import situ.LongArray;
import situ.internal.array.OpenArrays;
import situ.internal.batch.Batch;

/**
 * What src/runtime/offload asks about Java's own arrays of arrays, whose rows are too many to visit through
 * JNI.
 */
final class HostArrays {
    private HostArrays() {}

    /** The length of all the arrays that so many subscripts lead to; -1 if they differ or one is null. */
    static int dimension(Object array, int subscripts) {
        if (array == null || subscripts == 0) {
            return array == null ? -1 : Array.getLength(array);
        }
        Object[] rows = (Object[]) array;
        int length = rows.length == 0 ? 0 : dimension(rows[0], subscripts - 1);
        for (int i = 1; i < rows.length; i++) {
            if (dimension(rows[i], subscripts - 1) != length) {
                return -1;
            }
        }
        return length;
    }

    /** The bits of an int, long, float or double in a host array or a resident one. */
    static long element(Object array, long index) {
        if (array instanceof IntArray ints) {
            return ints.get(index);
        } else if (array instanceof LongArray longs) {
            return longs.get(index);
        } else if (array instanceof FloatArray floats) {
            return Float.floatToRawIntBits(floats.get(index));
        } else if (array instanceof DoubleArray doubles) {
            return Double.doubleToRawLongBits(doubles.get(index));
        } else if (array instanceof float[] floats) {
            return Float.floatToRawIntBits(floats[Math.toIntExact(index)]);
        } else if (array instanceof double[] doubles) {
            return Double.doubleToRawLongBits(doubles[Math.toIntExact(index)]);
        }
        return Array.getLong(array, Math.toIntExact(index));
    }

    /** Of the resident arrays that those objects seem to reach; for null, of all that are open. */
    static long residentBytes(Object[] locals, boolean onlyIterates) {
        return locals == null
                ? OpenArrays.totalBytes()
                : ReachedArrays.bytes(onlyIterates ? ReachedArrays.ownCollections(locals) : locals);
    }

    /** Queued calls must see static fields as they were, and a worker's writes pass no guard. */
    static void completeCalls() {
        Batch.complete();
    }

    /** The elements of a host array or a resident one. */
    static int[] ints(Object array) {
        return array instanceof IntArray resident ? resident.toArray() : (int[]) array;
    }

    /** Whether no row that is written can be reached in two ways. The arrays are rectangular, or null. */
    static boolean areApart(Object[] arrays, boolean[] written) {
        Map<Object, Boolean> seen = new IdentityHashMap<>();
        for (int i = 0; i < arrays.length; i++) {
            if (arrays[i] != null && !visit(arrays[i], written[i], seen)) {
                return false;
            }
        }
        return true;
    }

    private static boolean visit(Object array, boolean isWritten, Map<Object, Boolean> seen) {
        if (array instanceof Object[] rows) {
            for (Object row : rows) {
                if (!visit(row, isWritten, seen)) {
                    return false;
                }
            }
            return true;
        }
        Boolean wasWritten = seen.put(array, isWritten);
        return wasWritten == null || !(wasWritten || isWritten);
    }
}
