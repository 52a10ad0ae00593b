import situ.Device;
import situ.Situ;

/** The one assertion of the programs that expect failures. */
final class Refusals {
    private Refusals() {}

    /** The work must fail with a message that matches, and the devices must work afterwards. */
    static void expect(String pattern, Runnable work) {
        Throwable failure = null;
        try {
            work.run();
        } catch (RuntimeException | LinkageError | VirtualMachineError caught) {
            failure = caught;
        }
        if (failure == null || !failure.toString().matches("(?s).*(" + pattern + ").*")) {
            throw new AssertionError("expected " + pattern + ", but got " + failure, failure);
        }
        System.out.println(failure.toString().lines().findFirst().orElseThrow());
        Device device = Situ.devices().get(0);
        int length = pattern.length();
        if (device.call(() -> length + 1) != length + 1) {
            throw new AssertionError("the device is broken after " + pattern);
        }
    }
}
