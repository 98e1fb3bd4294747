package dev.ballast.resilience.cloud.internal.gateway;

import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.cloud.internal.breaker.BreakerCall;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.spring.internal.client.response.ResponseClassifier;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;

/** What holds for a route in both gateways. */
final class RouteRules {

    private static final Set<HttpMethod> READS = Set.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.OPTIONS);

    private RouteRules() {}

    /** A gateway knows nothing of what it passes on, and does not keep a body. So only a read without one is repeated. */
    static boolean isRepeatable(HttpMethod method, Function<String, @Nullable String> headers) {
        return READS.contains(method) && !hasBody(headers) && headers.apply(HttpHeaders.UPGRADE) == null;
    }

    static boolean hasBody(Function<String, @Nullable String> headers) {
        String length = headers.apply(HttpHeaders.CONTENT_LENGTH);
        return (length != null && !length.equals("0")) || headers.apply(HttpHeaders.TRANSFER_ENCODING) != null;
    }

    /** A status in the route's {@code statusCodes} is a failure, even one that is otherwise a healthy answer. */
    static BreakerCall.Judged listedStatus(RuntimeException failure, int status, HttpHeaders headers, Engine engine) {
        Verdict verdict =
                new ResponseClassifier(engine.platform()::clock).judge(status, visitor -> headers.forEach(visitor));
        if (verdict == null) {
            return new BreakerCall.Judged(failure, Verdict.of(FailureKind.FAILED));
        }
        return new BreakerCall.Judged(
                failure, verdict.kind() == FailureKind.TRANSIENT ? verdict : verdict.as(FailureKind.FAILED));
    }

    /**
     * Takes {@code X-Degraded} off an upstream's response, and returns its lines. The client is told of those reasons only
     * as of the gateway's own: with their whole path, within the bounds, and if the gateway lists any.
     */
    static List<String> removeReasons(HttpHeaders headers) {
        if (headers.getFirst(DegradedHeader.NAME) == null) {
            return List.of();
        }
        List<String> lines = DegradedHeader.linesIn(headers::forEach);
        // The signature of remove() differs between Spring 6 and 7.
        headers.put(DegradedHeader.NAME, new ArrayList<>());
        return lines;
    }

    /** No write of a route is repeated, so its client is told what happened, as it is without the retry policy. */
    static Throwable failureBehind(Throwable failure) {
        Throwable cause = failure instanceof UnknownOutcomeException ? failure.getCause() : null;
        return BreakerCall.Judged.unwrap(cause == null ? failure : cause);
    }
}
