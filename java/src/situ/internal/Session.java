package situ.internal;

import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import situ.SituException;

/**
 * The library's one session in this JVM, which owns all devices. The first use loads libsitu.so from beside
 * situ.jar and opens the devices, as the system properties "situ.*" say. A session is never closed, since
 * other threads may run until the JVM ends; {@link Shutdown} completes its work.
 */
public final class Session {
    private static final String PREFIX = "situ.";
    private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();
    private static volatile Session current;

    private final long id;

    private Session(long id) {
        this.id = id;
    }

    /** What the methods of {@link Native} take as their session. */
    public static long id() {
        return get().id;
    }

    public static boolean isOpen() {
        return current != null;
    }

    public static void warn(String message) {
        System.err.println("situ: warning: " + message);
    }

    public static void warnOnce(String message) {
        if (WARNED.add(message)) {
            warn(message);
        }
    }

    /** A report's time starts with the session, so none is opened just for it. */
    public static void warnAtExitIfNothingToReport() {
        LastShutdownHook warning = new LastShutdownHook() {
            @Override
            void work(List<?> filesToDelete) {
                if (!isOpen()) {
                    warn("the program used no device, so there is no report or trace");
                }
            }
        };
        warning.register();
    }

    private static Session get() {
        Session session = current;
        return session != null ? session : open();
    }

    private static synchronized Session open() {
        if (current == null) {
            Jvm.instrumentation();
            try {
                loadLibrary();
                Session opened = new Session(Native.open(options()));
                new Shutdown(opened.id).register();
                current = opened;
            } catch (SituException failure) {
                OpenFailures.expect(failure);
                throw failure;
            }
        }
        return current;
    }

    private static void loadLibrary() {
        URL self = Session.class.getResource("Session.class");
        if (self == null) {
            throw new SituException(
                    "cannot load Situ's library: Java cannot spell the path of situ.jar in this locale");
        }
        String address = self.toString();
        URI jar = URI.create(address.substring("jar:".length(), address.lastIndexOf("!/")));
        try {
            System.load(Path.of(jar).resolveSibling("libsitu.so").toString());
        } catch (UnsatisfiedLinkError failure) {
            throw new SituException("cannot load Situ's library: " + failure.getMessage(), failure);
        }
    }

    private static String[] options() {
        List<String> options = new ArrayList<>();
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith(PREFIX)) {
                options.add(name.substring(PREFIX.length()) + "=" + System.getProperty(name));
            }
        }
        options.add("math=".concat(MathMode.choose(System.getProperty(PREFIX + "math"))));
        return options.toArray(new String[0]);
    }
}
