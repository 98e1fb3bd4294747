package dev.ballast.conventions;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.settings.Setting;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.spring.internal.method.advice.AppliesPolicy;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AttributeReferenceTest {

    private static final Pattern ROW = Pattern.compile("(?m)^\\| `(@\\w+\\(\\w+\\))` \\|([^|]*)\\|([^|]*)\\|");

    @Test
    void theManualListsEveryAttributeWithItsSettingAndDefault() throws IOException {
        Map<String, List<String>> rows = ROW.matcher(
                        Files.readString(Repository.ROOT.resolve("docs/reference/attributes.md")))
                .results()
                .collect(Collectors.toMap(
                        row -> row.group(1),
                        row -> List.of(row.group(2).strip(), row.group(3).strip())));
        List<Method> attributes = new ClassFileImporter()
                .importPackagesOf(Retryable.class).stream()
                        .filter(JavaClass::isAnnotation)
                        .flatMap(annotation -> Stream.of(annotation.reflect().getDeclaredMethods()))
                        .toList();

        assertThat(rows.keySet())
                .containsExactlyInAnyOrderElementsOf(
                        attributes.stream().map(AttributeReferenceTest::nameOf).toList());
        for (Method attribute : attributes) {
            AppliesPolicy applies = attribute.getDeclaringClass().getAnnotation(AppliesPolicy.class);
            Setting<?> setting =
                    applies == null ? null : Policies.named(applies.value()).settingFor(attribute.getName());
            List<String> row = rows.get(nameOf(attribute));
            if (setting != null) {
                assertThat(row.get(1)).isEqualTo("`" + setting + "`");
            }
            if (setting != null && setting.builtIn() != null && !setting.list()) {
                assertThat(row.get(0))
                        .as(nameOf(attribute))
                        .isEqualTo("`" + Settings.format(setting.builtIn()).replaceFirst("\\.0$", "") + "`");
            }
        }
    }

    private static String nameOf(Method attribute) {
        return "@" + attribute.getDeclaringClass().getSimpleName() + "(" + attribute.getName() + ")";
    }
}
