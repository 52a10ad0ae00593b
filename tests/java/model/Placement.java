package model;

import harness.Check;
import harness.Runner;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.zip.CRC32;
import situ.Device;
import situ.Situ;
import situ.SituException;

/** Which constructor and class are meant, and where a static method runs. */
public class Placement {
    static class Node {
        int value;
        Node next;

        Node(int length) {
            value = length;
            next = length > 1 ? new Node(length - 1) : null;
        }
    }

    static class Overloaded {
        final String chosen;

        Overloaded(long a) {
            chosen = "long";
        }

        Overloaded(Object a) {
            chosen = "Object";
        }

        Overloaded(CharSequence a) {
            chosen = "CharSequence";
        }

        Overloaded(int a, double b) {
            chosen = "int, double";
        }

        Overloaded(double a, int b) {
            chosen = "double, int";
        }

        Overloaded(String a, long... rest) {
            chosen = rest[1] == 'c' ? "String, long..." : "wrong";
        }
    }

    /** Each loader gives it a static field of its own. */
    public static class Twin implements IntSupplier {
        public static int number;

        @Override
        public int getAsInt() {
            return number;
        }
    }

    static final class Notes {
        int last;

        void note(int value) {
            last = value;
        }
    }

    static final Notes NOTES = new Notes();
    static final IntConsumer NOTE = NOTES::note;

    static int writes;
    final Device device = Situ.devices().get(0);

    static Node prepend(Node list, Object ignored) {
        Node node = new Node(1);
        for (Node rest = list; rest != null; rest = rest.next) {
            node.value += rest.value;
        }
        return node;
    }

    static Node prependAndCount(Node list) {
        count();
        return prepend(null, null);
    }

    static Node prependAndPrint(Node list) {
        System.out.print("");
        return new Node(list.value);
    }

    static long checksum(Node list) {
        CRC32 sum = new CRC32();
        sum.update(list.value);
        return sum.getValue();
    }

    static int fieldCount(Node list) {
        return list.value + Node.class.getDeclaredFields().length;
    }

    static int ifThreadLives(Node list) {
        return Thread.currentThread().isAlive() ? list.value : 0;
    }

    static int digest(Node list) {
        return UUID.nameUUIDFromBytes(new byte[list.value]).hashCode();
    }

    static Node prependIfInstance(Node list) {
        return new Node(Node.class.isInstance(list) ? Node.class.getName().length() : 0);
    }

    static int noteThroughReference(Node list) {
        NOTE.accept(list.value);
        return NOTES.last;
    }

    static int sizeOf(List<?> list) {
        return list.size() + list.size();
    }

    private static void count() {
        writes++;
    }

    public void staticMethodsFollowTheirArguments() {
        Node list = device.create(Node.class, 10);
        Check.equal(1L, Check.cost(() -> prepend(list, "value")).calls());
        Check.equal(Optional.of(device), Situ.deviceOf(prepend(list, null)));
        Check.equal(56, prepend(list, list.next).value);
        List<Integer> numbers = device.call(() -> List.of(1, 2, 3));
        Check.equal(1L, Check.cost(() -> Check.equal(6, sizeOf(numbers))).calls());
    }

    public void staticMethodsStayIfTheDeviceWouldRefuse() {
        Node list = device.create(Node.class, 10);
        Node local = new Node(10);
        Check.equal(checksum(local), checksum(list));
        Check.equal(fieldCount(local), fieldCount(list));
        Check.equal(10, ifThreadLives(list));
        Check.equal(digest(local), digest(list));
        Check.equal(Optional.of(device), Situ.deviceOf(prependIfInstance(list)));
    }

    public void aWriteThroughAStaticMethodReferenceReachesTheHost() {
        noteThroughReference(device.create(Node.class, 7));
        Check.equal(7, NOTES.last);
    }

    public void otherStaticMethodsStay() {
        Node list = device.create(Node.class, 10);
        Node elsewhere = Situ.devices().get(1).create(Node.class, 1);
        for (Node result : List.of(prepend(list, new Object()), prepend(list, elsewhere),
                     prependAndCount(list), prependAndPrint(list))) {
            Check.equal(Optional.empty(), Situ.deviceOf(result));
        }
        Check.equal(56, prepend(list, elsewhere).value);
        Check.equal(1, writes);
    }

    public void constructorsAreChosenAsByJavac() {
        Check.equal(new Overloaded(1).chosen, device.create(Overloaded.class, 1).chosen);
        Check.equal(new Overloaded('c').chosen, device.create(Overloaded.class, 'c').chosen);
        Check.equal(new Overloaded(1.5).chosen, device.create(Overloaded.class, 1.5).chosen);
        Check.equal(new Overloaded("s").chosen, device.create(Overloaded.class, "s").chosen);
        Check.equal(new Overloaded(null).chosen, device.create(Overloaded.class, (Object) null).chosen);
        Check.equal(new Overloaded(1, 2f).chosen, device.create(Overloaded.class, 1, 2f).chosen);
        Check.equal(new Overloaded("s", 1, 'c').chosen, device.create(Overloaded.class, "s", 1, 'c').chosen);
        Check.fails(
                SituException.class, () -> device.create(Overloaded.class, 1, 2), "ambiguous", "(int, int)");
    }

    public void sameNameFromTwoLoaders() throws IOException, ReflectiveOperationException {
        for (int number = 1; number <= 2; number++) {
            try (URLClassLoader loader =
                            new URLClassLoader(new URL[] {Runner.root().toUri().toURL()}, null)) {
                Class<?> twin = loader.loadClass(Twin.class.getName());
                twin.getField("number").set(null, number);
                IntSupplier remote = (IntSupplier) device.create(twin);
                Check.equal(number, remote.getAsInt());
                Check.that(!device.call(() -> remote instanceof Twin), "the classes differ on the device");
            }
        }
    }
}
