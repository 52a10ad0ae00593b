package situ.internal;

/** Lets an object keep its identity hash when it comes from a device. */
final class Identities {
    private Identities() {}

    /** Where HotSpot keeps the identity hash in an object's first word, which differs between versions. */
    private static final class Header {
        static final long HASH_MASK = Integer.MAX_VALUE;
        static final int HASH_SHIFT = findShift();

        private static int findShift() {
            Object probe = new Object();
            int hash = System.identityHashCode(probe);
            long word = RawObjects.UNSAFE.getLong(probe, 0);
            int shift = 0;
            while (shift < Long.SIZE && (word >>> shift & HASH_MASK) != hash) {
                shift++;
            }
            return shift;
        }
    }

    /**
     * Gives a new object, which no other thread has seen, the identity hash that it has on its device. A hash
     * table that holds it then works on both sides.
     */
    static void giveHash(Object object, int hash) {
        if (Header.HASH_SHIFT == Long.SIZE) {
            return;
        }
        long word = RawObjects.UNSAFE.getLong(object, 0);
        boolean isPlain = (word & 0b111) == 1 && (word >>> Header.HASH_SHIFT & Header.HASH_MASK) == 0;
        if (isPlain) {
            RawObjects.UNSAFE.compareAndSetLong(object, 0, word, word | (long) hash << Header.HASH_SHIFT);
        }
    }
}
