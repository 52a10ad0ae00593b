package library;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** The JDK's strings, boxes, numbers and classes. */
public class TextAndNumbers {
    private static final double[] DOUBLES = {0.0, -0.0, 0.1, -1.5, 2, 1e7, 1e-3, 2e23, Math.PI,
            Double.MIN_VALUE, 3 * Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE, Double.NaN,
            Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, 0.9999999999999999, 3.9999999999999996};

    public String stringsInBothEncodings() {
        StringJoiner out = new StringJoiner("|");
        for (String text :
                new String[] {" Hello, w\u00f6rld, hello ", "\u0416uk, \ud83d\ude00 \u20ac, hello"}) {
            out.add(text.trim().replace('l', 'L').replace("he", "\u0416"))
                    .add(text.substring(2, 9).repeat(2));
            out.add(text.indexOf("hello") + " " + text.lastIndexOf(',') + " " + text.hashCode());
            out.add(text.compareTo(" Hello") + " " + text.codePointAt(5) + text.startsWith("uk", 1));
            out.add(String.join("-", text.split(","))).add("" + text.equals(new String(text.toCharArray())));
            out.add(new StringBuilder(text).insert(1, 42).deleteCharAt(0).reverse());
        }
        return out.toString();
    }

    public String caseAndCharsets() {
        String text = "Stra\u00dfe \u0416uk 9";
        byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
        return text.toUpperCase() + text.toLowerCase(Locale.ROOT)
                + text.equalsIgnoreCase("STRA\u00dfE \u0436UK 9") + Character.isLetter(text.charAt(7))
                + Arrays.toString(encoded) + new String(encoded, StandardCharsets.UTF_8)
                + new StringBuffer("abc".getBytes().length).append(1);
    }

    public String internedStringsAreTheLiterals() {
        String built = new StringBuilder("lite").append("ral").toString();
        String fresh = built + built.length();
        return "" + (built == "literal") + (built.intern() == "literal")
                + (fresh.intern() == (built + 7).intern());
    }

    public String integersPrintAndParse() {
        StringBuilder out = new StringBuilder();
        for (long value : new long[] {0, -1, 127, 128, Integer.MIN_VALUE, Long.MIN_VALUE, Long.MAX_VALUE}) {
            int narrow = (int) value;
            out.append(Long.valueOf(value))
                    .append(Long.toHexString(value))
                    .append(Integer.toString(narrow, 7));
            out.append(Long.parseLong("" + value)).append(Integer.toBinaryString(Integer.reverse(narrow)));
            out.append(Integer.valueOf(narrow) == Integer.valueOf(narrow))
                    .append(Long.divideUnsigned(value, 10));
        }
        return out.append(Boolean.valueOf("TRUE") == Boolean.TRUE).toString();
    }

    public String floatingPointPrintsAndParses() {
        StringBuilder out = new StringBuilder();
        for (double value : DOUBLES) {
            out.append(value).append(' ').append(Float.valueOf((float) value).toString()).append(' ');
            out.append(Double.valueOf(value).equals(Double.parseDouble(Double.toString(value))));
        }
        return out.toString();
    }

    public String mathIsExact() {
        long[] hashes = new long[DOUBLES.length];
        for (int i = 0; i < hashes.length; i++) {
            double value = DOUBLES[i];
            hashes[i] = Arrays.hashCode(new double[] {Math.sqrt(value), Math.floor(value), Math.ceil(value),
                    Math.rint(value), Math.round(value), Math.abs(value), Math.max(value, -0.0),
                    Math.signum(value), Math.ulp(value), Math.sin(value), Math.exp(value), Math.log(value),
                    Math.pow(value, 1.7), Math.atan2(value, 3), Math.hypot(value, 3), StrictMath.cos(value),
                    StrictMath.pow(value, 1.7), Math.pow(value, 2), Math.cbrt(value), Math.tanh(value),
                    Math.log1p(value), Math.asin(value), Math.floorMod((long) value, 7),
                    Math.multiplyHigh((long) value, -77)});
        }
        return Arrays.toString(hashes);
    }

    public String squareRootsRoundCorrectly() {
        long hash = 0;
        long bits = 1;
        for (int i = 0; i < 500; i++) {
            bits = bits * 6364136223846793005L + 1442695040888963407L;
            double root = Math.sqrt(Double.longBitsToDouble(bits >>> (i % 5 == 0 ? 12 + i % 50 : 2)));
            hash = hash * 31 + Double.doubleToLongBits(root);
        }
        return Long.toString(hash);
    }

    public String bigNumbers() {
        BigInteger power = BigInteger.valueOf(-7).pow(61);
        return power + " " + power.mod(BigInteger.valueOf(1_000_003)) + " "
                + new BigDecimal("12.345").multiply(BigDecimal.valueOf(25, 1));
    }

    public String formattingValues() {
        return String.format("%5d|%-6s|%.3f|%x|%c|%b%n", 42, "left", Math.E, -1L, 'c', null)
                + String.format(Locale.GERMANY, "%.1f", 2.25f) + "%03d".formatted(7);
    }

    public String formattingObjects() {
        return String.format("%s|%<h|%12d|%.2f|%tY", List.of(1), BigInteger.TEN.pow(9), 0.125,
                       LocalDate.of(1999, 1, 1))
                + Messages.outcomes(() -> String.format("%d", List.of(1)));
    }

    public String regularExpressions() {
        return Pattern.compile("(\\w+)@(\\d{2,})").matcher("to ann@123, bo@4").replaceAll("$2:$1");
    }

    public String classesDescribeThemselves() {
        StringBuilder out = new StringBuilder();
        for (Object object : new Object[] {"", 1, new int[0], new String[0][], Desugared.Planet.VENUS}) {
            Class<?> type = object.getClass();
            out.append(type)
                    .append(type.getSimpleName())
                    .append(type.isArray())
                    .append(type.getComponentType());
            out.append(type.getSuperclass())
                    .append(type == String.class)
                    .append(Comparable.class.isInstance(object));
            out.append(Object[].class.isAssignableFrom(type)).append('\n');
        }
        return out.toString();
    }
}
