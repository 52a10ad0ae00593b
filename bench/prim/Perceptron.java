import situ.IntArray;

/** MLP. */
final class Perceptron {
    static int[] run(IntArray[] layers, int[] input) {
        for (IntArray weights : layers) {
            int[] output = new int[weights.dim(0)];
            for (int neuron = 0; neuron < output.length; neuron++) {
                int sum = 0;
                for (int i = 0; i < input.length; i++) {
                    sum += weights.get(neuron, i) * input[i];
                }
                output[neuron] = Math.max(0, sum);
            }
            input = output;
        }
        return input;
    }
}
