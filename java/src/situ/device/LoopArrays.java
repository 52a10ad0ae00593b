package situ.device;

/**
 * Substitutes for the methods of ResidentArray in a general loop. They use the array's view
 * (vm/cpu/loop_protocol.h), which tells the part that this worker may use. Any other access stops the worker,
 * whether it is a fault of the program or only of another device's rows; the host finds out which. So no slow
 * path comes back, and a loop keeps the whole view in registers.
 */
final class LoopArrays {
    private static final long LOG_CURSOR = 0x10000;
    private static final int SIZE_BITS = 4;

    /** Values of vm_loop_ending. */
    private static final int OUTSIDE = 3;
    private static final int NOT_LEASED = 4;
    private static final int LOG_FULL = 5;
    private static final int NOT_SAVED = 6;

    /** The words of a view. */
    private static final int ADDRESS = 0;
    private static final int FIRST = 1;
    private static final int END = 2;
    private static final int FORM = 3;
    private static final int LENGTH = 4;
    private static final int DIMENSIONS = 5;
    private static final int WORDS_PER_DIMENSION = 3;
    private static final int MOST_DIMENSIONS = 4;
    private static final int POSITIONS_PER_COUNT = 17;
    private static final int WINDOW_FIRST = 18;
    private static final int WINDOW_COUNT = 19;

    /** The bytes of the word FORM, and the bits of its first. */
    private static final int STORED_BYTES = 1;
    private static final int RANK = 2;
    private static final int SUBSCRIPTS = 3;
    private static final int IS_ROW_MAJOR = 4;
    private static final int WRITABLE = 1;
    private static final int SWAPPED = 4;

    /** Bits of vm_array_forms. */
    private static final int SOME_SWAPPED = 8;
    private static final int SOME_IN_FORTRAN_ORDER = 16;
    private static final int SOME_OPENED = 32;
    private static final int ALL_SAVED = 64;

    private LoopArrays() {}

    private static native int view(Object array);

    private static native boolean isClosed(Object array);

    private static native void isClosed(Object array, boolean value);

    private static int form(Object array, int part) {
        return (int) (Worker.word(array, FORM) >> Byte.SIZE * part) & 0xff;
    }

    private static Error stop(Object array, int ending, long position) {
        return Worker.stop(ending, view(array), position);
    }

    private static long stride(Object array, int dimension) {
        return Worker.word(array, DIMENSIONS + WORDS_PER_DIMENSION * dimension + 1);
    }

    private static boolean isRowMajor(Object array) {
        return (Worker.forms() & SOME_IN_FORTRAN_ORDER) == 0 || form(array, IS_ROW_MAJOR) != 0;
    }

    private static boolean isClosedHere(Object array) {
        return (Worker.forms() & SOME_OPENED) != 0 && isClosed(array);
    }

    /** A negative offset is not. LLVM can move a check of this form out of a loop. */
    private static boolean isBelow(int offset, int count) {
        return Worker.isBelow(offset, count & Integer.MAX_VALUE);
    }

    private static boolean isBelow(long offset, long count) {
        return Worker.isBelow(offset, count & Long.MAX_VALUE);
    }

    /** The subscript's share of the position, in an access that has so many of them. */
    private static long along(Object array, int dimension, int subscript, int subscripts) {
        long range = Worker.word(array, DIMENSIONS + WORDS_PER_DIMENSION * dimension);
        boolean isFirst = dimension == 0;
        int mask = isFirst && form(array, SUBSCRIPTS) != subscripts ? 0 : -1;
        if (!isBelow(subscript - (int) range, (int) (range >> Integer.SIZE) & mask)
                || isFirst && isClosedHere(array)) {
            throw stop(array, OUTSIDE, isFirst ? subscript * stride(array, 0) : -1);
        }
        boolean isDense = subscripts == 1
                || dimension == subscripts - 1 && (Worker.forms() & SOME_IN_FORTRAN_ORDER) == 0;
        return isDense ? subscript : subscript * stride(array, dimension);
    }

    static long position(Object array, int i) {
        return along(array, 0, i, 1);
    }

    static long position(Object array, long i) {
        return checked(array, i, form(array, SUBSCRIPTS) == 1 ? -1 : 0);
    }

    static long position(Object array, int i, int j) {
        return along(array, 0, i, 2) + along(array, 1, j, 2);
    }

    static long position(Object array, int i, int j, int k) {
        return along(array, 0, i, 3) + along(array, 1, j, 3) + along(array, 2, k, 3);
    }

    static long position(Object array, int i, int j, int k, int l) {
        return along(array, 0, i, 4) + along(array, 1, j, 4) + along(array, 2, k, 4) + along(array, 3, l, 4);
    }

    private static long checked(Object array, long position, long mask) {
        long first = Worker.word(array, FIRST);
        if (!isBelow(position - first, Worker.word(array, END) - first & mask) || isClosedHere(array)) {
            throw stop(array, OUTSIDE, position);
        }
        return position;
    }

    static long positionInOrder(Object array, long index) {
        return checked(array, isRowMajor(array) ? index : positionInFortranOrder(array, index), -1);
    }

