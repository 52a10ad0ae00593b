package situ.internal;

import java.lang.reflect.Modifier;
import java.nio.Buffer;
import situ.SituException;

/**
 * Which of the JDK's types a proxy can have. A proxy of a JDK object is of a generated class, so it is an
 * instance only of the types that such a class can extend or implement.
 */
public final class ProxyTypes {
    private ProxyTypes() {}

    /** The JDK reaches into a buffer by raw address, which no guard sees. */
    public static boolean isExtensible(Class<?> type) {
        return !Buffer.class.isAssignableFrom(type) && Modifier.isPublic(type.getModifiers())
                && !Modifier.isFinal(type.getModifiers()) && !type.isSealed()
                && type.getModule().isExported(type.getPackageName());
    }

    public static boolean isGenerated(Class<?> type) {
        return type.getName().contains(GeneratedNames.PROXY_INFIX);
    }

    public static SituException noInstance(Class<?> type) {
        return new SituException("a proxy cannot be a " + type.getName()
                + ", because that class is final or private; use the object through one of its interfaces");
    }
}
