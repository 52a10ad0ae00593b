package model;

import harness.Check;
import situ.Situ;

/** A static initialiser that a device sets off runs on the host, and the device sees what it wrote. */
public class Initializers {
    static int started;

    static final class Direct {
        static {
            started += 1;
        }

        static void touch() {}
    }

    static final class Indirect {
        static {
            announce();
        }

        static void touch() {}
    }

    static void announce() {
        started += 10;
    }

    public void writesShowAtOnce() {
        Check.equal(new int[] {0, 1, 11}, Situ.devices().get(0).call(() -> {
            int before = started;
            Direct.touch();
            int between = started;
            Indirect.touch();
            return new int[] {before, between, started};
        }));
    }
}
