import situ.Situ;

/** Prints its arguments, as a device joins them, and ends with status 3. */
public class Echo {
    public static void main(String[] args) {
        String joined = Situ.devices().get(0).call(() -> String.join("|", args));
        System.out.println(Situ.devices().size() + " devices: " + joined);
        System.exit(3);
    }
}
