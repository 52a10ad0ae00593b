package situ.device;

import java.util.Arrays;
import situ.internal.array.ArrayLoans;
import situ.internal.array.ResidentArray;

/**
 * A device's side of the elements that it has borrowed for a call. Those that it has are in <i>runs</i>, and
 * are used where they lie. The others come in <i>blocks</i>, which the host copies into buffers here, and
 * takes back when a buffer is used again or the loan ends. A block's number chooses its buffer.
 */
final class Loan {
    private static final int SLOT_BITS = 9;

    /** A block starts at a multiple of its size, so a walk down a column needs its number scrambled. */
    private static final int SCRAMBLER = 0x9e3779b9;

    final boolean isWritable;
    final int bytes;
    final int storedBytes;
    final boolean isSwapped;

    /** What {@link #find} has found: elements, and the address of the first. */
    long first;
    long count;
    long address;
    boolean isConverted;

    /** The arrays that have these elements. */
    ResidentArray[] users = {};

    private final long[] terms;
    private final long length;
    private final int blockShift;
    private long[][] buffers;
    private long[] numbers;

    Loan(long[] terms, long length, boolean isWritable) {
        this.terms = terms;
        this.length = length;
        this.isWritable = isWritable;
        bytes = (int) terms[ArrayLoans.BYTES];
        storedBytes = (int) terms[ArrayLoans.STORED_BYTES];
        isSwapped = terms[ArrayLoans.IS_SWAPPED] != 0;
        blockShift = Long.numberOfTrailingZeros(terms[ArrayLoans.BLOCK_BYTES] / bytes);
    }

    void addUser(ResidentArray array) {
        ResidentArray[] more = new ResidentArray[users.length + 1];
        System.arraycopy(users, 0, more, 0, users.length);
        more[users.length] = array;
        users = more;
    }

    /** Finds the elements around one. A buffer that was found before may then hold another block. */
    void find(long position) {
        int run = runAfter(position);
        long next = run < terms.length ? terms[run + ArrayLoans.RUN_FIRST] : length;
        if (next <= position) {
            first = next;
            count = terms[run + ArrayLoans.RUN_END] - next;
            address = terms[run + ArrayLoans.RUN_ADDRESS];
            isConverted = isSwapped || storedBytes != bytes;
        } else {
            boolean isFirst = run == ArrayLoans.RUNS;
            findInBlock(position, isFirst ? 0 : terms[run - ArrayLoans.RUN_WORDS + ArrayLoans.RUN_END], next);
        }
    }

    /** Where the first run that ends after the position is among the terms. */
    private int runAfter(long position) {
        int low = 0;
        for (int high = (terms.length - ArrayLoans.RUNS) / ArrayLoans.RUN_WORDS; low < high;) {
            int middle = (low + high) >>> 1;
            if (terms[ArrayLoans.RUNS + middle * ArrayLoans.RUN_WORDS + ArrayLoans.RUN_END] > position) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return ArrayLoans.RUNS + low * ArrayLoans.RUN_WORDS;
    }

    /** A block may reach into the runs on either side, but is not used there. */
    private void findInBlock(long position, long from, long to) {
        long number = position >> blockShift;
        long start = number << blockShift;
        long end = Math.min(start + (1L << blockShift), length);
        int slot = slotOf(number);
        if (buffers[slot] == null) {
            buffers[slot] = new long[(int) (Math.min(1L << blockShift, length) * bytes / Long.BYTES + 1)];
        }
        long buffer = Vm.addressOf(buffers[slot]) + Vm.ELEMENTS;
        if (numbers[slot] != number) {
            count = 0;
            numbers[slot] = -1;
            Lender.fetch(Lender.THIS_DEVICE, users[0], start, (int) (end - start), buffer);
            numbers[slot] = number;
        }
        first = Math.max(start, from);
        count = Math.min(end, to) - first;
        address = buffer + (first - start) * bytes;
        isConverted = false;
    }

    /** The blocks of an array that fits have slots of their own. */
    private int slotOf(long number) {
        if (numbers == null) {
            int slots = (int) Math.min(1 << SLOT_BITS, (length >> blockShift) + 1);
            buffers = new long[slots][];
            numbers = new long[slots];
            Arrays.fill(numbers, -1);
        }
        int turn = (int) (number >> SLOT_BITS) * SCRAMBLER >>> Integer.SIZE - SLOT_BITS;
        return ((int) number + turn) & (1 << SLOT_BITS) - 1;
    }
}
