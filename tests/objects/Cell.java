import java.util.function.IntUnaryOperator;

/** A plain remote object for the cases to work on. */
class Cell {
    int number;
    Object held;
    Cell next;

    Cell(int number) {
        this.number = number;
    }

    int add(int amount) {
        number += amount;
        return number;
    }

    void append(int digit) {
        number = number * 10 + digit * digit / digit;
    }

    int divide(int divisor) {
        return number / divisor;
    }

    Object echo(Object value) {
        return value;
    }

    void hold(Object value) {
        held = value;
    }

    Object held() {
        return held;
    }

    Cell grow() {
        next = new Cell(number + 1);
        return next;
    }

    int apply(IntUnaryOperator function) {
        return function.applyAsInt(number);
    }

    String describe(String prefix) {
        return prefix.concat(Integer.toString(number));
    }
}
