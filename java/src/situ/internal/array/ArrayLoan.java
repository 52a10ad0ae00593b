package situ.internal.array;

import java.util.HashMap;
import java.util.Map;
import situ.internal.Session;

/**
 * The host's side of one array's elements that a device has borrowed; situ.device.Loan is the other. Unlike a
 * loop's lease it holds no lock, so other threads and devices go on using the array. The host's writes are
 * completed as it begins. If it writes, the host forgets what it has cached as it ends.
 *
 * <p>The device does not tell what it wrote in a block. So the host keeps each block as it was sent, and
 * writes only the elements that differ, since others may be writing the rest.
 */
final class ArrayLoan {
    /** The values are in an array of integers of the elements' width. */
    private static final class Block {
        final long first;
        final int count;
        final Object values;

        Block(long first, int count, int bytes) {
            this.first = first;
            this.count = count;
            values = switch (bytes) {
                case Byte.BYTES -> new byte[count];
                case Short.BYTES -> new short[count];
                case Integer.BYTES -> new int[count];
                default -> new long[count];
            };
        }

        long bits(int index) {
            if (values instanceof int[] ints) {
                return ints[index];
            } else if (values instanceof long[] longs) {
                return longs[index];
            }
            return values instanceof short[] shorts ? shorts[index] : ((byte[]) values)[index];
        }
    }

    private final long session = Session.id();
    private final ResidentArray borrower;
    private final ArrayHandle handle;
    private final int device;
    private final boolean writes;
    private final long[] terms;
    private final int bytes;

    /** By the address of the device's buffer. */
    private final Map<Long, Block> sent = new HashMap<>();

    private boolean isShared;

    ArrayLoan(ResidentArray borrower, int device, boolean writes) {
        this.borrower = borrower;
        this.device = device;
        this.writes = writes;
        handle = borrower.handle();
        terms = handle.lend(device, writes);
        bytes = (int) terms[ArrayLoans.BYTES];
    }

    ResidentArray borrower() {
        return borrower;
    }

    boolean writes() {
        return writes;
    }

    long[] terms() {
        return terms;
    }

    /** Another array of the same handle uses it too. */
    void share() {
        isShared = true;
    }

    boolean isShared() {
        return isShared;
    }

    /** Whether a device that had both might not see through one what it wrote through the other. */
    boolean conflictsWith(ArrayLoan other) {
        return handle != other.handle && handle.group() == other.handle.group() && (writes || other.writes)
                && !(isWhollyInFiles() && other.isWhollyInFiles());
    }

    private boolean isWhollyInFiles() {
        long count = 0;
        for (int run = ArrayLoans.RUNS; run < terms.length; run += ArrayLoans.RUN_WORDS) {
            count += terms[run + ArrayLoans.RUN_END] - terms[run + ArrayLoans.RUN_FIRST];
        }
        return terms[ArrayLoans.IS_IN_FILES] != 0 && count == borrower.length();
    }

    void fetch(long first, int count, long address) {
        Block old = sent.remove(address);
        if (old != null) {
            takeChanges(old, address);
        }
        Block block = new Block(first, count, bytes);
        handle.read(first, block.values, false);
        NativeArrays.transfer(session, device, address, block.values, count * bytes, true);
        if (writes) {
            sent.put(address, block);
        }
    }

    private void takeChanges(Block old, long address) {
        Block now = new Block(old.first, old.count, bytes);
        NativeArrays.transfer(session, device, address, now.values, now.count * bytes, false);
        for (int i = 0; i < now.count; i++) {
            if (now.bits(i) != old.bits(i)) {
                handle.set(now.first + i, now.bits(i));
            }
        }
    }

    /** Throws if a file that the device used in place has been cut short. */
    void end() {
        try {
            for (Map.Entry<Long, Block> block : sent.entrySet()) {
                takeChanges(block.getValue(), block.getKey());
            }
            if (terms[ArrayLoans.IS_IN_FILES] != 0) {
                NativeArrays.checkFiles(session, device, terms);
            }
        } finally {
            OpenArrays.takeBack(handle, writes);
        }
    }
}
