import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Usage: PeakMemory FILE MAIN [ARGUMENT...]. Runs a program, and then writes to the file the most kilobytes
 * that its node had resident, with the pages of mapped files. The node is known by the mount namespace that
 * bench/link makes for one run.
 */
public final class PeakMemory {
    private PeakMemory() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Object rest = Arrays.copyOfRange(arguments, 2, arguments.length);
        Class.forName(arguments[1]).getMethod("main", String[].class).invoke(null, rest);
        Path namespace = Files.readSymbolicLink(Path.of("/proc/self/ns/mnt"));
        for (ProcessHandle process : ProcessHandle.allProcesses().toList()) {
            if (process.info().command().orElse("").endsWith("/situ-node") && isIn(namespace, process)) {
                String status = Files.readString(Path.of("/proc/" + process.pid(), "status"));
                Files.writeString(Path.of(arguments[0]), status.replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
            }
        }
    }

    private static boolean isIn(Path namespace, ProcessHandle process) {
        try {
            return namespace.equals(Files.readSymbolicLink(Path.of("/proc/" + process.pid(), "ns/mnt")));
        } catch (IOException hasEnded) {
            return false;
        }
    }
}
