package situ.internal.array;

import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import situ.SituException;
import situ.internal.RawObjects;
import situ.internal.Session;

/** Where an array comes from. */
public final class ArraySource {
    /** In the order of src/runtime/arrays/formats/source.h. */
    private enum Origin { ALLOCATED, CREATED, RAW, RAW_PART, OPENED }

    /** How the files of a pattern make one array. In the order of src/formats/decoding/request.h. */
    public enum Join { NONE, CONCATENATE, STACK }

    private final Origin origin;
    private final Path file;
    private final String member;
    private final long offsetBytes;
    private final long[] shape;
    private Join join = Join.NONE;
    private boolean isStored;

    private ArraySource(Origin origin, Path file, String member, long offsetBytes, long... shape) {
        this.origin = origin;
        this.file = origin == Origin.ALLOCATED ? null : Objects.requireNonNull(file, "the path is null");
        this.member = member;
        this.offsetBytes = offsetBytes;
        this.shape = shape.clone();
        for (long dimension : this.shape) {
            if (dimension < 0) {
                throw new NegativeArraySizeException("the shape " + Arrays.toString(shape));
            }
        }
        if (file != null && file.getFileSystem() != FileSystems.getDefault()) {
            throw new SituException("'" + file + "' is not in the default file system");
        }
    }

    public static long[] widen(int[] shape) {
        long[] wide = new long[shape.length];
        for (int i = 0; i < shape.length; i++) {
            wide[i] = shape[i];
        }
        return wide;
    }

    public static ArraySource allocated(long[] shape) {
        return new ArraySource(Origin.ALLOCATED, null, null, 0, shape);
    }

    public static ArraySource created(Path file, long[] shape) {
        return new ArraySource(Origin.CREATED, file, null, 0, shape);
    }

    public static ArraySource raw(Path file, long[] shape) {
        return new ArraySource(Origin.RAW, file, null, 0, shape);
    }

    public static ArraySource rawAt(Path file, long offsetBytes, long[] shape) {
        if (offsetBytes < 0) {
            throw new IllegalArgumentException("the offset in '" + file + "' is negative: " + offsetBytes);
        }
        return new ArraySource(Origin.RAW_PART, file, null, offsetBytes, shape);
    }

    /** A name that the library would cut short or get with a '?' in it might find another member. */
    public static ArraySource opened(Path file, String member, Join join, boolean isStored) {
        if (member != null
                && (member.indexOf(0) >= 0 || !StandardCharsets.UTF_8.newEncoder().canEncode(member))) {
            throw new SituException(
                    "'" + file + "' has no such member: the name has a zero or half a character");
        }
        ArraySource source = new ArraySource(Origin.OPENED, file, member, 0);
        source.join = join;
        source.isStored = isStored;
        return source;
    }

    boolean hasFile() {
        return file != null;
    }

    /** As {@link NativeArrays#make}. */
    long make(ElementType type, boolean mayRetry) {
        long session = Session.id();
        byte[] name = member == null ? null : member.getBytes(StandardCharsets.UTF_8);
        return NativeArrays.make(session, origin.ordinal(), type.ordinal(),
                file == null ? null : bytesOf(file), name, shape, offsetBytes, join.ordinal(), isStored,
                mayRetry);
    }

    /**
     * The name as the system knows it. A path's text has lost the bytes that the locale cannot decode, and
     * its URI is absolute, which would not do for a node.
     */
    static byte[] bytesOf(Path file) {
        return (byte[]) RawObjects.get(file, RawObjects.offset(file.getClass(), "path"));
    }
}
