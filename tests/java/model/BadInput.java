package model;

import harness.Check;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import situ.Device;
import situ.Situ;
import situ.SituException;

/** Each failure names its cause, and the device works afterwards. */
public class BadInput {
    static class Node {
        Node next;
        long[] load;

        int link(Node other) {
            next = other;
            return 1;
        }

        int callNull() {
            return next.link(null);
        }

        int endless(int n) {
            return endless(n + 1) / 2 + endless(n - 1);
        }

        void hoard() {
            Node chain = null;
            while (true) {
                Node node = new Node();
                node.load = new long[100_000];
                node.next = chain;
                chain = node;
            }
        }

        long churn(int megabytes) {
            long sum = 0;
            for (int i = 0; i < megabytes * 4; i++) {
                next = new Node();
                next.load = new long[32 * 1024];
                sum += next.load[i] + 1;
                next.load[i + 1] = 7;
            }
            return sum;
        }

        int maybeRead(boolean really) {
            return really ? open() : 0;
        }

        private int open() {
            try (FileInputStream file = new FileInputStream("absent")) {
                return file.read();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    final Device device = Situ.devices().get(3);
    final Node node = device.create(Node.class);

    private <T extends Throwable> T fails(Class<T> type, Check.Action action, String... parts) {
        T failure = Check.fails(type, action, parts);
        Check.equal(1, node.link(null));
        return failure;
    }

    public void missingConstructor() {
        fails(SituException.class,
                ()
                        -> device.create(Node.class, "text", 1),
                "Node", "no constructor", "(java.lang.String, int)");
        fails(SituException.class,
                () -> device.create(Runnable.class), "java.lang.Runnable", "not a concrete class");
    }

    public void nullReceiver() {
        StackTraceElement there =
                fails(NullPointerException.class, node::callNull, "this.next").getStackTrace()[0];
        StackTraceElement here =
                Check.fails(NullPointerException.class, new Node()::callNull).getStackTrace()[0];
        Check.equal(here.toString(), there.toString());
    }

    public void endlessRecursion() {
        Check.equal("endless",
                fails(StackOverflowError.class, () -> node.endless(0)).getStackTrace()[0].getMethodName());
    }

    public void fullHeap() {
        fails(OutOfMemoryError.class, node::hoard);
        Check.equal(40L, node.churn(10));
    }

    public void tenHeapsOfGarbage() {
        Node kept = device.create(Node.class);
        kept.load = new long[] {42};
        Check.equal(4 * 640L, node.churn(640));
        Check.equal(42L, kept.load[0]);
    }

    public void unsupportedCodeFailsOnlyWhenReached() {
        Check.equal(0, node.maybeRead(false));
        SituException failure = fails(SituException.class, () -> node.maybeRead(true), "no files");
        Check.contains(failure.getMessage() + Arrays.toString(failure.getStackTrace()), "Node.open",
                "BadInput.java");
    }

    public void argumentOnAnotherDevice() {
        Node foreign = Situ.devices().get(2).create(Node.class);
        fails(SituException.class, () -> node.link(foreign), "device 2");
        fails(SituException.class, () -> node.next = foreign, "device 2");
    }

    public void objectThatCannotCross() {
        Node local = new Node();
        fails(SituException.class, () -> node.link(local), "Node");
        fails(SituException.class, () -> device.call(() -> local.next), "Node");
        fails(SituException.class,
                () -> device.copyOf(Thread.currentThread().getThreadGroup()), "java.lang.");
    }

    public void graphThatDoesNotFit() {
        Node large = new Node();
        large.next = new Node();
        large.load = new long[5_000_000];
        large.next.load = new long[5_000_000];
        fails(OutOfMemoryError.class, () -> device.copyOf(large));
        Check.that(Situ.deviceOf(device.copyOf(large.next)).isPresent(), "half of the graph fits");
    }
}
