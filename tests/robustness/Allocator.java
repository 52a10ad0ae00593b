/** Controls allocator.c, which is in this folder's copy of Situ's library. */
final class Allocator {
    private Allocator() {}

    /** The next allocation from a place that has not failed yet fails. */
    static native void failNextNewPlace();

    /** Stops that, and gives the number of allocations that have failed. */
    static native int failures();

    static native long heldBytes();
}
