package situ.internal.batch;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import situ.SituException;
import situ.internal.GeneratedNames;
import situ.internal.Handling;

/** Finds what would handle an exception on its way from here to the thread's innermost batch. */
final class Handlers {
    private record Frame(Class<?> owner, String name, String descriptor, int line, String callee) {}

    static final StackWalker WALKER =
            StackWalker.getInstance(Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES));

    private static final Map<Frame, Handling> KNOWN = new ConcurrentHashMap<>();

    private Handlers() {}

    static Handling onStack() {
        return WALKER.walk(Handlers::strongest);
    }

    private static Handling strongest(Stream<StackFrame> stack) {
        Handling strongest = Handling.NOTHING;
        String callee = "";
        for (Iterator<StackFrame> frames = stack.iterator(); frames.hasNext();) {
            StackFrame frame = frames.next();
            if (frame.getDeclaringClass() == Batch.class && frame.getMethodName().equals(Batch.BODY_CALLER)) {
                break;
            }
            Handling own = isGenerated(frame) ? Handling.NOTHING : of(frame, callee);
            strongest = own.compareTo(strongest) > 0 ? own : strongest;
            callee = frame.getMethodName();
        }
        return strongest;
    }

    /** Such code lets every exception through. */
    private static boolean isGenerated(StackFrame frame) {
        String owner = frame.getClassName();
        return owner.startsWith("situ.") || owner.contains(GeneratedNames.PROXY_INFIX)
                || frame.getDeclaringClass().isHidden()
                || frame.getMethodName().startsWith(GeneratedNames.MEMBER_PREFIX);
    }

    private static Handling of(StackFrame frame, String callee) {
        Frame key = new Frame(frame.getDeclaringClass(), frame.getMethodName(), frame.getDescriptor(),
                frame.getLineNumber(), callee);
        Handling known = KNOWN.get(key);
        if (known == null) {
            try {
                known = Handling.in(key.owner, key.name, key.descriptor, key.line, callee);
            } catch (SituException unreadable) {
                known = Handling.ERRORS;
            }
            KNOWN.put(key, known);
        }
        return known;
    }
}
