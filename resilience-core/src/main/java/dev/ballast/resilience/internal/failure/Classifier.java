package dev.ballast.resilience.internal.failure;

import dev.ballast.resilience.CallRejectedException;
import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.FailureKind;
import dev.ballast.resilience.TimeLimitException;
import dev.ballast.resilience.UnknownOutcomeException;
import dev.ballast.resilience.internal.failure.Verdict.Trait;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one classifier behind every policy. */
public final class Classifier {

    private static final Logger LOG = LoggerFactory.getLogger(Classifier.class);
    private static final Verdict UNRECOGNISED = Verdict.of(FailureKind.FAILED, Trait.UNRECOGNISED);

    private final @Nullable FailureClassifier users;
    private final NamedClassifiers named;
    private final List<ClassifierRule> rules;
    private final List<List<ClassifierRule>> phases;
    private final ClassifierRule.ForResults[] resultRules;
    private final AtomicBoolean reportedBroken = new AtomicBoolean();

    public Classifier(
            @Nullable FailureClassifier users,
            List<ClassifierRule> rules,
            List<ClassifierRule.ForResults> resultRules) {
        this(users, NamedClassifiers.NONE, rules, resultRules);
    }

    /** The user's classifier is the one for all dependencies. */
    public Classifier(
            @Nullable FailureClassifier users,
            NamedClassifiers named,
            List<ClassifierRule> rules,
            List<ClassifierRule.ForResults> resultRules) {
        this.named = named;
        this.users = users;
        this.rules = List.copyOf(rules);
        Stream<ClassifierRule.ForResults> usersFirst =
                Stream.ofNullable(users).map(own -> result -> verdictOf(own.classifyResult(result)));
        this.resultRules = Stream.concat(usersFirst, resultRules.stream()).toArray(ClassifierRule.ForResults[]::new);
        this.phases = List.of(
                inPhase(rules, ClassifierRule.Phase.STATUS),
                List.of(new SqlRule()),
                inPhase(rules, ClassifierRule.Phase.DATA),
                inPhase(rules, ClassifierRule.Phase.IO),
                List.of(IoRules::permanent),
                List.of(IoRules::beforeSending),
                List.of(IoRules::passing),
                inPhase(rules, ClassifierRule.Phase.LAST));
    }

    public static Classifier builtIn() {
        return new Classifier(null, List.of(), List.of());
    }

    public NamedClassifiers named() {
        return named;
    }

    public Verdict classify(Throwable failure, List<Class<?>> ignore) {
        return classify(failure, ignore, List.of());
    }

    /** Each of the preferred classifiers sees the whole chain, before the one for all dependencies sees any link. */
    public Verdict classify(Throwable failure, List<Class<?>> ignore, List<FailureClassifier> preferred) {
        List<Throwable> chain = CauseChain.chain(failure);
        Throwable unwrapped = CauseChain.unwrap(failure);
        if (unwrapped instanceof Error) {
            return Verdict.of(FailureKind.ABANDONED);
        }
        Verdict own = first(chain, List.of(Classifier::ofBallastsOwnException));
        if (own != null) {
            return own;
        }
        if (abandoned(chain, preferred)) {
            return Verdict.of(FailureKind.ABANDONED);
        }
        Verdict builtIn = builtIn(chain, unwrapped);
        Verdict chosen =
                CauseChain.contains(failure, ignore) ? Verdict.of(FailureKind.CALLER) : usersVerdict(chain, preferred);
        if (chosen == null) {
            return amended(chain, builtIn == null ? UNRECOGNISED : builtIn);
        }
        // The user chooses the kind; Retry-After, X-No-Retry and the eviction by a 404 still hold.
        return amended(
                chain,
                builtIn == null ? chosen : new Verdict(chosen.kind(), 0, builtIn.retryAfterNanos(), builtIn.traits()));
    }

    /** Whether a client, a driver or the network is known to be behind it, and not the application's own code. */
    public boolean comesFromOutside(Throwable failure) {
        List<Throwable> chain = CauseChain.chain(failure);
        // The last phase has the wrappers that say little, the application's own 5xx among them.
        return phases.subList(0, phases.size() - 1).stream()
                .map(phase -> first(chain, phase))
                .anyMatch(verdict -> verdict != null && verdict.kind() != FailureKind.CALLER);
    }

