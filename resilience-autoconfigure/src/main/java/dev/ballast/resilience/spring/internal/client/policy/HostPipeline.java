package dev.ballast.resilience.spring.internal.client.policy;

import dev.ballast.resilience.internal.pipeline.EngineServices;
import dev.ballast.resilience.internal.pipeline.Pipeline;

/** The policies for the requests to one dependency. */
public record HostPipeline(Pipeline<PolicyRequest<?>> pipeline) {

    /** Whether a retry or a hedge may send a request again. */
    public boolean repeats() {
        return pipeline.site().idempotency() != null;
    }

    /** Requests that have no policy and are not blocked stay as they are. */
    boolean doesNothing() {
        return pipeline.policies().isEmpty() && !pipeline.dependency().blocked();
    }

    EngineServices services() {
        return pipeline.dependency().services();
    }
}
