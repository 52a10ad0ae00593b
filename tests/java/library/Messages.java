package library;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The classes and messages of the exceptions that the JVM and its natives throw. */
public class Messages {
    static final class Node {
        static final Node NONE = null;

        Node next;
        Node[] children;
        long weight;

        Node find(StringBuilder name, Object[] keys, long limit) {
            return next;
        }

        long weighNext() {
            return next.weight;
        }

        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    interface Attempt {
        void run() throws Exception;
    }

    static String outcomes(Attempt... attempts) {
        StringBuilder out = new StringBuilder();
        for (Attempt attempt : attempts) {
            try {
                attempt.run();
                out.append("no exception");
            } catch (Exception | AssertionError thrown) {
                out.append(thrown);
            }
            out.append('\n');
        }
        return out.toString();
    }

    public String nullPointersNameTheExpression() {
        Node node = new Node();
        Node parent = new Node();
        parent.children = new Node[2];
        int[] one = {1};
        long[][][][][][][] deep = new long[1][1][1][1][1][1][];
        Node none = null;
        return outcomes(() -> none.weight++, () -> node.next.weight = 1, node::weighNext,
                () -> parent.children[one[0]].next = null, () -> parent.children[one.length - 1].next = null,
                () -> node.children[0] = null, () -> one[0] = node.children.length,
                () -> node.find(null, null, 0).find(null, null, 1), () -> Node.NONE.weighNext(),
                () -> deep[0][0][0][0][0][0][0] = 1, () -> (one[0] > 0 ? none : node).weighNext(),
                () -> ((CharSequence) (Object) none).length(), () -> {
            throw null; }, () -> {
                    synchronized (node.next) {
                        one[0]++;
    }
}
, () -> {
    throw new NullPointerException();
}, () -> Objects.requireNonNull(none),
                () -> none.getClass(), () -> none.hashCode(), () -> node.children.clone());
}

public String arraycopyChecksInOrder() {
    int[] ints = new int[4];
    Object[] mixed = {"a", null, 1, "b"};
    String[] strings = new String[4];
    return outcomes(()
                            -> System.arraycopy(null, 0, ints, 0, 0),
                   ()
                           -> System.arraycopy("", 0, ints, 0, 0),
                   ()
                           -> System.arraycopy(ints, 0, "", 0, 0),
                   ()
                           -> System.arraycopy(ints, -1, new long[1], 0, 0),
                   ()
                           -> System.arraycopy(ints, 0, mixed, 0, 0),
                   ()
                           -> System.arraycopy(mixed, 0, ints, 0, 0),
                   ()
                           -> System.arraycopy(ints, -1, ints, -2, 1),
                   ()
                           -> System.arraycopy(mixed, 0, mixed, -2, 1),
                   ()
                           -> System.arraycopy(ints, 0, ints, 0, -1),
                   ()
                           -> System.arraycopy(ints, Integer.MAX_VALUE, ints, 0, 2),
                   ()
                           -> System.arraycopy(mixed, 0, strings, 3, 2),
                   ()
                           -> System.arraycopy(ints, 4, ints, 4, 0),
                   ()
                           -> System.arraycopy(new Integer[] {null, 1}, 0, strings, 0, 2),
                   () -> System.arraycopy(mixed, 0, strings, 0, 4))
            + strings[0] + strings[3];
}

public String nativesRefuseBadArguments() {
    return outcomes(new Node()::copy,
            ()
                    -> Array.newInstance(int.class, 0, -2),
            ()
                    -> Array.newInstance(int.class, -1),
            ()
                    -> Array.newInstance(void.class, 1),
            ()
                    -> Array.newInstance(null, 1),
            () -> Array.getLength(""), () -> String.class.cast(1), () -> Object.class.isAssignableFrom(null));
}

public String theLibraryWordsItsOwnFailures() {
    List<Integer> list = new ArrayList<>(List.of(1, 2, 3));
    return outcomes(()
                            -> list.get(3),
            ()
                    -> "abc".charAt(-1),
            ()
                    -> "abc".substring(2, 1),
            ()
                    -> Integer.parseInt("12x"),
            () -> Math.addExact(Long.MAX_VALUE, 1), () -> List.of(1).add(2), () -> {
                for (Integer element : list) {
                    list.add(element);
                }
            });
}

private static void closeBadly() throws Exception {
    AutoCloseable resource = () -> Objects.requireNonNull(Node.NONE, "closing");
    try (resource) {
        Node.NONE.weighNext();
    }
}

public String throwablesKeepCausesAndFrames() {
    try {
        closeBadly();
        return "no exception";
    } catch (Exception thrown) {
        Throwable wrapper = new IllegalStateException(thrown);
        StackTraceElement raised = thrown.getStackTrace()[0];
        StackTraceElement made = wrapper.getStackTrace()[0];
        return wrapper + " " + (wrapper.getCause() == thrown) + thrown.getCause() + thrown.getSuppressed()[0]
                + wrapper.getSuppressed().length + raised.getMethodName() + raised.getLineNumber()
                + made.getMethodName() + made.getLineNumber();
    }
}
}
