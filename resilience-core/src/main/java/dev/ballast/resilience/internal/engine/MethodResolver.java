package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.pipeline.ResolvedMethod;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.internal.time.Nanos;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Applies the properties to a method's declaration. These are pure functions: they read and change no live state. */
final class MethodResolver {

    private MethodResolver() {}

    /**
     * Throws {@link InvalidSettingsException} if a value is out of its range. {@link #problems} checks the rest.
     *
     * @param fixed values that win over all others
     */
    static ResolvedMethod resolve(MethodDeclaration<?> declaration, SettingsSource source, Settings fixed) {
        Settings own = fixed.over(source.method(declaration.dependency(), declaration.method()))
                .over(source.dependency(declaration.dependency()))
                .over(declaration.settings());
        Settings settings = own.over(source.defaults());
        InvalidSettingsException.throwIfAny(
                Stream.concat(declaration.settings().problems().stream(), settings.problems().stream())
                        .distinct()
                        .toList());
        Set<Policy> policies = new LinkedHashSet<>(Policies.ALL);
        policies.removeIf(policy ->
                !declaration.policies().contains(policy) || !source.enabled() || !settings.get(policy.enabled()));
        Set<Policy> observed = new LinkedHashSet<>(policies);
        observed.retainAll(Policies.named(DependencySettings.observed(settings)));
        policies.removeAll(observed);
        return new ResolvedMethod(
                declaration,
                settings,
                own,
                Collections.unmodifiableSet(policies),
                Collections.unmodifiableSet(observed),
                terms(settings, policies, declaration.policies()));
    }

    /** The cause and the fix of each mistake that the method has by itself. */
    static List<String> problems(ResolvedMethod method, SettingsSource source) {
        List<String> problems = new ArrayList<>();
        Settings ofMethod =
                source.method(method.dependency(), method.declaration().method());
        for (Setting<?> shared : ofMethod.only(Setting::shared).chosen()) {
            problems.add(ofMethod.describe(shared) + " is shared by all methods of '" + method.dependency()
                    + "'. Set it as " + shared.propertyOf(method.dependency()) + ".");
        }
        ResolvedMethod enforced = method.withAllEnforced();
        enforced.policies().forEach(policy -> policy.validate(enforced, problems));
        return problems;
    }

    /** Those that show only beside the settings that all methods of its dependency share. Each names the method. */
    static List<String> lateProblems(ResolvedMethod method, Settings shared) {
        List<String> problems = new ArrayList<>();
        ResolvedMethod enforced = method.withAllEnforced();
        Policies.ALL.forEach(policy -> policy.validateWithDependency(enforced, shared, problems));
        return method.placed(problems);
    }

    private static ResolvedMethod.CallTerms terms(Settings settings, Set<Policy> policies, Set<Policy> declared) {
        boolean limited = policies.contains(TimeLimitPolicy.TIME_LIMIT);
        boolean repeats = repeats(policies);
        return new ResolvedMethod.CallTerms(
                limited ? settings.nanos(TimeLimitPolicy.TOTAL_LIMIT) : Nanos.FOREVER,
                limited ? settings.nanos(TimeLimitPolicy.ATTEMPT_LIMIT) : Nanos.FOREVER,
                repeats ? settings.get(RetryPolicy.IDEMPOTENCY) : null,
                !repeats && repeats(declared),
                settings.get(TimeLimitPolicy.INTERRUPT));
    }

    private static boolean repeats(Set<Policy> policies) {
        return policies.contains(RetryPolicy.RETRY) || policies.contains(HedgePolicy.HEDGE);
    }
}
