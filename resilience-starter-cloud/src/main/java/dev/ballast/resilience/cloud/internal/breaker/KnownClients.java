package dev.ballast.resilience.cloud.internal.breaker;

import java.util.List;

/** Clients or routes whose breakers are known at start-up, although Spring Cloud creates them only for a call. */
public interface KnownClients {

    /** Builds their pipelines, and returns their mistakes. */
    List<String> prepare();
}
