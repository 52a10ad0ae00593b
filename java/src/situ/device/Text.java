package situ.device;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.DecimalFormatSymbols;
import java.util.Calendar;
import java.util.Date;
import java.util.Formattable;
import java.util.Locale;
import situ.SituException;

/** Substitutes that turn objects into text on the device, before the host prints or formats it. */
final class Text {
    private static final String DEFAULT_LOCALE = "";

    private Text() {}

    record BigNumber(String digits, boolean integral) {}

    /** Stands for an object that stays on the device. */
    record Shown(String text) {
        @Override
        public String toString() {
            return text;
        }
    }

    private static Object portable(Object value) {
        if (value == null || value instanceof String || value instanceof Integer || value instanceof Long
                || value instanceof Double || value instanceof Float || value instanceof Short
                || value instanceof Byte || value instanceof Character || value instanceof Boolean) {
            return value;
        }
        if (value instanceof BigInteger || value instanceof BigDecimal) {
            return new BigNumber(value.toString(), value instanceof BigInteger);
        }
        if (value instanceof Formattable || value instanceof Date || value instanceof Calendar) {
            throw new SituException("a device cannot format a " + value.getClass().getName());
        }
        return new Shown(value.toString());
    }

    private static String formatOnHost(String languageTag, String format, Object[] arguments) {
        Object[] values = arguments == null ? null : new Object[arguments.length];
        for (int i = 0; values != null && i < values.length; i++) {
            values[i] = portable(arguments[i]);
        }
        return Host.format(languageTag, format, values);
    }

    static final class OfString {
        static String format(String format, Object[] arguments) {
            return formatOnHost(DEFAULT_LOCALE, format, arguments);
        }

        static String format(Locale locale, String format, Object[] arguments) {
            return formatOnHost(locale == null ? null : locale.toLanguageTag(), format, arguments);
        }

        static String formatted(String self, Object[] arguments) {
            return format(self, arguments);
        }
    }

    static final class OfDecimalFormatSymbols {
        static DecimalFormatSymbols getInstance(Locale locale) {
            return Host.decimalSymbols(locale.toLanguageTag());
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
