package dev.ballast.resilience.spring.internal.client;

import dev.ballast.resilience.internal.scope.Frame;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A blocking step of a client. */
@FunctionalInterface
public interface IoSupplier<T> {

    T get() throws IOException;

    /** Runs this with another value in a thread-local. */
    default <V> T getWith(ThreadLocal<@Nullable V> local, V value) throws IOException {
        V before = local.get();
        local.set(value);
        try {
            return get();
        } finally {
            local.set(before);
        }
    }

    /** Runs this as work for another frame. */
    default T getIn(Frame frame) throws IOException {
        Frame before = Frame.swap(frame);
        try {
            return get();
        } finally {
            Frame.swap(before);
        }
    }
}
