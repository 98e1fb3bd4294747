package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.internal.settings.SettingsSource;
import java.util.List;

/** The properties, below the overrides. */
record OverriddenSettings(SettingsSource properties, List<SettingOverride> overrides) implements SettingsSource {

    @Override
    public boolean enabled() {
        return properties.enabled();
    }

    @Override
    public Settings defaults() {
        return properties.defaults();
    }

    @Override
    public Settings dependency(String dependency) {
        return overridesOf(dependency).over(properties.dependency(dependency));
    }

    @Override
    public Settings method(String dependency, String method) {
        return overridesOf(dependency).only(setting -> !setting.shared()).over(properties.method(dependency, method));
    }

    private Settings overridesOf(String dependency) {
        Settings settings = Settings.NONE;
        for (SettingOverride each : overrides) {
            if (each.dependency().equals(dependency)) {
                settings = settings.with(each.setting(), each.value(), SettingOverride.SOURCE);
            }
        }
        return settings;
    }
}
