package dev.ballast.resilience.spring.internal.client.outlier;

import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.failure.Classifier;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.overload.outlier.OutlierDetector;
import dev.ballast.resilience.internal.scope.Deadline;
import dev.ballast.resilience.internal.scope.Scope;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.client.ServiceInstance;
import org.springframework.cloud.client.loadbalancer.CompletionContext;
import org.springframework.cloud.client.loadbalancer.LoadBalancerLifecycle;
import org.springframework.cloud.client.loadbalancer.Request;
import org.springframework.cloud.client.loadbalancer.Response;
import org.springframework.cloud.client.loadbalancer.ResponseData;
import org.springframework.http.HttpStatusCode;

/** Judges each balanced request as a breaker would, and counts it for the instance that got it. */
record InstanceOutcomes(OutlierDetector outliers, Classifier classifier)
        implements LoadBalancerLifecycle<Object, Object, ServiceInstance> {

    private static final Duration FAIR_TIME = Duration.ofSeconds(1);

    @Override
    public void onStart(Request<Object> request) {}

    @Override
    public void onStartRequest(Request<Object> request, Response<ServiceInstance> chosen) {}

    @Override
    public void onComplete(CompletionContext<Object, ServiceInstance, Object> completion) {
        Response<ServiceInstance> chosen = completion.getLoadBalancerResponse();
        if (completion.status() == CompletionContext.Status.DISCARD || chosen == null || !chosen.hasServer()) {
            return;
        }
        Failure failure = failure(completion);
        HealthEvidence evidence = HealthEvidence.of(failure);
        if (evidence == HealthEvidence.SUCCESS) {
            outliers.succeeded(OutlierDetectorFactory.address(chosen.getServer()));
        } else if (evidence == HealthEvidence.FAILURE && failure != null && !callerWasImpatient(failure)) {
            outliers.failed(OutlierDetectorFactory.address(chosen.getServer()));
        }
    }

    private @Nullable Failure failure(CompletionContext<Object, ServiceInstance, Object> completion) {
        Throwable error = completion.getThrowable();
        if (error != null) {
            return Failure.thrown(error, classifier.classify(error, List.of()));
        }
        if (completion.getClientResponse() instanceof ResponseData response) {
            HttpStatusCode status = response.getHttpStatus();
            if (status != null && status.isError()) {
                return Failure.returned(response, Verdict.ofStatus(status.value()));
            }
        }
        return null;
    }

    /**
     * A remote caller must not be able to eject healthy instances by sending tiny deadlines. A timeout that comes long
     * before its deadline, such as the client's own, is none of its doing.
     */
    private static boolean callerWasImpatient(Failure failure) {
        Scope scope = Scope.current();
        Deadline deadline = scope == null ? null : scope.deadline();
        if (deadline == null || !deadline.callerSet() || !failure.verdict().has(Verdict.Trait.TIMEOUT)) {
            return false;
        }
        return deadline.timeLeft() < FAIR_TIME.toNanos()
                && CauseChain.chain(failure.error()).stream()
                        .noneMatch(link -> link instanceof TimeLimitException timeout
                                && timeout.limit().compareTo(FAIR_TIME) >= 0);
    }
}
