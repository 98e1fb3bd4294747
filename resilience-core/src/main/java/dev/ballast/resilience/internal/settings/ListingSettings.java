package dev.ballast.resilience.internal.settings;

import java.util.List;
import java.util.Locale;

/** The settings that give policies to code without annotations: which policies, and to what. */
public final class ListingSettings {

    static final List<String> LISTABLE =
            List.of("time-limit", "retry", "hedge", "throttle", "breaker", "rate-limit", "bulkhead");

    /** The names of the policies that need no code of the application's, as a fallback or a stale value's key does. */
    public static final ValueRange<List<String>> POLICY_NAMES = new ValueRange<>(
            String.class,
            names -> names.stream().allMatch(name -> LISTABLE.contains(name.toLowerCase(Locale.ROOT))),
            "any of " + String.join(", ", LISTABLE),
            LISTABLE);

    public static final SettingGroup SETTINGS = new SettingGroup("", "Policies for code without annotations.");
    public static final Setting<List<String>> POLICIES = SETTINGS.startUpOnly(SETTINGS.perMethod(
            "policies", POLICY_NAMES, List.of(), "Policies for its hosts, its beans and its Spring Cloud breaker."));
    public static final Setting<List<String>> HOSTS = SETTINGS.startUpOnly(SETTINGS.shared(
            "hosts",
            ValueRange.of(String.class, any -> true, "host names"),
            List.of(),
            "Hosts whose requests are calls to this dependency. A port and a leading *. are optional."));
    public static final Setting<List<String>> BEANS = SETTINGS.startUpOnly(SETTINGS.shared(
            "beans",
            ValueRange.of(
                    String.class,
                    entries -> entries.stream()
                            .allMatch(entry -> entry.matches("[^#*]+(#[\\p{javaJavaIdentifierPart}*]+)?")),
                    "names of beans, each with or without methods, such as searchClient or legacySdk#find*"),
            List.of(),
            "Beans whose methods are calls to this dependency. After a # come the methods, such as find*."));

    private ListingSettings() {}

    public static boolean isListable(String policy) {
        return LISTABLE.contains(policy);
    }
}
