package histogram;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.List;
import org.junit.Test;
import situ.Situ;

public class HistogramTest {
    @Test
    public void countsOnTheDevices() {
        Histogram histogram = new Histogram();
        histogram.addAll(List.of("to", "be", "or", "not", "to", "be"));
        assertEquals(2, histogram.count("be"));
        assertEquals(0, histogram.count("question"));
        assertTrue(Situ.stats().instructions() > 0);
    }
}
