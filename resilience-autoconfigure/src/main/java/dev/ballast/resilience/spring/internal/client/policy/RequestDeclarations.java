package dev.ballast.resilience.spring.internal.client.policy;

import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.ATTEMPT_LIMIT;
import static dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy.TIME_LIMIT;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.pipeline.MethodDeclaration;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.hedge.HedgePolicy;
import dev.ballast.resilience.internal.policy.retry.RetryPolicy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.internal.settings.ListingSettings;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import dev.ballast.resilience.spring.internal.config.properties.PropertySettings;
import dev.ballast.resilience.spring.internal.config.properties.SettingValueParser;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** What the properties declare for the requests to a host, in the form that annotations take too. */
final class RequestDeclarations {

    static final String PROPERTY = "resilience.client.policies";

    /** The dependency of the hosts that get none of their own. */
    static final String OTHER_HOSTS = "other-hosts";

    static final Duration DEFAULT_LIMIT = Duration.ofSeconds(10);

    private static final String METHOD = "request";

    /** These keep no state by which one host could get the requests to another rejected. */
    private static final Set<Policy> FOR_OTHER_HOSTS = Set.of(TIME_LIMIT, RetryPolicy.RETRY, HedgePolicy.HEDGE);

    private final ListedPolicies listed;
    private final Set<Policy> forAll;
    private final BooleanSupplier namedByCallers;

    /**
     * @param forAll the value of {@link #PROPERTY}
     * @param namedByCallers whether there is a {@link ListedPolicies.NamedByCallers}
     */
    RequestDeclarations(
            PropertySettings settings, ListedPolicies listed, List<String> forAll, BooleanSupplier namedByCallers) {
        this.namedByCallers = namedByCallers;
        List<String> names = SettingValueParser.elements(String.join(",", forAll));
        InvalidSettingsException.require(
                Settings.NONE.with(ListingSettings.POLICIES, names).problems().isEmpty(),
                PROPERTY,
                forAll,
                ListingSettings.POLICIES.expected());
        this.listed = listed;
        this.forAll = settings.enabled() ? Policies.named(names) : Set.of();
    }

    boolean coverAllHosts() {
        return !forAll.isEmpty();
    }

    MethodDeclaration<PolicyRequest<?>> ofListed(String dependency) {
        return declare(
                dependency,
                "requests to the hosts of " + dependency,
                listed.policiesOf(dependency, METHOD).orElse(Set.of()));
    }

    /** For a host that no dependency lists, or for {@link #OTHER_HOSTS}. */
    MethodDeclaration<PolicyRequest<?>> ofHost(String host, SettingsSource settings) {
        Set<Policy> policies = new HashSet<>(
                ownSettings(host, settings).chosen().contains(ListingSettings.POLICIES)
                        ? listed.policiesOf(host, METHOD).orElse(forAll)
                        : forAll);
        if (host.equals(OTHER_HOSTS)) {
            policies.retainAll(FOR_OTHER_HOSTS);
        }
        MethodDeclaration<PolicyRequest<?>> declaration = declare(host, "requests to " + host, policies);
        return policies.contains(TIME_LIMIT) && lacksLimit(host, settings)
                ? declaration.declare(Settings.NONE.with(ATTEMPT_LIMIT, DEFAULT_LIMIT, "default of " + PROPERTY))
                : declaration;
    }

    /** Whether a host without settings of its own gets the {@link #DEFAULT_LIMIT}. */
    boolean useDefaultLimit(SettingsSource settings) {
        return forAll.contains(TIME_LIMIT)
                && settings.defaults().get(TIME_LIMIT.enabled())
                && lacksLimit(OTHER_HOSTS, settings);
    }

    /** What would go wrong at the first request to some host. */
    List<String> problemsOfLaterHosts(Engine engine, SettingsSource settings, List<String> names) {
        List<String> ofAll = engine.problemsOf(ofHost("HOST", settings).at(PROPERTY), settings);
        if (!ofAll.isEmpty()) {
            // The fix for all hosts is a default, and each host would repeat the mistake.
            return ofAll.stream()
                    .map(problem -> problem.replace("resilience.dependencies.HOST.", "resilience.defaults."))
                    .toList();
        }
        // A name that the engine knows is most likely no host, and its settings suit its own policies.
        return names.stream()
                // Nor is one that is optional, where it may be that of a breaker with a fallback.
                .filter(name -> !(DependencySettings.isDeclared(settings.dependency(name), "optional")
                        && namedByCallers.getAsBoolean()))
                .flatMap(name -> engine.problemsOf(ofHost(name, settings), settings).stream())
                .toList();
    }

    List<String> namesWithoutDependency(Engine engine) {
        return listed.namesUnknownTo(engine);
    }

    static boolean hasOwnSettings(String dependency, SettingsSource settings) {
        return !ownSettings(dependency, settings).chosen().isEmpty();
    }

    private static boolean lacksLimit(String dependency, SettingsSource settings) {
        return !TimeLimitPolicy.hasValue(ownSettings(dependency, settings).over(settings.defaults()));
    }

    private static Settings ownSettings(String dependency, SettingsSource settings) {
        return settings.method(dependency, METHOD).over(settings.dependency(dependency));
    }

    private static MethodDeclaration<PolicyRequest<?>> declare(String dependency, String place, Set<Policy> policies) {
        return new MethodDeclaration<>(dependency, METHOD, place, PolicyRequest.TARGET)
                .use(policies.toArray(new Policy[0]));
    }
}
