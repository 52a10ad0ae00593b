package situ.internal.array;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a file says about an array besides its elements, as Java values. */
final class Descriptions {
    private Descriptions() {}

    /** In the file's order. */
    static Map<String, Object> attributes(long array) {
        Object[] parts = NativeArrays.attributes(array);
        Map<String, Object> all = new LinkedHashMap<>();
        for (int i = 0; i < parts.length; i += 3) {
            long[] form = (long[]) parts[i + 1];
            List<?> values = parts[i + 2] instanceof long[] bits
                    ? numbers((char) form[1], (int) form[2], bits)
                    : texts((Object[]) parts[i + 2]);
            all.put(text(parts[i]), form[0] != 0 ? List.copyOf(values) : values.get(0));
        }
        return Collections.unmodifiableMap(all);
    }

    /** A dimension with no name gets the one that xarray would give it. */
    static List<String> dimensionNames(long array, int rank, boolean isReshaped) {
        List<String> given = isReshaped ? List.of() : texts(NativeArrays.dimensionNames(array));
        List<String> names = new ArrayList<>();
        for (int i = 0; i < rank; i++) {
            names.add(i < given.size() && !given.get(i).isEmpty() ? given.get(i) : "dim_" + i);
        }
        return List.copyOf(names);
    }

    private static String text(Object bytes) {
        return new String((byte[]) bytes, StandardCharsets.UTF_8);
    }

    private static List<String> texts(Object[] all) {
        List<String> texts = new ArrayList<>();
        for (Object bytes : all) {
            texts.add(text(bytes));
        }
        return texts;
    }

    private static List<Object> numbers(char kind, int bytes, long[] all) {
        List<Object> numbers = new ArrayList<>();
        for (long bits : all) {
            numbers.add(number(kind, bytes, bits));
        }
        return numbers;
    }

    /** The kind is NumPy's letter. An unsigned number takes the next wider class. */
    private static Object number(char kind, int bytes, long bits) {
        if (kind == 'b') {
            return bits != 0;
        } else if (kind == 'f' && bytes == Float.BYTES) {
            return Float.intBitsToFloat((int) bits);
        } else if (kind == 'f') {
            return Double.longBitsToDouble(bits);
        } else if (kind == 'u' && bits < 0) {
            return new BigInteger(Long.toUnsignedString(bits));
        }
        return switch (kind == 'u' ? 2 * bytes : bytes) {
            case Byte.BYTES -> Byte.valueOf((byte) bits);
            case Short.BYTES -> Short.valueOf((short) bits);
            case Integer.BYTES -> Integer.valueOf((int) bits);
            default -> Long.valueOf(bits);
        };
    }
}
