import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import situ.IntArray;
import situ.SituException;

/**
 * The program of the shell tests. Its arguments are steps; those after "hook" are taken in a shutdown hook.
 */
public final class Steps {
    private static Path file = Path.of("a.npy");
    private static IntArray array;

    private Steps() {}

    public static void main(String[] args) {
        takeAll(List.of(args));
    }

    private static void takeAll(List<String> steps) {
        int hook = steps.indexOf("hook");
        if (hook >= 0) {
            Runtime.getRuntime().addShutdownHook(
                    new Thread(() -> takeAll(steps.subList(hook + 1, steps.size()))));
        }
        try {
            for (String step : hook >= 0 ? steps.subList(0, hook) : steps) {
                take(step);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (InterruptedException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static void copyFromCutFile(IntArray out) throws IOException {
        Path source = Disk.save(Path.of("../source.npy"), Disk.filled(1000, 2));
        try (IntArray in = IntArray.open(source)) {
            Disk.cut(source, 0);
            for (int i = 0; i < 1000; i++) {
                out.set(i, in.get(i));
            }
        } catch (SituException failure) {
            System.out.println(failure.getMessage());
        }
    }

    private static void take(String step) throws IOException, InterruptedException {
        switch (step) {
            case "shards" -> file = Path.of("s-{node}.npy");
            case "listed" -> {
                try (Stream<Path> files = Files.list(Path.of("listed"))) {
                    file = files.findAny().orElseThrow();
                }
            }
            case "create" -> array = IntArray.create(file, 1000);
            case "open" -> array = IntArray.open(file);
            case "fill" -> Disk.fill(array, 0, array.dim(0), 2);
            case "set" -> array.set(999, 2);
            case "sum" -> System.out.println("sum " + Disk.sum(array));
            case "close" -> array.close();
            case "cut" -> Disk.cut(file, 200);
            case "replace" ->
                Files.move(Files.copy(file, Path.of("copy")), file, StandardCopyOption.ATOMIC_MOVE);
            case "try" -> {
                try (IntArray resource = array) {
                    resource.get(-1);
                } catch (ArrayIndexOutOfBoundsException failure) {
                    System.out.println("caught");
                }
            }
            case "copy-cut" -> copyFromCutFile(array);
            case "drop" -> {
                array = null;
                System.gc();
                Thread.sleep(100);
                IntArray.allocate(1).close();
            }
            case "doom" -> new File("a.npy").deleteOnExit();
            case "interrupt" -> Thread.currentThread().interrupt();
            case "throw" -> throw new IllegalStateException("thrown");
            case "halt" -> Runtime.getRuntime().halt(0);
            case "TERM" -> {
                new ProcessBuilder("sh", "-c", "kill -TERM $PPID").start();
                Thread.sleep(20_000);
            }
            default -> System.exit(Integer.parseInt(step));
        }
    }
}
