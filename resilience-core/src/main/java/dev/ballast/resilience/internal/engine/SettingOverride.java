package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import java.time.Instant;

/**
 * A value that an operator has put above all properties, for one dependency and for a time.
 *
 * @param by who did it
 * @param until when it ends
 */
public record SettingOverride(String dependency, Setting<?> setting, Object value, String by, Instant until) {

    /** What {@link Settings#source} says of such a value. */
    public static final String SOURCE = "override";

    boolean isOf(String otherDependency, Setting<?> otherSetting) {
        return dependency.equals(otherDependency) && setting.equals(otherSetting);
    }
}
