package programs;

import java.io.IOException;

/** Throwing, catching, and the JVM's own exceptions with their messages. */
public class Exceptions {
    static final class Custom extends Exception {
        private static final long serialVersionUID = 1;
        final int code;

        Custom(int code, Throwable cause) {
            super("custom", cause);
            this.code = code;
        }
    }

    final class Resource implements AutoCloseable {
        @Override
        public void close() {
            trail = trail * 10 + 9;
            throw new IllegalStateException("closing");
        }

        void use() {
            throw new UnsupportedOperationException("using");
        }
    }

    Exceptions next;
    int[] absent;
    int zero;
    long trail;

    private int thrower(int depth) throws Custom {
        try {
            if (depth == zero) {
                throw new Custom(42, new IllegalArgumentException("cause"));
            }
            return thrower(depth - 1) + 1;
        } finally {
            trail = trail * 10 + depth;
        }
    }

    public Object throughFinallyBlocks() {
        try {
            return thrower(4);
        } catch (IllegalStateException wrong) {
            return "wrong handler";
        } catch (Custom failure) {
            return new Object[] {failure.code, failure.getCause().getMessage(), trail};
        }
    }

    public Object localsKeepTheirValues() {
        long wide = 1;
        double real = 0.5;
        int caught = 0;
        for (int i = -3; i < 4; i++) {
            try {
                wide = wide * 7 + i;
                real *= 3;
                wide += 100 / (i % 2 + zero);
                real += 1;
            } catch (ArithmeticException | NullPointerException failure) {
                caught++;
            }
        }
        return new Object[] {wide, real, caught};
    }

    public Object handlerThrowsAgain() {
        try {
            try {
                return absent[0];
            } catch (NullPointerException failure) {
                return 1 / zero;
            } finally {
                trail++;
            }
        } catch (RuntimeException failure) {
            return new Object[] {failure.toString(), trail};
        }
    }

    public Object suppressed() {
        try (Resource resource = new Resource()) {
            resource.use();
            return null;
        } catch (RuntimeException failure) {
            return new Object[] {failure.getMessage(), failure.getSuppressed()[0].getMessage(), trail};
        }
    }

    public long monitors() {
        try {
            synchronized (this) {
                synchronized (Exceptions.class) {
                    trail = 5 / zero;
                }
            }
        } catch (ArithmeticException failure) {
            trail--;
        }
        return trail;
    }

    public void checked() throws IOException {
        throw new IOException("checked");
    }

    public void assertion() {
        assert zero > 0 : "zero is not positive";
    }

    public int nullField() {
        return next.zero;
    }

    public void nullStore() {
        Exceptions local = next;
        local.trail = 1;
    }

    public long nullReceiver() {
        return next.monitors();
    }

    public int nullLength() {
        return absent.length;
    }

    public void nullMonitor() {
        synchronized (next) {
            trail++;
        }
    }

    public void nullThrown() {
        RuntimeException failure = zero == 0 ? null : new RuntimeException();
        throw failure;
    }
}
