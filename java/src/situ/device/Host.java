package situ.device;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.nio.ByteOrder;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import jdk.internal.misc.Unsafe;

/** A device's call of any of these runs on the host. */
final class Host {
    private static final Map<List<Object>, DateTimeFormatter> FORMATTERS = new ConcurrentHashMap<>();

    private Host() {}

    static Class<?> componentOf(Class<?> type) {
        return type.getComponentType();
    }

    static double pow(double base, double exponent) {
        return Math.pow(base, exponent);
    }

    static boolean comparesItself(Class<?> type) {
        return Arrays.stream(type.getGenericInterfaces())
                .anyMatch(parent
                        -> parent instanceof ParameterizedType generic
                                && generic.getRawType() == Comparable.class
                                && generic.getActualTypeArguments()[0] == type);
    }

    /** The exception gets its frames as it crosses. */
    static StackTraceElement[] stackTraceOf(Throwable thrown) {
        return thrown.getStackTrace();
    }

    static String format(String format, Object[] arguments) {
        return String.format(format, arguments);
    }

    static String format(Locale locale, String format, Object[] arguments) {
        return String.format(locale, format, arguments);
    }

    /** For workers, which have substitutes for the two above. */
    static String formatItself(Locale locale, String format, Object[] arguments) {
        return String.format(locale, format, arguments);
    }

    static DateTimeFormatter formatter(String pattern, Locale locale) {
        return FORMATTERS.computeIfAbsent(
                Arrays.asList(pattern, locale), key -> DateTimeFormatter.ofPattern(pattern, locale));
    }

    static ZoneOffset zoneOffset(int seconds) {
        return ZoneOffset.ofTotalSeconds(seconds);
    }

    /** For an array that a general loop has opened. */
    static void close(AutoCloseable array) throws Exception {
        array.close();
    }

    static long randomSeed() {
        return ThreadLocalRandom.current().nextLong();
    }

    static Object threadValue(ThreadLocal<Object> variable) {
        return variable.get();
    }

    static void setThreadValue(ThreadLocal<Object> variable, Object value) {
        variable.set(value);
    }

    static void removeThreadValue(ThreadLocal<Object> variable) {
        variable.remove();
    }

    /** Any call of the host that is not known to be harmless ends the device's loans of resident arrays. */
    static void endLoans() {}

    static Variable variableOf(VarHandle handle) {
        return Variable.of(handle);
    }

    /** What a handle throws for this index, which depends on the JDK's version. */
    static IndexOutOfBoundsException outOfBounds(boolean isView, int index, int length) {
        String message = "Index " + index + " out of bounds for length " + length;
        try {
            if (isView) {
                MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN).get(new byte[0], 0);
            }
        } catch (IndexOutOfBoundsException sample) {
            if (!(sample instanceof ArrayIndexOutOfBoundsException)) {
                return new IndexOutOfBoundsException(message);
            }
        }
        return new ArrayIndexOutOfBoundsException(message);
    }

    /** The name of the class's own instance field that HotSpot has at this offset, or null. */
    static String fieldAt(Class<?> owner, long offset) {
        for (Field field : owner.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())
                    && Unsafe.getUnsafe().objectFieldOffset(field) == offset) {
                return field.getName();
            }
        }
        return null;
    }

    /** Where a device has that instance field. src/runtime/requests/host_call.c answers. */
    static native int fieldOffset(Class<?> type, String name);
}
