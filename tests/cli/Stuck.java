import java.nio.file.Path;
import situ.Device;
import situ.IntArray;
import situ.Situ;

/** Gets into a state that only Ctrl-C ends, and says when it is about to. */
public class Stuck {
    static final class Spinner {
        long turns = 1;

        int spin(int step) {
            while (turns != 0) {
                turns += step;
            }
            return step;
        }
    }

    /** Every call needs code that the last one did not. */
    private static void compile(Device device) {
        device.call(() -> String.format("%s %d %.3f", "a", 1, 2.0));
        device.call(() -> java.util.regex.Pattern.matches("(a|b)*c", "abc"));
        device.call(() -> new java.math.BigDecimal("1.5").pow(20).toString());
    }

    /** Leaves writes pending, to a file and to a device that will never take them. */
    private static void write(Spinner spinner) throws InterruptedException {
        IntArray resident = IntArray.allocate(100);
        IntArray stored = IntArray.create(Path.of("stuck.npy"), 100);
        new Thread(() -> spinner.spin(0)).start();
        Thread.sleep(1000);
        stored.set(0, 1);
        System.out.println("writing");
        resident.set(0, 1);
        Situ.fence();
    }

    public static void main(String[] args) throws InterruptedException {
        Device device = Situ.devices().get(0);
        Spinner spinner = device.create(Spinner.class);
        System.out.println("stuck");
        switch (args[0]) {
            case "batch" -> Situ.map(new int[100], step -> spinner.spin(step));
            case "waiting" -> new Thread(() -> spinner.spin(0)).start();
            case "compiling" -> compile(device);
            case "writing" -> write(spinner);
            default -> {
            }
        }
        spinner.spin(0);
    }
}
