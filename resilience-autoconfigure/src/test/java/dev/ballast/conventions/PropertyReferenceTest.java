package dev.ballast.conventions;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ballast.resilience.annotation.Retryable;
import dev.ballast.resilience.internal.engine.Policies;
import dev.ballast.resilience.internal.settings.Settings;
import dev.ballast.resilience.spring.internal.config.properties.PropertySettings;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.mock.env.MockEnvironment;

/** The manual's reference is generated from the code, and the IDE's metadata has every setting. */
@Tag("generated")
class PropertyReferenceTest {

    private static final String DEFAULTS = "resilience.defaults.";
    private static final String PAGE = "docs/reference/properties.md";
    private static final Map<String, JsonNode> METADATA = new TreeMap<>();

    @BeforeAll
    static void read() throws IOException {
        URL classes = Retryable.class.getProtectionDomain().getCodeSource().getLocation();
        try (InputStream file = new URL(classes, "META-INF/spring-configuration-metadata.json").openStream()) {
            new ObjectMapper()
                    .readTree(file)
                    .get("properties")
                    .forEach(each -> METADATA.put(each.get("name").asText(), each));
        }
        METADATA.keySet().removeIf(name -> name.startsWith("management.endpoint."));
    }

    @Test
    void theMetadataHasEverySettingWithItsTypeAndDefault() {
        assertThat(METADATA.keySet().stream().filter(name -> name.startsWith(DEFAULTS)))
                .containsExactlyInAnyOrderElementsOf(Policies.SETTINGS.stream()
                        .map(setting -> DEFAULTS + setting)
                        .toList());
        assertThat(Policies.SETTINGS).allSatisfy(setting -> {
            JsonNode property = METADATA.get(DEFAULTS + setting);
            MockEnvironment written = new MockEnvironment().withProperty(DEFAULTS + setting, defaultOf(property));

            assertThat(property.get("type").asText())
                    .startsWith((setting.list() ? "java.util.List<" : "")
                            + setting.type().getName());
            assertThat(new PropertySettings(written, null).defaults().text(setting))
                    .as(setting.name())
                    .isEqualTo(Settings.NONE.text(setting));
            assertThat(defaultOf(property).isEmpty())
                    .as(setting.name())
                    .isEqualTo(Settings.NONE.text(setting).isEmpty());
        });
    }

    @Test
    void everyPropertyHasADescription() {
        assertThat(METADATA)
                .containsKeys("resilience.enabled", "resilience.dependencies", "resilience.slo.availability");
        assertThat(METADATA.keySet())
                .filteredOn(
                        name -> METADATA.get(name).path("description").asText().isBlank())
                .isEmpty();
    }

    @Test
    void theTablesOfTheReferenceAreUpToDate() {
        String page = Repository.read(Repository.ROOT.resolve(PAGE));
        page = withRows(
                page,
                "| Setting | Default | Shared | Meaning |",
                Policies.SETTINGS.stream()
                        .map(setting -> row(
                                setting.name(), METADATA.get(DEFAULTS + setting), setting.shared() ? " yes |" : " |")));
        page = withRows(
                page,
                "| Property | Default | Meaning |",
                METADATA.keySet().stream()
                        .filter(name -> !name.startsWith(DEFAULTS))
                        .map(name -> row(name, METADATA.get(name), "")));

        CheckedInFile.assertHolds(PAGE, page);
    }

    private static String withRows(String page, String heading, Stream<String> rows) {
        Matcher table = Pattern.compile("(" + Pattern.quote(heading) + "\\n.*\\n)(\\|.*\\n)*")
                .matcher(page);
        assertThat(table.find()).as(heading).isTrue();
        return page.substring(0, table.end(1)) + rows.collect(Collectors.joining()) + page.substring(table.end());
    }

    private static String row(String name, JsonNode property, String furtherCells) {
        String byDefault = defaultOf(property).isEmpty() ? "" : "`" + defaultOf(property) + "` ";
        return "| `" + name + "` | " + byDefault + "|" + furtherCells + " "
                + property.get("description").asText() + " |\n";
    }

    private static String defaultOf(JsonNode property) {
        JsonNode value = property.path("defaultValue");
        return value.isArray()
                ? value.valueStream().map(JsonNode::asText).collect(Collectors.joining(", "))
                : value.asText();
    }
}
