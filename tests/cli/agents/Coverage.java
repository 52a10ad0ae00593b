import java.io.File;
import java.io.IOException;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.tools.ExecFileLoader;

/** Usage: Coverage EXEC_FILE CLASS_FILE. Prints the methods of the class that JaCoCo saw run. */
public final class Coverage {
    private Coverage() {}

    public static void main(String[] args) throws IOException {
        ExecFileLoader recorded = new ExecFileLoader();
        recorded.load(new File(args[0]));
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(recorded.getExecutionDataStore(), coverage).analyzeAll(new File(args[1]));
        System.out.println(coverage.getClasses()
                        .iterator()
                        .next()
                        .getMethods()
                        .stream()
                        .filter(method -> method.getInstructionCounter().getCoveredCount() > 0)
                        .map(IMethodCoverage::getName)
                        .filter(name -> !name.startsWith("lambda"))
                        .sorted()
                        .toList());
    }
}
