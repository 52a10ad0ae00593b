package situ.internal.array;

import java.lang.ref.Reference;
import java.util.List;
import java.util.Map;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import situ.SituException;

/**
 * What the resident arrays of all element types share: their shape, their subscripts and their end. The six
 * subclasses are generated from java/Array.java.in.
 *
 * <p>An access turns its subscripts into a <i>position</i>, the element's place in the order of storage, and
 * looks for its {@link Page}. The JIT inlines that much into the program, and a hit takes no lock and no
 * native call. All else goes to the {@link ArrayHandle}. A closed array has slots in which nothing is found,
 * so a hit need not test for it.
 */
public abstract class ResidentArray implements AutoCloseable {
    private static final int MOST_JAVA_ELEMENTS = Integer.MAX_VALUE - 8;

    private final ArrayUse use;
    private final ArrayHandle handle;
    private final Layout layout;
    private final SoleWriter soleWriter;
    private final long refusedBits;
    private final long slotMask;
    private long[][] slots;
    private long[][] slotsOf1; // the same, if the array takes one subscript
    private volatile boolean isClosed;
    private int view; // only in a worker's copy: the offset of its vm_array_view

    /** The first dimension if the array takes that many subscripts, else 0: one test checks both. */
    private final long firstOf1;
    private final long firstOf2;
    private final long firstOf3;
    private final long firstOf4;

    private final long second;
    private final long third;
    private final long fourth;
    private final long stride0;
    private final long stride1;
    private final long stride2;
    private final long stride3;

    /** The sizes that most loops ask for. A dimension is -1 if it is missing or is no int. */
    private final long length;
    private final int dimension0;
    private final int dimension1;
    private final int dimension2;
    private final int dimension3;

    /** Only the copy that a remote call has uses these (situ.device.BorrowedArrays). */
    private long windowFirst;
    private long windowAddress;
    private long readableCount;
    private long readableCountOf1;
    private long writableCount;
    private Object loan;

    @SuppressWarnings("this-escape")
    protected ResidentArray(ElementType type, ArraySource source) {
        this(type, source, null, null);
    }

    @SuppressWarnings("this-escape")
    protected ResidentArray(ResidentArray original, long[] shape) {
        this(null, null, original, original.openHandle().layout().reshaped(shape));
    }

    private ResidentArray(ElementType type, ArraySource source, ResidentArray original, Layout reshaped) {
        use = original == null ? OpenArrays.open(this, type, source)
                               : OpenArrays.share(this, original.handle);
        Reference.reachabilityFence(original);
        handle = use.handle();
        layout = original == null ? handle.layout() : reshaped;
        soleWriter = handle.soleWriter();
        refusedBits = handle.refusedBits();
        slots = handle.slots();
        slotMask = slots.length - 1;
        int rank = subscriptCount();
        slotsOf1 = rank == 1 ? slots : Pages.NONE;
        firstOf1 = rank == 1 ? extent(0) : 0;
        firstOf2 = rank == 2 ? extent(0) : 0;
        firstOf3 = rank == 3 ? extent(0) : 0;
        firstOf4 = rank == 4 ? extent(0) : 0;
        second = extent(1);
        third = extent(2);
        fourth = extent(3);
        stride0 = stride(0);
        stride1 = stride(1);
        stride2 = stride(2);
        stride3 = stride(3);
        length = layout.length;
        dimension0 = smallDimension(0);
        dimension1 = smallDimension(1);
        dimension2 = smallDimension(2);
        dimension3 = smallDimension(3);
    }

    /** The number of dimensions. */
    public final int rank() {
        return layout.shape.length;
    }

    /** All dimensions. */
    public final long[] shape() {
        return layout.shape.clone();
    }

    /** The size of one dimension. */
    public int dim(int dimension) {
        int size = switch (dimension) {
            case 0 -> dimension0;
            case 1 -> dimension1;
            case 2 -> dimension2;
            case 3 -> dimension3;
            default -> -1;
        };
        return size >= 0 ? size : checkedDimension(dimension);
    }

