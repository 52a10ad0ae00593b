package situ.internal;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import situ.SituException;

/** Finishes, for the library, what comes from a device. */
public final class DeviceResults {
    /** Only a refusal pays for it. */
    private static final class Frames {
        /** A frame in a message. The group is its class. */
        static final Pattern PATTERN = Pattern.compile("([^\\s(]+)\\.[^\\s.(]+\\([^\\s():]+:\\d+\\)");
    }

    private DeviceResults() {}

    /** The device's frames, then those of the code that called it. */
    static StackTraceElement[] trace(StackTraceElement[] deviceFrames) {
        Stream<StackTraceElement> callers =
                Arrays.stream(new Throwable().getStackTrace()).dropWhile(DeviceResults::isOnTheWayOut);
        return Stream.concat(Arrays.stream(deviceFrames), callers).toArray(StackTraceElement[] ::new);
    }

    /** Situ's own frames, and the guard of the called method. */
    static boolean isOnTheWayOut(StackTraceElement frame) {
        return frame.getClassName().startsWith(GeneratedNames.INTERNAL_PACKAGES)
                || frame.getClassName().contains(GeneratedNames.PROXY_INFIX)
                || frame.getMethodName().startsWith(GeneratedNames.MEMBER_PREFIX)
                || frame.getLineNumber() == GeneratedNames.GUARD_LINE;
    }

    /** The line of the program that is using a device, perhaps through a proxy's method of that name. */
    public static String caller(String proxyMethod) {
        return Arrays.stream(new Throwable().getStackTrace())
                .dropWhile(frame
                        -> frame.getClassName().startsWith("situ.")
                                || frame.getMethodName().startsWith(GeneratedNames.MEMBER_PREFIX)
                                || frame.getMethodName().equals(proxyMethod))
                .map(frame
                        -> frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName()
                                + ":" + frame.getLineNumber() + ")")
                .findFirst()
                .orElse("a call");
    }

    /** The line of the program that has come into Situ, perhaps through the JDK. */
    public static String caller() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (!isOnTheWayOut(frame) && Jvm.isApplication(frame.getClassName().replace('.', '/'))) {
                String line = frame.getLineNumber() < 0 ? "" : ":" + frame.getLineNumber();
                return frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName() + line
                        + ")";
            }
        }
        return "a call";
    }

    /** Adds the line of {@link #caller} to a refusal that names no line of the program. */
    public static SituException withCaller(SituException refusal) {
        String message = String.valueOf(refusal.getMessage());
        for (Matcher frame = Frames.PATTERN.matcher(message); frame.find();) {
            if (Jvm.isApplication(frame.group(1).replace('.', '/'))) {
                return refusal;
            }
        }
        SituException placed = new SituException(caller() + ": " + message, refusal.getCause());
        placed.setStackTrace(refusal.getStackTrace());
        return placed;
    }

    /** The line of the program that is inside Situ.map or Situ.batch. */
    public static StackTraceElement callerOfSitu() {
        return Arrays.stream(new Throwable().getStackTrace())
                .dropWhile(frame -> !frame.getClassName().equals("situ.Situ"))
                .skip(1)
                .findFirst()
                .orElseThrow();
    }

    /** Throws any exception, checked or not. The result lets a caller say `throw`. */
    @SuppressWarnings("unchecked")
    public static <T extends Throwable> RuntimeException rethrow(Throwable failure) throws T {
        throw (T) failure;
    }

    /** HotSpot's message for a failed cast. */
    public static String castMessage(Class<?> actual, Class<?> wanted) {
        String places = actual.getModule() == wanted.getModule()
                ? actual.getName() + " and " + wanted.getName() + " are in " + placeOf(wanted)
                : actual.getName() + " is in " + placeOf(actual) + "; " + wanted.getName() + " is in "
                        + placeOf(wanted);
        return "class " + actual.getName() + " cannot be cast to class " + wanted.getName() + " (" + places
                + ")";
    }

    private static String placeOf(Class<?> type) {
        Module module = type.getModule();
        return (module.isNamed() ? "module " + module.getName() : "unnamed module") + " of loader "
                + nameOf(type.getClassLoader());
    }

    private static String nameOf(ClassLoader loader) {
        if (loader == null) {
            return "'bootstrap'";
        }
        String type = loader.getClass().getName();
        String name = loader.getName() != null ? "'" + loader.getName() + "'" : type;
        boolean builtIn = type.startsWith("jdk.internal.loader.ClassLoaders$");
        return builtIn ? name : name + " @" + Integer.toHexString(System.identityHashCode(loader));
    }

    /** For the first part that Native.fetchParts gives. */
    public static List<Object> copies(Object numbering) {
        return numbering == null ? List.of() : ((Numbering) numbering).all();
    }

    /**
     * A fetched object has a new identity hash, so the JDK's tables that hold it as a key are built again.
     */
    static void rehash(Numbering fetched) {
        List<Object> objects = fetched.all();
        // Inner tables come later, and the hash of a key may depend on them.
        for (int i = objects.size() - 1; i >= 0; i--) {
            Object object = objects.get(i);
            if (object instanceof HashMap || object instanceof Hashtable || object instanceof IdentityHashMap
                    || object instanceof ConcurrentHashMap) {
                rehash((Map<?, ?>) object);
            }
        }
    }

    private static <K, V> void rehash(Map<K, V> map) {
        if (map.keySet().stream().allMatch(map::containsKey)) {
            return;
        }
        List<Map.Entry<K, V>> entries = new ArrayList<>();
        map.forEach((key, value) -> entries.add(new AbstractMap.SimpleEntry<>(key, value)));
        map.clear();
        entries.forEach(entry -> map.put(entry.getKey(), entry.getValue()));
    }
}
