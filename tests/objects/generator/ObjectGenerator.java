import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Usage: ObjectGenerator FIRST COUNT FOLDER. Writes random programs on remote objects, a file for each. A
 * program depends only on its number, so one that fails can be made again by itself.
 */
public final class ObjectGenerator {
    private static final String IMPORTS = "import java.util.*;\nimport java.util.concurrent.*;\n"
            + "import java.util.concurrent.atomic.*;\nimport java.util.function.*;\nimport situ.*;\n\n";

    private ObjectGenerator() {}

    public static void main(String[] arguments) throws IOException {
        int first = Integer.parseInt(arguments[0]);
        for (int number = first; number < first + Integer.parseInt(arguments[1]); number++) {
            Files.writeString(Path.of(arguments[2], "Program" + number + ".java"), indented(program(number)));
        }
    }

    private static String program(int number) {
        Draft draft = new Draft(number);
        String main = mainBody(draft);
        return "// Topics: " + draft.topics + "\n" + IMPORTS + "public class Program" + number + " {\n"
                + String.join("\n", draft.staticMembers) + "\n\nstatic class Box {\n"
                + String.join("\n", draft.boxMembers)
                + "\n}\n\npublic static void main(String[] arguments) {\n" + main + "}\n}\n";
    }

    private static String mainBody(Draft draft) {
        Expressions expressions = new Expressions(draft);
        Declarations declarations = new Declarations(draft, expressions);
        Steps steps = new Steps(draft, expressions);
        List<String> codes = new ArrayList<>();
        for (int count = 10 + draft.choices.below(16); count > 0; count--) {
            codes.add(steps.any(declarations.scope()));
        }
        codes.addAll(steps.ending(declarations.scope()));
        StringBuilder body = new StringBuilder(declarations.locals());
        for (int step = 1; step <= codes.size(); step++) {
            body.append("\n").append(Statements.print("\"step " + step + "\"")).append(codes.get(step - 1));
        }
        return body.toString();
    }

    private static String indented(String source) {
        StringBuilder text = new StringBuilder();
        int depth = 0;
        for (String line : source.split("\n")) {
            depth -= line.startsWith("}") ? 1 : 0;
            text.append(line.isEmpty() ? "" : "    ".repeat(depth)).append(line).append('\n');
            depth += line.endsWith("{") ? 1 : 0;
        }
        return text.toString();
    }
}
