package situ.device;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Formatter;
import java.util.Locale;

/** Substitutes for printing and formatting. Objects become text on the device, where they live. */
final class Text {
    private Text() {}

    /**
     * The host formats strings, numbers and times, which spares compiling Formatter for each message of the
     * JDK.
     */
    static final class OfString {
        private static boolean isTime(Object value) {
            return value instanceof LocalDate || value instanceof LocalTime || value instanceof LocalDateTime
                    || value instanceof ZonedDateTime || value instanceof OffsetDateTime
                    || value instanceof Instant;
        }

        /** A subclass could have code of its own. */
        private static boolean isBigNumber(Object value) {
            return value.getClass() == BigDecimal.class || value.getClass() == BigInteger.class;
        }

        private static boolean areValues(Object[] arguments) {
            for (int i = 0; arguments != null && i < arguments.length; i++) {
                Object value = arguments[i];
                if (!(value == null || value instanceof String || value instanceof Integer
                            || value instanceof Long || value instanceof Double || value instanceof Float
                            || value instanceof Short || value instanceof Byte || value instanceof Character
                            || value instanceof Boolean || isTime(value) || isBigNumber(value))) {
                    return false;
                }
            }
            return true;
        }

        static String format(String format, Object[] arguments) {
            return areValues(arguments) ? Host.format(format, arguments)
                                        : new Formatter().format(format, arguments).toString();
        }

        static String format(Locale locale, String format, Object[] arguments) {
            return areValues(arguments) ? Host.format(locale, format, arguments)
                                        : new Formatter(locale).format(format, arguments).toString();
        }

        static String formatted(String self, Object[] arguments) {
            return format(self, arguments);
        }
    }

    static final class OfPrintStream {
        static void print(PrintStream self, Object value) {
            self.print(String.valueOf(value));
        }

        static void println(PrintStream self, Object value) {
            self.println(String.valueOf(value));
        }

        static PrintStream format(PrintStream self, String format, Object[] arguments) {
            self.print(String.format(format, arguments));
            return self;
        }

        static PrintStream format(PrintStream self, Locale locale, String format, Object[] arguments) {
            self.print(String.format(locale, format, arguments));
            return self;
        }
    }
}