    private static long positionInFortranOrder(Object array, long index) {
        long position = 0;
        long rest = index;
        for (int dimension = rank(array) - 1; dimension >= 0; dimension--) {
            position = position * size(array, dimension) + rest % size(array, dimension);
            rest /= size(array, dimension);
        }
        return position;
    }

    private static boolean isNarrowed(Object array, int bytes, int storedBytes) {
        return storedBytes < bytes && (Worker.forms() & storedBytes) != 0
                && form(array, STORED_BYTES) == storedBytes;
    }

    static long load(Object array, long position, int bytes) {
        long address = Worker.word(array, ADDRESS);
        boolean isSwapped = (Worker.forms() & SOME_SWAPPED) != 0 && (form(array, 0) & SWAPPED) != 0;
        if (isNarrowed(array, bytes, Byte.BYTES)) {
            return Stored.readConverted(address, position, Byte.BYTES, false);
        } else if (isNarrowed(array, bytes, Short.BYTES)) {
            return Stored.readConverted(address, position, Short.BYTES, isSwapped);
        } else if (isNarrowed(array, bytes, Integer.BYTES)) {
            return Stored.readConverted(address, position, Integer.BYTES, isSwapped);
        }
        return Stored.readConverted(address, position, bytes, isSwapped);
    }

    static long loadAt(Object array, int i, int bytes) {
        return load(array, position(array, i), bytes);
    }

    static long loadAt(Object array, long i, int bytes) {
        return load(array, position(array, i), bytes);
    }

    static void store(Object array, long position, long bits, int bytes) {
        if ((form(array, 0) & WRITABLE) == 0) {
            throw stop(array, NOT_LEASED, position);
        }
        long address = Worker.word(array, ADDRESS);
        if ((Worker.forms() & ALL_SAVED) == 0 && Worker.word(array, POSITIONS_PER_COUNT) == 0) {
            log(array, address, position, bytes);
        } else if (!isBelow(position - Worker.word(array, WINDOW_FIRST), Worker.word(array, WINDOW_COUNT))) {
            throw stop(array, NOT_SAVED, position);
        }
        Stored.write(address, position, bytes, bits);
    }

    /** Keeps the old value, as vm/cpu/loop_log.c describes. */
    private static void log(Object array, long address, long position, int bytes) {
        long entry = Stored.readLongInOrder(LOG_CURSOR, 0);
        if (entry == Stored.readLongInOrder(LOG_CURSOR, 1)) {
            throw stop(array, LOG_FULL, position);
        }
        Stored.writeLongInOrder(entry, 0, address + position * bytes << SIZE_BITS | bytes);
        Stored.writeLongInOrder(entry, 1, Stored.read(address, position, bytes));
        Stored.writeLongInOrder(LOG_CURSOR, 0, entry + 2 * Long.BYTES);
    }

    static void close(Object array) throws Exception {
        if (!isClosed(array) && !Worker.closeLater(view(array))) {
            Host.close((AutoCloseable) array);
        }
        isClosed(array, true);
    }

    /** A closed array has an empty view, or one that is now another's. */
    private static void checkHasView(Object array) {
        if (form(array, SUBSCRIPTS) == 0 || isClosedHere(array)) {
            throw stop(array, OUTSIDE, -1);
        }
    }

    static int rank(Object array) {
        checkHasView(array);
        return form(array, RANK);
    }

    static long length(Object array) {
        checkHasView(array);
        return Worker.word(array, LENGTH);
    }

    private static long size(Object array, int dimension) {
        if (dimension < 0 || dimension >= rank(array) || dimension >= MOST_DIMENSIONS) {
            throw stop(array, OUTSIDE, -1);
        }
        return Worker.word(array, DIMENSIONS + WORDS_PER_DIMENSION * dimension + 2);
    }

    static int dim(Object array, int dimension) {
        long size = size(array, dimension);
        if (size > Integer.MAX_VALUE) {
            throw stop(array, OUTSIDE, -1);
        }
        return (int) size & Integer.MAX_VALUE;
    }

    static long[] shape(Object array) {
        long[] shape = new long[rank(array)];
        for (int i = 0; i < shape.length; i++) {
            shape[i] = size(array, i);
        }
        return shape;
    }

    static int javaLength(Object array) {
        if (length(array) > Integer.MAX_VALUE - Long.BYTES) {
            throw stop(array, OUTSIDE, -1);
        }
        return (int) length(array);
    }

    static Object loadAll(Object array, Object values) {
        if (!isRowMajor(array)) {
            throw stop(array, OUTSIDE, -1);
        }
        copy(array, 0, values, false);
        return values;
    }

    static void loadRun(Object array, long first, Object values, int count) {
        copy(array, first, values, false);
    }

    static void storeRun(Object array, long first, Object values, int count) {
        copy(array, first, values, true);
    }

    private static void copy(Object array, long first, Object values, boolean writes) {
        checkHasView(array);
        Worker.copyRun(view(array), first, values, elementBytes(values), writes);
    }

    private static int elementBytes(Object values) {
        if (values instanceof double[] || values instanceof long[]) {
            return Long.BYTES;
        }
        return values instanceof byte[]     ? Byte.BYTES
                : values instanceof short[] ? Short.BYTES
                                            : Integer.BYTES;
    }
}
