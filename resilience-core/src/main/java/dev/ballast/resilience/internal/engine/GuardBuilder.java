package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.FailureClassifier;
import dev.ballast.resilience.Guard;
import dev.ballast.resilience.Options;
import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.ResolvedMethod;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.fallback.FallbackDeclaration;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.stale.StaleDeclaration;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.Settings;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects a guard's options as the settings that annotations and properties also resolve to. */
final class GuardBuilder<T extends @Nullable Object> implements Guard.Builder<T> {

    private static final String UNNAMED = "call";

    private final Engine engine;
    private final String dependency;
    private final GuardOptions options;
    private final Set<Policy> policies = new HashSet<>();
    private String name = UNNAMED;
    private @Nullable FailureClassifier classifier;
    private @Nullable Function<Throwable, ? extends T> fallback;

    GuardBuilder(Engine engine, String dependency) {
        this.engine = engine;
        this.dependency = dependency;
        this.options = new GuardOptions("a guard of '" + dependency + "'");
    }

    @Override
    public Guard.Builder<T> named(String method) {
        name = method;
        return this;
    }

    @Override
    public Guard.Builder<T> ignore(Class<? extends Throwable> answer) {
        options.set(DependencySettings.IGNORE, answer);
        return this;
    }

    @Override
    public Guard.Builder<T> classifier(String beanName) {
        options.set(DependencySettings.CLASSIFIER, beanName);
        return this;
    }

    @Override
    public Guard.Builder<T> classifier(FailureClassifier own) {
        classifier = Objects.requireNonNull(own, "classifier");
        return this;
    }

    @Override
    public Guard.Builder<T> observe(String... names) {
        List.of(names).forEach(each -> options.set(DependencySettings.OBSERVE, each));
        return this;
    }

    @Override
    public Guard.Builder<T> retry(Consumer<Options.Retry> tuning) {
        return use(RetryPolicy.RETRY, tuning, Options.Retry.class);
    }

    @Override
    public Guard.Builder<T> timeLimit(Consumer<Options.TimeLimit> tuning) {
        return use(TimeLimitPolicy.TIME_LIMIT, tuning, Options.TimeLimit.class);
    }

    @Override
    public Guard.Builder<T> circuitBreaker(Consumer<Options.Breaker> tuning) {
        return use(BreakerPolicy.BREAKER, tuning, Options.Breaker.class);
    }

    @Override
    public Guard.Builder<T> bulkhead(Consumer<Options.Bulkhead> tuning) {
        return use(BulkheadPolicy.BULKHEAD, tuning, Options.Bulkhead.class);
    }

    @Override
    public Guard.Builder<T> throttle(Consumer<Options.Throttle> tuning) {
        return use(ThrottlePolicy.THROTTLE, tuning, Options.Throttle.class);
    }

    @Override
    public Guard.Builder<T> rateLimit(Consumer<Options.RateLimit> tuning) {
        return use(RateLimitPolicy.RATE_LIMIT, tuning, Options.RateLimit.class);
    }

    @Override
    public Guard.Builder<T> hedge(Consumer<Options.Hedge> tuning) {
        return use(HedgePolicy.HEDGE, tuning, Options.Hedge.class);
    }

    @Override
    public Guard.Builder<T> serveStale(Consumer<Options.Stale> tuning) {
        return use(StalePolicy.STALE, tuning, Options.Stale.class);
    }

    @Override
    public Guard.Builder<T> fallback(Function<Throwable, ? extends T> answer, Consumer<Options.Fallback> tuning) {
        fallback = answer;
        return use(FallbackPolicy.DEGRADABLE, tuning, Options.Fallback.class);
    }

    @Override
    public Guard<T> build() {
        Set<Policy> keyed = new HashSet<>(policies);
        keyed.removeIf(policy -> !options.valueOf(policy, "perKey", Boolean.class, false));
        MethodDeclaration<Object> declaration = new MethodDeclaration<>(
                        dependency,
                        name,
                        "guard " + dependency + "." + name,
                        new PipelineGuard.Target(keyed, classifier))
                .use(policies.toArray(new Policy[0]))
                .declare(options.settings())
                .listedAs(options.valueOf(FallbackPolicy.DEGRADABLE, "reason", String.class, dependency));
        Function<Throwable, ? extends T> answer = fallback;
        if (answer != null) {
            declaration = declaration.with(new FallbackDeclaration<>(
                    (input, failure) -> PipelineGuard.answer(input, answer.apply(failure)),
                    options.valueOf(FallbackPolicy.DEGRADABLE, "dimension", Dimension.class, Dimension.COMPLETENESS)));
        }
        Type valueType = options.valueOf(StalePolicy.STALE, "valueType", Type.class, Object.class);
        if (policies.contains(StalePolicy.STALE)) {
            declaration = declaration.with(new StaleDeclaration<>(
                    valueType, options.valueOf(StalePolicy.STALE, "shared", Boolean.class, false), () -> false));
        }
        if (valueType != Object.class && name.equals(UNNAMED)) {
            throw new InvalidSettingsException(List.of(declaration.place()
                    + ": it has a valueType, but no name to store its values under. Give it one with named(...)."));
        }
        Settings fixed = valueType == Object.class ? inMemory(declaration) : Settings.NONE;
        GuardPlan plan = new GuardPlan(engine, declaration, name.equals(UNNAMED) ? origin() : null, fixed);
        Pipeline<Object> pipeline = plan.pipeline();
        if (!fixed.chosen().isEmpty()) {
            pipeline.report(
                    "stale-store-not-used",
                    "Properties choose Redis for its stale values, but Ballast does not know as which type to read them"
                            + " back, so they stay in memory.",
                    "Give the guard a name with named(...), and valueType(...) in its options for stale values.");
        }
        return new PipelineGuard<>(plan, pipeline, !keyed.isEmpty() || policies.contains(StalePolicy.STALE));
    }

    /** What overrules the properties, if they choose a store that needs the type of the values. */
    private Settings inMemory(MethodDeclaration<Object> declaration) {
        if (!policies.contains(StalePolicy.STALE)) {
            return Settings.NONE;
        }
        ResolvedMethod asked = MethodResolver.resolve(declaration, engine.settings(), Settings.NONE);
        return asked.uses(StalePolicy.STALE)
                        && !asked.settings().get(StalePolicy.STALE_STORE).equalsIgnoreCase("memory")
                ? Settings.NONE.with(StalePolicy.STALE_STORE, "memory", "a guard without valueType")
                : Settings.NONE;
    }

    /** Equal for guards that one line of code builds with the same options, so that building one again adds no row. */
    private Object origin() {
        String line = StackWalker.getInstance()
                .walk(frames -> frames.dropWhile(frame -> frame.getClassName().equals(GuardBuilder.class.getName()))
                        .findFirst()
                        .map(Object::toString)
                        .orElse(""));
        return List.of(line, Set.copyOf(policies), options.snapshot());
    }

    private <O> Guard.Builder<T> use(Policy policy, Consumer<O> tuning, Class<O> type) {
        policies.add(policy);
        tuning.accept(options.of(policy, type));
        return this;
    }
}
