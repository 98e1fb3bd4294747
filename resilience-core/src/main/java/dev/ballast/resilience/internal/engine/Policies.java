package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.EntryStage;
import dev.ballast.resilience.internal.pipeline.Layer;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.block.BlockStage;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.policy.bulkhead.BulkheadPolicy;
import dev.ballast.resilience.internal.policy.drill.DrillStage;
import dev.ballast.resilience.internal.policy.fallback.FallbackPolicy;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.policy.ratelimit.RateLimitPolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.stale.StalePolicy;
import dev.ballast.resilience.internal.policy.throttle.ThrottlePolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.policy.timing.TimingStage;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.ListingSettings;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.SettingGroup;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one list of the policies. Pipelines, properties, annotations, meters and endpoints all follow from it. */
public final class Policies {

    /** The stages of a pipeline, outermost first. The method comes after the last. */
    static final List<Layer> ORDER = List.of(
            FallbackPolicy.DEGRADABLE,
            StalePolicy.STALE,
            TimeLimitPolicy.TIME_LIMIT, // the total limit
            EntryStage::new,
            RetryPolicy.RETRY,
            HedgePolicy.HEDGE,
            BlockStage::wrap,
            ThrottlePolicy.THROTTLE,
            BreakerPolicy.BREAKER,
            RateLimitPolicy.RATE_LIMIT,
            BulkheadPolicy.BULKHEAD,
            TimingStage::wrap,
            TimeLimitPolicy.EACH_ATTEMPT,
            StalePolicy.OWNER_CHECK,
            DrillStage::new);

    /** Outermost first. */
    public static final List<Policy> ALL = ORDER.stream()
            .filter(Policy.class::isInstance)
            .map(Policy.class::cast)
            .toList();

    /** The settings of every policy, and those of the dependency itself. */
    public static final List<SettingGroup> SETTING_GROUPS = Stream.concat(
                    ALL.stream().flatMap(policy -> policy.settingGroups().stream()),
                    Stream.of(DependencySettings.SETTINGS, ListingSettings.SETTINGS))
            .toList();

    public static final List<Setting<?>> SETTINGS =
            SETTING_GROUPS.stream().flatMap(group -> group.settings().stream()).toList();

    private Policies() {}

    /** Outermost first. */
    public static List<Policy> usedBy(DependencyState dependency) {
        return ALL.stream().filter(dependency::uses).toList();
    }

    /** Outermost first. */
    public static List<Policy> observedBy(DependencyState dependency) {
        return ALL.stream().filter(dependency.observed()::contains).toList();
    }

    /** The names are among the {@link ListingSettings#POLICY_NAMES}. */
    public static Set<Policy> named(List<String> names) {
        return names.stream().map(name -> named(name.toLowerCase(Locale.ROOT))).collect(Collectors.toUnmodifiableSet());
    }

    public static Policy named(String name) {
        return ALL.stream()
                .filter(policy -> policy.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The policy '" + name + "' is not in the order"));
    }
}
