import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import situ.ByteArray;

/**
 * Arrays of any type, filled and stored in each of the ways that a program may meet, and other names for
 * them.
 */
final class Inputs {
    enum Storage { HOST, ALLOCATED, FILE, RAW, SHARDS, BIG_ENDIAN, FORTRAN, UNSIGNED }

    /**
     * PLACES are subscripts of the array itself. A TRAP has starts of Collatz's sequence, then -1 for a stop,
     * and above or below that 0, for which the sequence does not end.
     */
    enum Fill { SMALL, ANY, EDGES, PLACES, SORTED, TRAP_ABOVE, TRAP_BELOW }

    private static final long[] EDGES = {0, 1, -1, Byte.MIN_VALUE, Byte.MAX_VALUE, Short.MIN_VALUE,
            Short.MAX_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE, 1L << 32, (1L << 32) + 1, Long.MIN_VALUE,
            Long.MAX_VALUE};
    private static final double[] REAL_EDGES = {0, -0.0, Double.NaN, Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY, Float.MAX_VALUE, Float.MIN_VALUE, -Double.MAX_VALUE, Double.MIN_VALUE,
            0x1p31, -0x1p63};
    private static final long[] COLLATZ_STARTS = {1, 27, 871, 77031};
    private static final int TRAP_ROWS = 8;
    private static final int HEADER_BYTES = 128;
    private static final String SHARD = "{node}";

    private record Source(Class<?> type, Storage storage, Path path, int[] shape, int shards) {
        Path shard(int number) {
            return Path.of(path.toString().replace(SHARD, String.valueOf(number)));
        }
    }

    private final Data data;
    private final Random random = new Random(2);
    private final Map<Object, Source> sources = new IdentityHashMap<>();

    Inputs(Data data) {
        this.data = data;
    }

    Object make(Class<?> type, Storage storage, Fill fill, int... shape) {
        Object values = Array.newInstance(type, Arrays.stream(shape).reduce(1, Math::multiplyExact));
        for (int i = 0; i < Array.getLength(values); i++) {
            Array.set(values, i, convert(type, next(fill, i, Array.getLength(values), type)));
        }
        if (storage == Storage.HOST) {
            return data.watch(nest(values, 0, shape));
        } else if (storage == Storage.ALLOCATED) {
            Object array = call(type, null, "allocate", int[].class, shape);
            call(type, array, "copyFrom", long.class, 0L, values.getClass(), values);
            return watch(type, array);
        }
        // The other fills have a meaning that cutting them to bytes would lose.
        boolean isNarrowed = storage == Storage.UNSIGNED && fill == Fill.SMALL
                && (type == int.class || type == long.class);
        int shards = storage == Storage.SHARDS ? 1 + random.nextInt(5) : 1;
        Source source = new Source(type, storage, data.file(shards > 1 ? SHARD : ""), shape, shards);
        for (int shard = 0, row = 0; shard < shards; shard++) {
            int rows = shard == shards - 1 ? shape[0] - row : random.nextInt((shape[0] - row) / 2 + 1);
            write(source, shard, isNarrowed ? "|u1" : descriptor(type, storage), values, row, rows);
            row += rows;
        }
        return open(source);
    }

    Object same(Object array) {
        return array;
    }

    Object openAgain(Object array) {
        return sources.containsKey(array) ? open(sources.get(array)) : array;
    }

    Object openLink(Object array) {
        return link(array, false);
    }

    /** Its first shard is its own, and the others are the array's in the opposite order. */
    Object shareShards(Object array) {
        return link(array, true);
    }

    /** All bytes of the array's raw file; if it has none, an array of that length. */
    Object bytesOf(Object array, int length) {
        Source source = sources.get(array);
        if (source == null || source.storage != Storage.RAW) {
            return make(byte.class, Storage.RAW, Fill.SMALL, length);
        }
        return watch(byte.class, ByteArray.openRaw(source.path));
    }

