package situ.internal.array;

import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The resident arrays that one device has borrowed for the call or batch that it is running. A call borrows
 * an array when it first reaches an element, and again at its first write. All loans end when the call does,
 * or when the host runs the program's code for it. Only the thread that owns the device is ever here.
 *
 * <p>Arrays with one handle share a loan. Arrays that only overlap cannot, so if one is written they are lent
 * in turns, unless the device uses both wholly in their files.
 */
public final class ArrayLoans {
    /** The words of a loan's terms. src/jni/loans.c writes them. */
    public static final int BYTES = 0;
    public static final int STORED_BYTES = 1;
    public static final int IS_SWAPPED = 2;
    public static final int BLOCK_BYTES = 3;
    public static final int IS_IN_FILES = 4;
    public static final int RUNS = 5;

    /** The words of each run of elements that the device has. Runs are in order. */
    public static final int RUN_FIRST = 0;
    public static final int RUN_END = 1;
    public static final int RUN_ADDRESS = 2;
    public static final int RUN_WORDS = 3;

    private static final Map<Integer, ArrayLoans> BY_DEVICE = new ConcurrentHashMap<>();

    private final int device;
    private final Map<ArrayHandle, ArrayLoan> loans = new IdentityHashMap<>();

    private ArrayLoans(int device) {
        this.device = device;
    }

    public static ArrayLoans of(int device) {
        if (!BY_DEVICE.containsKey(device)) {
            BY_DEVICE.put(device, new ArrayLoans(device));
        }
        return BY_DEVICE.get(device);
    }

    /**
     * Gives the terms of a new loan; or no words, if the array shares that of {@link #firstBorrower}; or
     * null, if the device's loans must end first.
     */
    public long[] lend(ResidentArray array, boolean writes) {
        ArrayHandle handle = array.openHandle();
        ArrayLoan earlier = loans.get(handle);
        if (earlier != null && (earlier.writes() || !writes) && earlier.borrower() != array) {
            earlier.share();
            return new long[0];
        }
        if (earlier != null && (earlier.isShared() || earlier.writes() || earlier.borrower() != array)) {
            return null;
        }
        ArrayLoan loan = new ArrayLoan(array, device, writes);
        if (conflicts(loan)) {
            loan.end();
            return null;
        }
        loans.put(handle, loan);
        if (earlier != null) {
            earlier.end();
        }
        return loan.terms();
    }

    private boolean conflicts(ArrayLoan loan) {
        for (ArrayLoan other : loans.values()) {
            if (other.conflictsWith(loan)) {
                return true;
            }
        }
        return false;
    }

    public ResidentArray firstBorrower(ResidentArray array) {
        return loans.get(array.handle()).borrower();
    }

    /**
     * Copies a block to a buffer of the device, once it has taken the changes in the block that was there.
     */
    public void fetch(ResidentArray array, long first, int count, long address) {
        loans.get(array.handle()).fetch(first, count, address);
    }

    /** Throws what a write of a value that does not fit throws. */
    public static void refuseValue(ResidentArray array, long position, long bits) {
        array.openHandle().set(position, bits);
    }

    /** Ends all, and then throws the first failure. The library calls it. */
    static void endAll(int device) {
        Map<ArrayHandle, ArrayLoan> loans = of(device).loans;
        RuntimeException first = null;
        try {
            for (ArrayLoan loan : loans.values()) {
                try {
                    loan.end();
                } catch (RuntimeException failure) {
                    first = first == null ? failure : first;
                }
            }
        } finally {
            loans.clear();
        }
        if (first != null) {
            throw first;
        }
    }
}
