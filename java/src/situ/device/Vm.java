package situ.device;

/** The in-memory JVM's services, which vm/natives.h describes. */
final class Vm {
    /** Where an array's elements start. */
    static final int ELEMENTS = 8;

    private Vm() {}

    static native Class<?> classOf(Object object);

    static native Class<?> componentOf(Class<?> type);

    static native boolean isSubtype(Class<?> type, Class<?> ancestor);

    static native int identityHash(Object object);

    static native Object copy(Object object);

    static native int length(Object object);

    static native Object newArray(Class<?> component, int length);

    static native boolean copyElements(Object source, int from, Object target, int to, int count);

    static native long load(Object object, int offset, int bytes);

    static native void store(Object object, int offset, int bytes, long bits);

    static native Object loadReference(Object object, int offset);

    static native void storeReference(Object object, int offset, Object value);

    static native long addressOf(Object object);

    static native long peek(long address, int bytes);

    static native void poke(long address, int bytes, long bits);

    static native void loadRun(Object array, long offset, long to, long sizeBytes);

    static native void storeRun(Object array, long offset, long from, long sizeBytes);

    static native long[] backtrace();

    static native void collect();
}
