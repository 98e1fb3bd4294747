package dev.ballast.resilience.spring.internal.findings.diagnosis;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy;
import dev.ballast.resilience.spring.internal.TypeHierarchy;
import dev.ballast.resilience.spring.internal.method.advice.ProtectedMethod;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * Finds methods that return a client's own response, in which a 503 is a result like any other. Ballast does not judge
 * these: their callers expect to read the status, and the request may be a write that Ballast has not seen.
 */
final class RawResponseCheck {

    private static final Set<String> RESPONSES = Set.of(
            "java.net.http.HttpResponse",
            "okhttp3.Response",
            "org.apache.hc.core5.http.HttpResponse",
            "org.apache.http.HttpResponse",
            "org.springframework.http.client.ClientHttpResponse",
            "org.springframework.web.reactive.function.client.ClientResponse",
            "retrofit2.Response");

    private static final Set<String> LATER =
            Set.of("java.util.concurrent.CompletionStage", "reactor.core.publisher.Mono");

    private static final List<Policy> ACT_ON_FAILURES = List.of(
            FallbackPolicy.DEGRADABLE,
            StalePolicy.STALE,
            RetryPolicy.RETRY,
            ThrottlePolicy.THROTTLE,
            BreakerPolicy.BREAKER);

    private RawResponseCheck() {}

    static Optional<Finding> in(ProtectedMethod method, ApplicationBeans beans) {
        ResolvableType result = method.signature().result();
        Class<?> value =
                (TypeHierarchy.hasName(result.toClass(), LATER::contains) ? result.getGeneric(0) : result).toClass();
        if (!TypeHierarchy.hasName(value, RESPONSES::contains)
                || ACT_ON_FAILURES.stream().noneMatch(method::has)
                || beans.all().stream()
                        .anyMatch(bean -> judgesResults(bean.type())
                                && beans.classifiersOf(method).contains(bean.name()))) {
            return Optional.empty();
        }
        return Optional.of(method.finding(
                "status-not-seen",
                "It returns a " + value.getName()
                        + ", whose status Ballast does not read, so a 503 counts as a success.",
                "Throw for an error status, return a ResponseEntity, or judge it in FailureClassifier.classifyResult."
                        + " @Dependency(classifier = ...) keeps that to this dependency."));
    }

    private static boolean judgesResults(Class<?> type) {
        return FailureClassifier.class.isAssignableFrom(type)
                && ClassUtils.getMethod(type, "classifyResult", Object.class).getDeclaringClass()
                        != FailureClassifier.class;
    }
}