    /** Null for a good result. Only the preferred classifiers are asked about null. */
    public @Nullable Verdict classifyResult(@Nullable Object result, List<FailureClassifier> preferred) {
        // Every healthy call comes here, so there is no iterator.
        for (int i = 0; i < preferred.size(); i++) {
            try {
                FailureKind kind = preferred.get(i).classifyResult(result);
                if (kind != null) {
                    return Verdict.of(kind);
                }
            } catch (RuntimeException | LinkageError e) {
                reportBroken(e);
            }
        }
        return result == null ? null : classifyResult(result);
    }

    /** Whether any rule could find fault with a result of that class. */
    public boolean judgesResultsOf(Class<?> type) {
        return Stream.of(resultRules).anyMatch(rule -> rule.concerns(type));
    }

    /** Null for a good result. */
    public @Nullable Verdict classifyResult(Object result) {
        for (ClassifierRule.ForResults rule : resultRules) {
            try {
                Verdict verdict = rule.judge(result);
                if (verdict != null) {
                    return verdict;
                }
            } catch (RuntimeException | LinkageError e) {
                reportBroken(e);
            }
        }
        return null;
    }

    private @Nullable Verdict builtIn(List<Throwable> chain, Throwable unwrapped) {
        for (List<ClassifierRule> phase : phases) {
            Verdict verdict = first(chain, phase);
            if (verdict != null) {
                return verdict;
            }
        }
        // Only at the top: a parser's NumberFormatException deep in the chain is the dependency's fault.
        return unwrapped instanceof IllegalArgumentException ? Verdict.of(FailureKind.CALLER) : null;
    }

    private @Nullable Verdict first(List<Throwable> chain, List<ClassifierRule> rules) {
        for (Throwable link : chain) {
            for (ClassifierRule rule : rules) {
                try {
                    Verdict verdict = rule.judge(link);
                    if (verdict != null) {
                        return verdict;
                    }
                } catch (RuntimeException | LinkageError e) {
                    reportBroken(e);
                }
            }
        }
        return null;
    }

    private Verdict amended(List<Throwable> chain, Verdict given) {
        Verdict verdict = given;
        for (Throwable link : chain) {
            for (ClassifierRule rule : rules) {
                try {
                    verdict = rule.amend(link, verdict);
                } catch (RuntimeException | LinkageError e) {
                    reportBroken(e);
                }
            }
        }
        return verdict;
    }

    private @Nullable Verdict usersVerdict(List<Throwable> chain, List<FailureClassifier> preferred) {
        for (FailureClassifier classifier : preferred) {
            Verdict verdict = first(chain, List.of(link -> verdictOf(classifier.classify(link))));
            if (verdict != null) {
                return verdict;
            }
        }
        FailureClassifier forAll = users;
        return forAll == null ? null : first(chain, List.of(link -> verdictOf(forAll.classify(link))));
    }

    private static @Nullable Verdict verdictOf(@Nullable FailureKind kind) {
        return kind == null ? null : Verdict.of(kind);
    }

    private void reportBroken(Throwable e) {
        if (reportedBroken.compareAndSet(false, true)) {
            LOG.error("A failure classifier threw, and is passed over whenever it does", RedactedException.copyOf(e));
        }
    }

    private static @Nullable Verdict ofBallastsOwnException(Throwable link) {
        if (link instanceof CallRejectedException) {
            return Verdict.of(FailureKind.REJECTED);
        }
        if (link instanceof TimeLimitException) {
            return Verdict.of(FailureKind.TRANSIENT, Trait.TIMEOUT);
        }
        if (link instanceof UnknownOutcomeException) {
            return Verdict.of(FailureKind.UNKNOWN_OUTCOME);
        }
        return null;
    }

    /** Clients cancel their own exchange when it times out, so a cancellation that a timeout wraps does not count. */
    private boolean abandoned(List<Throwable> chain, List<FailureClassifier> preferred) {
        return chain.stream()
                .takeWhile(link -> !IoRules.isTimeout(link) && !isCancellationInNameOnly(link, preferred))
                .anyMatch(link -> link instanceof InterruptedException || link instanceof CancellationException);
    }

    /** Some clients derive their timeout from {@link CancellationException}. Only the user's classifier can tell. */
    private boolean isCancellationInNameOnly(Throwable link, List<FailureClassifier> preferred) {
        return link instanceof CancellationException
                && link.getClass() != CancellationException.class
                && !link.getClass().getName().startsWith("kotlinx.coroutines.")
                && usersVerdict(List.of(link), preferred) != null;
    }

    private static List<ClassifierRule> inPhase(List<ClassifierRule> rules, ClassifierRule.Phase phase) {
        return rules.stream().filter(rule -> rule.phase() == phase).toList();
    }
}
