package situ.internal.array;

import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * The pages of one array: the hit path of the array's cache. A page's number, modulo the count of slots,
 * gives the only slot that may hold it, and an empty slot holds {@link Page#ABSENT}, so a look-up has no test
 * for null. A page is copied from the library's cache on the second miss in a row that it causes in its slot,
 * so scattered reads copy few.
 *
 * <p>Any thread may look in the slots. These methods need the array's lock, and a page's writes are sent
 * before it goes.
 */
final class Pages {
    private static final int MOST_SLOTS = 4096;

    /** Slots in which nothing is ever found, under any mask. */
    static final long[][] NONE = emptySlots(MOST_SLOTS);

    private final long[][] slots;
    private final long length;
    private final int elementBytes;

    /** For each slot in use, the page that last missed there. It takes the slot if it is the next too. */
    private final int[] candidates;

    private long[] spare;
    private boolean isEmpty = true;
    private long unreportedHits;

    Pages(long length, int elementBytes) {
        this.length = length;
        this.elementBytes = elementBytes;
        candidates = new int[(int) Math.min(Page.number(length, elementBytes) + 1, MOST_SLOTS)];
        slots = emptySlots(Integer.highestOneBit(2 * candidates.length - 1));
        Arrays.fill(candidates, -1);
    }

    long[][] slots() {
        return slots;
    }

    int slotsInUse() {
        return candidates.length;
    }

    int slot(long position) {
        return (int) Page.slot(slots.length - 1, position, elementBytes);
    }

    long length() {
        return length;
    }

    long[] at(long position) {
        return slots[slot(position)];
    }

    /** Follows a read that the library served. Gives a page that deserves the position's slot, or null. */
    long[] missed(long array, long position) {
        long number = Page.number(position, elementBytes);
        int slot = slot(position);
        if (candidates[slot] != (int) number) {
            candidates[slot] = (int) number;
            return null;
        }
        long[] page = spare != null ? spare : Page.forReading();
        int full = Page.capacity(elementBytes);
        int count = (int) Math.min(full, length - number * full);
        if (!NativeArrays.peek(array, number * full, count, page, Page.ELEMENTS)) {
            spare = page;
            return null;
        }
        spare = null;
        Page.name(page, number, count < full);
        return page;
    }

    void replace(int slot, long[] page) {
        unreportedHits += Page.takeHits(slots[slot]);
        VarHandle.releaseFence();
        slots[slot] = page;
        isEmpty = false;
    }

    void forget(long first, long count) {
        long from = Page.number(first, elementBytes);
        long pages = Math.min(Page.number(first + count, elementBytes) - from + 1, candidates.length);
        for (long i = 0; !isEmpty && i < pages; i++) {
            replace((int) ((from + i) % slots.length), Page.ABSENT);
        }
        isEmpty |= pages == candidates.length;
    }

    /** The hits since the last call. */
    long takeHits() {
        long hits = unreportedHits;
        for (int i = 0; !isEmpty && i < candidates.length; i++) {
            hits += Page.takeHits(slots[i]);
        }
        unreportedHits = 0;
        return hits;
    }

    private static long[][] emptySlots(int count) {
        long[][] empty = new long[count][];
        Arrays.fill(empty, Page.ABSENT);
        return empty;
    }
}
