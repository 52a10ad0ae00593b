package situ.internal.proxy;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Date;
import java.util.Set;
import java.util.StringJoiner;
import org.objectweb.asm.Type;

/**
 * Builders of text, sets of bits, dates and buffers hold no objects of the program, and keep none that they
 * are given. So an argument of the host can go to such an object as text, or as a copy.
 */
final class PlainData {
    private static final Set<String> TAKE_TEXT = Set.of("append", "insert", "add", "setEmptyValue");
    private static final Set<String> ONLY_READ = Set.of("append", "equals", "compareTo", "mismatch", "merge",
            "and", "andNot", "or", "xor", "intersects", "put", "before", "after");

    private PlainData() {}

    static boolean isOne(Object any) {
        return any instanceof StringBuilder || any instanceof StringBuffer || any instanceof StringJoiner
                || any instanceof Buffer
                || any instanceof BitSet && Proxies.remoteClass(any.getClass()) == BitSet.class
                || any instanceof Date && Proxies.remoteClass(any.getClass()) == Date.class;
    }

    static Object call(JdkCall call) {
        if (call.site().name().equals("equals") && !isOne(call.last())
                && !(call.last() instanceof BitSet || call.last() instanceof Date)) {
            return false;
        }
        Type[] parameters = Type.getArgumentTypes(call.site().descriptor());
        Object[] given = call.arguments().clone();
        for (int i = 0; i < given.length; i++) {
            if (!call.canCross(given[i])) {
                given[i] = standIn(call, parameters[i].getClassName(), given[i]);
            }
        }
        Object result = call.with(given);
        if (call.site().name().equals("put") && given.length == 1 && call.last() instanceof Buffer source) {
            source.position(source.limit());
        }
        return result;
    }

    private static Object standIn(JdkCall call, String parameter, Object argument) {
        if (TAKE_TEXT.contains(call.site().name())
                && (parameter.equals("java.lang.Object") || parameter.equals("java.lang.CharSequence"))) {
            return argument.toString();
        }
        if (!ONLY_READ.contains(call.site().name()) || !isOne(argument)) {
            return argument;
        }
        Object movable = argument instanceof ByteBuffer bytes && bytes.isDirect() ? onHeap(bytes) : argument;
        return call.copyOf(movable);
    }

    private static ByteBuffer onHeap(ByteBuffer direct) {
        return ByteBuffer.allocate(direct.limit())
                .put(0, direct, 0, direct.limit())
                .position(direct.position());
    }
}
