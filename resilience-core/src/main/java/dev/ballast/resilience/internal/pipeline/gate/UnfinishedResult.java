package dev.ballast.resilience.internal.pipeline.gate;

import dev.ballast.resilience.internal.failure.Failure;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A result that goes to the caller while the dependency is still sending it, such as a long download. Its attempt keeps
 * its permits until it has ended, and only then counts for or against the dependency.
 */
public abstract class UnfinishedResult {

    /** Runs the action exactly once, on any thread but the timer's. It gets null if all went well. */
    public abstract void whenEnded(Consumer<@Nullable Failure> action);
}
