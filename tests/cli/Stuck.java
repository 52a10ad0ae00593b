import situ.Device;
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

    public static void main(String[] args) {
        Device device = Situ.devices().get(0);
        Spinner spinner = device.create(Spinner.class);
        System.out.println("stuck");
        switch (args[0]) {
            case "batch" -> Situ.map(new int[100], step -> spinner.spin(step));
            case "waiting" -> new Thread(() -> spinner.spin(0)).start();
            case "compiling" -> compile(device);
            default -> {
            }
        }
        spinner.spin(0);
    }
}
