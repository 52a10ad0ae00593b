package situ.internal.proxy;

import java.util.Spliterator;
import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * A remote stream stays on its device until a step is given what cannot cross: a collector, or a lambda that
 * uses objects of the host. From that step on it is a stream of the host, over the remote one's spliterator.
 *
 * <p>Closing any stage closes the whole pipeline. So the remote stages share a stream of the host, their
 * <i>closer</i>, whose first handler closes them. It takes the program's handlers, and once the pipeline has
 * moved it is the stream that it moved to.
 */
final class HostStreams {
    /** What the remote stages of one stream share. */
    static final class Pipeline {
        private BaseStream<?, ?> closer;

        private Pipeline(JdkCall first) {
            closer = Stream.empty().onClose(() -> first.errand("close", first.proxy()));
        }
    }

    private HostStreams() {}

    static Object call(JdkCall call) {
        if (call.handle().pipeline == null) {
            call.handle().pipeline = new Pipeline(call);
        }
        Pipeline pipeline = call.handle().pipeline;
        switch (call.site().name()) {
            case "close" -> {
                pipeline.closer.close();
                return null;
            }
            case "onClose" -> {
                call.withLast(new Errands.Idle()); // It fails if the stream has been used.
                pipeline.closer.onClose((Runnable) call.last());
                return call.proxy();
            }
            case "equals" -> {
                return call.proxy() == call.last();
            }
            default -> {
                return call.canMove() ? stay(call, pipeline) : move(call, pipeline);
            }
        }
    }

    private static Object stay(JdkCall call, Pipeline pipeline) {
        Object result = call.onDevice();
        Handle next = Proxies.handleOf(result);
        if (next != null && call.site().descriptor().endsWith("Stream;")) {
            next.pipeline = pipeline;
        }
        return result;
    }

    private static Object move(JdkCall call, Pipeline pipeline) {
        call.warnOfSlowWay();
        BaseStream<?, ?> remote = (BaseStream<?, ?>) call.proxy();
        BaseStream<?, ?> local = streamOver(remote, remote.spliterator());
        local.onClose(pipeline.closer::close);
        pipeline.closer = local;
        return call.onHost(interfaceOf(local), local);
    }

    private static BaseStream<?, ?> streamOver(BaseStream<?, ?> remote, Spliterator<?> elements) {
        if (remote instanceof IntStream) {
            return StreamSupport.intStream((Spliterator.OfInt) elements, false);
        }
        if (remote instanceof LongStream) {
            return StreamSupport.longStream((Spliterator.OfLong) elements, false);
        }
        return remote instanceof DoubleStream
                ? StreamSupport.doubleStream((Spliterator.OfDouble) elements, false)
                : StreamSupport.stream(elements, false);
    }

    private static Class<?> interfaceOf(BaseStream<?, ?> stream) {
        for (Class<?> type : new Class<?>[] {IntStream.class, LongStream.class, DoubleStream.class}) {
            if (type.isInstance(stream)) {
                return type;
            }
        }
        return Stream.class;
    }
}
