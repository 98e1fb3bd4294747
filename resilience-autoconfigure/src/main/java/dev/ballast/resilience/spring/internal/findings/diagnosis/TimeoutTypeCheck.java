package dev.ballast.resilience.spring.internal.findings.diagnosis;

import dev.ballast.resilience.ResilienceException;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.spring.internal.method.advice.ProtectedMethod;
import dev.ballast.resilience.spring.internal.method.fallback.FallbackResolver;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;

/**
 * Finds code that expects {@link TimeoutException} at a time limit, as other libraries throw it. Ballast's limit ends in a
 * {@link TimeLimitException}, which is unchecked and so cannot extend it.
 */
final class TimeoutTypeCheck {

    private static final Set<String> OWN_TIMEOUTS = Set.of("orTimeout", "timeout");

    private TimeoutTypeCheck() {}

    static List<Finding> in(ProtectedMethod method, ApplicationBeans beans) {
        List<Finding> findings = new ArrayList<>();
        if (!method.has(TimeLimitPolicy.TIME_LIMIT)) {
            return findings;
        }
        if (method.has(FallbackPolicy.DEGRADABLE) && !method.fallback().isEmpty()) {
            Collection<Class<?>> taken = FallbackResolver.overloads(method.signature(), method.fallback())
                    .values();
            boolean unanswered = !coversTheLimit(taken);
            if (taken.contains(TimeoutException.class)
                    && taken.stream()
                            .noneMatch(type -> type == TimeLimitException.class || type == ResilienceException.class)
                    && (unanswered || !hasOwnTimeout(method, beans))) {
                findings.add(method.finding(
                        "fallback-not-reached",
                        "Its fallback takes a TimeoutException, but its time limit ends in a TimeLimitException, which "
                                + (unanswered ? "no overload takes." : "goes to a wider overload."),
                        "Let it take " + TimeLimitException.class.getName() + "."));
            }
        }
        Map.of(
                        RetryPolicy.RETRY_EXCEPT,
                        RetryPolicy.RETRY,
                        RetryPolicy.RETRY_ONLY,
                        RetryPolicy.RETRY,
                        FallbackPolicy.DEGRADE_EXCEPT,
                        FallbackPolicy.DEGRADABLE)
                .entrySet()
                .stream()
                .filter(each -> method.has(each.getValue()))
                .map(Map.Entry::getKey)
                .filter(list -> missesTheLimit(method.pipeline().settings().get(list)) && !hasOwnTimeout(method, beans))
                .map(Setting::name)
                .sorted()
                .reduce((one, other) -> one + " and " + other)
                .ifPresent(lists -> findings.add(method.finding(
                        "timeout-not-matched",
                        "TimeoutException is in " + lists + ", but its time limit ends in a TimeLimitException.",
                        "List " + TimeLimitException.class.getName() + " there.")));
        return findings;
    }

    private static boolean missesTheLimit(List<Class<?>> types) {
        return types.contains(TimeoutException.class) && !coversTheLimit(types);
    }

    private static boolean coversTheLimit(Collection<Class<?>> types) {
        return types.stream().anyMatch(type -> type.isAssignableFrom(TimeLimitException.class));
    }

    /** Whether the method can end in a {@link TimeoutException} of its own. */
    private static boolean hasOwnTimeout(ProtectedMethod method, ApplicationBeans beans) {
        CallGraph graph = beans.graphOf(method.type());
        return List.of(method.method().getExceptionTypes()).contains(TimeoutException.class)
                || graph.entries().stream()
                        .filter(entry -> entry.signature().equals(MethodBody.signatureOf(method.method())))
                        .flatMap(entry -> graph.callsFrom(entry, own -> true).stream())
                        .anyMatch(call -> OWN_TIMEOUTS.contains(
                                call.signature().substring(0, call.signature().indexOf('('))));
    }
}
