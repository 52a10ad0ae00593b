package situ.internal.array;

import java.util.Arrays;
import situ.SituException;

/** How an array's subscripts map to its stored elements, and the name by which messages know it. */
final class Layout {
    /** As in src/formats/elements/shape.h. */
    private static final int MOST_DIMENSIONS = 64;

    final String name;
    final long[] shape;
    final long length;
    final boolean isFortranOrder;

    Layout(String name, long[] shape, long length, boolean isFortranOrder) {
        this.name = name;
        this.shape = shape;
        this.length = length;
        this.isFortranOrder = isFortranOrder;
    }

    IllegalStateException closed() {
        return new IllegalStateException(name + " is closed");
    }

    /** The same elements in the same row-major order. This layout is the one in which they are stored. */
    Layout reshaped(long[] wanted) {
        long[] sizes = resolve(wanted);
        if (Arrays.equals(sizes, shape)) {
            return this;
        }
        boolean staysInFortranOrder = isFortranOrder && length > 0 && withoutOnes(shape).length > 1;
        if (staysInFortranOrder && !Arrays.equals(withoutOnes(shape), withoutOnes(sizes))) {
            throw new SituException(refusal(wanted,
                    "it is stored in Fortran order, so no view has its elements in row-major order; "
                            + "copy it into an allocated array first"));
        }
        return new Layout(name + " as " + Arrays.toString(sizes), sizes, length, staysInFortranOrder);
    }

    /** Puts the size that is left in place of a -1. */
    private long[] resolve(long[] wanted) {
        long[] sizes = wanted.clone();
        if (sizes.length > MOST_DIMENSIONS) {
            throw new SituException(refusal(wanted, "the limit is " + MOST_DIMENSIONS + " dimensions"));
        }
        int unknown = -1;
        for (int i = 0; i < sizes.length; i++) {
            if (sizes[i] < -1) {
                throw new NegativeArraySizeException(refusal(wanted, "a size is negative"));
            } else if (sizes[i] == -1 && unknown >= 0) {
                throw new IllegalArgumentException(refusal(wanted, "only one size may be -1"));
            } else if (sizes[i] == -1) {
                unknown = i;
                sizes[i] = 1;
            }
        }
        long known = product(sizes);
        if (unknown < 0 ? known != length : known == 0 || length % known != 0) {
            throw new IllegalArgumentException(refusal(wanted, "it has " + length + " elements"));
        }
        if (unknown >= 0) {
            sizes[unknown] = length / known;
        }
        return sizes;
    }

    /** A product that is too large gives the largest long, which no array has. */
    private static long product(long[] sizes) {
        long product = 1;
        for (long size : sizes) {
            product = size != 0 && product > Long.MAX_VALUE / size ? Long.MAX_VALUE : product * size;
        }
        return product;
    }

    private static long[] withoutOnes(long[] sizes) {
        long[] kept = new long[sizes.length];
        int count = 0;
        for (long size : sizes) {
            if (size != 1) {
                kept[count++] = size;
            }
        }
        return Arrays.copyOf(kept, count);
    }

    private String refusal(long[] wanted, String cause) {
        return name + " cannot have the shape " + Arrays.toString(wanted) + ": " + cause;
    }
}
