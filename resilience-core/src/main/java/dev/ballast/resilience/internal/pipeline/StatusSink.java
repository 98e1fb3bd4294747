package dev.ballast.resilience.internal.pipeline;

import org.jspecify.annotations.Nullable;

/** A JSON object of an endpoint, for a policy to add to. */
public interface StatusSink {

    /** Adds a number, a text, a switch or an instant, and leaves out null. Returns this object. */
    StatusSink with(String name, @Nullable Object value);

    /** Adds an empty object, and returns it. */
    StatusSink section(String name);
}
