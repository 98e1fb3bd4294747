package dev.ballast.resilience.internal.ledger.route;

import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.scope.FailedCall;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the call that failed a response. To name a healthy dependency in an incident is worse than to name none, so it
 * goes from proof to likelihood, and stops at doubt:
 *
 * <ol>
 *   <li>The call whose exception left the handler. Of nested calls, that is the innermost.
 *   <li>The last call that nothing answered for, unless the route has shown that it copes with that, and the handler
 *       threw something else.
 *   <li>If that call only lacked time, the one that ran out of time before it.
 *   <li>The one call whose fallback or stale value the route has not been seen to survive, unless the route fails
 *       without any failed call too. A fallback that returns null, where the handler expects a value, is found so.
 * </ol>
 *
 * @param failures in the order of their ends
 * @param thrown what left the handler, if that is known
 * @param survivedLately whether the route has survived a failure like this one
 */
public record Blame(List<FailedCall> failures, @Nullable Throwable thrown, Predicate<FailedCall> survivedLately) {

    /** For a call that failed for its caller: itself, or the one inside it whose exception it passed on. */
    public static FailedCall origin(FailedCall failure, List<FailedCall> earlier) {
        return Objects.requireNonNullElse(firstBehind(failure.error(), earlier), failure);
    }

    @Nullable
    FailedCall culprit(boolean failsByItself) {
        FailedCall proven = firstBehind(thrown, failures);
        if (proven != null) {
            return proven;
        }
        FailedCall escaped = last(failure -> !failure.nested()
                && failure.cover() == FailedCall.Cover.NONE
                && (thrown == null || failure.shortOfTime() || !survivedLately.test(failure)));
        if (escaped != null) {
            return escaped.shortOfTime()
                    ? last(failure -> !failure.shortOfTime() && failure.cause().equals("timeout"))
                    : origin(escaped, failures);
        }
        List<FailedCall> suspects = failures.stream()
                .filter(failure -> !failure.nested() && !failure.shortOfTime() && !survivedLately.test(failure))
                .toList();
        boolean one = suspects.stream().map(FailedCall::dependency).distinct().count() == 1;
        return one && !failsByItself ? suspects.get(0) : null;
    }

    private static @Nullable FailedCall firstBehind(@Nullable Throwable thrown, List<FailedCall> failures) {
        List<Throwable> causes = CauseChain.chain(thrown);
        return failures.stream()
                .filter(failure ->
                        !failure.shortOfTime() && causes.stream().anyMatch(cause -> cause == failure.error()))
                .findFirst()
                .orElse(null);
    }

    private @Nullable FailedCall last(Predicate<FailedCall> wanted) {
        return failures.stream()
                .filter(wanted)
                .reduce((earlier, later) -> later)
                .orElse(null);
    }
}
