package situ.internal.proxy;

import situ.internal.GeneratedNames;

/** Names the remote object of a proxy. Every application object has a field for one, null on the host. */
public final class Handle {
    public static final String FIELD = GeneratedNames.MEMBER_PREFIX + "handle";
    public static final String DESCRIPTOR = "Lsitu/internal/proxy/Handle;";

    private final long bits;

    Handle(long bits) {
        this.bits = bits;
    }

    /** The handle as {@link Native} takes it. */
    public long bits() {
        return bits;
    }

    public int device() {
        return (char) (bits >>> Integer.SIZE);
    }
}
