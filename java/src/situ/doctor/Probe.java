package situ.doctor;

import java.util.List;
import situ.Device;
import situ.Situ;
import situ.SituException;

/** The program that {@code situ doctor} runs: one call on every device, or the reason why not. */
public final class Probe {
    private Probe() {}

    public static void main(String[] args) {
        try {
            List<Device> devices = Situ.devices();
            for (Device device : devices) {
                int id = device.id();
                if (device.call(() -> id + 1) != id + 1) {
                    throw new SituException("device " + id + " gave a wrong answer");
                }
            }
        } catch (SituException failure) {
            System.out.println(failure.getMessage());
            System.exit(1);
        }
    }
}
