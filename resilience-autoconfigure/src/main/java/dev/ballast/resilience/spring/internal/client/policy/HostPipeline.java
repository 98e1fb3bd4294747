package dev.ballast.resilience.spring.internal.client.policy;

import dev.ballast.resilience.internal.pipeline.EngineServices;
import dev.ballast.resilience.internal.pipeline.Pipeline;

/** The policies for the requests to one dependency. */
public record HostPipeline(Pipeline<PolicyRequest<?>> pipeline) {

    /** Whether a retry or a hedge may send a request again. */
    public boolean repeats() {
        return pipeline.site().idempotency() != null;
    }

    /** Whether its requests must go just as they would without policies. */
    public boolean onlyObserves() {
        return pipeline.resolved().onlyObserves();
    }

    /** Requests that have no policy and are not blocked stay as they are. */
    boolean doesNothing() {
        return pipeline.policies().isEmpty()
                && !onlyObserves()
                && !pipeline.dependency().blocked();
    }

    EngineServices services() {
        return pipeline.dependency().services();
    }
}
