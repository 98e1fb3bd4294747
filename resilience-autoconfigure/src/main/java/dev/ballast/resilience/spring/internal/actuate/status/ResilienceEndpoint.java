package dev.ballast.resilience.spring.internal.actuate.status;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.ListingSettings;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.spring.internal.actuate.report.DependencyProfile;
import dev.ballast.resilience.spring.internal.actuate.report.DisplayText;
import dev.ballast.resilience.spring.internal.actuate.report.EndpointResponses;
import dev.ballast.resilience.spring.internal.actuate.report.InstanceName;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** Each dependency's methods, effective settings, live state and findings. */
@Endpoint(id = ResilienceEndpoint.ID, defaultAccess = Access.READ_ONLY)
public final class ResilienceEndpoint {
    static final String ID = "resilience";

    private static final Logger LOG = LoggerFactory.getLogger(ResilienceEndpoint.class);

    private final Engine engine;

    ResilienceEndpoint(Engine engine) {
        this.engine = engine;
    }

    public static JsonFields describe(Finding finding) {
        return new JsonFields()
                .with("code", finding.code())
                .with("dependency", finding.dependency())
                .with("place", finding.place())
                .with("problem", finding.problem())
                .with("fix", finding.fix());
    }

    @ReadOperation
    public JsonFields dependencies() {
        List<Finding> findings = engine.findings().all();
        JsonFields dependencies = new JsonFields();
        DependencyProfile.all(engine)
                .forEach(profile -> dependencies.with(profile.name(), describe(profile, findings)));
        return new JsonFields()
                .with("instance", InstanceName.name())
                .with("dependencies", dependencies)
                .with(
                        "findings",
                        findings.stream().map(ResilienceEndpoint::describe).toList());
    }

    @ReadOperation
    public JsonFields dependency(@Selector String dependency) {
        return EndpointResponses.orThrow(find(dependency), dependency);
    }

    @DeleteOperation
    public JsonFields reset(@Selector String dependency) {
        return EndpointResponses.orThrow(reset(dependency, "JMX"), dependency);
    }

    @Nullable
    JsonFields find(String dependency) {
        DependencyProfile profile = DependencyProfile.of(engine, dependency);
        return profile == null
                ? null
                : describe(profile, engine.findings().all()).with("instance", InstanceName.name());
    }

    @Nullable
    JsonFields reset(String dependency, String caller) {
        DependencyProfile profile = DependencyProfile.of(engine, dependency);
        if (profile != null) {
            Policies.usedBy(profile.state()).forEach(policy -> policy.resetByOperator(profile.state()));
            LOG.warn("Breaker and throttle reset: dependency={} by={}", DisplayText.line(profile.name()), caller);
        }
        return find(dependency);
    }

    private JsonFields describe(DependencyProfile profile, List<Finding> findings) {
        DependencyState state = profile.state();
        return new JsonFields()
                .with("name", profile.name())
                .with("criticality", profile.criticality())
                .with("state", LiveState.of(state, engine.platform().clock().nanoTime()))
                .with("settings", settings(state.settings(), true, state::uses))
                .with(
                        "methods",
                        profile.methods().stream()
                                .map(ResilienceEndpoint::describe)
                                .toList())
                .with(
                        "findings",
                        findings.stream()
                                .filter(finding -> profile.name().equals(finding.dependency()))
                                .map(ResilienceEndpoint::describe)
                                .toList());
    }

    private static JsonFields describe(Pipeline<?> method) {
        JsonFields fields = new JsonFields()
                .with("name", method.site().method())
                .with("place", method.place())
                .with("policies", method.policies().stream().map(Policy::name).toList())
                .with("settings", settings(method.settings(), false, method.policies()::contains));
        method.policies().forEach(policy -> policy.addMethodStatus(method, fields));
        return fields;
    }

    /** A policy's switch shows only where somebody set it, and then explains why the policy is missing. */
    private static Set<Setting<?>> shown(Settings settings, Predicate<Policy> used) {
        Set<Setting<?>> shown = new HashSet<>(DependencySettings.SETTINGS.settings());
        shown.addAll(
                settings.only(ListingSettings.SETTINGS.settings()::contains).chosen());
        for (Policy policy : Policies.ALL) {
            if (used.test(policy)) {
                shown.addAll(policy.settings());
                shown.addAll(policy.borrowedSettings());
            }
            if (settings.chosen().contains(policy.enabled())) {
                shown.add(policy.enabled());
            } else {
                shown.remove(policy.enabled());
            }
        }
        shown.removeIf(setting -> Policies.ALL.stream().anyMatch(policy -> policy.isReplaced(setting, settings)));
        return shown;
    }

    /** Those that a dependency's methods share, or else those of one method. */
    private static JsonFields settings(Settings settings, boolean shared, Predicate<Policy> used) {
        Set<Setting<?>> shown = shown(settings, used);
        JsonFields fields = new JsonFields();
        for (Setting<?> setting : Policies.SETTINGS) {
            Object value = setting.shared() == shared && shown.contains(setting) ? settings.find(setting) : null;
            if (value != null) {
                Object plain = value instanceof Number || value instanceof Boolean ? value : settings.text(setting);
                fields.with(
                        setting.name(), new JsonFields().with("value", plain).with("source", settings.source(setting)));
            }
        }
        return fields;
    }
}
