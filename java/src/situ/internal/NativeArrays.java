package situ.internal;

/**
 * The library's resident arrays (src/arrays/array.h). One thread uses an array at a time. A position counts
 * elements as they are stored, and the caller checks it. Texts are UTF-8.
 */
final class NativeArrays {
    private NativeArrays() {}

    /** Origin and type are ordinals. Whatever the origin does not need is null. */
    static native long make(long session, int origin, int type, byte[] path, byte[] member, long[] shape);

    static native byte[] name(long array);

    static native long[] shape(long array);

    static native boolean isSame(long one, long other);

    static native boolean isFortranOrder(long array);

    static native long get(long session, long array, long position);

    static native void set(long session, long array, long position, long bits);

    /** Takes pairs of a position and its bits. */
    static native void setEach(long session, long array, long[] pairs, int count);

    /** Takes the marked elements of a page, which follow the words to skip. */
    static native void setMarked(long session, long array, long position, long[] page, int skippedWords);

    static native long refusedBits(long array);

    static native boolean isCached(long session);

    /** Makes each thread of the process pass a full memory fence, or only asks if the kernel can. */
    static native boolean fenceAllThreads(boolean onlyAsks);

    /** Copies elements into the page, after the words to skip, if the cache has them all. */
    static native boolean peek(long array, long position, int count, long[] page, int skippedWords);

    /** Fills a Java array. Only the whole of an array can be read in row-major order. */
    static native void read(long session, long array, long first, Object values, boolean rowMajor);

    static native void write(long session, long array, long first, Object values);

    static native void fence(long session, long array, boolean durable);

    static native void lend(long session, long array, boolean writes);

    /** The array is gone even if this throws. */
    static native void close(long session, long array);

    static native void countHits(long session, long hits);
}
