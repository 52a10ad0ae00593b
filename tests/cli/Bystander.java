import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Prints what the agent's rewriting could change by accident. */
public class Bystander {
    interface Stored extends Serializable {}

    static class Node implements Stored {
        long weight;
        Node next;
    }

    static final class Names extends ArrayList<String> {}

    record Point(int x, Node node) {}

    static long total(Node node) {
        return node.weight + total(node.next);
    }

    public static void main(String[] args) {
        Node node = new Node();
        List<Runnable> mistakes =
                List.of(() -> total(node), () -> node.next.weight = 1, () -> node.next.next.next = node);
        for (Runnable mistake : mistakes) {
            try {
                mistake.run();
            } catch (NullPointerException failure) {
                System.out.println(failure.getMessage() + Arrays.toString(failure.getStackTrace()));
            }
        }
        for (Class<?> type : List.of(Node.class, Names.class)) {
            System.out.println(ObjectStreamClass.lookup(type) + Arrays.toString(type.getInterfaces())
                    + type.getModifiers());
        }
        System.out.println(new Point(1, null) + Arrays.toString(Point.class.getRecordComponents()));
    }
}
