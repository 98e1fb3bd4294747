package dev.ballast.resilience.spring.internal.actuate.status;

import dev.ballast.resilience.internal.OneLine;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.spring.internal.actuate.report.DisplayText;
import dev.ballast.resilience.spring.internal.config.properties.RelaxedNames;
import dev.ballast.resilience.spring.internal.config.properties.SettingValueParser;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what an operator sent, and sets or removes the override. Placeholders in a value are not resolved. */
record OverrideRequests(Engine engine, @Nullable ClassLoader loader) {

    private static final Duration USUAL = Duration.ofHours(1);
    private static final Duration LONGEST = Duration.ofDays(7);
    private static final int MAX_VALUE_LENGTH = 1000;

    /** @throws IllegalArgumentException with the cause, and then nothing has changed */
    void carryOut(
            String dependency,
            @Nullable String name,
            @Nullable String value,
            @Nullable String duration,
            String caller) {
        Setting<?> setting = setting(name);
        if (value == null) {
            engine.runtimeSettings().removeOverride(dependency, setting, caller);
        } else {
            engine.runtimeSettings()
                    .override(dependency, setting, value(setting, value.strip()), duration(duration), caller);
        }
    }

    private static Setting<?> setting(@Nullable String name) {
        if (name == null || name.isBlank()) {
            throw new IllegalArgumentException("Name a setting, such as time-limit.attempt or blocked.");
        }
        String shown = DisplayText.line(name);
        for (Setting<?> setting : Policies.SETTINGS) {
            if (RelaxedNames.uniform(setting.name()).equals(RelaxedNames.uniform(shown))) {
                return setting;
            }
        }
        List<String> names = Policies.SETTINGS.stream().map(Setting::name).toList();
        throw new IllegalArgumentException("A dependency has no setting '" + shown + "'. Did you mean "
                + RelaxedNames.nearest(shown, names).orElseThrow() + "?");
    }

    private Object value(Setting<?> setting, String text) {
        try {
            if (text.length() > MAX_VALUE_LENGTH) {
                throw new IllegalArgumentException("It is longer than " + MAX_VALUE_LENGTH + " characters.");
            }
            if (text.isEmpty() && !setting.list()) {
                throw new IllegalArgumentException(
                        "Use " + setting.expected() + ", or leave the value out to remove the override.");
            }
            return SettingValueParser.parse(text, setting, loader);
        } catch (IllegalArgumentException e) {
            throw refusal(setting.name(), text, e);
        }
    }

    private static Duration duration(@Nullable String text) {
        if (text == null || text.isBlank()) {
            return USUAL;
        }
        try {
            Duration duration = SettingValueParser.duration(text);
            if (duration.compareTo(Duration.ZERO) <= 0 || duration.compareTo(LONGEST) > 0) {
                throw new IllegalArgumentException("Use a duration above zero and of at most " + LONGEST.toDays()
                        + "d. A property holds for longer.");
            }
            return duration;
        } catch (IllegalArgumentException e) {
            throw refusal("duration", text, e);
        }
    }

    private static IllegalArgumentException refusal(String field, String text, IllegalArgumentException cause) {
        return new IllegalArgumentException(
                OneLine.of(SettingValueParser.problem(field, DisplayText.line(text), cause)));
    }
}
