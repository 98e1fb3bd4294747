package dev.ballast.resilience.spring.internal.findings.route;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.FailedResponse;
import dev.ballast.resilience.internal.ledger.LedgerListener;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Optionality;
import dev.ballast.resilience.internal.scope.FailedCall;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Route;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reports a dependency that is called optional and has failed a route. Every failed response of an outage comes here, so
 * all but the first end at a look-up.
 */
final class OptionalDependencyCheck implements LedgerListener {

    private static final String CODE = "optional-fails-route";
    /** One dependency may fail every route, and must leave room for other findings. */
    private static final int MAX_REPORTS = 50;

    private final Engine engine;
    private final Set<List<Object>> reported = ConcurrentHashMap.newKeySet();
    // When each was last found to be critical, which takes a lock to find out. As many as the engine has dependencies.
    private final Map<String, Long> foundCritical = new ConcurrentHashMap<>();

    OptionalDependencyCheck(Engine engine) {
        this.engine = engine;
    }

    @Override
    public void responseFailed(FailedResponse response) {
        RequestScope request = response.request();
        FailedCall culprit = response.culprit();
        if (request == null || culprit == null || reported.size() >= MAX_REPORTS) {
            return;
        }
        List<Object> pair = List.of(response.route(), culprit.dependency());
        if (!reported.contains(pair) && isCalledOptional(culprit.dependency()) && admit(pair)) {
            engine.findings().report(describe(response.route(), culprit, request));
        }
    }

    private synchronized boolean admit(List<Object> pair) {
        return reported.size() < MAX_REPORTS && reported.add(pair);
    }

    private boolean isCalledOptional(String name) {
        long now = engine.platform().clock().nanoTime();
        Long checked = foundCritical.get(name);
        DependencyState dependency = engine.dependency(name);
        if (dependency == null || (checked != null && now - checked < Nanos.SECOND)) {
            return false;
        }
        boolean optional = DependencySettings.isDeclared(dependency.settings(), "optional")
                || Optionality.ofDependency(engine.pipelines(name));
        if (!optional) {
            foundCritical.put(name, now);
        }
        return optional;
    }

    private static Finding describe(Route route, FailedCall culprit, RequestScope request) {
        String how;
        String fix;
        if (culprit.cover() == FailedCall.Cover.NONE) {
            how = "no fallback answered for it";
            fix = "Let its fallback answer this failure too";
        } else if (request.calls().failures().stream().anyMatch(FailedCall::shortOfTime)) {
            how = "it used up the time that later calls needed";
            fix = "Give it a time limit well within the request's deadline";
        } else {
            how = "the response failed although something had answered in its place";
            fix = "Make the handler cope with the fallback's value, be it null or empty";
        }
        return new Finding(
                CODE,
                culprit.dependency(),
                route.name(),
                "'%s' is called optional, but its failure (%s) has failed this route: %s."
                        .formatted(culprit.dependency(), culprit.cause(), how),
                fix + ", or declare it critical.");
    }
}
