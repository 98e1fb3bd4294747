package dev.ballast.resilience.spring.internal.method.advice;

import dev.ballast.resilience.annotation.Dependency;
import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.spring.internal.config.properties.AnnotationPlaceholders;
import dev.ballast.resilience.spring.internal.config.properties.SettingValueParser;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.env.Environment;

/** Reads the attributes of a method's annotations. What cannot be read is noted as a problem, and left unset. */
final class AnnotationSettings {

    private final AnnotatedMethod method;
    private final Environment environment;
    private final ObjectProvider<AnnotationPlaceholders> placeholders;
    private final Consumer<String> problems;
    private Settings settings = Settings.NONE;
    private boolean complete = true;

    AnnotationSettings(AnnotatedMethod method, PipelineCollaborators collaborators, Consumer<String> problems) {
        this.method = method;
        environment = collaborators.environment();
        placeholders = collaborators.beans().getBeanProvider(AnnotationPlaceholders.class);
        this.problems = problem -> {
            complete = false;
            problems.accept(problem);
        };
    }

    static String quote(MergedAnnotation<?> annotation, String attribute) {
        return "@" + annotation.getType().getSimpleName() + "(" + attribute + " = \"" + annotation.getString(attribute)
                + "\")";
    }

    String dependency(String otherwise) {
        return nearestName()
                .map(annotation -> text(annotation, "value"))
                .filter(name -> !name.isEmpty())
                .orElse(otherwise);
    }

    Settings settings() {
        method.annotations().forEach((policy, annotation) -> {
            for (String attribute :
                    new TreeSet<>(annotation.filterDefaultValues().asMap().keySet())) {
                Setting<?> setting = policy.settingFor(attribute);
                if (setting != null) {
                    read(annotation, attribute, setting);
                }
            }
        });
        for (Setting<?> setting : List.of(DependencySettings.IGNORE, DependencySettings.CLASSIFIER)) {
            method.dependencies().stream()
                    .filter(each -> each.hasNonDefaultValue(setting.name()) && !namesAnotherDependency(each))
                    .findFirst()
                    .ifPresent(annotation -> read(annotation, setting.name(), setting));
        }
        return settings;
    }

    /** Whether all that was asked for could be read. */
    boolean complete() {
        return complete;
    }

    /** With its placeholders resolved. */
    String text(MergedAnnotation<?> annotation, String attribute) {
        try {
            String written = annotation.getString(attribute);
            String resolved = environment.resolveRequiredPlaceholders(written);
            if (!resolved.equals(written)) {
                placeholders.ifAvailable(
                        known -> known.remember(method.signature().place(), quote(annotation, attribute), written));
            }
            return resolved.strip();
        } catch (IllegalArgumentException e) {
            problems.accept(quote(annotation, attribute)
                    + " names a property that is not set. Set it, or give a default as in ${name:value}.");
            return "";
        }
    }

    private Optional<MergedAnnotation<Dependency>> nearestName() {
        return method.dependencies().stream()
                .filter(each -> each.hasNonDefaultValue("value"))
                .findFirst();
    }

    /**
     * Whether a nearer annotation names a different dependency. This one's attributes then do not apply: each would
     * become a setting that all methods of the other dependency share.
     */
    private boolean namesAnotherDependency(MergedAnnotation<Dependency> annotation) {
        return annotation.hasNonDefaultValue("value")
                && nearestName()
                        .filter(nearest -> !nameIn(nearest).equals(nameIn(annotation)))
                        .isPresent();
    }

    private String nameIn(MergedAnnotation<Dependency> annotation) {
        return environment.resolvePlaceholders(annotation.getString("value")).strip();
    }

    private void read(MergedAnnotation<?> annotation, String attribute, Setting<?> setting) {
        Object value = valueOf(annotation, attribute, setting);
        if (value != null) {
            settings = settings.with(
                    setting,
                    value,
                    "@" + annotation.getType().getSimpleName() + " on "
                            + method.signature().place());
        }
    }

    private @Nullable Object valueOf(MergedAnnotation<?> annotation, String attribute, Setting<?> setting) {
        if (setting.list()) {
            return List.of(annotation.getClassArray(attribute));
        }
        if (setting.type() == String.class) {
            String name = text(annotation, attribute);
            return name.isEmpty() ? null : name;
        }
        if (setting.type() != Duration.class) {
            return annotation.getValue(attribute).orElse(null);
        }
        String text = text(annotation, attribute);
        try {
            return text.isEmpty() ? null : SettingValueParser.duration(text);
        } catch (IllegalArgumentException e) {
            String resolved = text.equals(annotation.getString(attribute)) ? "" : ", which is \"" + text + "\",";
            problems.accept(quote(annotation, attribute) + resolved + " is not valid. " + e.getMessage());
            return null;
        }
    }
}
