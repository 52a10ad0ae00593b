import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import situ.DoubleArray;

/** Astronomy: the stars of a catalogue that lie within a degree of some targets. */
public class ConeSearch {
    record Direction(double x, double y, double z) {
        static Direction of(double ascension, double declination) {
            double a = Math.toRadians(ascension), d = Math.toRadians(declination);
            return new Direction(Math.cos(d) * Math.cos(a), Math.cos(d) * Math.sin(a), Math.sin(d));
        }

        double cosineTo(Direction other) {
            return x * other.x + y * other.y + z * other.z;
        }
    }

    record Target(String name, Direction direction, List<String> stars) {}

    public static void main(String[] args) {
        DoubleArray catalogue = DoubleArray.open(Path.of(args[0], "catalogue.npy"));
        List<Target> targets = List.of(new Target("M31", Direction.of(10.68, 41.27), new ArrayList<>()),
                new Target("M42", Direction.of(83.82, -5.39), new ArrayList<>()),
                new Target("M45", Direction.of(56.75, 24.12), new ArrayList<>()));
        for (int star = 0; star < catalogue.dim(0); star++) {
            Direction direction = Direction.of(catalogue.get(star, 0), catalogue.get(star, 1));
            for (Target target : targets) {
                double cosine = direction.cosineTo(target.direction());
                if (cosine > Math.cos(Math.toRadians(1))) {
                    double magnitude = 25 - 2.5 * Math.log10(catalogue.get(star, 2));
                    target.stars().add(String.format(Locale.ROOT, "#%d %.2f mag at %.3f", star, magnitude,
                            Math.toDegrees(Math.acos(cosine))));
                }
            }
        }
        for (Target target : targets) {
            System.out.println(
                    target.name() + ": " + target.stars().size() + ", first " + target.stars().get(0));
        }
    }
}
