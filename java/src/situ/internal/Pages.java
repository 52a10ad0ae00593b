package situ.internal;

import java.util.Arrays;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import situ.SituException;

/**
 * The hit path of an array's cache: copies, on the Java heap, of stretches that the library's cache holds.
 *
 * <p>A page is a long[]: its number, its hits, the hits already reported, then its elements. It never changes
 * its number, so a reader needs no lock, and one that races with an eviction still reads that very element.
 * All but the static methods need the array's lock.
 */
final class Pages {
    private static final Unsafe UNSAFE = RawObjects.UNSAFE;
    private static final int SHIFT = 9;
    private static final int ELEMENTS = 1 << SHIFT;
    private static final int MOST_BYTES = 8 << 20;

    private static final int NUMBER = 0;
    private static final int HITS = 1;
    private static final int REPORTED = 2;
    private static final int HEADER_WORDS = 3;
    private static final long BASE = firstElementOffset();
    private static final long[] ABSENT = {-1};

    /** Slots in which nothing is ever found. */
    static final long[][] NONE = {ABSENT};

    private final long[][] slots;
    private final long length;
    private final int elementBytes;

    /** The page that last missed in each slot. It takes the slot if it is also the next to miss there. */
    private final long[] candidates;

    private long[] spare;
    private boolean isEmpty = true;
    private long unreportedHits;

    Pages(long length, int elementBytes) {
        this.length = length;
        this.elementBytes = elementBytes;
        long wanted = Math.min((length >>> SHIFT) + 1, MOST_BYTES / elementBytes / ELEMENTS);
        slots = new long[(int) Long.highestOneBit(2 * wanted - 1)][];
        Arrays.fill(slots, ABSENT);
        candidates = new long[slots.length];
        Arrays.fill(candidates, -1);
    }

    long[][] slots() {
        return slots;
    }

    /** The only page that may hold the position. */
    @ForceInline
    static long[] at(long[][] slots, long position) {
        return slots[slot(slots, position)];
    }

    @ForceInline
    static boolean holds(long[] page, long position) {
        return UNSAFE.getLong(page, BASE + NUMBER * Long.BYTES) == position >>> SHIFT;
    }

    /** Counts a hit. Threads that read one page at the same moment may count too few. */
    @ForceInline
    static long read(long[] page, long position, int bytes) {
        UNSAFE.putLong(page, BASE + HITS * Long.BYTES, UNSAFE.getLong(page, BASE + HITS * Long.BYTES) + 1);
        long offset = offset(position, bytes);
        return switch (bytes) {
            case Byte.BYTES -> UNSAFE.getByte(page, offset);
            case Short.BYTES -> UNSAFE.getShort(page, offset);
            case Integer.BYTES -> UNSAFE.getInt(page, offset);
            default -> UNSAFE.getLong(page, offset);
        };
    }

    /** Follows a write. */
    void update(long position, long bits) {
        long[] page = at(slots, position);
        if (!holds(page, position)) {
            return;
        }
        long offset = offset(position, elementBytes);
        switch (elementBytes) {
            case Byte.BYTES -> UNSAFE.putByte(page, offset, (byte) bits);
            case Short.BYTES -> UNSAFE.putShort(page, offset, (short) bits);
            case Integer.BYTES -> UNSAFE.putInt(page, offset, (int) bits);
            default -> UNSAFE.putLong(page, offset, bits);
        }
    }

    /** Follows a read that the library served. */
    void missed(long array, long position) {
        int slot = slot(slots, position);
        long number = position >>> SHIFT;
        if (candidates[slot] != number) {
            candidates[slot] = number;
            return;
        }
        if (spare == null) {
            spare = new long[HEADER_WORDS + ELEMENTS * elementBytes / Long.BYTES];
        }
        long first = number << SHIFT;
        if (NativeArrays.peek(array, first, (int) Math.min(ELEMENTS, length - first), spare, HEADER_WORDS)) {
            spare[NUMBER] = number;
            replace(slot, spare);
            spare = null;
            isEmpty = false;
        }
    }

    void forget(long first, long count) {
        long pages = Math.min(slots.length, (count >>> SHIFT) + 2);
        for (long i = 0; !isEmpty && i < pages; i++) {
            replace(slot(slots, first + (i << SHIFT)), ABSENT);
        }
        isEmpty |= pages == slots.length;
    }

    /** The hits since the last call. */
    long takeHits() {
        for (int i = 0; !isEmpty && i < slots.length; i++) {
            collectHits(slots[i]);
        }
        long hits = unreportedHits;
        unreportedHits = 0;
        return hits;
    }

    private void replace(int slot, long[] page) {
        collectHits(slots[slot]);
        UNSAFE.storeFence();
        slots[slot] = page;
    }

    private void collectHits(long[] page) {
        long hits = page == ABSENT ? 0 : page[HITS] - page[REPORTED];
        if (hits > 0) {
            unreportedHits += hits;
            page[REPORTED] += hits;
        }
    }

    @ForceInline
    private static int slot(long[][] slots, long position) {
        return (int) (position >>> SHIFT) & (slots.length - 1);
    }

    @ForceInline
    private static long offset(long position, int bytes) {
        return BASE + HEADER_WORDS * Long.BYTES + (position & (ELEMENTS - 1)) * bytes;
    }

    /** By reflection, since the constant's type differs between JDKs. */
    private static long firstElementOffset() {
        try {
            return Unsafe.class.getField("ARRAY_LONG_BASE_OFFSET").getLong(null);
        } catch (ReflectiveOperationException failure) {
            throw new SituException("this JVM does not tell how it lays out arrays", failure);
        }
    }
}
