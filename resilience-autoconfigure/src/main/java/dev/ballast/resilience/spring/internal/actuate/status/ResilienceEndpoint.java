package dev.ballast.resilience.spring.internal.actuate.status;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.breaker.BreakerPolicy;
import dev.ballast.resilience.internal.settings.InvalidSettingsException;
import dev.ballast.resilience.spring.internal.actuate.report.DependencyProfile;
import dev.ballast.resilience.spring.internal.actuate.report.DisplayText;
import dev.ballast.resilience.spring.internal.actuate.report.EndpointResponses;
import dev.ballast.resilience.spring.internal.actuate.report.InstanceName;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.lang.Nullable;

/** Each dependency's methods, effective settings, live state and findings. Boot 3 knows an optional parameter only by Spring's own {@code Nullable}. */
@Endpoint(id = ResilienceEndpoint.ID, defaultAccess = Access.READ_ONLY)
public final class ResilienceEndpoint {
    public static final String ID = "resilience";

    private static final Logger LOG = LoggerFactory.getLogger(ResilienceEndpoint.class);

    private final Engine engine;
    private final OverrideRequests overrides;

    ResilienceEndpoint(Engine engine, @Nullable ClassLoader loader) {
        this.engine = engine;
        overrides = new OverrideRequests(engine, loader);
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

    @WriteOperation
    public JsonFields override(
            @Selector String dependency, @Nullable String setting, @Nullable String value, @Nullable String duration) {
        try {
            return EndpointResponses.orThrow(override(dependency, setting, value, duration, "JMX"), dependency);
        } catch (InvalidSettingsException invalid) {
            // A remote client does not have that class.
            throw new IllegalArgumentException(invalid.getMessage());
        }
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

    /** @throws IllegalArgumentException with the cause of a refusal */
    @Nullable
    JsonFields override(
            String dependency,
            @Nullable String setting,
            @Nullable String value,
            @Nullable String duration,
            String caller) {
        DependencyProfile profile = DependencyProfile.of(engine, dependency);
        if (profile != null) {
            overrides.carryOut(profile.name(), setting, value, duration, caller);
        }
        return find(dependency);
    }

    @Nullable
    JsonFields reset(String dependency, String caller) {
        DependencyProfile profile = DependencyProfile.of(engine, dependency);
        if (profile != null) {
            Policies.usedBy(profile.state()).forEach(policy -> policy.resetByOperator(profile.state()));
            profile.state().observed().reset();
            LOG.warn("Breaker and throttle reset: dependency={} by={}", DisplayText.line(profile.name()), caller);
        }
        return find(dependency);
    }

    private JsonFields describe(DependencyProfile profile, List<Finding> findings) {
        DependencyState state = profile.state();
        JsonFields live =
                LiveState.withSuggestions(state, engine.platform().clock().nanoTime());
        BreakerPolicy.addStatusIfOnlyObserved(state, live);
        SettingsView settings = new SettingsView(engine, state);
        return new JsonFields()
                .with("name", profile.name())
                .with("criticality", profile.criticality())
                .with("state", live)
                .with("settings", settings.shared())
                .with("overrides", settings.overrides())
                .with(
                        "methods",
                        profile.methods().stream()
                                .map(method -> describe(method, settings))
                                .toList())
                .with(
                        "findings",
                        findings.stream()
                                .filter(finding -> profile.name().equals(finding.dependency()))
                                .map(ResilienceEndpoint::describe)
                                .toList());
    }

    private static JsonFields describe(Pipeline<?> method, SettingsView settings) {
        List<String> observing =
                method.resolved().observed().stream().map(Policy::name).toList();
        JsonFields fields = new JsonFields()
                .with("name", method.site().method())
                .with("place", method.place())
                .with("policies", method.policies().stream().map(Policy::name).toList())
                .with("observing", observing.isEmpty() ? null : observing)
                .with("settings", settings.of(method));
        method.policies().forEach(policy -> policy.addMethodStatus(method, fields));
        return fields;
    }
}
