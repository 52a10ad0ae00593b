import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import situ.FloatArray;

/** Climate: the share of days in each class of comfort, and the degree days of heating and cooling. */
public class ComfortClasses {
    enum Comfort { MISSING, FROST, COLD, MILD, HOT }

    static Comfort classify(float celsius) {
        if (Float.isNaN(celsius)) {
            return Comfort.MISSING;
        }
        return celsius < 0     ? Comfort.FROST
                : celsius < 15 ? Comfort.COLD
                : celsius < 26 ? Comfort.MILD
                               : Comfort.HOT;
    }

    public static void main(String[] args) {
        FloatArray temperature = FloatArray.open(Path.of(args[0], "temperature.npy"));
        Map<Comfort, Long> days = new EnumMap<>(Comfort.class);
        double heating = 0, cooling = 0;
        for (int day = 0; day < temperature.dim(0); day++) {
            for (int y = 0; y < temperature.dim(1); y++) {
                for (int x = 0; x < temperature.dim(2); x++) {
                    float celsius = temperature.get(day, y, x);
                    Comfort comfort = classify(celsius);
                    days.merge(comfort, 1L, Long::sum);
                    switch (comfort) {
                        case FROST, COLD -> heating += 15 - celsius;
                        case HOT -> cooling += celsius - 26;
                        default -> {
                        }
                    }
                }
            }
        }
        System.out.println(days + "; heating " + heating + ", cooling " + cooling);
    }
}
