package dev.ballast.resilience.internal.policy.retry;

import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.TransactionState;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.failure.Verdict.Trait;
import dev.ballast.resilience.internal.pipeline.CallTarget;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.MethodContext;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.RandomSource;
import java.util.List;

/** Which failures a method retries, and after which pauses. */
final class RetryRules {

    final int maxAttempts;
    final long maxRetryAfter;
    final long minRemaining;
    final boolean observed;
    final Idempotency idempotency;
    final TransactionState transactions;
    private final Backoff backoff;
    private final DependencyState dependency;
    private final List<Integer> statuses;
    private final List<Class<?>> on;
    private final List<Class<?>> only;
    private final List<Class<?>> except;
    private final List<Class<?>> exceptFromFallback;
    private final boolean assumeSdkRetries;
    private final RandomSource random;
    private final CallTarget<Object> target;

    RetryRules(MethodContext method) {
        Settings settings = method.settings;
        maxAttempts = settings.get(RetryPolicy.MAX_ATTEMPTS);
        maxRetryAfter = settings.nanos(RetryPolicy.MAX_RETRY_AFTER);
        minRemaining = settings.nanos(TimeLimitPolicy.MIN_REMAINING);
        idempotency = settings.get(RetryPolicy.IDEMPOTENCY);
        backoff = Backoff.of(settings);
        statuses = settings.get(RetryPolicy.STATUSES);
        on = settings.get(RetryPolicy.RETRY_ON);
        only = settings.get(RetryPolicy.RETRY_ONLY);
        except = settings.get(RetryPolicy.RETRY_EXCEPT);
        exceptFromFallback = settings.get(FallbackPolicy.DEGRADE_EXCEPT);
        assumeSdkRetries = settings.get(RetryPolicy.ASSUME_SDK_RETRIES);
        observed = method.observes(RetryPolicy.RETRY);
        dependency = method.dependency;
        target = method.target;
        random = method.platform.random();
        transactions = method.services.transactions();
    }

    /** Whether the failure is worth another attempt, leaving aside whether one is safe. */
    boolean worthRetrying(Failure failure, boolean stillInProgress) {
        if (excepted(failure)) {
            return false;
        }
        if (!only.isEmpty()) {
            return listedInOnly(failure);
        }
        Verdict verdict = failure.verdict();
        if (CauseChain.contains(failure.error(), on) || (stillInProgress && verdict.status() == 409)) {
            return true;
        }
        if (verdict.kind() == FailureKind.CALLER) {
            return false;
        }
        return verdict.status() == 0 ? verdict.kind() == FailureKind.TRANSIENT : statuses.contains(verdict.status());
    }

    /**
     * Whether the method itself chose to end this way, as with "no funds", so that its caller needs this very exception
     * whatever was written before. What a client or a database threw is not that, even if it is listed as an exception.
     */
    boolean isTheMethodsAnswer(Failure failure) {
        Verdict verdict = failure.verdict();
        if (verdict.has(Trait.UNRECOGNISED)) {
            return excepted(failure) || CauseChain.contains(failure.error(), exceptFromFallback);
        }
        return verdict.kind() == FailureKind.CALLER
                || (verdict.kind() == FailureKind.REFUSED && verdict.traits().isEmpty() && verdict.status() == 0);
    }

    /**
     * Whether an SDK is taken to have retried the failure. To name the SDK's exception in {@code on} or {@code only} says
     * that it has not; a type as wide as the JDK's says nothing about the SDK.
     */
    boolean leftToSdk(Failure failure) {
        return assumeSdkRetries
                && failure.verdict().has(Trait.PERHAPS_RETRIED)
                && !CauseChain.contains(
                        failure.error(),
                        (only.isEmpty() ? on : only)
                                .stream()
                                        .filter(type -> !type.getName().startsWith("java."))
                                        .toList());
    }

    /** Whether the call's input can serve another attempt after this failure. */
    boolean repeatable(Failure failure, Object input) {
        boolean stillRunning = failure.lingering() != null && !target.stopsWhenGivenUp();
        return target.repeatable(input) && (!stillRunning || target.mayOverlap(input));
    }

    /** Whether nobody has said what to do with this type of exception. */
    boolean undecided(Failure failure) {
        return only.isEmpty() && failure.verdict().has(Trait.UNRECOGNISED) && !excepted(failure);
    }

    /** The pause before the given retry, counted from 1. */
    long pause(int retry, long retryAfter, long room) {
        return backoff.pause(retry, retryAfter, room, random);
    }

    /** An exception that the dependency ignores is an answer. A wider type in {@code only} does not change that. */
    private boolean listedInOnly(Failure failure) {
        List<Class<?>> listed = matching(only, failure);
        List<Class<?>> ignored = failure.kind() == FailureKind.CALLER
                ? matching(dependency.settings().get(DependencySettings.IGNORE), failure)
                : List.of();
        return listed.stream()
                .anyMatch(type ->
                        ignored.isEmpty() || ignored.stream().anyMatch(answer -> answer.isAssignableFrom(type)));
    }

    private static List<Class<?>> matching(List<Class<?>> types, Failure failure) {
        return types.stream()
                .filter(type -> CauseChain.contains(failure.error(), List.of(type)))
                .toList();
    }

    private boolean excepted(Failure failure) {
        return CauseChain.contains(failure.error(), except);
    }
}
