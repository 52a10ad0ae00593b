package situ.internal;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.objectweb.asm.Type;
import situ.SituException;

/**
 * A method, field or lambda that rewritten code names by number. The agent registers a site for each guard
 * that it writes, and puts the {@link #id} into the bytecode.
 *
 * <p>The class in question may still be loading then, so a site starts with names alone. The first proxy that
 * reaches it links it: the site finds the class, asks the library for its own {@link #number} of the member,
 * and keeps the answers. Sites are never removed, but hold their class loaders weakly.
 */
public final class Site {
    /** Where a static method runs, until the program or what is shared changes. */
    private record Home(boolean isHost, Effects effects, int version) {}

    private static Site[] sites = new Site[1024];
    private static int count;

    private final int id;
    private final WeakReference<ClassLoader> loader;
    private final String owner;
    private final String name;
    private final String descriptor;
    private final boolean isOfJdk;

    /** The library's number; 0 until it is known. Two threads may both ask, and get the same. */
    private int number;

    private String key;
    private volatile long fieldOffset;
    private volatile Effects effects;
    private volatile Boolean isConstantField;
    private volatile Place place;
    private volatile Home home;
    private volatile boolean hasFailedOnDevice;

    private Site(ClassLoader loader, String owner, String name, String descriptor) {
        this.id = count;
        this.loader = new WeakReference<>(loader);
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
        this.isOfJdk = owner.startsWith("java/");
    }

    public static synchronized Site register(
            ClassLoader loader, String owner, String name, String descriptor) {
        if (count == sites.length) {
            sites = Arrays.copyOf(sites, 2 * count);
        }
        sites[count] = new Site(loader, owner, name, descriptor);
        return sites[count++];
    }

    /** Takes the lock only if this thread does not see the site yet. */
    public static Site get(int id) {
        Site[] known = sites;
        if (id < known.length && known[id] != null) {
            return known[id];
        }
        synchronized (Site.class) {
            return sites[id];
        }
    }

    public int id() {
        return id;
    }

    public String name() {
        return name;
    }

    public String descriptor() {
        return descriptor;
    }

    /** It stands for all methods of this name and descriptor. */
    public String key() {
        if (key == null) {
            key = name.concat(descriptor);
        }
        return key;
    }

    public boolean takesArray() {
        return descriptor.lastIndexOf('[', descriptor.indexOf(')')) > 0;
    }

    /** Whether a parameter may be more than a value or an array, such as a record that holds arrays. */
    public boolean takesObject() {
        return Arrays.stream(Type.getArgumentTypes(descriptor.replace("[", ""))).anyMatch(Jvm::mayBeProxy);
    }

    public long fieldOffset() {
        if (fieldOffset == 0) {
            fieldOffset = RawObjects.offset(owner(), name);
        }
        return fieldOffset;
    }

    /** Whether no queued call can change what a read of this field gives, so that the queue may wait. */
    public boolean isConstantField() {
        if (isConstantField == null) {
            Field field = RawObjects.field(owner(), name);
            isConstantField = Modifier.isFinal(field.getModifiers()) && !mayCrossWithArray(field.getType());
        }
        return isConstantField;
    }

    public Effects effects() {
        if (effects == null || !effects.isCurrent()) {
            effects = Effects.of(new Effects.Question(owner(), name, descriptor));
        }
        return effects;
    }

    public Class<?> owner() {
        return load(owner);
    }

    public boolean isOfJdk() {
        return isOfJdk;
    }

    public boolean returnsVoid() {
        return descriptor.charAt(descriptor.length() - 1) == 'V' && !name.equals("<init>");
    }

    /** For a field. */
    public Place place() {
        if (place == null) {
            Field field = RawObjects.field(owner(), name);
            place = new Place(field.getDeclaringClass(), name, descriptor, false);
        }
        return place;
    }

    /** For a static method. */
    public boolean needsHost() {
        Home known = home;
        int version = SharedClasses.version();
        if (known == null || !known.effects.isCurrent() || known.version != version) {
            Effects code = known != null && known.effects.isCurrent()
                    ? known.effects
                    : Placement.effectsOfStaticMethod(owner(), name, descriptor);
            known = new Home(needsHost(code), code, version);
            home = known;
        }
        return known.isHost || hasFailedOnDevice;
    }

    /**
     * A device could not finish a static method, as when its stack is too small. True if the method has no
     * effects, and so can run again, and from now on, on the host.
     */
    public boolean retreatsAfter(Throwable failure) {
        if (effects().firstEffect() != null) {
            return false;
        }
        hasFailedOnDevice = true;
        Session.warnOnce(this + " runs on the host from now on, since on a device it met " + failure);
        return true;
    }

    /** A result cannot return if it is declared as a class of the JDK that is no value and has no proxies. */
    private boolean needsHost(Effects code) {
        Type result = Type.getReturnType(descriptor);
        if (!Jvm.mayBeProxy(result) || Jvm.isApplication(result.getInternalName())) {
            return Placement.keepsStaticMethod(code, false);
        }
        Class<?> type = load(result.getInternalName());
        boolean isValue = type.isEnum() || type.getName().startsWith("java.util.Optional");
        return !isValue && !ProxyTypes.isExtensible(type) || Placement.keepsStaticMethod(code, !isValue);
    }

    /** The number of the method or field for {@link Native}. */
    public int number() {
        if (number == 0) {
            number = descriptor.charAt(0) == '(' ? Native.member(Session.id(), owner(), name, descriptor)
                                                 : Native.field(Session.id(), owner(), name, descriptor);
        }
        return number;
    }

    /** Gives back a result or a field's value, unless it is a proxy that lacks the declared class. */
    public Object checked(Object value) {
        if (value != null && value.getClass().isSynthetic() && ProxyTypes.isGenerated(value.getClass())) {
            String declared = descriptor.substring(descriptor.indexOf(')') + 1);
            Class<?> type =
                    declared.equals("V") ? Object.class : load(Type.getType(declared).getInternalName());
            if (!type.isInstance(value)) {
                throw new SituException(this + ": " + ProxyTypes.noInstance(type).getMessage());
            }
        }
        return value;
    }

    @Override
    public String toString() {
        return owner.replace('/', '.') + "." + name;
    }

    /** An array is read with its elements, which may change. */
    private static boolean mayCrossWithArray(Class<?> type) {
        if (type.isInterface()) {
            return !Collection.class.isAssignableFrom(type) && !Map.class.isAssignableFrom(type);
        }
        return type.isArray() || Record.class.isAssignableFrom(type) || Throwable.class.isAssignableFrom(type)
                || type == Optional.class || type == Object.class;
    }

    private Class<?> load(String className) {
        try {
            return Class.forName(className.replace('/', '.'), false, loader.get());
        } catch (ClassNotFoundException failure) {
            throw new SituException(this + " needs the missing class " + className, failure);
        }
    }
}
