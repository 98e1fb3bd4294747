package dev.ballast.resilience.internal.pipeline;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a policy counts what it would have done, for the methods that only observe it.
 *
 * @param layer takes the place of the policy's stage
 * @param actions what it counts
 * @param states null if the policy has no shared state
 */
public record ObserveMode(
        Layer layer, List<String> actions, @Nullable TwinStates<?> states) {

    /** The description of the counter {@code resilience.observed}. */
    public static final String METER = "What observed policies would have done";
}
