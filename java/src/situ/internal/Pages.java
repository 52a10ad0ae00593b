package situ.internal;

import java.util.Arrays;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import situ.SituException;

/**
 * The hit path of an array's cache: copies, on the Java heap, of stretches that the library's cache holds.
 *
 * <p>A page is a long[]: its tag, its hits, the hits already reported, then its elements. It never changes
 * its tag, so a reader needs no lock, and one that races with an eviction still reads that very element. The
 * static methods are for readers, whose element size is a constant; the others need the array's lock.
 */
final class Pages {
    private static final Unsafe UNSAFE = RawObjects.UNSAFE;
    private static final long WORDS_BASE = layoutConstant("ARRAY_LONG_BASE_OFFSET");
    private static final long SLOTS_BASE = layoutConstant("ARRAY_OBJECT_BASE_OFFSET");
    private static final long SLOT_BYTES = layoutConstant("ARRAY_OBJECT_INDEX_SCALE");

    private static final int PAGE_BYTES = 2048;
    private static final int SLOTS = 4096;

    private static final int TAG = 0;
    private static final int HITS = 1;
    private static final int REPORTED = 2;
    private static final int HEADER_WORDS = 3;

    /** A tag is the page's number, with this bit if the array ends inside the page. */
    private static final long PARTIAL = Long.MIN_VALUE;

    private static final long[] ABSENT = {-1};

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
        candidates = new long[(int) Math.min(number(length, elementBytes) + 1, SLOTS)];
        Arrays.fill(candidates, -1);
    }

    long[][] slots() {
        return slots;
    }

    /** The only page that may hold the position, which may be any number. */
    @ForceInline
    static Object at(long[][] slots, long position, int bytes) {
        return UNSAFE.getReference(slots, SLOTS_BASE + (number(position, bytes) & (SLOTS - 1)) * SLOT_BYTES);
    }

    /** For a position inside the array. */
    @ForceInline
    static boolean holds(Object page, long position, int bytes) {
        return (word(page, TAG) & ~PARTIAL) == number(position, bytes);
    }

    /** For any position: true only for one inside the array, which saves a check of the bounds. */
    @ForceInline
    static boolean holdsInFull(Object page, long position, int bytes) {
        return word(page, TAG) == number(position, bytes);
    }

    /** Counts a hit. Threads that read one page at the same moment may count too few. */
    @ForceInline
    static long read(Object page, long position, int bytes) {
        UNSAFE.putLong(page, WORDS_BASE + HITS * Long.BYTES, word(page, HITS) + 1);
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
        Object page = at(slots, position, elementBytes);
        if (!holds(page, position, elementBytes)) {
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
        long number = number(position, elementBytes);
        int slot = (int) (number % SLOTS);
        if (candidates[slot] != number) {
            candidates[slot] = number;
            return;
        }
        if (spare == null) {
            spare = new long[HEADER_WORDS + PAGE_BYTES / Long.BYTES];
        }
        int full = PAGE_BYTES / elementBytes;
        int count = (int) Math.min(full, length - number * full);
        if (NativeArrays.peek(array, number * full, count, spare, HEADER_WORDS)) {
            spare[TAG] = count == full ? number : number | PARTIAL;
            replace(slot, spare);
            spare = null;
            isEmpty = false;
        }
    }

    void forget(long first, long count) {
        long from = number(first, elementBytes);
        long pages = Math.min(number(first + count, elementBytes) - from + 1, candidates.length);
        for (long i = 0; !isEmpty && i < pages; i++) {
            replace((int) ((from + i) % SLOTS), ABSENT);
        }
        isEmpty |= pages == candidates.length;
    }

    /** The hits since the last call. */
    long takeHits() {
        for (int i = 0; !isEmpty && i < candidates.length; i++) {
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
    private static long number(long position, int bytes) {
        return position
                >>> (Integer.numberOfTrailingZeros(PAGE_BYTES) - Integer.numberOfTrailingZeros(bytes));
    }

    @ForceInline
    private static long word(Object page, int index) {
        return UNSAFE.getLong(page, WORDS_BASE + index * Long.BYTES);
    }

    @ForceInline
    private static long offset(long position, int bytes) {
        return WORDS_BASE + HEADER_WORDS * Long.BYTES + (position & (PAGE_BYTES / bytes - 1)) * bytes;
    }

    private static long[][] emptySlots() {
        long[][] empty = new long[SLOTS][];
        Arrays.fill(empty, ABSENT);
        return empty;
    }

    /** By reflection, since the types of these constants differ between JDKs. */
    private static long layoutConstant(String name) {
        try {
            return Unsafe.class.getField(name).getLong(null);
        } catch (ReflectiveOperationException failure) {
            throw new SituException("this JVM does not tell how it lays out arrays", failure);
        }
    }
}
