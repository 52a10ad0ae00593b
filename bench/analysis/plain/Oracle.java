package situ;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/**
 * Usage: situ.Oracle FILE MAIN [ARGUMENT...]. Runs a program over the plain arrays of tests/offload/plain,
 * and writes to the file the bytes of its input: the arrays that it opened, or if none, those that it
 * created.
 */
public final class Oracle {
    private Oracle() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Object rest = Arrays.copyOfRange(arguments, 2, arguments.length);
        Class.forName(arguments[1]).getMethod("main", String[].class).invoke(null, rest);
        Map<Path, Elements> input = Elements.OPENED.isEmpty() ? Elements.CREATED : Elements.OPENED;
        Files.writeString(
                Path.of(arguments[0]), input.values().stream().mapToLong(Elements::bytes).sum() + "\n");
    }
}
