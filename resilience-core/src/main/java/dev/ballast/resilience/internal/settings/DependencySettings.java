package dev.ballast.resilience.internal.settings;

import static dev.ballast.resilience.internal.settings.ValueRange.EXCEPTIONS;
import static dev.ballast.resilience.internal.settings.ValueRange.TEXT;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The settings that describe a dependency itself, and belong to no policy. */
public final class DependencySettings {

    public static final SettingGroup SETTINGS = new SettingGroup("", "What describes the dependency itself.");
    public static final Setting<Boolean> BLOCKED = SETTINGS.shared(
            "blocked",
            ValueRange.FLAG,
            false,
            "Whether every call is rejected. Stale values and fallbacks still answer.");
    public static final Setting<List<String>> OBSERVE = SETTINGS.perMethod(
            "observe",
            new ValueRange<>(
                    String.class,
                    DependencySettings::canBeObserved,
                    "all, none, or any of " + String.join(", ", ListingSettings.LISTABLE),
                    Stream.concat(Stream.of("all", "none"), ListingSettings.LISTABLE.stream())
                            .toList()),
            List.of(),
            "Policies that only count what they would have done, or all, or none.");
    public static final Setting<List<Class<?>>> IGNORE =
            SETTINGS.shared("ignore", EXCEPTIONS, List.of(), "Exceptions that are answers, not failures.");
    public static final Setting<String> CLASSIFIER = SETTINGS.startUpOnly(SETTINGS.shared(
            "classifier",
            ValueRange.of(String.class, name -> !name.isBlank(), "the name of a FailureClassifier bean"),
            null,
            "Name of a FailureClassifier bean that is asked first, and only for the dependencies that name it."));
    public static final Setting<String> CRITICALITY = SETTINGS.shared(
            "criticality",
            ValueRange.oneOf("critical", "optional"),
            null,
            "Whether a response needs the dependency: critical or optional.");
    public static final Setting<Double> AVAILABILITY = SETTINGS.shared(
            "availability",
            ValueRange.share("0.999"),
            null,
            "Availability that the dependency promises, such as 0.999.");
    public static final Setting<String> USER_SEES =
            SETTINGS.shared("user-sees", TEXT, null, "What users see without the dependency.");
    public static final Setting<String> OWNER =
            SETTINGS.shared("owner", TEXT, null, "Who to call about the dependency.");
    public static final Setting<String> RUNBOOK = SETTINGS.shared("runbook", TEXT, null, "Address of its runbook.");

    private DependencySettings() {}

    /** Whether the dependency's criticality is set to that word. */
    public static boolean isDeclared(Settings settings, String criticality) {
        return criticality.equalsIgnoreCase(settings.find(CRITICALITY));
    }

    /** The names of the policies that are only to be observed, whether or not the method has them. */
    public static List<String> observed(Settings settings) {
        List<String> words = lowerCase(settings.get(OBSERVE));
        return ListingSettings.LISTABLE.stream()
                .filter(name -> words.contains(name) || words.contains("all"))
                .toList();
    }

    private static boolean canBeObserved(List<String> names) {
        List<String> words = lowerCase(names);
        return words.equals(List.of("none"))
                || words.stream().allMatch(word -> word.equals("all") || ListingSettings.isListable(word));
    }

    private static List<String> lowerCase(List<String> words) {
        return words.stream().map(word -> word.toLowerCase(Locale.ROOT)).toList();
    }
}
