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
 *   <li>If the last call only lacked time, the one that ran out of time before it.
 *   <li>The only dependency that nothing answered for, apart from those which the route has shown that it copes with.
 *   <li>The only one whose fallback or stale value the route has not been seen to survive, unless the route fails without
 *       any failed call too. A fallback that returns null, where the code expects a value, is found so.
 * </ol>
 *
 * @param failures in the order of their ends
 * @param survivedLately whether the route has survived a failure like this one
 * @param fromOutside whether an exception is a client's or a driver's, and so no result of tripping over a fallback
 */
public record Blame(List<FailedCall> failures, Predicate<FailedCall> survivedLately, Predicate<Throwable> fromOutside) {

    /** For a call that failed for its caller: itself, one inside it whose exception it passed on, or none. */
    public @Nullable FailedCall origin(FailedCall failure) {
        FailedCall first = Objects.requireNonNullElse(firstBehind(failure.error(), failures), failure);
        if (first.nature() == FailedCall.Nature.ANSWER) {
            return null;
        }
        Throwable error = first.error();
        if (error == null || !first.cause().equals("error") || fromOutside.test(error)) {
            return first;
        }
        FailedCall trippedOver = only(inner -> inner.nested()
                && inner.call().isWithin(first.call())
                && inner.cover() != FailedCall.Cover.NONE
                && !survivedLately.test(inner));
        return trippedOver == null ? first : trippedOver;
    }

    /** @param thrown what left the handler, if that is known */
    @Nullable
    FailedCall culprit(@Nullable Throwable thrown, boolean failsByItself) {
        FailedCall proven = firstBehind(thrown, failures);
        if (proven != null) {
            return origin(proven);
        }
        FailedCall lastEscaped = last(Blame::escaped);
        if (lastEscaped != null && lastEscaped.shortOfTime()) {
            return last(failure -> failure.isFault() && failure.cause().equals("timeout"));
        }
        if (failures.isEmpty() || (thrown != null && fromOutside.test(thrown))) {
            return null;
        }
        Predicate<FailedCall> unproven = survivedLately.negate();
        if (last(unproven.and(Blame::escaped)) != null) {
            return originOfOnly(unproven.and(Blame::escaped));
        }
        if (lastEscaped != null && thrown == null) {
            return originOfOnly(Blame::escaped);
        }
        return failsByItself ? null : only(unproven.and(failure -> !failure.nested()));
    }

    /** An answer such as a 404 is left out: handlers catch those as a matter of course. */
    private static boolean escaped(FailedCall failure) {
        return !failure.nested()
                && failure.cover() == FailedCall.Cover.NONE
                && (failure.isFault() || failure.shortOfTime());
    }

    private @Nullable FailedCall originOfOnly(Predicate<FailedCall> wanted) {
        FailedCall found = only(wanted);
        return found == null ? null : origin(found);
    }

    /** Null unless the faults of this kind are all of one dependency. */
    private @Nullable FailedCall only(Predicate<FailedCall> wanted) {
        List<FailedCall> found =
                failures.stream().filter(wanted.and(FailedCall::isFault)).toList();
        return found.stream().map(FailedCall::dependency).distinct().count() == 1 ? found.get(0) : null;
    }

    /** The first of these calls to end in that exception or in one of its causes. Of nested calls, that is the innermost. */
    public static @Nullable FailedCall firstBehind(@Nullable Throwable thrown, List<FailedCall> failures) {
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
