import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.function.IntPredicate;

/** Prints the rows of one subject in Markdown, each beside a call that shares nothing and a copy by hand. */
final class Table {
    private static final int FIRST_WARMING = 20;
    private static final int WARMING = 5;

    private final String subject;
    private final Cost plain;
    private final Cost byHand;
    private boolean isRight = true;

    /** Make it before anything is shared. */
    Table(String subject, IntPredicate plainCall, IntPredicate copying) {
        this.subject = subject;
        plain = Cost.of(plainCall, FIRST_WARMING);
        byHand = Cost.of(copying, WARMING);
        print("before anything is shared", plain);
        print("copied both ways by hand", byHand);
    }

    static void printHeading() {
        System.out.printf("%n| Shared, on `%s` | Call | Host time, microseconds | Over sharing nothing"
                        + " | Over copying by hand | Bytes |%n|---|---|---|---|---|---|%n",
                System.getProperty("situ.device"));
    }

    /** The action gets a new number each time, and says whether it saw the right value. */
    void add(String call, IntPredicate action) {
        print(call, Cost.of(action, WARMING));
    }

    boolean isRight() {
        return isRight;
    }

    private static String twoDigits(double ratio) {
        return new BigDecimal(ratio, new MathContext(2)).toPlainString();
    }

    private void print(String call, Cost cost) {
        isRight &= cost.isRight();
        System.out.printf(Locale.ROOT, "| %s | %s | %,.1f | %,.1f | %s | %,.0f |%s%n", subject, call,
                cost.nanos() / 1e3, cost.nanos() / plain.nanos(), twoDigits(cost.nanos() / byHand.nanos()),
                cost.bytes(), cost.isRight() ? "" : " WRONG RESULT");
    }
}
