import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** What generated programs call on either side to make values and to sum them up. */
public final class Values {
    private Values() {}

    static IntSupplier constant(int value) {
        return () -> value;
    }

    static <T> Supplier<T> capture(T item) {
        return () -> item;
    }

    /** Includes those that `==` gets wrong when it looks for a change. */
    static double real(int seed) {
        return seed % 8 == 0 ? -0.0 : seed % 16 == 1 ? Double.NaN : seed / 4.0;
    }

    static int digestAll(int start, Object... values) {
        int digest = start;
        for (Object value : values) {
            digest = digest * 31 + digest(value);
        }
        return digest;
    }

    /** A hash of all that the value reaches, which depends on no identity hash. */
    static int digest(Object value) {
        Object content = contentOf(value);
        if (content != value) {
            return digest(content);
        } else if (value instanceof Object[] array) {
            return digestAll(1, array);
        } else if (value instanceof Iterable<?> elements) {
            return digestElements(elements);
        } else if (value instanceof Node node) {
            return node.digest();
        } else if (value instanceof Number number) {
            return Long.hashCode(number.longValue()) + Double.hashCode(number.doubleValue());
        } else if (value instanceof CharSequence) {
            return value.toString().hashCode();
        }
        return Arrays.deepHashCode(new Object[] {value});
    }

    private static int digestElements(Iterable<?> elements) {
        int digest = 1;
        for (Object element : elements) {
            digest = digest * 31 + digest(element);
        }
        return digest;
    }

    /** What a holder holds; anything else is its own content. */
    private static Object contentOf(Object value) {
        if (value instanceof Optional<?> optional) {
            return optional.get();
        } else if (value instanceof Wrapper<?> wrapper) {
            return wrapper.item();
        } else if (value instanceof Slot<?> slot) {
            return slot.item;
        } else if (value instanceof Supplier<?> supplier) {
            return supplier.get();
        } else if (value instanceof IntSupplier supplier) {
            return supplier.getAsInt();
        } else if (value instanceof AtomicReference<?> reference) {
            return reference.get();
        } else if (value instanceof Map<?, ?> map) {
            return map.values();
        }
        return value;
    }
}
