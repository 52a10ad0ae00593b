package situ;

/** A processor with a memory of its own, such as one DPU. Any thread may use it. */
public interface Device {
    /** The position of this device in {@link Situ#devices}. */
    int id();

    /**
     * Constructs an object on this device and gives its proxy. The constructor is the one that javac would
     * pick, with each box taken for a primitive.
     *
     * @throws SituException if no constructor fits, or several fit equally well
     */
    <T> T create(Class<T> type, Object... args);

    /** Copies an object and all that it reaches to this device, and gives the proxy of the copy. */
    <T> T copyOf(T graph);

    /** Runs a lambda on this device and gives its result. */
    <T> T call(Task<T> task);
}
