package situ.device;

import java.lang.reflect.ParameterizedType;
import java.text.DecimalFormatSymbols;
import java.util.Arrays;
import java.util.Locale;

/** A device's call of any of these runs on the host. */
final class Host {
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

    static DecimalFormatSymbols decimalSymbols(String languageTag) {
        return DecimalFormatSymbols.getInstance(Locale.forLanguageTag(languageTag));
    }

    static String format(String format, Object[] arguments) {
        return String.format(format, arguments);
    }

    static String format(String languageTag, String format, Object[] arguments) {
        return String.format(Locale.forLanguageTag(languageTag), format, arguments);
    }
}
