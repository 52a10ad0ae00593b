package situ.internal.proxy;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.BaseStream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import situ.SituException;
import situ.internal.GeneratedNames;
import situ.internal.Jvm;
import situ.internal.ProxyTypes;
import situ.internal.Site;

/**
 * Chooses the class of a proxy, on which no method may run with the proxy's empty fields.
 *
 * <p>An application class is its own proxy class, since the agent has given it guards and a handle field. If
 * it inherits state from the JDK, or was loaded before the agent and lacks that field, it gets a generated
 * subclass. That holds the handle if need be, and overrides each of the JDK's methods to send the call to the
 * device.
 *
 * <p>A class of the JDK gets such a subclass too, which costs the host's own objects nothing. If the class is
 * private, the proxy has only its interfaces and its nearest public ancestor: the iterator of a remote
 * ArrayList is just an Iterator. Where that would lose a type that a program can name, as with StringBuilder,
 * the proxy is of the class itself. What no subclass overrides is left to {@link JdkGuards}.
 */
final class ProxyClasses {
    private static final String PACKAGE = "situ.proxy.";
    private static final AtomicInteger COUNT = new AtomicInteger();

    private ProxyClasses() {}

    static Class<?> of(Class<?> type) {
        Class<?> ancestor = type;
        while (Jvm.isApplication(ancestor)) {
            Jvm.requireGuards(ancestor);
            ancestor = ancestor.getSuperclass();
        }
        if (ancestor == type) {
            return ofJdkClass(type);
        }
        boolean hasHandle = Jvm.hasHandleField(Type.getInternalName(type));
        if (holdsState(ancestor)) {
            JdkGuards.installAsBase(ancestor);
        } else if (hasHandle) {
            return type;
        }
        // Reflection cannot tell whether the agent has left a nested class final.
        try {
            return generate(Type.getInternalName(type), type, List.of(), type);
        } catch (IncompatibleClassChangeError | VerifyError failure) {
            String cause = hasHandle
                    ? "Situ cannot override the methods that it inherits from " + ancestor.getName()
                    : "it is final, and another agent loaded it before Situ's started; put Situ's agent first";
            throw new SituException("cannot make a proxy of " + type.getName() + ": " + cause, failure);
        }
    }

    private static Class<?> ofJdkClass(Class<?> type) {
        Set<Class<?>> interfaces = new LinkedHashSet<>();
        Class<?> base = type;
        while (!ProxyTypes.isExtensible(base)) {
            collectInterfaces(base.getInterfaces(), interfaces);
            base = base.getSuperclass();
        }
        if (losesPublicType(type, base) || knowsEqualsByClass(type, base)) {
            JdkGuards.installAsExact(type);
            return type;
        }
        JdkGuards.installAsBase(base);
        return generate((PACKAGE + type.getName()).replace('.', '/'), base, List.copyOf(interfaces), null);
    }

    /** Whether the class has a public type that no subclass of the base can have. */
    private static boolean losesPublicType(Class<?> type, Class<?> base) {
        if (type == null || type.isAssignableFrom(base)) {
            return false;
        }
        boolean loses = ProxyTypes.isPublic(type) && !ProxyTypes.isExtensible(type);
        for (Class<?> implemented : type.getInterfaces()) {
            loses |= losesPublicType(implemented, base);
        }
        return loses || losesPublicType(type.getSuperclass(), base);
    }

    /** The equals of a private class of the host would not take a subclass of the base for one of its own. */
    private static boolean knowsEqualsByClass(Class<?> type, Class<?> base) {
        try {
            Class<?> owner = type.getMethod("equals", Object.class).getDeclaringClass();
            return !owner.isAssignableFrom(base) && !ProxyTypes.isEqualByInterface(type);
        } catch (NoSuchMethodException impossible) {
            return false;
        }
    }

    private static void collectInterfaces(Class<?>[] candidates, Set<Class<?>> usable) {
        for (Class<?> candidate : candidates) {
            if (ProxyTypes.isExtensible(candidate)) {
                usable.add(candidate);
            } else {
                collectInterfaces(candidate.getInterfaces(), usable);
            }
        }
    }

    private static boolean holdsState(Class<?> jdkClass) {
        return jdkClass != Object.class && jdkClass != Record.class && jdkClass != Number.class;
    }

    /** The class is defined in the package of the neighbour, or by a loader of its own if that is null. */
    private static Class<?> generate(
            String stem, Class<?> base, List<Class<?>> interfaces, Class<?> neighbour) {
        String name = stem + GeneratedNames.PROXY_INFIX + COUNT.incrementAndGet();
        String[] interfaceNames = new String[interfaces.size() + 1];
        interfaceNames[interfaces.size()] = Type.getInternalName(RealClass.Generated.class);
        for (int i = 0; i < interfaces.size(); i++) {
            interfaceNames[i] = Type.getInternalName(interfaces.get(i));
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC, name, null,
                Type.getInternalName(base), interfaceNames);
        if (!Jvm.hasHandleField(Type.getInternalName(base))) {
            Stubs.declareHandle(writer);
        }
        for (Method method : unguardedMethods(base, interfaces)) {
            override(writer, name, method);
        }
        return define(writer.toByteArray(), neighbour);
    }

    private static List<Method> unguardedMethods(Class<?> base, List<Class<?>> interfaces) {
        List<Method> all = new ArrayList<>(List.of(base.getMethods()));
        for (Class<?> type : interfaces) {
            all.addAll(List.of(type.getMethods()));
        }
        Map<String, Method> methods = new LinkedHashMap<>();
        for (Method method : all) {
            Class<?> owner = method.getDeclaringClass();
            if ((method.getModifiers() & (Modifier.STATIC | Modifier.FINAL)) == 0
                    && (owner.isInterface() || !Jvm.isApplication(owner))) {
                methods.putIfAbsent(method.getName() + Type.getMethodDescriptor(method), method);
            }
        }
        return List.copyOf(methods.values());
    }

    private static void override(ClassWriter writer, String proxyName, Method method) {
        String descriptor = Type.getMethodDescriptor(method);
        Class<?> owner = method.getDeclaringClass();
        Site site = Site.register(
                owner.getClassLoader(), Type.getInternalName(owner), method.getName(), descriptor);
        GeneratorAdapter code = new GeneratorAdapter(
                writer.visitMethod(Opcodes.ACC_PUBLIC, method.getName(), descriptor, null, null),
                Opcodes.ACC_PUBLIC, method.getName(), descriptor);
        code.visitCode();
        Stubs.forwardJdk(code, proxyName, site,
                BaseStream.class.isAssignableFrom(owner) || owner == AutoCloseable.class);
        code.endMethod();
    }

    private static Class<?> define(byte[] bytes, Class<?> neighbour) {
        if (neighbour == null) {
            return new ClassLoader(ClassLoader.getPlatformClassLoader()) {
                Class<?> define() {
                    return defineClass(null, bytes, 0, bytes.length);
                }
            }.define();
        }
        try {
            return MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup()).defineClass(bytes);
        } catch (IllegalAccessException failure) {
            throw new SituException(
                    "cannot make a proxy of " + neighbour.getName() + ": " + failure, failure);
        }
    }
}
