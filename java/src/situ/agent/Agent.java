package situ.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import situ.SituException;
import situ.internal.Jvm;
import situ.internal.LoopSite;
import situ.internal.Refusal;
import situ.internal.Session;

/**
 * Rewrites each class of the application as it loads, so that any of its objects can be a proxy.
 *
 * <p>The JVM calls a transformer that can retransform after all that cannot, whatever the order of their
 * agents. So a coverage tool sees each class as it was compiled, and devices run what such agents made of it.
 */
public final class Agent implements ClassFileTransformer {
    private Agent() {}

    public static void premain(String options, Instrumentation instrumentation) {
        if (!Jvm.attach(instrumentation)) {
            return;
        }
        EarlyClasses.note(instrumentation);
        instrumentation.addTransformer(new Agent(), true);
        // Another agent's thread may have loaded more meanwhile.
        EarlyClasses.guard(instrumentation, EarlyClasses.note(instrumentation));
        if (LoopSite.isExplained()) {
            System.setOut(System.err);
        }
        if (System.getProperty("situ.stats") != null || LoopSite.isExplained()) {
            openForStats();
        }
        if (System.getProperty("situ.report") != null || System.getProperty("situ.trace") != null) {
            Session.warnAtExitIfNothingToReport();
        }
    }

    /** The file is wanted even of a program that uses no device. An exception here would abort the JVM. */
    private static void openForStats() {
        try {
            Session.id();
        } catch (SituException failure) {
            if (Refusal.mayEndRun()) {
                Refusal.endRun(failure);
            }
            Session.warn("no counters will be written: " + failure.getMessage());
        }
    }

    @Override
    public byte[] transform(
            ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (name != null && !Jvm.isApplication(name)) {
            return null;
        }
        // The JVM would drop a transformer's exception without a word.
        try {
            ClassRewriter rewriter = new ClassRewriter(loader, bytes);
            return redefined == null ? rewriter.rewrite() : rewriter.rewriteLoaded(redefined);
        } catch (RuntimeException | LinkageError failure) {
            if (redefined != null) {
                Jvm.noteUnguarded(redefined, failure);
            }
            Session.warn("cannot rewrite the class " + name + ", so it cannot work with proxies: " + failure);
            return null;
        }
    }
}
