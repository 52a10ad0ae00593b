import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The sections of forms.txt. */
final class Forms {
    private static final Map<String, List<String>> SECTIONS = new HashMap<>();

    private Forms() {}

    static void read(Path file) throws IOException {
        List<String> section = null;
        for (String line : Files.readAllLines(file)) {
            if (line.startsWith("[")) {
                section = new ArrayList<>();
                SECTIONS.put(line.substring(1, line.length() - 1), section);
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                section.add(line);
            }
        }
    }

    static List<String> of(String section) {
        return SECTIONS.get(section);
    }
}
