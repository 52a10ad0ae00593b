package situ.internal.array;

/**
 * The library's resident arrays (src/runtime/arrays/array.h). One thread uses an array at a time. A position
 * counts elements as they are stored, and the caller checks it. A path is the system's bytes, and other texts
 * are UTF-8.
 */
final class NativeArrays {
    private NativeArrays() {}

    /** Origin, type and join are ordinals. If it may be tried again, a lack of room gives 0. */
    static native long make(long session, int origin, int type, byte[] path, byte[] member, long[] shape,
            long offsetBytes, int join, boolean isStored, boolean mayRetry);

    /** An array with a file needs this before any use. It gives false where the last gives 0. */
    static native boolean load(long session, long array, boolean mayRetry);

    /** An array that only loops take, and that needs no closing. */
    static native long reshape(long array, long[] shape, boolean isFortranOrder);

    static native byte[] name(long array);

    static native long[] shape(long array);

    /** The words of src/runtime/arrays/files/extents.h. */
    static native long[] extents(long array);

    /** For each: its name; whether it is a list, its form's kind and its size; and its bits or its texts. */
    static native Object[] attributes(long array);

    /** Empty if the file has none. */
    static native Object[] dimensionNames(long array);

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

    static native void lease(long session, long array, boolean writes);

    static native void expectWrites(long session, long array);

    /** Of a leased array: the words that {@link ArrayLoans} names. */
    static native long[] terms(long session, long array, int device);

    /** Moves the first bytes of a Java array to or from a device that waits for this thread. */
    static native void transfer(
            long session, int device, long address, Object values, int sizeBytes, boolean isWrite);

    /** Throws if a file of those runs has become shorter. */
    static native void checkFiles(long session, int device, long[] terms);

    /** Lets go of the arrays that only garbage on devices refers to. */
    static native void collectDevices(long session);

    static native void share(long session, long array, long other);

    static native void unshare(long session, long array);

    /** The array is gone even if this throws. */
    static native void close(long session, long array);

    static native void countHits(long session, long hits);

    /** 0 unless the array was created. One of the next four ends it. */
    static native long draft(long array);

    static native void finishDraft(long draft);

    static native void abandonDraft(long draft);

    static native void leaveDraft(long draft);

    static native void discardDraft(long draft);

    static native void finishDraftAt(byte[] path);
}
