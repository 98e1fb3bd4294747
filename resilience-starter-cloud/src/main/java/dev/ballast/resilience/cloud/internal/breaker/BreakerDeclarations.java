package dev.ballast.resilience.cloud.internal.breaker;

import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.cloud.BreakerConfig;
import dev.ballast.resilience.internal.pipeline.CallTarget;
import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.fallback.Fallback;
import dev.ballast.resilience.internal.policy.fallback.FallbackDeclaration;
import dev.ballast.resilience.internal.policy.fallback.FallbackOfEachCall;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.policy.timelimit.StaysInTransactions;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import dev.ballast.resilience.spring.internal.config.properties.PropertySettings;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Decides the policies and settings of a breaker, from the properties and from what code has configured. */
public final class BreakerDeclarations {

    private final PropertySettings properties;
    private final ListedPolicies listed;
    // One entry for each id that the application's code names.
    private final ConcurrentHashMap<String, BreakerConfig> configured = new ConcurrentHashMap<>();
    private volatile Function<String, BreakerConfig> byDefault = id -> CodeConfig.NONE;

    public BreakerDeclarations(PropertySettings properties, ListedPolicies listed) {
        this.properties = properties;
        this.listed = listed;
    }

    ConcurrentHashMap<String, BreakerConfig> configured() {
        return configured;
    }

    void configureDefault(Function<String, BreakerConfig> configuration) {
        byDefault = configuration;
    }

    boolean enabled() {
        return properties.enabled();
    }

    /** Whether a property or {@code configure} names this very id. */
    public boolean hasSettings(String id) {
        return configured.containsKey(id) || !properties.dependency(id).chosen().isEmpty();
    }

    /** Whether it would have the policy in any use. */
    boolean has(Policy policy, BreakerName name, SettingsSource source) {
        CodeConfig code = codeOf(name);
        return policiesOf(name, code, settingsOf(name, name.dependency(), code, source))
                .contains(policy);
    }

    private Set<Policy> policiesOf(BreakerName name, CodeConfig code, Settings settings) {
        Set<Policy> policies = new HashSet<>(code.policies());
        policies.add(BreakerPolicy.BREAKER);
        if (TimeLimitPolicy.hasValue(settings)) {
            policies.add(TimeLimitPolicy.TIME_LIMIT);
        }
        policies = new HashSet<>(
                listed.policiesOf(name.dependency(), name.method()).orElse(policies));
        if (name.equals(BreakerName.OTHERS)) {
            // Unrelated dependencies must not share a breaker, a budget or a limit of calls.
            policies.retainAll(Set.of(TimeLimitPolicy.TIME_LIMIT));
        }
        return policies;
    }

    /**
     * Its declaration under any settings. They decide whether it has a time limit, and so may bring one later.
     *
     * @param dependency the name as the engine spells it
     */
    <I> Function<SettingsSource, MethodDeclaration<I>> of(
            BreakerName name, String dependency, BreakerUse use, CallTarget<I> target, Fallback<I> fallback) {
        CodeConfig code = codeOf(name);
        MethodDeclaration<I> bare = new MethodDeclaration<>(dependency, name.method(), name.place(), target)
                .listedAs(name.dependency())
                .with(new FallbackDeclaration<>(fallback, Dimension.COMPLETENESS))
                .with(new FallbackOfEachCall<>());
        return source -> complete(bare, name, use, code, settingsOf(name, dependency, code, source));
    }

    private <I> MethodDeclaration<I> complete(
            MethodDeclaration<I> bare, BreakerName name, BreakerUse use, CodeConfig code, Settings settings) {
        Set<Policy> policies = policiesOf(name, code, settings);
        Settings own = code.settings();
        if (use == BreakerUse.ROUTE) {
            policies.remove(HedgePolicy.HEDGE);
        }
        boolean isolatedByDefault = use == BreakerUse.BLOCKING
                && policies.contains(TimeLimitPolicy.TIME_LIMIT)
                && !settings.chosen().contains(TimeLimitPolicy.ISOLATE);
        if (isolatedByDefault) {
            own = own.with(TimeLimitPolicy.ISOLATE, true, "the default of a blocking breaker");
        }
        if (!DependencySettings.isDeclared(settings, "optional")) {
            // Nothing shows whether a call's fallback will answer, so only the user can make it optional.
            own = own.with(FallbackPolicy.TRANSLATES, true, "the default of a breaker");
        }
        MethodDeclaration<I> declaration =
                bare.use(policies.toArray(new Policy[0])).declare(own);
        return isolatedByDefault ? declaration.with(new StaysInTransactions<>()) : declaration;
    }

    /** Whether it lists a time limit that has no value. */
    boolean lacksLimit(BreakerName name, SettingsSource source) {
        return has(TimeLimitPolicy.TIME_LIMIT, name, source)
                && !TimeLimitPolicy.hasValue(settingsOf(name, name.dependency(), codeOf(name), source));
    }

    private CodeConfig codeOf(BreakerName name) {
        BreakerConfig own = configured.get(name.dependency());
        return CodeConfig.of(own == null ? byDefault.apply(name.dependency()) : own);
    }

    private static Settings settingsOf(BreakerName name, String dependency, CodeConfig code, SettingsSource source) {
        return source.method(dependency, name.method())
                .over(source.dependency(dependency))
                .over(code.settings())
                .over(source.defaults());
    }
}
