import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Usage: Differences FOLDER. Compares the folder's files `expected` and `actual`, which Programs printed, and
 * gives the first difference of each program. The status is 1 if there is any.
 */
public final class Differences {
    private Differences() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        Map<String, List<String>> expected = byProgram(folder.resolve("expected"));
        Map<String, List<String>> actual = byProgram(folder.resolve("actual"));
        int agreeing = 0;
        for (String number : actual.keySet()) {
            if (actual.get(number).equals(expected.get(number))) {
                agreeing++;
            } else {
                report(number, expected.get(number), actual.get(number), folder);
            }
        }
        int missing = expected.size() - actual.size();
        System.out.printf("%s: %d of %d programs agree with HotSpot%s%n", folder.getFileName(), agreeing,
                expected.size(), missing == 0 ? "" : "; the run ended before the last " + missing);
        System.exit(agreeing == expected.size() ? 0 : 1);
    }

    private static Map<String, List<String>> byProgram(Path file) throws IOException {
        Map<String, List<String>> programs = new LinkedHashMap<>();
        List<String> lines = new ArrayList<>();
        for (String line : new String(Files.readAllBytes(file)).lines().toList()) {
            if (line.startsWith("program ")) {
                lines = new ArrayList<>();
                programs.put(line.substring("program ".length()), lines);
            } else {
                lines.add(line);
            }
        }
        return programs;
    }

    private static void report(String number, List<String> expected, List<String> actual, Path folder)
            throws IOException {
        String step = "the declarations";
        int index = 0;
        for (; lineAt(expected, index).equals(lineAt(actual, index)); index++) {
            step = expected.get(index).startsWith("step ") ? expected.get(index) : step;
        }
        Path source = folder.resolve("Program" + number + ".java");
        System.out.printf("program %s differs in %s: %s %s%n    HotSpot: %s%n    Situ:    %s%n", number, step,
                source, Files.readAllLines(source).get(0), lineAt(expected, index), lineAt(actual, index));
    }

    private static String lineAt(List<String> lines, int index) {
        return index < lines.size() ? lines.get(index) : "(no more output)";
    }
}
