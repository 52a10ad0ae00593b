import situ.IntArray;

/** The examples of Chen et al., and one on which their two strategies differ. */
public final class Decisions {
    private static final int N = 20;

    private Decisions() {}

    public static void main(String[] arguments) {
        IntArray cube = IntArray.allocate(N, N, N);
        IntArray plane = IntArray.allocate(N, N);
        IntArray next = IntArray.allocate(N, N);
        for (int i = 1; i < N - 1; i++) { // stencil
            for (int j = 1; j < N - 1; j++) {
                next.set(i, j, plane.get(i - 1, j) + plane.get(i + 1, j) + plane.get(i, j - 1));
            }
        }
        for (int i = 0; i < N; i++) { // corner
            for (int j = 0; j < N; j++) {
                plane.set(i, j, cube.get(i, j, 0));
            }
        }
        IntArray sums = IntArray.allocate(N, N);
        for (int i = 0; i < N; i++) { // producer
            for (int j = 0; j < N; j++) {
                for (int k = 0; k < N; k++) {
                    sums.set(i, j, sums.get(i, j) + cube.get(i, j, k));
                }
            }
        }
        for (int i = 0; i < N; i++) { // consumer
            for (int j = 0; j < N; j++) {
                next.set(i, j, sums.get(i, j) + 1);
            }
        }
        for (int i = 0; i < 1; i++) { // printing
            System.out.println("result " + next.get(i, i) + plane.get(i, i));
        }
    }
}
