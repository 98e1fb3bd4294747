package dev.ballast.resilience.internal.pipeline;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a policy counts what it would have done, for the methods that only observe it.
 *
 * @param layer takes the place of the policy's stage
 * @param actions what it counts
 * @param state what those methods share. It is never the state of the methods that enforce the policy, whose calls
 *     would otherwise be rejected for calls that nothing holds back.
 */
public record ObserveMode(
        Layer layer, List<String> actions, @Nullable SharedState<?> state) {

    /** The description of the counter {@code resilience.observed}. */
    public static final String METER = "What observed policies would have done";
}