    private int smallDimension(int dimension) {
        return dimension < rank() && extent(dimension) <= Integer.MAX_VALUE ? (int) extent(dimension) : -1;
    }

    private int checkedDimension(int dimension) {
        if (dimension < 0 || dimension >= rank()) {
            throw new IndexOutOfBoundsException(
                    this + " has rank " + rank() + ", so it has no dimension " + dimension);
        }
        long size = layout.shape[dimension];
        if (size > Integer.MAX_VALUE) {
            throw new SituException("dimension " + dimension + " of " + this + " is " + size
                    + ", which is too large for an int; use shape() or length()");
        }
        return (int) size;
    }

    /** The number of elements. */
    public long length() {
        return length;
    }

    /** Whether the first subscript varies fastest in the file, as NumPy's fortran_order says. */
    public final boolean isFortranOrder() {
        return layout.isFortranOrder;
    }

    /**
     * What the file says about the array, such as its "units". A value is a String, a Number, a Boolean, or a
     * List of those.
     */
    public final Map<String, Object> attributes() {
        return openHandle().attributes();
    }

    /** One for each dimension. Those that the file does not name are "dim_0", "dim_1" and so on. */
    public final List<String> dimensionNames() {
        return openHandle().dimensionNames(layout);
    }

    /**
     * Makes the writes durable, gives a created file its name, and frees the array. Closing it again does
     * nothing.
     */
    @Override
    public void close() {
        close(ArrayUse.Closing.FINISH);
    }

    /**
     * Closes the array, but removes a created file, which then replaces nothing. For any other array it is
     * {@link #close}. After either, both do nothing.
     */
    public final void discard() {
        close(ArrayUse.Closing.DISCARD);
    }

    final void close(ArrayUse.Closing closing) {
        isClosed = true;
        slots = Pages.NONE;
        slotsOf1 = Pages.NONE;
        OpenArrays.close(use, closing);
        Reference.reachabilityFence(this);
    }

    @Override
    public final String toString() {
        return layout.name;
    }

    final boolean isClosed() {
        return isClosed;
    }

    private void checkOpen() {
        if (isClosed) {
            throw layout.closed();
        }
    }

    final ArrayHandle openHandle() {
        checkOpen();
        return handle;
    }

    final Layout layout() {
        return layout;
    }

    final ArrayHandle handle() {
        return handle;
    }

    /** Code on devices checks an int more cheaply than a long. */
    @ForceInline
    protected final long position(int i) {
        return position((long) i);
    }

    @ForceInline
    protected final long position(long i) {
        if (i < 0 || i >= firstOf1) {
            throw refuse(i);
        }
        return i;
    }

    @ForceInline
    protected final long position(int i, int j) {
        if (i < 0 || i >= firstOf2 || j < 0 || j >= second) {
            throw refuse(i, j);
        }
        return i * stride0 + j * stride1;
    }

    @ForceInline
    protected final long position(int i, int j, int k) {
        if (i < 0 || i >= firstOf3 || j < 0 || j >= second || k < 0 || k >= third) {
            throw refuse(i, j, k);
        }
        return i * stride0 + j * stride1 + k * stride2;
    }

    @ForceInline
    protected final long position(int i, int j, int k, int l) {
        if (i < 0 || i >= firstOf4 || j < 0 || j >= second || k < 0 || k >= third || l < 0 || l >= fourth) {
            throw refuse(i, j, k, l);
        }
        return i * stride0 + j * stride1 + k * stride2 + l * stride3;
    }

    /** Of the element that comes at that place in row-major order. */
    @ForceInline
    protected final long positionInOrder(long index) {
        return isFortranOrder() ? positionInFortranOrder(index) : index;
    }

    private long positionInFortranOrder(long index) {
        long position = 0;
        long rest = index;
        for (int dimension = rank() - 1; dimension >= 0; dimension--) {
            position = position * extent(dimension) + rest % extent(dimension);
            rest /= extent(dimension);
        }
        return position;
    }

