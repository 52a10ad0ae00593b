import java.util.List;
import situ.Device;
import situ.Situ;

/** Makes one small call, or with no argument none, so that the difference is what the first call costs. */
public final class FirstCall {
    private FirstCall() {}

    static class Counter {
        private int total;

        int add(int amount) {
            total += amount;
            return total;
        }
    }

    public static void main(String[] args) {
        Counter counter = new Counter();
        if (args.length > 0) {
            List<Device> devices = Situ.devices();
            counter = devices.get(0).create(Counter.class);
        }
        System.exit(counter.add(2) == 2 ? 0 : 1);
    }
}
