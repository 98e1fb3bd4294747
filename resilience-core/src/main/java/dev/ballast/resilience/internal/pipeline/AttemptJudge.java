package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.failure.CancelledAfterAnswer;
import dev.ballast.resilience.internal.failure.CauseChain;
import dev.ballast.resilience.internal.failure.Classifier;
import dev.ballast.resilience.internal.failure.Failure;
import dev.ballast.resilience.internal.failure.HealthEvidence;
import dev.ballast.resilience.internal.failure.LastAnswer;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.ledger.DependencyHealth;
import dev.ballast.resilience.internal.scope.RequestScope;
import dev.ballast.resilience.internal.scope.Scope;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Settings;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what an attempt returned or threw into its outcome. No other stage classifies. */
public final class AttemptJudge {

    private final MethodContext method;
    private final Classifier classifier;
    private final DependencyHealth health;
    // Not volatile: a thread that misses the write only works out the same value again.
    private @Nullable Preferred preferred;
    // Nor are these. They are the class of the first result, which most methods keep to, and the same if no rule judges
    // it.
    private @Nullable Class<?> firstType;
    private @Nullable Class<?> harmlessType;

    public AttemptJudge(MethodContext method) {
        this.method = method;
        classifier = method.services.classifier();
        health = method.health;
    }

    @Nullable
    Object returned(@Nullable Object result, Scope scope, long began) {
        health.ended(began);
        List<FailureClassifier> first = preferred();
        boolean nothingToJudge = result == null
                ? first.isEmpty() || !method.target.nullIsAResult(MethodContext.input(scope))
                : first.isEmpty() && harmless(result.getClass());
        Verdict verdict = nothingToJudge ? null : classifier.classifyResult(result, first);
        if (verdict == null) {
            health.answered(method.site.method(), began);
            return result;
        }
        Failure failure = Failure.returned(result, result == null ? verdict : method.target.review(result, verdict));
        return noteIfAnswered(method.excuseIfShortOfTime(failure, scope, began, method.clock.nanoTime()), began);
    }

    private boolean harmless(Class<?> type) {
        if (type == harmlessType) {
            return true;
        }
        if (firstType == null) {
            firstType = type;
            harmlessType = classifier.judgesResultsOf(type) ? null : type;
        }
        return false;
    }

    /** For what was thrown on this very thread, whose interrupt flag is then of interest. */
    public Failure thrownHere(Throwable thrown, Scope scope, long began) {
        if (CauseChain.interruptedHere(thrown)) {
            // If the interrupt was a time limit's, that limit takes it back.
            Thread.currentThread().interrupt();
        }
        Failure failure = thrown(thrown, scope, began);
        return Thread.currentThread().isInterrupted() && !scope.cancelled() ? Failure.abandoned(thrown) : failure;
    }

    public Failure thrown(Throwable thrown, Scope scope, long began) {
        health.ended(began);
        long now = method.clock.nanoTime();
        method.services.transactions().attemptThrew(thrown);
        if (thrown instanceof CancelledAfterAnswer) {
            health.answered(method.site.method(), began);
            return Failure.abandoned(thrown);
        }
        Verdict verdict = cameFromClient(thrown, scope)
                ? Verdict.of(FailureKind.CALLER)
                : method.target.review(thrown, explained(classify(thrown), scope));
        if (scope.cancelled() && !(thrown instanceof Error) && !verdict.answered()) {
            // Whatever cancelled work throws is only a result of the cancellation.
            verdict = scope.timeLeft(now) <= 0 ? verdict.timedOut() : Verdict.of(FailureKind.ABANDONED);
        }
        Failure failure = withEvidenceOfItsCause(Failure.thrown(thrown, verdict));
        return noteIfAnswered(method.excuseIfShortOfTime(failure, scope, began, now), began);
    }

    /** A dependency that says "not found" is up. */
    private Failure noteIfAnswered(Failure failure, long began) {
        if (failure.evidence() == HealthEvidence.SUCCESS) {
            health.refused(began);
        }
        return failure;
    }

    private static Verdict explained(Verdict verdict, Scope scope) {
        LastAnswer answer = verdict.has(Verdict.Trait.UNRECOGNISED) ? LastAnswer.of(MethodContext.input(scope)) : null;
        return answer == null ? verdict : answer.explain(verdict);
    }

    /** By its type, the failure of the client's connection may look just like that of a dependency's. */
    private static boolean cameFromClient(Throwable thrown, Scope scope) {
        RequestScope request = scope.request();
        Throwable ofClient = request == null ? null : request.clientFailure();
        return ofClient != null
                && !(thrown instanceof Error)
                && CauseChain.find(thrown, UnknownOutcomeException.class) == null
                && CauseChain.chain(thrown).contains(ofClient);
    }

    /** An unknown outcome from further in says as much about the dependency as the failure behind it. */
    private Failure withEvidenceOfItsCause(Failure failure) {
        UnknownOutcomeException unknown = failure.kind() == FailureKind.UNKNOWN_OUTCOME
                ? CauseChain.find(failure.throwable(), UnknownOutcomeException.class)
                : null;
        Throwable cause = unknown == null ? null : unknown.getCause();
        return cause == null
                ? failure
                : failure.withEvidence(Failure.thrown(cause, classify(cause)).evidence(), false);
    }

    private Verdict classify(Throwable thrown) {
        return classifier.classify(thrown, method.shared.settings().get(DependencySettings.IGNORE), preferred());
    }

    /** The code's own classifier, and then its dependency's. A method that is declared later may still name that one. */
    private List<FailureClassifier> preferred() {
        Settings shared = method.shared.settings();
        Preferred known = preferred;
        if (known == null || known.under() != shared) {
            Stream<FailureClassifier> named = Stream.ofNullable(shared.find(DependencySettings.CLASSIFIER))
                    .map(classifier.named()::reserve);
            known = new Preferred(
                    shared,
                    List.copyOf(Stream.concat(Stream.ofNullable(method.target.classifier()), named)
                            .toList()));
            preferred = known;
        }
        return known.classifiers();
    }

    private record Preferred(Settings under, List<FailureClassifier> classifiers) {}
}
