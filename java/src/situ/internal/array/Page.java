package situ.internal.array;

import java.util.Arrays;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import situ.SituException;
import situ.internal.RawObjects;

/**
 * Consecutive elements of a resident array, on the Java heap, as one long[]:
 *
 * <pre>read tag | write tag | hits reported | 4 counts of hits | elements | marks</pre>
 *
 * <p>A tag is the page's number, its place in the array, so one comparison tells whether an access hits. Only
 * a page that was made for writing has a write tag and marks, a byte for each element that says whether it
 * was written.
 *
 * <p>A page never changes its number, so a reader needs no lock, and one that races with an eviction still
 * reads that very element. A page that was made for writing is <i>open</i> until it is <i>sealed</i>, and
 * never opens again. It is sealed before its marked elements are sent to the library; a writer stores first
 * and then checks that it is still open, so no write is lost. A <i>blank</i> page has only what was written
 * to it, and cannot be read. The size of an element is a constant wherever these methods are inlined.
 */
final class Page {
    private static final Unsafe UNSAFE = RawObjects.UNSAFE;
    private static final long WORDS_BASE = layoutConstant("ARRAY_LONG_BASE_OFFSET");
    private static final long SLOTS_BASE = layoutConstant("ARRAY_OBJECT_BASE_OFFSET");
    private static final long SLOT_BYTES = layoutConstant("ARRAY_OBJECT_INDEX_SCALE");

    /** src/jni/CMakeLists.txt reads this line, for the native methods. */
    private static final int BYTES = 2048;

    /** Each tag is the page's number. The top bit says that the array ends in it, or that it is sealed. */
    private static final int READ_TAG = 0;
    private static final int WRITE_TAG = 1;
    private static final long TOP_BIT = Long.MIN_VALUE;
    private static final long NO_TAG = -1;

    /** Neighbours count their hits in different words, so that no read waits for the last one's count. */
    private static final int REPORTED_HITS = 2;
    private static final int HITS = 3;
    private static final int HIT_WORDS = 4;

    static final int ELEMENTS = HITS + HIT_WORDS;
    private static final int MARKS = ELEMENTS + BYTES / Long.BYTES;

    static final long[] ABSENT = withoutTags(ELEMENTS);

    private Page() {}

    @ForceInline
    static long number(long position, int bytes) {
        return position >>> (Integer.numberOfTrailingZeros(BYTES) - Integer.numberOfTrailingZeros(bytes));
    }

    @ForceInline
    static int capacity(int bytes) {
        return BYTES >> Integer.numberOfTrailingZeros(bytes);
    }

    /** The mask is one less than the array's count of slots, which is a power of two. */
    @ForceInline
    static long slot(long slotMask, long position, int bytes) {
        return number(position, bytes) & slotMask;
    }

    /** The only page that may hold the position, which may be any number. */
    @ForceInline
    static Object at(long[][] slots, long slotMask, long position, int bytes) {
        return UNSAFE.getReference(slots, SLOTS_BASE + slot(slotMask, position, bytes) * SLOT_BYTES);
    }

    /** For a position inside the array. */
    @ForceInline
    static boolean holds(Object page, long position, int bytes) {
        return (word(page, READ_TAG) & ~TOP_BIT) == number(position, bytes);
    }

    /** For any position: true only for one inside the array, which saves a check of the bounds. */
    @ForceInline
    static boolean holdsInFull(Object page, long position, int bytes) {
        return word(page, READ_TAG) == number(position, bytes);
    }

    /** For a position inside the array. */
    @ForceInline
    static boolean isOpen(Object page, long position, int bytes) {
        return word(page, WRITE_TAG) == number(position, bytes);
    }

