package situ.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import situ.SituException;

/** Classes as workers get them: one that offers loops has a further method for each. */
public final class LoopClasses extends Linker {
    private static final Set<String> OFFERING = ConcurrentHashMap.newKeySet();
    private static volatile UnaryOperator<byte[]> outliner;

    private LoopClasses() {}

    /** The agent gives what adds the methods to a class file. */
    public static void setOutliner(UnaryOperator<byte[]> adder) {
        outliner = adder;
    }

    /** For a name such as java/lang/String. */
    public static void noteOffers(String name) {
        OFFERING.add(name);
    }

    static byte[] verifiedBytes(Class<?> type) {
        byte[] bytes = verified(type);
        try {
            return OFFERING.contains(type.getName().replace('.', '/')) ? outliner.apply(bytes) : bytes;
        } catch (IndexOutOfBoundsException tooLarge) {
            throw new SituException(type.getName() + " is too large to have its loops outlined", tooLarge);
        }
    }
}
