package situ.device;

import situ.internal.array.ArrayLoans;
import situ.internal.array.ResidentArray;

/**
 * What a call asks the host about resident arrays; {@link ArrayLoans} documents it. These run on the host,
 * which fills in the device's number. Unlike other calls of the host, they leave the device its loans.
 */
final class Lender {
    static final int THIS_DEVICE = 0;

    private Lender() {}

    static long[] borrow(int device, ResidentArray array, boolean writes) {
        return ArrayLoans.of(device).lend(array, writes);
    }

    static ResidentArray firstBorrower(int device, ResidentArray array) {
        return ArrayLoans.of(device).firstBorrower(array);
    }

    static void fetch(int device, ResidentArray array, long first, int count, long address) {
        ArrayLoans.of(device).fetch(array, first, count, address);
    }

    static void refuseValue(int device, ResidentArray array, long position, long bits) {
        ArrayLoans.refuseValue(array, position, bits);
    }
}
