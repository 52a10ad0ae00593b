package situ.internal;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import situ.SituException;

/** Class files as they were before the agent rewrote them. */
public final class ClassBytes {
    private static final int MAJOR_VERSION_OFFSET = 6;

    private static final Map<ClassLoader, Map<String, byte[]>> RECORDED = new WeakHashMap<>();

    private ClassBytes() {}

    public static void record(ClassLoader loader, String name, byte[] bytes) {
        if (recorded(loader, name) != null && isDefined(loader, name)) {
            return; // The JVM is about to refuse these bytes, so nothing will verify them.
        }
        synchronized (RECORDED) {
            Map<String, byte[]> classes = RECORDED.get(loader);
            if (classes == null) {
                classes = new HashMap<>();
                RECORDED.put(loader, classes);
            }
            classes.put(name, bytes);
        }
        Jvm.advanceGeneration();
    }

    /** Null if the class has no file, as with arrays and hidden classes. The library calls this. */
    public static byte[] of(Class<?> type) {
        if (type.isHidden() || type.isArray() || type.isPrimitive()) {
            return null;
        }
        String name = type.getName().replace('.', '/');
        byte[] bytes = recorded(type.getClassLoader(), name);
        return bytes != null ? bytes : read(type.getResourceAsStream("/" + name + ".class"), name);
    }

    /** The file that the loader would define the name from, without loading it; null if it shows none. */
    public static byte[] find(ClassLoader loader, String name) {
        byte[] bytes = recorded(loader, name);
        return bytes != null || loader == null ? bytes
                                               : read(loader.getResourceAsStream(name + ".class"), name);
    }

    /** ASM refuses versions newer than itself, although the format has not changed since Java 17. */
    public static ClassReader reader(byte[] bytes) {
        if (bytes[MAJOR_VERSION_OFFSET + 1] <= Opcodes.V17) {
            return new ClassReader(bytes);
        }
        byte[] masked = bytes.clone();
        masked[MAJOR_VERSION_OFFSET + 1] = Opcodes.V17;
        return new ClassReader(masked);
    }

    /** Undoes, in a rewritten class, what {@link #reader} did to the version. */
    public static byte[] withVersionOf(byte[] original, byte[] rewritten) {
        System.arraycopy(original, MAJOR_VERSION_OFFSET, rewritten, MAJOR_VERSION_OFFSET, Short.BYTES);
        return rewritten;
    }

    private static boolean isDefined(ClassLoader loader, String name) {
        for (Class<?> type : Jvm.instrumentation().getInitiatedClasses(loader)) {
            if (type.getName().equals(name.replace('/', '.'))) {
                return true;
            }
        }
        return false;
    }

    private static byte[] recorded(ClassLoader loader, String name) {
        synchronized (RECORDED) {
            return RECORDED.getOrDefault(loader, Map.of()).get(name);
        }
    }

    private static byte[] read(InputStream stream, String name) {
        try (stream) {
            return stream == null ? null : stream.readAllBytes();
        } catch (IOException failure) {
            throw new SituException("cannot read the class file of " + name + ": " + failure, failure);
        }
    }
}
