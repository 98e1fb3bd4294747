package dev.ballast.resilience.spring.internal.actuate.status;

import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.engine.SettingOverride;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Pipeline;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.ListingSettings;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.spring.internal.actuate.report.JsonFields;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The effective settings of one dependency as the endpoint and the dashboard show them: each with its source. */
public final class SettingsView {

    private final DependencyState dependency;
    private final List<SettingOverride> overrides;

    public SettingsView(Engine engine, DependencyState dependency) {
        this.dependency = dependency;
        overrides = engine.runtimeSettings().overridesOf(dependency.name());
    }

    /** Those that its methods share. */
    public JsonFields shared() {
        return settings(
                dependency.settings(),
                true,
                policy -> dependency.uses(policy) || dependency.observed().contains(policy));
    }

    /** Those in which its methods may differ. */
    public JsonFields of(Pipeline<?> method) {
        return settings(method.settings(), false, method.resolved().withAllEnforced()::uses);
    }

    /** Oldest first. */
    public List<JsonFields> overrides() {
        return overrides.stream()
                .map(each -> new JsonFields()
                        .with("setting", each.setting().name())
                        .with("value", plain(each.value()))
                        .with("by", each.by())
                        .with("until", each.until()))
                .toList();
    }

    /** A policy's switch shows only where somebody set it, and then explains why the policy is missing. */
    private static Set<Setting<?>> shown(Settings settings, Predicate<Policy> used) {
        Set<Setting<?>> shown = new HashSet<>(DependencySettings.SETTINGS.settings());
        shown.addAll(
                settings.only(ListingSettings.SETTINGS.settings()::contains).chosen());
        if (!settings.chosen().contains(DependencySettings.OBSERVE)) {
            shown.remove(DependencySettings.OBSERVE);
        }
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

    private JsonFields settings(Settings settings, boolean shared, Predicate<Policy> used) {
        Set<Setting<?>> shown = shown(settings, used);
        JsonFields fields = new JsonFields();
        for (Setting<?> setting : Policies.SETTINGS) {
            Object value = setting.shared() == shared && shown.contains(setting) ? settings.find(setting) : null;
            if (value != null) {
                fields.with(setting.name(), describe(setting, value, settings.source(setting)));
            }
        }
        return fields;
    }

    private JsonFields describe(Setting<?> setting, Object value, String source) {
        JsonFields fields = new JsonFields().with("value", plain(value)).with("source", source);
        for (SettingOverride override : overrides) {
            if (override.setting().equals(setting) && source.equals(SettingOverride.SOURCE)) {
                fields.with("by", override.by()).with("until", override.until());
            }
        }
        return fields;
    }

    private static Object plain(Object value) {
        return value instanceof Number || value instanceof Boolean ? value : Settings.format(value);
    }
}
