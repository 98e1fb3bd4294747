package dev.ballast.resilience.internal.settings;

import static dev.ballast.resilience.internal.settings.ValueRange.EXCEPTIONS;
import static dev.ballast.resilience.internal.settings.ValueRange.TEXT;

import java.util.List;

/** The settings that describe a dependency itself, and belong to no policy. */
public final class DependencySettings {

    public static final SettingGroup SETTINGS = new SettingGroup("", "What describes the dependency itself.");
    public static final Setting<Boolean> BLOCKED = SETTINGS.shared(
            "blocked",
            ValueRange.FLAG,
            false,
            "Whether every call is rejected. Stale values and fallbacks still answer.");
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
}
