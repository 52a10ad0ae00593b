package situ.internal.array;

/** What rewritten code calls about resident arrays. */
public final class ArrayHooks {
    private ArrayHooks() {}

    /** The body of a try with this resource has thrown. The program's own call of close follows. */
    public static void beforeCloseByException(Object resource) {
        if (resource instanceof ResidentArray array) {
            array.close(ArrayUse.Closing.ABANDON);
        }
    }
}
