import java.lang.reflect.InvocationTargetException;
import java.util.Timer;
import java.util.TimerTask;

/** Usage: Programs FIRST COUNT. Runs generated programs. None should throw; the status is 1 if one does. */
public final class Programs {
    private static final long PATIENCE_MILLIS = 120_000;

    /** Ends the JVM, so that a program that hangs is reported like any other difference. */
    private static final class Deadline extends TimerTask {
        @Override
        public void run() {
            System.out.println("did not end");
            Runtime.getRuntime().halt(1);
        }
    }

    private Programs() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        int first = Integer.parseInt(arguments[0]);
        Timer timer = new Timer(true);
        boolean allEnded = true;
        for (int number = first; number < first + Integer.parseInt(arguments[1]); number++) {
            System.out.println("program " + number);
            Deadline deadline = new Deadline();
            timer.schedule(deadline, PATIENCE_MILLIS);
            allEnded &= ends("Program" + number);
            deadline.cancel();
        }
        System.exit(allEnded ? 0 : 1);
    }

    private static boolean ends(String name) throws ReflectiveOperationException {
        try {
            Class.forName(name).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            return true;
        } catch (InvocationTargetException failure) {
            System.out.println("threw " + failure.getCause());
            failure.getCause().printStackTrace();
            return false;
        }
    }
}
