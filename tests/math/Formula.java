import situ.Device;
import situ.DoubleArray;

/** One formula of x, y and z: with StrictMath, and as it is written, for the host, a call and a nest. */
record Formula(String text, Scalar strict, Scalar onHost, Call inCall, Nest inNest) {
    interface Scalar {
        double of(double x, double y, double z);
    }

    interface Call {
        double[] of(Device device, double[] xs, double[] ys, double[] zs);
    }

    interface Nest {
        void fill(DoubleArray xs, DoubleArray ys, DoubleArray zs, DoubleArray out);
    }
}
