package situ.device;

import situ.internal.array.ArrayLoans;
import situ.internal.array.ResidentArray;

/**
 * Substitutes for the methods of ResidentArray that reach elements, in a remote call. The array's copy has a
 * <i>window</i>: some elements that lie together in the device's memory, or in a file that it has mapped. An
 * access inside the window is one test and one load or store. Any other moves the window, and first borrows
 * the elements if the call has no {@link Loan} of them. The host ends a loan by clearing those fields
 * (src/runtime/sharing/loans.c).
 */
final class BorrowedArrays {
    private BorrowedArrays() {}

    private static native long windowFirst(Object array);

    private static native void windowFirst(Object array, long position);

    private static native long windowAddress(Object array);

    private static native void windowAddress(Object array, long address);

    private static native long readableCount(Object array);

    private static native void readableCount(Object array, long count);

    private static native long readableCountOf1(Object array);

    private static native void readableCountOf1(Object array, long count);

    private static native long writableCount(Object array);

    private static native void writableCount(Object array, long count);

    private static native Object loan(Object array);

    private static native void loan(Object array, Object loan);

    private static native long firstOf1(Object array);

    private static native long refusedBits(Object array);

    private static native long position(Object array, long i);

    /** Compares without signs, so a negative offset is not below. */
    private static boolean isBelow(long offset, long count) {
        return offset + Long.MIN_VALUE < count + Long.MIN_VALUE;
    }

    static long load(ResidentArray array, long position, int bytes) {
        long offset = position - windowFirst(array);
        return isBelow(offset, readableCount(array)) ? Stored.read(windowAddress(array), offset, bytes)
                                                     : loadOutside(array, position);
    }

    static long loadAt(ResidentArray array, long i, int bytes) {
        long offset = i - windowFirst(array);
        return isBelow(offset, readableCountOf1(array)) ? Stored.read(windowAddress(array), offset, bytes)
                                                        : loadOutside(array, position(array, i));
    }

    static void store(ResidentArray array, long position, long bits, int bytes) {
        long offset = position - windowFirst(array);
        if (isBelow(offset, writableCount(array))) {
            Stored.write(windowAddress(array), offset, bytes, bits);
        } else {
            storeOutside(array, position, bits);
        }
    }

    private static long loadOutside(ResidentArray array, long position) {
        Loan loan = reach(array, position, false);
        long offset = position - loan.first;
        return loan.isConverted ? Stored.readConverted(loan.address, offset, loan.storedBytes, loan.isSwapped)
                                : Stored.read(loan.address, offset, loan.bytes);
    }

    private static void storeOutside(ResidentArray array, long position, long bits) {
        checkValue(array, position, bits);
        Loan loan = reach(array, position, true);
        int bytes = loan.isConverted ? loan.storedBytes : loan.bytes;
        boolean swaps = loan.isConverted && loan.isSwapped;
        Stored.write(loan.address, position - loan.first, bytes,
                swaps ? Long.reverseBytes(bits) >>> Long.SIZE - Byte.SIZE * bytes : bits);
    }

    private static void checkValue(ResidentArray array, long position, long bits) {
        if ((bits & refusedBits(array)) != 0) {
            Lender.refuseValue(Lender.THIS_DEVICE, array, position, bits);
        }
    }

    static void checkOpen(ResidentArray array) {
        borrowed(array, false);
    }

    private static Loan borrowed(ResidentArray array, boolean writes) {
        Loan loan = (Loan) loan(array);
        return loan != null && (loan.isWritable || !writes) ? loan : borrow(array, writes);
    }

    private static Loan borrow(ResidentArray array, boolean writes) {
        long[] terms = Lender.borrow(Lender.THIS_DEVICE, array, writes);
        if (terms == null) {
            Host.endLoans();
            terms = Lender.borrow(Lender.THIS_DEVICE, array, writes);
        }
        clearWindow(array);
        loan(array, null);
        Loan loan = terms.length < ArrayLoans.RUNS
                ? (Loan) loan(Lender.firstBorrower(Lender.THIS_DEVICE, array))
                : new Loan(terms, array.length(), writes);
        if (loan == null) { // The first borrower had no room for it.
            Host.endLoans();
            return borrow(array, writes);
        }
        loan.addUser(array);
        loan(array, loan);
        return loan;
    }

    /** Gives the loan, which has found that element. The window is put there, if it can be. */
    private static Loan reach(ResidentArray array, long position, boolean writes) {
        Loan loan = borrowed(array, writes);
        if (!isBelow(position - loan.first, loan.count)) {
            for (ResidentArray user : loan.users) {
                clearWindow(user);
            }
            loan.find(position);
        }
        if (!loan.isConverted) {
            windowFirst(array, loan.first);
            windowAddress(array, loan.address);
            readableCount(array, loan.count);
            readableCountOf1(array, firstOf1(array) == 0 ? 0 : loan.count);
            writableCount(array, loan.isWritable && refusedBits(array) == 0 ? loan.count : 0);
        }
        return loan;
    }

    private static void clearWindow(ResidentArray array) {
        readableCount(array, 0);
        readableCountOf1(array, 0);
        writableCount(array, 0);
    }

    static void read(ResidentArray array, long first, Object values, boolean isRowMajor) {
        int bytes = borrowed(array, false).bytes;
        long[] transposed = isRowMajor && array.isFortranOrder() ? array.shape() : null;
        for (int count = Vm.length(values), done = 0; done < count;) {
            Loan loan = reach(array, first + done, false);
            long offset = first + done - loan.first;
            if (loan.isConverted || transposed != null) {
                long place = transposed == null ? done : rowMajorPlace(transposed, done);
                Vm.poke(elementAddress(values, place, bytes), bytes, loadOutside(array, first + done++));
            } else {
                int part = (int) Math.min(count - done, loan.count - offset);
                Vm.storeRun(values, (long) done * bytes, loan.address + offset * bytes, (long) part * bytes);
                done += part;
            }
        }
    }

    /** As on the host, a value that does not fit keeps all from being written. */
    static void write(ResidentArray array, long first, Object values, int count) {
        int bytes = borrowed(array, count > 0).bytes;
        for (int i = 0; refusedBits(array) != 0 && i < count; i++) {
            checkValue(array, first + i, element(values, i, bytes));
        }
        for (int done = 0; done < count;) {
            Loan loan = reach(array, first + done, true);
            long offset = first + done - loan.first;
            if (loan.isConverted) {
                storeOutside(array, first + done, element(values, done++, bytes));
            } else {
                int part = (int) Math.min(count - done, loan.count - offset);
                Vm.loadRun(values, (long) done * bytes, loan.address + offset * bytes, (long) part * bytes);
                done += part;
            }
        }
    }

    private static long elementAddress(Object values, long index, int bytes) {
        return Vm.addressOf(values) + Vm.ELEMENTS + index * bytes;
    }

    /** Extended by its sign. */
    private static long element(Object values, int index, int bytes) {
        int unused = Long.SIZE - Byte.SIZE * bytes;
        return Vm.peek(elementAddress(values, index, bytes), bytes) << unused >> unused;
    }

    /** Of an element that is stored in Fortran's order. */
    private static long rowMajorPlace(long[] shape, long position) {
        long place = 0;
        long rest = position;
        for (long size : shape) {
            place = place * size + rest % size;
            rest /= size;
        }
        return place;
    }
}
