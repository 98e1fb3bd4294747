package dev.ballast.resilience.spring.internal.actuate.dashboard;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.spring.internal.actuate.report.DependencyProfile;
import dev.ballast.resilience.spring.internal.actuate.report.InstanceName;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import dev.ballast.resilience.spring.internal.actuate.status.LiveState;
import dev.ballast.resilience.spring.internal.actuate.status.SettingsView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the page shows of one dependency on demand. For all of them it would be too much to send at each refresh. */
record DependencyDetails(Engine engine) {

    /** Null if there is no such dependency. */
    @Nullable
    JsonFields of(String name) {
        DependencyProfile profile = DependencyProfile.of(engine, name);
        if (profile == null) {
            return null;
        }
        SettingsView settings = new SettingsView(engine, profile.state());
        return profile.describe(new JsonFields().with("name", profile.name()))
                .with("instance", InstanceName.name())
                .with("now", engine.ledger().clock().now())
                .with("criticality", profile.criticality())
                .with("withoutFallback", profile.withoutFallback())
                .with(
                        "state",
                        LiveState.withSuggestions(
                                profile.state(), engine.ledger().clock().nanoTime()))
                .with("settings", settings.shared())
                .with(
                        "methods",
                        profile.methods().stream()
                                .map(method -> new JsonFields()
                                        .with("name", method.site().method())
                                        .with("settings", settings.of(method)))
                                .toList())
                .with("overrides", settings.overrides())
                .with("changeable", changeable(profile.state()));
    }

    /** Also those of policies that it lacks: a Spring Cloud breaker gains a time limit from its value. */
    private static List<JsonFields> changeable(DependencyState dependency) {
        return Policies.SETTINGS.stream()
                .filter(setting -> !setting.startUpOnly())
                .map(setting -> new JsonFields()
                        .with("name", setting.name())
                        .with("description", setting.description())
                        .with("expected", setting.expected())
                        .with("used", isOfAPolicyOf(dependency, setting)))
                .toList();
    }

    private static boolean isOfAPolicyOf(DependencyState dependency, Setting<?> setting) {
        return Policies.ALL.stream()
                .anyMatch(policy -> dependency.uses(policy) && policy.settings().contains(setting));
    }
}
