package situ.internal.loop;

/**
 * The locals that a loop uses, on their way to the library and back. They are added in the order of their
 * numbers, and each is kept at its number: a primitive as bits, and an object as a reference.
 */
public final class LoopFrame {
    private final LoopSite site;
    private final String locals;
    private final long[] bits;
    private final Object[] references;
    private int last = -1;

    LoopFrame(LoopSite site, String locals) {
        this.site = site;
        this.locals = locals;
        bits = new long[locals.length()];
        references = new Object[locals.length()];
    }

    public LoopFrame add(int value) {
        return add((long) value);
    }

    public LoopFrame add(long value) {
        bits[next()] = value;
        return this;
    }

    public LoopFrame add(float value) {
        return add(Integer.toUnsignedLong(Float.floatToRawIntBits(value)));
    }

    public LoopFrame add(double value) {
        return add(Double.doubleToRawLongBits(value));
    }

    public LoopFrame add(Object value) {
        references[next()] = value;
        return this;
    }

    /** Afterwards the locals are as they would be after the iterations that devices ran, if any. */
    public LoopFrame offer() {
        site.offer(bits, references);
        return this;
    }

    public int getI(int local) {
        return (int) bits[local];
    }

    public long getJ(int local) {
        return bits[local];
    }

    public float getF(int local) {
        return Float.intBitsToFloat((int) bits[local]);
    }

    public double getD(int local) {
        return Double.longBitsToDouble(bits[local]);
    }

    public Object getL(int local) {
        return references[local];
    }

    private int next() {
        do {
            last++;
        } while (locals.charAt(last) == 'V');
        return last;
    }
}