    /** Counts a hit. Threads that read one page at the same moment may count too few. */
    @ForceInline
    static long read(Object page, long position, int bytes) {
        long counter = WORDS_BASE + HITS * Long.BYTES + (position & (HIT_WORDS - 1)) * Long.BYTES;
        UNSAFE.putLong(page, counter, UNSAFE.getLong(page, counter) + 1);
        long offset = offset(position, bytes);
        return switch (bytes) {
            case Byte.BYTES -> UNSAFE.getByte(page, offset);
            case Short.BYTES -> UNSAFE.getShort(page, offset);
            case Integer.BYTES -> UNSAFE.getInt(page, offset);
            default -> UNSAFE.getLong(page, offset);
        };
    }

    @ForceInline
    static void update(Object page, long position, long bits, int bytes) {
        long offset = offset(position, bytes);
        switch (bytes) {
            case Byte.BYTES -> UNSAFE.putByte(page, offset, (byte) bits);
            case Short.BYTES -> UNSAFE.putShort(page, offset, (short) bits);
            case Integer.BYTES -> UNSAFE.putInt(page, offset, (int) bits);
            default -> UNSAFE.putLong(page, offset, bits);
        }
    }

    /** For a page that was found open. Each mark is a byte, so threads that write neighbours lose none. */
    @ForceInline
    static void write(Object page, long position, long bits, int bytes) {
        update(page, position, bits, bytes);
        UNSAFE.putByteRelease(page, markOffset(position, bytes), (byte) 1);
    }

    /** Follows a write. If the page is still open, whoever seals it will see that write. */
    @ForceInline
    static boolean staysOpen(Object page) {
        UNSAFE.fullFence();
        return UNSAFE.getLongVolatile(page, WORDS_BASE + WRITE_TAG * Long.BYTES) >= 0;
    }

    static void seal(long[] page) {
        UNSAFE.putLongVolatile(page, WORDS_BASE + WRITE_TAG * Long.BYTES, page[WRITE_TAG] | TOP_BIT);
    }

    static boolean isWritten(Object page, long position, int bytes) {
        return isOpen(page, position, bytes) && UNSAFE.getByte(page, markOffset(position, bytes)) != 0;
    }

    static boolean isBlank(long[] page) {
        return page[READ_TAG] == NO_TAG;
    }

    /** The position of the first element of a page that was made for writing. */
    static long first(long[] page, int bytes) {
        return (page[WRITE_TAG] & ~TOP_BIT) * capacity(bytes);
    }

    /** It is blank until it has been filled and named. */
    static long[] forReading() {
        return withoutTags(MARKS);
    }

    static void name(long[] page, long number, boolean isPartial) {
        page[READ_TAG] = isPartial ? number | TOP_BIT : number;
    }

    /** An open page, with the elements of the old one if that holds the position. */
    static long[] forWriting(long[] old, long position, int bytes) {
        long[] page = withoutTags(MARKS + capacity(bytes) / Long.BYTES);
        page[WRITE_TAG] = number(position, bytes);
        if (holds(old, position, bytes)) {
            page[READ_TAG] = old[READ_TAG];
            System.arraycopy(old, ELEMENTS, page, ELEMENTS, MARKS - ELEMENTS);
        }
        return page;
    }

    /** The hits since the last call. */
    static long takeHits(long[] page) {
        long hits = -page[REPORTED_HITS];
        for (int i = 0; i < HIT_WORDS; i++) {
            hits += page[HITS + i];
        }
        if (hits <= 0) {
            return 0;
        }
        page[REPORTED_HITS] += hits;
        return hits;
    }

    private static long[] withoutTags(int words) {
        long[] page = new long[words];
        Arrays.fill(page, READ_TAG, WRITE_TAG + 1, NO_TAG);
        return page;
    }

    @ForceInline
    private static long word(Object page, int index) {
        return UNSAFE.getLong(page, WORDS_BASE + index * Long.BYTES);
    }

    @ForceInline
    private static long offset(long position, int bytes) {
        return WORDS_BASE + ELEMENTS * Long.BYTES + (position & (capacity(bytes) - 1)) * bytes;
    }

    @ForceInline
    private static long markOffset(long position, int bytes) {
        return WORDS_BASE + MARKS * Long.BYTES + (position & (capacity(bytes) - 1));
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
