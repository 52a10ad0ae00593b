package situ;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the oracle's arrays hold. Files are mapped, so that it is the operating system that makes all views of
 * one agree. A created array stays in memory. Exceptions have the messages of Situ's allocated arrays.
 */
final class Elements {
    private static final int HEADER_BYTES = 128;
    private static final Pattern HEADER =
            Pattern.compile("'descr': '(.)(.)(.)', 'fortran_order': (\\w+), 'shape': \\((.*)\\)");

    static final Map<Path, Elements> OPENED = new ConcurrentHashMap<>();
    static final Map<Path, Elements> CREATED = new ConcurrentHashMap<>();

    String className;
    private final List<ByteBuffer> shards = new ArrayList<>();
    private int[] shape;
    private int size;
    private boolean isUnsigned;
    private boolean isFortranOrder;

    static Elements allocate(int size, int... shape) {
        Elements elements = new Elements();
        elements.size = size;
        elements.shape = shape.clone();
        elements.shards.add(ByteBuffer.allocate(elements.length() * size));
        return elements;
    }

    static Elements create(Path file, int size, int... shape) {
        Elements elements = allocate(size, shape);
        CREATED.put(file, elements);
        return elements;
    }

    static Elements openRaw(Path file, int size, int... shape) {
        Elements elements = new Elements();
        elements.size = size;
        elements.shards.add(map(file).order(ByteOrder.LITTLE_ENDIAN));
        elements.shape = shape.length > 0 ? shape.clone() : new int[] {elements.shards.get(0).limit() / size};
        OPENED.put(file, elements);
        return elements;
    }

    static Elements open(Path path) {
        if (CREATED.containsKey(path)) {
            return CREATED.get(path);
        }
        Elements elements = new Elements();
        Path file = shard(path, 0);
        do {
            elements.add(map(file));
            file = shard(path, elements.shards.size());
        } while (!file.equals(path) && Files.exists(file));
        OPENED.put(path, elements);
        return elements;
    }

    private static Path shard(Path path, int number) {
        return Path.of(path.toString().replace("{node}", String.valueOf(number)));
    }

    private static ByteBuffer map(Path file) {
        try (FileChannel channel =
                        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void add(ByteBuffer file) {
        Matcher header = HEADER.matcher(StandardCharsets.ISO_8859_1.decode(file.slice(0, HEADER_BYTES)));
        if (!header.find()) {
            throw new IllegalArgumentException("the oracle cannot read this header");
        }
        int earlierRows = shape == null ? 0 : shape[0];
        isUnsigned = header.group(2).equals("u");
        size = Integer.parseInt(header.group(3));
        isFortranOrder = header.group(4).equals("True");
        shape = Arrays.stream(header.group(5).split(", *")).mapToInt(Integer::parseInt).toArray();
        shape[0] += earlierRows;
        shards.add(file.slice(HEADER_BYTES, file.limit() - HEADER_BYTES)
                        .order(header.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN));
    }

    int dim(int dimension) {
        return shape[dimension];
    }

    long[] shape() {
        return Arrays.stream(shape).asLongStream().toArray();
    }

    int length() {
        int length = 1;
        for (int dimension : shape) {
            length = Math.multiplyExact(length, dimension);
        }
        return length;
    }

    long bytes() {
        return (long) length() * size;
    }

    /** A view of elements that are in row-major order. */
    Elements reshape(int... sizes) {
        int known = Math.abs(Arrays.stream(sizes).reduce(1, Math::multiplyExact));
        Elements view = new Elements();
        view.shards.addAll(shards);
        view.shape = Arrays.stream(sizes).map(length -> length == -1 ? length() / known : length).toArray();
        view.size = size;
        view.isUnsigned = isUnsigned;
        return view;
    }

    void checkRun(long first, int count) {
        if (first < 0 || first > length() - count) {
            throw outOfBounds(count + " elements from " + first + " are", length() + " in");
        }
    }

    private RuntimeException outOfBounds(String what, String where) {
        return new ArrayIndexOutOfBoundsException(
                what + " out of bounds for length " + where + " " + className + Arrays.toString(shape));
    }

    /** The element's number in row-major order. */
    int at(long... subscripts) {
        long number = 0;
        for (int i = 0; i < shape.length; i++) {
            if (subscripts[i] < 0 || subscripts[i] >= shape[i]) {
                throw outOfBounds("Index " + subscripts[i],
                        shape[i] + (shape.length == 1 ? " in" : " in dimension " + i + " of"));
            }
            number = number * shape[i] + subscripts[i];
        }
        return (int) number;
    }

    private int offsetOf(int number) {
        int position = isFortranOrder ? 0 : number;
        for (int i = shape.length - 1, rest = number; isFortranOrder && i >= 0; rest /= shape[i--]) {
            position = position * shape[i] + rest % shape[i];
        }
        return position * size;
    }

    long get(int number) {
        int offset = offsetOf(number);
        int shard = 0;
        while (offset >= shards.get(shard).limit()) {
            offset -= shards.get(shard++).limit();
        }
        ByteBuffer bytes = shards.get(shard);
        return switch (size) {
            case 1 -> isUnsigned ? bytes.get(offset) & 0xff : bytes.get(offset);
            case 2 -> bytes.getShort(offset);
            case 4 -> bytes.getInt(offset);
            default -> bytes.getLong(offset);
        };
    }

    void set(int number, long bits) {
        if (isUnsigned && bits >>> Byte.SIZE != 0) {
            throw new SituException("does not fit");
        }
        int offset = offsetOf(number);
        int shard = 0;
        while (offset >= shards.get(shard).limit()) {
            offset -= shards.get(shard++).limit();
        }
        ByteBuffer bytes = shards.get(shard);
        switch (size) {
            case 1 -> bytes.put(offset, (byte) bits);
            case 2 -> bytes.putShort(offset, (short) bits);
            case 4 -> bytes.putInt(offset, (int) bits);
            default -> bytes.putLong(offset, bits);
        }
    }
}
