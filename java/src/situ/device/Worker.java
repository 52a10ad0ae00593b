package situ.device;

/** The services of a worker, which vm/cpu/loop.h describes. */
final class Worker {
    private Worker() {}

    /** A word of a resident array's vm_array_view. The compiler has its own code for it. */
    static native long word(Object array, int number);

    /** The vm_array_forms that the loop's arrays may have. It is a constant in compiled code. */
    static native int forms();

    /** These compare without signs, in one instruction. */
    static native boolean isBelow(int one, int other);

    static native boolean isBelow(long one, long other);

    /** Ends the run. The result lets a caller say `throw`. */
    static native Error stop(int ending, int view, long position);

    static native void copyRun(int view, long first, Object values, int bytes, boolean writes);

    /** True if the host will close that view's array when it is next called. */
    static native boolean closeLater(int view);
}
