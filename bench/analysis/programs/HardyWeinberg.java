import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import situ.ByteArray;

/** Genomics: the variants whose genotypes are out of equilibrium, from a parallel stream. */
public class HardyWeinberg {
    record Test(int variant, double frequency, double chiSquared) {}

    static Test test(ByteArray genotypes, int variant) {
        int samples = genotypes.dim(1);
        int[] observed = new int[3];
        for (int sample = 0; sample < samples; sample++) {
            observed[genotypes.get(variant, sample)]++;
        }
        double p = (observed[1] + 2.0 * observed[2]) / (2 * samples);
        double[] expected = {(1 - p) * (1 - p) * samples, 2 * p * (1 - p) * samples, p * p * samples};
        double chiSquared = 0;
        for (int i = 0; i < 3; i++) {
            chiSquared += Math.pow(observed[i] - expected[i], 2) / expected[i];
        }
        return new Test(variant, p, chiSquared);
    }

    public static void main(String[] args) {
        ByteArray genotypes = ByteArray.open(Path.of(args[0], "genotypes.npy"));
        List<Test> failed = IntStream.range(0, genotypes.dim(0))
                                    .parallel()
                                    .mapToObj(variant -> test(genotypes, variant))
                                    .filter(test -> test.chiSquared() > 10.83)
                                    .collect(Collectors.toList());
        System.out.println(failed.size() + " variants fail");
        System.out.println("first: " + failed.get(0));
        System.out.println("worst: " + Collections.max(failed, Comparator.comparing(Test::chiSquared)));
    }
}
