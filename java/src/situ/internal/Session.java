package situ.internal;

import java.net.URI;
import java.net.URL;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import situ.Device;
import situ.SituException;

/** The one set of devices of this JVM, opened on first use as the system properties "situ.*" say. */
public final class Session extends LastHook {
    private static final String PREFIX = "situ.";
    private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();
    private static volatile Session current;

    private final long id;
    private final List<Device> devices;

    private Session(long id) {
        this.id = id;
        Device[] all = new Device[Native.deviceCount(id)];
        for (int i = 0; i < all.length; i++) {
            all[i] = new RemoteDevice(i);
        }
        devices = List.of(all);
    }

    /** What the methods of {@link Native} take as their session. */
    public static long id() {
        return get().id;
    }

    static boolean isOpen() {
        return current != null;
    }

    public static List<Device> devices() {
        return get().devices;
    }

    public static void warn(String message) {
        System.err.println("situ: warning: " + message);
    }

    static void warnOnce(String message) {
        if (WARNED.add(message)) {
            warn(message);
        }
    }

    /** A report's time starts with the session, so none is opened just for it. */
    public static void warnAtExitIfNothingToReport() {
        LastHook warning = new LastHook() {
            @Override
            void work(List<?> doomed) {
                if (!isOpen()) {
                    warn("the program used no device, so there is no report or trace");
                }
            }
        };
        warning.register();
    }

    @Override
    void work(List<?> doomed) {
        if (!Shutdown.run(() -> reportingFailure(() -> completeWork(doomed)))) {
            warn("the run was interrupted while devices were busy, so the last writes to files may be lost");
        }
        reportingFailure(() -> Native.finish(id));
    }

    /** A created file that is to be deleted takes its name first, or it would appear afterwards. */
    private static void completeWork(List<?> doomed) {
        OpenArrays.finish();
        for (Object name : doomed) {
            try {
                NativeArrays.finishDraftAt(ArraySource.bytesOf(Path.of((String) name)));
            } catch (InvalidPathException | SituException failure) {
                // No array has that name, or its file is gone already.
            }
        }
        LoopSite.explainIfAsked();
    }

    private static void reportingFailure(Runnable action) {
        try {
            action.run();
        } catch (SituException failure) {
            System.err.println("situ: " + failure.getMessage());
            NativeArrays.noteExit(NativeArrays.ExitEvent.LOSS.ordinal());
        }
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
                opened.register();
                current = opened;
            } catch (SituException failure) {
                Refusal.expect(failure);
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
        return options.toArray(new String[0]);
    }
}
