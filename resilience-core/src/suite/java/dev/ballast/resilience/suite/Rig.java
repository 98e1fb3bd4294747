package dev.ballast.resilience.suite;

import static java.time.Duration.ofMillis;

import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.engine.EngineBuilder;
import dev.ballast.resilience.internal.failure.Classifier;
import dev.ballast.resilience.internal.failure.ClassifierRule;
import dev.ballast.resilience.internal.failure.NamedClassifiers;
import dev.ballast.resilience.internal.failure.TransactionState;
import dev.ballast.resilience.internal.failure.Verdict;
import dev.ballast.resilience.internal.ledger.observation.DependencyCounters;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.scope.CallerIdentity;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.time.VirtualTime;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** An engine on virtual time, whose clock overflows in the first tenth of a second. */
public final class Rig {

    public static final String DEPENDENCY = "reviews";

    public final VirtualTime time = new VirtualTime(Long.MAX_VALUE - 75_000_000);
    public final Engine engine;
    public final Map<String, FailureClassifier> classifiers = new HashMap<>();
    public String principal;
    public Object partition;
    public boolean secured;
    public boolean inTransaction;
    public boolean rollbackOnly;

    final Driver driver;
    private int methods;

    public Rig(Driver driver) {
        this(driver, UnaryOperator.identity());
    }

    public Rig(Driver driver, UnaryOperator<EngineBuilder> more) {
        this.driver = driver;
        ClassifierRule statuses = link -> link instanceof StatusException failure ? failure.verdict : null;
        ClassifierRule.ForResults replies =
                result -> result instanceof Reply reply && reply.status >= 400 ? Verdict.ofStatus(reply.status) : null;
        engine = more.apply(Engine.builder(time.platform(7))
                        .timesAttempts(true)
                        .classifier(new Classifier(null, new Named(), List.of(statuses), List.of(replies)))
                        .identity(new Identity())
                        .transactions(new Transaction()))
                .build();
    }

    public Scripted method(Policy... policies) {
        return new Scripted(this, "method" + ++methods, policies);
    }

    public DependencyState dependency() {
        return engine.dependency(DEPENDENCY);
    }

    public DependencyCounters counters() {
        return dependency().counters();
    }

    /** As an operator would, for an hour. */
    public <T> void override(Setting<T> setting, T value) {
        engine.runtimeSettings().override(DEPENDENCY, setting, value, Duration.ofHours(1), "operator");
    }

    /** Does so while a call is under way. */
    public <T> void overrideAt(long millis, Setting<T> setting, T value) {
        time.schedule(ofMillis(millis).toNanos(), () -> override(setting, value));
    }

    public void pass(long millis) {
        time.advance(ofMillis(millis));
    }

    /** Does something while a call is under way, as another request would. */
    public <T> CompletableFuture<T> at(long millis, Supplier<T> action) {
        CompletableFuture<T> result = new CompletableFuture<>();
        time.schedule(ofMillis(millis).toNanos(), () -> result.completeAsync(action, Runnable::run));
        return result;
    }

    private final class Named implements NamedClassifiers {
        @Override
        public String problemWith(String name) {
            return classifiers.containsKey(name) ? null : "names nothing.";
        }

        @Override
        public FailureClassifier reserve(String name) {
            return classifiers.get(name);
        }
    }

    private final class Identity implements CallerIdentity {
        @Override
        public boolean secured() {
            return secured;
        }

        @Override
        public String principal() {
            return principal;
        }

        @Override
        public Object partition() {
            return partition;
        }
    }

    private final class Transaction implements TransactionState {
        @Override
        public boolean active() {
            return inTransaction;
        }

        @Override
        public boolean rollbackOnly() {
            return rollbackOnly;
        }
    }
}