    private Object link(Object array, boolean isPartial) {
        Source old = sources.get(array);
        if (old == null) {
            return array;
        }
        Source source = new Source(
                old.type, old.storage, data.file(old.shards > 1 ? SHARD : ""), old.shape, old.shards);
        try {
            for (int shard = 0; shard < old.shards; shard++) {
                Path target = old.shard(isPartial ? old.shards - 1 - shard : shard).toRealPath();
                if (isPartial && shard == 0 && old.shards > 1) {
                    Files.copy(target, source.shard(shard));
                } else if (random.nextBoolean()) {
                    Files.createLink(source.shard(shard), target);
                } else {
                    Files.createSymbolicLink(source.shard(shard), target);
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return open(source);
    }

    private Object open(Source source) {
        Object array = source.storage == Storage.RAW
                ? call(source.type, null, "openRaw", Path.class, source.path, int[].class, source.shape)
                : call(source.type, null, "open", Path.class, source.path);
        sources.put(array, source);
        return watch(source.type, array);
    }

    private Object watch(Class<?> type, Object array) {
        data.watch(() -> call(type, array, "toArray"), () -> call(type, array, "close"));
        return array;
    }

    private Number next(Fill fill, int index, int length, Class<?> type) {
        boolean isReal = type == float.class || type == double.class;
        int past = (fill == Fill.TRAP_ABOVE ? index : length - 1 - index) - Math.max(2, length * 2 / 5);
        if (fill == Fill.EDGES && random.nextInt(length < 100 ? 3 : 20) == 0) {
            return isReal ? (Number) REAL_EDGES[random.nextInt(REAL_EDGES.length)]
                          : (Number) EDGES[random.nextInt(EDGES.length)];
        }
        return switch (fill) {
            case SMALL ->
                isReal ? (Number) (random.nextInt(-50, 51) / 7.0) : (Number) random.nextInt(-50, 51);
            case ANY ->
                isReal ? (Number) Math.scalb(random.nextGaussian(), random.nextInt(-20, 40))
                       : (Number) random.nextLong();
            case EDGES, PLACES ->
                random.nextInt(Math.min(length, type == byte.class ? Byte.MAX_VALUE : Short.MAX_VALUE));
            case SORTED -> 2 * index + random.nextInt(3);
            case TRAP_ABOVE, TRAP_BELOW ->
                past < 0 ? COLLATZ_STARTS[random.nextInt(COLLATZ_STARTS.length)] : past < TRAP_ROWS ? -1 : 0;
        };
    }

    private static Object convert(Class<?> type, Number value) {
        return switch (type.getName()) {
            case "boolean" -> value.longValue() % 2 == 0;
            case "byte" -> value.byteValue();
            case "short" -> value.shortValue();
            case "char" -> (char) value.intValue();
            case "int" -> value.intValue();
            case "long" -> value.longValue();
            case "float" -> value.floatValue();
            default -> value.doubleValue();
        };
    }

    /** As an array of arrays. */
    private static Object nest(Object values, int first, int... shape) {
        Object array = Array.newInstance(values.getClass().getComponentType(), shape);
        int[] rest = Arrays.copyOfRange(shape, 1, shape.length);
        if (rest.length == 0) {
            System.arraycopy(values, first, array, 0, shape[0]);
        }
        for (int i = 0; rest.length > 0 && i < shape[0]; i++) {
            Array.set(array, i,
                    nest(values, first + i * Arrays.stream(rest).reduce(1, Math::multiplyExact), rest));
        }
        return array;
    }

    private static String descriptor(Class<?> type, Storage storage) {
        Map<Class<?>, String> codes = Map.of(byte.class, "i1", short.class, "i2", int.class, "i4", long.class,
                "i8", float.class, "f4", double.class, "f8");
        return (storage == Storage.BIG_ENDIAN ? ">" : "<") + codes.get(type);
    }

    private static void write(
            Source source, int shard, String descriptor, Object values, int firstRow, int rows) {
        int[] shape = source.shape.clone();
        int rowLength = Arrays.stream(shape).skip(1).reduce(1, Math::multiplyExact);
        shape[0] = rows;
        int headerBytes = source.storage == Storage.RAW ? 0 : HEADER_BYTES;
        ByteBuffer bytes = ByteBuffer.allocate(headerBytes + rows * rowLength * (descriptor.charAt(2) - '0'));
        String header = "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }".formatted(descriptor,
                source.storage == Storage.FORTRAN ? "True" : "False",
                Arrays.stream(shape).mapToObj(size -> size + ",").collect(Collectors.joining()));
        bytes.put("\u0093NUMPY\1\0v\0%-117s\n".formatted(header).getBytes(StandardCharsets.ISO_8859_1), 0,
                headerBytes);
        bytes.order(descriptor.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        for (int i = firstRow * rowLength; i < (firstRow + rows) * rowLength; i++) {
            switch (descriptor.substring(1)) {
                case "i1", "u1" -> bytes.put((byte) Array.getLong(values, i));
                case "i2" -> bytes.putShort(Array.getShort(values, i));
                case "i4" -> bytes.putInt(Array.getInt(values, i));
                case "i8" -> bytes.putLong(Array.getLong(values, i));
                case "f4" -> bytes.putFloat(Array.getFloat(values, i));
                default -> bytes.putDouble(Array.getDouble(values, i));
            }
        }
        try {
            Files.write(source.shard(shard), bytes.array());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Calls a method of the resident array class for that type. Each argument follows its type. */
    private static Object call(Class<?> type, Object array, String name, Object... typesAndArguments) {
        Class<?>[] types = new Class<?>[typesAndArguments.length / 2];
        Object[] arguments = new Object[types.length];
        Arrays.setAll(types, i -> typesAndArguments[2 * i]);
        Arrays.setAll(arguments, i -> typesAndArguments[2 * i + 1]);
        String element = type.getName();
        try {
            return Class
                    .forName("situ." + Character.toUpperCase(element.charAt(0)) + element.substring(1)
                            + "Array")
                    .getMethod(name, types)
                    .invoke(array, arguments);
        } catch (InvocationTargetException failure) {
            throw new IllegalStateException(name + " failed: " + failure.getCause(), failure);
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(failure);
        }
    }
}
