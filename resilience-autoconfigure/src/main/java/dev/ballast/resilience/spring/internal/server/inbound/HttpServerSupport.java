package dev.ballast.resilience.spring.internal.server.inbound;

import dev.ballast.resilience.internal.policy.drill.MarkedDrills;

/** What the filters of both HTTP stacks need to start, answer and count a request. */
public record HttpServerSupport(
        ExcludedPaths excluded,
        RequestDeadlines deadlines,
        MarkedDrills drills,
        ResponseCounter counter,
        OutcomeHeaders outcomeHeaders,
        ProblemMapper problems,
        ErrorPages errorPages) {}
