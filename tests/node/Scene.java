import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import situ.ByteArray;
import situ.Device;
import situ.Situ;

/** The program of run_test.sh. Its arguments are steps, which it takes in order. */
public final class Scene {
    static final class Worker {
        long spin(long state) {
            while (state != 0) {
                state = state * 5 | 1;
            }
            return state;
        }

        int twice(int value) {
            return 2 * value;
        }
    }

    private Scene() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        List<Device> devices = Situ.devices();
        Worker worker = devices.get(devices.size() - 1).create(Worker.class);
        for (String step : args) {
            take(step, worker);
        }
    }

    private static void take(String step, Worker worker) throws IOException, InterruptedException {
        switch (step) {
            case "call" -> System.out.println(Situ.devices().size() + " devices say " + worker.twice(21));
            case "echo" ->
                System.out.println("read " + new BufferedReader(new InputStreamReader(System.in)).readLine());
            case "mpi" ->
                System.out.println(
                        "MPI loaded: " + Files.readString(Path.of("/proc/self/maps")).contains("libmpi"));
            case "child" ->
                new ProcessBuilder("sh", "-c", "echo child rank: ${PMIX_RANK-none}")
                        .inheritIO()
                        .start()
                        .waitFor();
            case "read" -> System.out.println("file has " + (char) ByteArray.openRaw(Path.of("data")).get(0));
            case "write" -> ByteArray.openRaw(Path.of("data")).set(0, (byte) 'w');
            case "list" ->
                Files.write(Path.of("processes"),
                        ProcessHandle.current()
                                .descendants()
                                .map(each -> Long.toString(each.pid()))
                                .toList());
            case "spin" -> spinInBackground(worker);
            case "kill-node" ->
                ProcessHandle.current()
                        .descendants()
                        .filter(each -> each.info().command().orElse("").endsWith("/situ-node"))
                        .findFirst()
                        .orElseThrow()
                        .destroyForcibly();
            case "TERM", "KILL" -> new ProcessBuilder("sh", "-c", "kill -" + step + " $PPID").start();
            case "sleep" -> Thread.sleep(20_000);
            default -> System.exit(Integer.parseInt(step));
        }
    }

    private static void spinInBackground(Worker worker) throws InterruptedException {
        worker.spin(0);
        long launches = Situ.stats().launches();
        Thread thread = new Thread(() -> worker.spin(1));
        thread.setDaemon(true);
        thread.start();
        while (Situ.stats().launches() == launches) {
            Thread.sleep(5);
        }
    }
}