    /** An element's bits, of which the caller keeps its own bytes. */
    @ForceInline
    protected final long load(long position, int bytes) {
        Object page = Page.at(slots, slotMask, position, bytes);
        return Page.holds(page, position, bytes) ? Page.read(page, position, bytes) : loadSlowly(position);
    }

    @ForceInline
    protected final long loadAt(int i, int bytes) {
        return loadAt((long) i, bytes);
    }

    /** The same for one subscript, which need not have been checked. */
    @ForceInline
    protected final long loadAt(long i, int bytes) {
        Object page = Page.at(slotsOf1, slotMask, i, bytes);
        return Page.holdsInFull(page, i, bytes) ? Page.read(page, i, bytes) : load(position(i), bytes);
    }

    @DontInline
    private long loadSlowly(long position) {
        long bits = openHandle().get(position);
        Reference.reachabilityFence(this);
        return bits;
    }

    /** A write that met the sealing of its page may have been missed, so it is made again. */
    @ForceInline
    protected final void store(long position, long bits, int bytes) {
        Object page = Page.at(slots, slotMask, position, bytes);
        if (Page.isOpen(page, position, bytes) && (bits & refusedBits) == 0) {
            Page.write(page, position, bits, bytes);
            if (soleWriter.isCurrent() || Page.staysOpen(page)) {
                return;
            }
        }
        storeSlowly(position, bits);
    }

    @DontInline
    private void storeSlowly(long position, long bits) {
        openHandle().set(position, bits);
        Reference.reachabilityFence(this);
    }

    /** The length of a Java array that holds all elements. */
    protected final int javaLength() {
        checkOpen();
        if (length() > MOST_JAVA_ELEMENTS) {
            throw new SituException(
                    this + " has " + length() + " elements, too many for a Java array; use copyTo");
        }
        return (int) length();
    }

    protected final <T> T loadAll(T values) {
        read(0, values, true);
        return values;
    }

    protected final void loadRun(long first, Object values, int count) {
        checkRun(first, count);
        read(first, values, false);
    }

    protected final void storeRun(long first, Object values, int count) {
        checkRun(first, count);
        write(first, values, count);
    }

    private void read(long first, Object values, boolean isRowMajor) {
        openHandle().read(first, values, isRowMajor);
        Reference.reachabilityFence(this);
    }

    private void write(long first, Object values, int count) {
        openHandle().write(first, values, count);
        Reference.reachabilityFence(this);
    }

    private void checkRun(long first, int count) {
        if (first < 0 || first > length() - count) {
            throw new ArrayIndexOutOfBoundsException(count + " elements from " + first
                    + " are out of bounds for length " + length() + " in " + this);
        }
    }

    /** An array of no dimensions has its element at 0. */
    private int subscriptCount() {
        return Math.max(1, rank());
    }

    private long extent(int dimension) {
        return dimension < rank() ? layout.shape[dimension] : 1;
    }

    private long stride(int dimension) {
        long product = 1;
        for (int other = 0; other < rank(); other++) {
            if (isFortranOrder() ? other < dimension : other > dimension) {
                product *= extent(other);
            }
        }
        return product;
    }

    @DontInline
    private RuntimeException refuse(long... subscripts) {
        checkOpen();
        if (subscripts.length != subscriptCount()) {
            return new IllegalArgumentException(this + " has rank " + rank() + ", but was given "
                    + subscripts.length + (subscripts.length == 1 ? " subscript" : " subscripts"));
        }
        int wrong = 0;
        while (subscripts[wrong] >= 0 && subscripts[wrong] < extent(wrong)) {
            wrong++;
        }
        return new ArrayIndexOutOfBoundsException("Index " + subscripts[wrong] + " out of bounds for length "
                + extent(wrong) + " in " + (rank() > 1 ? "dimension " + wrong + " of " : "") + this);
    }
}
