package dev.ballast.resilience.spring.internal.config.properties;

import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.settings.Setting;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes apart a key below {@code resilience.dependencies}, in whichever spelling. */
final class DependencyKey {
    private static final String UNDER = RelaxedNames.uniform(PropertySettings.DEPENDENCIES);
    private static final Map<String, Setting<?>> BY_UNIFORM_NAME = Policies.SETTINGS.stream()
            .collect(Collectors.toMap(setting -> RelaxedNames.uniform(setting.name()), setting -> setting));

    private static final Pattern PREFIX = Pattern.compile("^resilience\\.dependencies(\\.[^.\\[]+|\\.?\\[.+?])\\.");
    private static final Pattern METHOD = Pattern.compile("(?i)[._]methods[._\\[].*");

    private DependencyKey() {}

    /** The setting that the key ends in, whatever dependency or method it names. */
    static @Nullable Setting<?> settingOf(String key) {
        if (RelaxedNames.uniform(key).startsWith(UNDER)) {
            for (int i = 0; i < key.length(); i++) {
                Setting<?> setting = "._]".indexOf(key.charAt(i)) < 0
                        ? null
                        : BY_UNIFORM_NAME.get(RelaxedNames.uniform(key.substring(i)));
                if (setting != null) {
                    return setting;
                }
            }
        }
        return null;
    }

    /** The same, also for a key below {@code resilience.defaults}. */
    static @Nullable Setting<?> settingAtAnyLevel(String key) {
        String uniform = RelaxedNames.uniform(key);
        String defaults = RelaxedNames.uniform(PropertySettings.DEFAULTS);
        return uniform.startsWith(defaults)
                ? BY_UNIFORM_NAME.get(uniform.substring(defaults.length()))
                : settingOf(key);
    }

    /** The key up to the end of its dependency's name, if that is one word or in brackets. */
    static List<String> possiblePrefixes(String key) {
        return PREFIX.matcher(key).results().map(MatchResult::group).toList();
    }

    /** The name in a key that ends in this setting. An environment variable's {@code PAYMENT_API} is {@code payment-api}. */
    static String dependencyOf(String key, Setting<?> setting) {
        int start = 0;
        while (!RelaxedNames.uniform(key.substring(0, start)).equals(UNDER)) {
            start++;
        }
        int end = key.length();
        while (!RelaxedNames.uniform(key.substring(end)).equals(RelaxedNames.uniform(setting.name()))) {
            end--;
        }
        String between =
                METHOD.matcher(key.substring(start, Math.max(start, end))).replaceFirst("");
        String name = between.replaceAll("^[._\\[]+|[._\\]]+$", "");
        return key.contains(".") ? name : name.toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
