package situ.internal.batch;

import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/** The inputs, function and results of one Situ.map, whatever their types. */
public interface MapLoop {
    /** Says whether what the function just returned is its true result. */
    interface Outcome {
        boolean isFinal();
    }

    int size();

    Object function();

    /** The name and the descriptor of the function's method. */
    default String method() {
        return results() instanceof int[] ? "applyAsInt" : "apply";
    }

    default String descriptor() {
        return results() instanceof int[] ? "(I)I" : "(Ljava/lang/Object;)Ljava/lang/Object;";
    }

    /** An int[] or an Object[]. */
    Object results();

    /** Applies the function to one input, and stores the result if it is final. */
    void step(int index, Outcome outcome);

    /** Over ints. */
    record OfInts(int[] inputs, IntUnaryOperator function, int[] results) implements MapLoop {
        @Override
        public int size() {
            return inputs.length;
        }

        @Override
        public void step(int index, Outcome outcome) {
            int result = function.applyAsInt(inputs[index]);
            if (outcome.isFinal()) {
                results[index] = result;
            }
        }
    }

    /** Over objects. */
    record OfObjects(Object[] inputs, Function<Object, ?> function, Object[] results) implements MapLoop {
        @Override
        public int size() {
            return inputs.length;
        }

        @Override
        public void step(int index, Outcome outcome) {
            Object result = function.apply(inputs[index]);
            if (outcome.isFinal()) {
                results[index] = result;
            }
        }
    }
}
