import harness.Check;
import java.lang.reflect.Method;
import java.util.Locale;
import java.util.Random;

/**
 * What workers format by themselves is what the JDK gives, for random specifiers and for values near ties.
 */
public final class FormatsAgree {
    private static final int TRIALS = 50_000;
    private static final Random RANDOM = new Random(1);

    private FormatsAgree() {}

    private static <T> T oneOf(T[] choices) {
        return choices[RANDOM.nextInt(choices.length)];
    }

    private static double fraction() {
        double decimal = (RANDOM.nextLong() >> 16 + RANDOM.nextInt(48)) / Math.pow(10, RANDOM.nextInt(12));
        return oneOf(new Double[] {decimal, decimal, Math.nextUp(decimal), Math.nextDown(decimal), -0.0,
                RANDOM.nextInt(9999) / 64.0, Double.longBitsToDouble(RANDOM.nextLong())});
    }

    private static Object value(char conversion) {
        long whole = RANDOM.nextLong() >> RANDOM.nextInt(64);
        Object[] fractions = {fraction(), (float) fraction()};
        Object[] wholes = {whole, (int) whole, (short) whole, (byte) whole, Long.MIN_VALUE};
        Object[] all = {oneOf(fractions), oneOf(wholes), "text", 'c', true, null};
        return oneOf(RANDOM.nextInt(9) == 0 || conversion == 's' || conversion == 'c' ? all
                        : conversion == 'f'                                           ? fractions
                                                                                      : wholes);
    }

    private static String specifier(char conversion) {
        String[] flags = {"", "", "", "", "", "-", "0", "+", ",", " "};
        String precision = conversion == 'f' ? "." + RANDOM.nextInt(14) : "";
        return "a%" + oneOf(flags) + oneOf(flags) + oneOf(new String[] {"", "1", "7", "24", "99999999999"})
                + oneOf(new String[] {precision, precision, precision, precision, "", ".", ".2"}) + conversion
                + oneOf(new String[] {"", "", "", "", "%%", "%n", "%", "%s"});
    }

    private static String outcome(Method method, Object... arguments) {
        try {
            return (String) method.invoke(null, arguments);
        } catch (ReflectiveOperationException failure) {
            return failure.getCause().toString();
        }
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Class<?>[] parameters = {Locale.class, String.class, Object[].class};
        Method own = Class.forName("situ.device.Formats").getDeclaredMethod("format", parameters);
        own.setAccessible(true);
        Method jdk = String.class.getMethod("format", parameters);
        Locale[] locales = {null, Locale.ROOT, Locale.US, Locale.UK, Locale.ENGLISH, Locale.GERMANY};
        for (int trial = 0; trial < TRIALS; trial++) {
            char conversion = "ffffddxsc".charAt(RANDOM.nextInt(9));
            Object[] call = {oneOf(locales), specifier(conversion), new Object[] {value(conversion)}};
            Check.equal(call[1] + outcome(jdk, call), call[1] + outcome(own, call));
        }
    }
}
