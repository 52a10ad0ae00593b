package situ.internal;

import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Map;
import situ.SituException;

/**
 * Which of the JDK's types a generated proxy class can extend or implement. A proxy has all public types of
 * its object, so for any other of those it is of the object's own class.
 */
public final class ProxyTypes {
    private ProxyTypes() {}

    public static boolean isExtensible(Class<?> type) {
        return isPublic(type) && !Modifier.isFinal(type.getModifiers()) && !type.isSealed()
                && !isKeptToItsPackage(type);
    }

    /** Such a class, like ByteBuffer, has abstract methods that no other package can override. */
    private static boolean isKeptToItsPackage(Class<?> type) {
        if (type.isInterface() || !Modifier.isAbstract(type.getModifiers())) {
            return false;
        }
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if ((constructor.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0) {
                return false;
            }
        }
        return true;
    }

    public static boolean isPublic(Class<?> type) {
        return Modifier.isPublic(type.getModifiers()) && type.getModule().isExported(type.getPackageName());
    }

    /** Whether Java says what equals means for all classes of this kind. */
    public static boolean isEqualByInterface(Class<?> type) {
        return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)
                || Map.Entry.class.isAssignableFrom(type);
    }

    public static boolean isGenerated(Class<?> type) {
        return type.getName().contains(GeneratedNames.PROXY_INFIX);
    }

    public static SituException noInstance(Class<?> type) {
        return new SituException("a proxy cannot be a " + type.getName()
                + ", because that class is private to the JDK; use Situ.fetch on the object that holds it");
    }
}
