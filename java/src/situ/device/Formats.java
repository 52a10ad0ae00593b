package situ.device;

import java.util.Locale;

/**
 * Substitutes for Host.format in a general loop, which may format a label in each iteration. They do the
 * common specifiers themselves, in English, and leave all else to the host, errors too.
 *
 * <p>Java rounds the shortest decimal form of a double, half up. That form is a tie just when the tie's own
 * nearest double is the value, so one exact division decides.
 */
final class Formats {
    private static final String FLAGS = "-0+,";
    private static final int LEFT = 1;
    private static final int ZEROS = 2;
    private static final int PLUS = 4;
    private static final int GROUPED = 8;
    private static final int NONE = -1;
    private static final int MOST_WIDTH = 9999;
    private static final int MOST_DECIMALS = 12;
    private static final int DEFAULT_DECIMALS = 6;
    private static final int GROUP_DIGITS = 3;

    /** Below it, a tie has fewer digits than a double tells apart. */
    private static final double MOST_UNITS = 1e13;

    private final String pattern;
    private final StringBuilder text = new StringBuilder();
    private int next;
    private int flags;
    private int width;
    private int precision;

    private Formats(String pattern) {
        this.pattern = pattern;
    }

    static String format(String format, Object[] arguments) {
        return format(Locale.getDefault(Locale.Category.FORMAT), format, arguments);
    }

    static String format(Locale locale, String format, Object[] arguments) {
        Formats own = new Formats(format);
        return format != null && arguments != null && isPlain(locale) && own.addAll(arguments)
                ? own.text.toString()
                : Host.formatItself(locale, format, arguments);
    }

    private static boolean isPlain(Locale locale) {
        return locale == null || locale == Locale.ROOT || locale.equals(Locale.US)
                || locale.equals(Locale.ENGLISH) || locale.equals(Locale.UK);
    }

    private char peek() {
        return next < pattern.length() ? pattern.charAt(next) : 0;
    }

    private int readNumber() {
        int number = NONE;
        for (; peek() >= '0' && peek() <= '9' && number <= MOST_WIDTH; next++) {
            number = 10 * Math.max(number, 0) + peek() - '0';
        }
        return number;
    }

    /** Up to the conversion. */
    private boolean readSpecifier() {
        flags = 0;
        for (int flag; (flag = FLAGS.indexOf(peek())) >= 0; next++) {
            if ((flags & 1 << flag) != 0) {
                return false;
            }
            flags |= 1 << flag;
        }
        width = readNumber();
        boolean hasPoint = peek() == '.';
        next += hasPoint ? 1 : 0;
        precision = hasPoint ? readNumber() : NONE;
        int padding = flags & (LEFT | ZEROS);
        return hasPoint == (precision != NONE) && padding != (LEFT | ZEROS)
                && (padding == 0 || width != NONE);
    }

    private boolean addAll(Object[] arguments) {
        for (int used = 0; next < pattern.length();) {
            char letter = pattern.charAt(next++);
            if (letter != '%') {
                text.append(letter);
            } else if (peek() == '%' || peek() == 'n') {
                text.append(pattern.charAt(next++) == '%' ? '%' : '\n');
            } else if (used == arguments.length || !readSpecifier() || !add(peek(), arguments[used++])) {
                return false;
            } else {
                next++;
            }
        }
        return true;
    }

    private boolean add(char conversion, Object value) {
        boolean isWhole = value instanceof Integer || value instanceof Long;
        if (conversion == 'f' && (value instanceof Double || value instanceof Float)) {
            return addFraction(((Number) value).doubleValue());
        } else if (precision != NONE) {
            return false;
        } else if (conversion == 'd' && (isWhole || value instanceof Short || value instanceof Byte)) {
            long number = ((Number) value).longValue();
            addNumber(number < 0, Long.toString(number).substring(number < 0 ? 1 : 0), "");
        } else if (conversion == 'x' && isWhole && (flags & (PLUS | GROUPED)) == 0) {
            addNumber(false,
                    Long.toHexString(
                            ((Number) value).longValue() & (value instanceof Long ? -1 : 0xffffffffL)),
                    "");
        } else if ((conversion == 's' || conversion == 'c' && value instanceof Character) && flags <= LEFT) {
            addPadded(String.valueOf(value));
        } else {
            return false;
        }
        return true;
    }

    private boolean addFraction(double value) {
        int decimals = precision == NONE ? DEFAULT_DECIMALS : precision;
        long scale = 1;
        for (int i = 0; i < decimals && i < MOST_DECIMALS; i++) {
            scale *= 10;
        }
        double size = Math.abs(value);
        if (decimals > MOST_DECIMALS || !(size * scale < MOST_UNITS)) {
            return false;
        }
        long below = (long) (size * scale);
        long units = size >= (below + 0.5) / scale ? below + 1 : below;
        addNumber(Double.doubleToRawLongBits(value) < 0, Long.toString(units / scale),
                decimals == 0 ? "" : ".".concat(Long.toString(scale + units % scale).substring(1)));
        return true;
    }

    private void addNumber(boolean isNegative, String digits, String fraction) {
        StringBuilder number = new StringBuilder(isNegative ? "-" : (flags & PLUS) != 0 ? "+" : "");
        int signLength = number.length();
        for (int i = 0; i < digits.length(); i++) {
            if ((flags & GROUPED) != 0 && i > 0 && (digits.length() - i) % GROUP_DIGITS == 0) {
                number.append(',');
            }
            number.append(digits.charAt(i));
        }
        number.append(fraction);
        while ((flags & ZEROS) != 0 && number.length() < width) {
            number.insert(signLength, '0');
        }
        addPadded(number.toString());
    }

    private void addPadded(String part) {
        text.append((flags & LEFT) != 0 ? part : "");
        for (int i = part.length(); i < width; i++) {
            text.append(' ');
        }
        text.append((flags & LEFT) != 0 ? "" : part);
    }
}
