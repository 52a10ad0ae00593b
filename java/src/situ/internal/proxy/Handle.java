package situ.internal.proxy;

import situ.internal.GeneratedNames;

/** Names the remote object of a proxy. Every application object has a field for one, null on the host. */
public final class Handle {
    public static final String FIELD = GeneratedNames.MEMBER_PREFIX + "handle";
    public static final String DESCRIPTOR = "Lsitu/internal/proxy/Handle;";

    private final long bits;

    /** For the proxy of a stream, once it has been called. */
    HostStreams.Pipeline pipeline;

    Handle(long bits) {
        this.bits = bits;
    }

    /** The handle as {@link Native} takes it. */
    public long bits() {
        return bits;
    }

    /** The device and the reference, without the class. */
    long address() {
        return addressOf((int) bits);
    }

    /** For another object of the same device. */
    long addressOf(int reference) {
        return (long) device() << Integer.SIZE | Integer.toUnsignedLong(reference);
    }

    public int device() {
        return (char) (bits >>> Integer.SIZE);
    }
}
