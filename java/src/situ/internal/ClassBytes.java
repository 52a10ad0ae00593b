package situ.internal;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import situ.SituException;

/**
 * Class files as they were before the agent rewrote them, which is how devices get them. The agent records
 * each application class as it loads, and any other is read from its resource.
 *
 * <p>Another agent may redefine a class later. The JVM can still refuse the new bytes after the agent has
 * seen them, so they are only <i>proposed</i>, and replace the old once the JVM's count of the class's
 * redefinitions has moved. A class that the library has already taken keeps its old code. Devices are then
 * <i>behind</i>, and no loop is offered to them any more.
 */
public final class ClassBytes {
    private static final int MAJOR_VERSION_OFFSET = 6;

    private static final class Entry {
        /** What the agent was given as the class loaded; null if that was before it started. */
        byte[] firstGiven;
        byte[] code;
        boolean isOnDevices;

        /** A redefinition, which counts once the JVM has accepted it. */
        byte[] proposed;
        int redefinitionsBefore;
    }

    /** Its lock also guards the entries. */
    private static final Map<ClassLoader, Map<String, Entry>> RECORDED = new WeakHashMap<>();

    private static volatile boolean areDevicesBehind;
    private static volatile boolean hasSeenRedefinition;

    private ClassBytes() {}

    public static void record(ClassLoader loader, String name, byte[] given, byte[] code) {
        if (entry(loader, name) != null && isDefined(loader, name)) {
            return; // The JVM is about to refuse these bytes, so nothing will verify them.
        }
        LoadedClasses.announce(name);
        add(loader, name, given, code);
    }

    /** For a class that is being retransformed or redefined. Devices cannot replace one that they have. */
    public static void recordChange(Class<?> type, byte[] code) {
        Entry entry = entry(type);
        if (entry == null) {
            add(type.getClassLoader(), Type.getInternalName(type), null, code);
            return;
        }
        synchronized (RECORDED) {
            entry.proposed = null;
            if (Arrays.equals(code, entry.code)) {
                return;
            }
            if (!entry.isOnDevices) {
                hasSeenRedefinition = true;
                entry.proposed = code;
                entry.redefinitionsBefore = RawObjects.redefinitions(type);
                Jvm.advanceGeneration();
                return;
            }
        }
        areDevicesBehind = true;
        Session.warnOnce("another agent changed " + type.getName() + " after devices had loaded it: "
                + "remote calls keep its earlier code, and loops now stay on the host");
    }

    /** What {@link #of} gave is still right while this stays the same. */
    static int revision() {
        return hasSeenRedefinition ? Jvm.generation() : -1;
    }

    /** Null if the agent did not see the class load. */
    public static byte[] firstGiven(Class<?> type) {
        Entry entry = entry(type);
        return entry == null ? null : entry.firstGiven;
    }

    /** Whether a class has changed since devices got it. */
    public static boolean areDevicesBehind() {
        return areDevicesBehind;
    }

    /** As {@link #of}, for the library, which keeps what it gets. */
    static byte[] forDevices(Class<?> type) {
        Entry entry = entry(type);
        synchronized (RECORDED) {
            if (entry != null) {
                entry.isOnDevices = true;
            }
        }
        return of(type);
    }

    /** Null if the class has no file, as with arrays and hidden classes. */
    public static byte[] of(Class<?> type) {
        if (type.isHidden() || type.isArray() || type.isPrimitive()) {
            return null;
        }
        Entry entry = entry(type);
        String name = Type.getInternalName(type);
        return entry != null ? entry.code : read(type.getResourceAsStream("/" + name + ".class"), name);
    }

    /** The file that the loader would define the name from, without loading it; null if it shows none. */
    public static byte[] find(ClassLoader loader, String name) {
        Entry entry = entry(loader, name);
        if (entry != null) {
            return entry.code;
        }
        return loader == null ? null : read(loader.getResourceAsStream(name + ".class"), name);
    }

    /** Without lines and frames. A class that has no file gives a node with no members. */
    public static ClassNode parse(Class<?> type) {
        ClassNode node = new ClassNode();
        byte[] bytes = of(type);
        if (bytes != null) {
            reader(bytes).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        }
        return node;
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

    private static void add(ClassLoader loader, String name, byte[] given, byte[] code) {
        Entry entry = new Entry();
        entry.firstGiven = given;
        entry.code = code;
        synchronized (RECORDED) {
            Map<String, Entry> classes = RECORDED.get(loader);
            if (classes == null) {
                classes = new HashMap<>();
                RECORDED.put(loader, classes);
            }
            classes.put(name, entry);
        }
        Jvm.advanceGeneration();
    }

    private static Entry entry(Class<?> type) {
        synchronized (RECORDED) {
            Entry entry = entry(type.getClassLoader(), Type.getInternalName(type));
            if (entry != null && entry.proposed != null && !entry.isOnDevices
                    && RawObjects.redefinitions(type) != entry.redefinitionsBefore) {
                entry.code = entry.proposed;
                entry.proposed = null;
            }
            return entry;
        }
    }

    private static Entry entry(ClassLoader loader, String name) {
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
