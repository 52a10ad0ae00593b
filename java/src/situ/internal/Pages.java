package situ.internal;

import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * The pages of one array, each in the slot that its number gives: the hit path of the array's cache. Any
 * thread may look in the slots. These methods need the array's lock, and a page's writes are sent before it
 * goes.
 */
final class Pages {
    /** Slots in which nothing is ever found. */
    static final long[][] NONE = emptySlots();

    private final long[][] slots = emptySlots();
    private final long length;
    private final int elementBytes;

    /** For each slot in use, the page that last missed there. It takes the slot if it is the next too. */
    private final long[] candidates;

    private long[] spare;
    private boolean isEmpty = true;
    private long unreportedHits;

    Pages(long length, int elementBytes) {
        this.length = length;
        this.elementBytes = elementBytes;
        candidates = new long[(int) Math.min(Page.number(length, elementBytes) + 1, Page.SLOTS)];
        Arrays.fill(candidates, -1);
    }

    long[][] slots() {
        return slots;
    }

    int slotsInUse() {
        return candidates.length;
    }

    long[] at(long position) {
        return slots[Page.slot(position, elementBytes)];
    }

    /** Follows a read that the library served. Gives a page that deserves the position's slot, or null. */
    long[] missed(long array, long position) {
        long number = Page.number(position, elementBytes);
        int slot = Page.slot(position, elementBytes);
        if (candidates[slot] != number) {
            candidates[slot] = number;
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
            replace((int) ((from + i) % Page.SLOTS), Page.ABSENT);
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

    private static long[][] emptySlots() {
        long[][] empty = new long[Page.SLOTS][];
        Arrays.fill(empty, Page.ABSENT);
        return empty;
    }
}
