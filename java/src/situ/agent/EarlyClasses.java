package situ.agent;

import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.List;
import situ.internal.ClassBytes;
import situ.internal.Jvm;

/** The classes that another agent loaded before Situ's started. They can get guards, but no handle field. */
final class EarlyClasses {
    private EarlyClasses() {}

    /** Those that the agent has not rewritten so far. */
    static List<Class<?>> note(Instrumentation jvm) {
        List<Class<?>> early = new ArrayList<>();
        for (Class<?> type : jvm.getAllLoadedClasses()) {
            if (Jvm.isApplication(type) && !type.isHidden() && ClassBytes.firstGiven(type) == null) {
                Jvm.noteEarly(type);
                early.add(type);
            } else if (type.getName().equals("java.io.ObjectOutputStream")) {
                early.add(type);
            }
        }
        return early;
    }

    /** The JVM changes all of the classes or none, and each attempt stops the world. */
    static void guard(Instrumentation jvm, List<Class<?>> classes) {
        try {
            jvm.retransformClasses(classes.toArray(new Class<?>[0]));
        } catch (UnmodifiableClassException | UnsupportedOperationException | LinkageError
                | InternalError failure) {
            if (classes.size() == 1) {
                Jvm.noteUnguarded(classes.get(0), failure);
                return;
            }
            guard(jvm, classes.subList(0, classes.size() / 2));
            guard(jvm, classes.subList(classes.size() / 2, classes.size()));
        }
    }
}
