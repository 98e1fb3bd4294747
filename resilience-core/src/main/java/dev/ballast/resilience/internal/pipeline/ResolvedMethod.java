package dev.ballast.resilience.internal.pipeline;

import dev.ballast.resilience.Idempotency;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.time.Nanos;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A declaration with the properties applied: all that is needed to build its pipeline.
 *
 * @param settings the effective values
 * @param ownSettings those that were chosen for this method or its dependency, and not as a default for all
 * @param policies those that are enforced: declared, switched on and not observed; outermost first
 * @param observed those that only count what they would have done. They add nothing to the terms.
 */
public record ResolvedMethod(
        MethodDeclaration<?> declaration,
        Settings settings,
        Settings ownSettings,
        Set<Policy> policies,
        Set<Policy> observed,
        CallTerms terms) {

    public String dependency() {
        return declaration.dependency();
    }

    public boolean uses(Policy policy) {
        return policies.contains(policy);
    }

    /** Whether it has policies, and enforces none of them. */
    public boolean onlyObserves() {
        return policies.isEmpty() && !observed.isEmpty();
    }

    /** For checking its settings, which must be fit to be enforced. */
    public ResolvedMethod withAllEnforced() {
        Set<Policy> all = new LinkedHashSet<>(policies);
        all.addAll(observed);
        return new ResolvedMethod(declaration, settings, ownSettings, all, Set.of(), terms);
    }

    /** Its own settings beside those that all methods of its dependency share. */
    public Settings settingsWith(Settings shared) {
        return shared.over(settings.only(setting -> !setting.shared()));
    }

    /** Puts the method's place before each problem. */
    public List<String> placed(List<String> problems) {
        return problems.stream()
                .map(problem -> declaration.place() + ": " + problem)
                .toList();
    }

    /** Adds a problem if one duration is longer than another that should bound it. */
    public void checkAtMost(Setting<Duration> lower, Setting<Duration> upper, List<String> problems) {
        // A method's own bound simply caps a default that was meant for all.
        boolean capped =
                ownSettings.chosen().contains(upper) && !ownSettings.chosen().contains(lower);
        if (!capped && settings.nanos(lower) > settings.nanos(upper)) {
            problems.add(settings.describe(lower) + " is longer than " + settings.describe(upper)
                    + ". Shorten the first or lengthen the second.");
        }
    }

    /**
     * What follows from a method's policies for the call as a whole. Through this the pipeline heeds them without
     * knowing any.
     *
     * @param totalLimit in nanoseconds, or {@link Nanos#FOREVER}; so is the limit of an attempt
     * @param idempotency null if the call is never repeated
     * @param retriesOff whether that is only because a property has switched its retries or hedges off
     * @param cancelsFuture whether an attempt's future is cancelled at its time limit, and when it loses to a hedge
     */
    public record CallTerms(
            long totalLimit,
            long attemptLimit,
            @Nullable Idempotency idempotency,
            boolean retriesOff,
            boolean cancelsFuture) {}
}
