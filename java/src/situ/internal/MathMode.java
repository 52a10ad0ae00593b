package situ.internal;

import jdk.internal.misc.VM;
import situ.SituException;

/**
 * Whether devices may compute Math's functions. They give StrictMath's last bit, and HotSpot does so only if
 * it was started without its own routines, which cannot be changed later.
 */
final class MathMode {
    private static final boolean IS_X86 = System.getProperty("os.arch").equals("amd64");
    private static final String FLAG = IS_X86
            ? "-XX:-UseLibmIntrinsic"
            : "-XX:DisableIntrinsic=_dsin,_dcos,_dtan,_dexp,_dlog,_dlog10,_dpow";

    private MathMode() {}

    /** The value of the option "math", given that of its property or null. */
    static String choose(String asked) {
        if (asked == null) {
            return hostIsStrict() ? "strict" : "host";
        }
        if (asked.equals("strict") && !hostIsStrict()) {
            throw new SituException("math=strict needs a JVM that was started with "
                    + "-XX:+UnlockDiagnosticVMOptions " + FLAG + ", as `situ run` does");
        }
        return asked;
    }

    private static boolean hostIsStrict() {
        RawObjects.UNSAFE.ensureClassInitialized(VM.class); // Getting UNSAFE gives Situ access to VM too.
        boolean isStrict = false;
        for (String argument : VM.getRuntimeArguments()) {
            isStrict = argument.equals(FLAG) || (isStrict && !argument.equals("-XX:+UseLibmIntrinsic"));
        }
        return isStrict;
    }
}
