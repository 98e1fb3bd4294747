package dev.ballast.resilience.internal.engine;

import dev.ballast.resilience.Options;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a guard's builder has been told. It implements each interface of {@link Options} by a proxy, in which an option
 * sets the setting of the same name, as an annotation's attribute does.
 */
public final class GuardOptions {

    /** The options that no property can set. */
    private static final Set<String> CODE_ONLY = Set.of("perKey", "shared", "valueType", "reason", "dimension");

    private final Map<List<Object>, Object> codeOnly = new HashMap<>();
    private final String source;
    private Settings settings = Settings.NONE;

    public GuardOptions(String source) {
        this.source = source;
    }

    public <O> O of(Policy policy, Class<O> type) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, option, arguments) -> {
                    if (option.getDeclaringClass() == Object.class) {
                        return option.getName().equals("equals") ? proxy == arguments[0] : option.invoke(this);
                    }
                    Object value = arguments == null ? true : arguments[0];
                    if (CODE_ONLY.contains(option.getName())) {
                        codeOnly.put(List.of(policy, option.getName()), value);
                    } else {
                        set(Objects.requireNonNull(policy.settingFor(option.getName()), option.getName()), value);
                    }
                    return proxy;
                }));
    }

    /** For a setting that is a list, the value is one more element. */
    public void set(Setting<?> setting, Object value) {
        Objects.requireNonNull(value, setting.name());
        Object whole = settings.find(setting) instanceof List<?> earlier
                ? Stream.concat(earlier.stream(), Stream.of(value)).toList()
                : value;
        settings = settings.with(setting, whole, source);
    }

    public Settings settings() {
        return settings;
    }

    /** Equal for builders that were told the same. */
    Object snapshot() {
        Map<Object, @Nullable Object> all = new HashMap<>(codeOnly);
        settings.chosen().forEach(setting -> all.put(setting, settings.find(setting)));
        return all;
    }

    /** The value of one of the options that are no setting. */
    public <T> T valueOf(Policy policy, String option, Class<T> type, T otherwise) {
        return Objects.requireNonNullElse(type.cast(codeOnly.get(List.of(policy, option))), otherwise);
    }
}
