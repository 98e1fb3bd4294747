package dev.ballast.resilience.manual.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.ballast.conventions.Manual;
import dev.ballast.resilience.internal.time.VirtualTime;
import dev.ballast.resilience.spring.servers.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every row of the reference, set to a value that is not its default, starts an application and changes what it does. */
@Tag("slow")
class PropertyEffectsTest {
    private static final Map<String, Manual.Row> REFERENCE = Manual.reference();
    private static final List<Check> CHECKS = Stream.of(
                    RetryChecks.all(),
                    TimeLimitChecks.all(),
                    BreakerChecks.all(),
                    LoadLimitChecks.all(),
                    FallbackChecks.all(),
                    ListingChecks.all(),
                    ServerChecks.all(),
                    HostChecks.all(),
                    ReportChecks.all(),
                    SheddingChecks.all(),
                    OutlierChecks.all(),
                    IdempotencyChecks.all(),
                    RedisChecks.all(),
                    SharedRateChecks.all())
            .flatMap(List::stream)
            .toList();

    @TempDir
    Path directory;

    @Test
    void everyRowOfTheReferenceHasACheck() {
        assertThat(CHECKS)
                .extracting(check -> check.row)
                .as("the rows of docs/reference/properties.md that a check in this package covers")
                .containsExactlyInAnyOrderElementsOf(REFERENCE.keySet());
        assertThat(CHECKS).allSatisfy(check -> {
            assertThat(Notation.joined(check.value))
                    .as(check.row)
                    .isNotEqualTo(REFERENCE.get(check.row).byDefault());
            assertThat(check.with).as(check.row).isNotEqualTo(check.without);
        });
    }

    static Stream<Arguments> groupsInTheirNotations() {
        return Stream.of(Group.values())
                .flatMap(group -> group.notations.stream().map(notation -> Arguments.of(group, notation)));
    }

    @ParameterizedTest
    @MethodSource("groupsInTheirNotations")
    void eachPropertyHasItsEffect(Group group, Notation notation) throws IOException {
        Map<String, Object> properties = given(group);
        checksOf(group).forEach(check -> properties.put(keyOf(check, notation), check.value));

        run(group, notation.write(properties), check -> check.with);
    }

    @ParameterizedTest
    @EnumSource
    void withoutThePropertyThereIsNoSuchEffect(Group group) throws IOException {
        run(group, Notation.PROPERTIES.write(given(group)), check -> check.without);
    }

    private void run(Group group, Configuration configuration, Function<Check, Object> expected) throws IOException {
        Map<String, Class<?>> services = checksOf(group)
                .filter(check -> check.service != null)
                .collect(Collectors.toMap(Check::dependency, check -> check.service));
        VirtualTime time = group == Group.REAL_THREADS ? null : new VirtualTime();
        try (RedisServer redis = group.starters().contains(Starter.REDIS) ? RedisServer.start() : null;
                Application application = new Application(
                        directory, new Application.Parts(group.starters(), services, time, redis), configuration)) {
            assertThat(application.unknownProperties()).isEmpty();
            assertAll(checksOf(group).map(check -> () -> verify(check, application, expected.apply(check))));
        }
    }

    private static void verify(Check check, Application application, Object expected) throws Throwable {
        Subject subject = new Subject(application, check.dependency());
        ThrowingRunnable experiment = () ->
                assertThat((Object) check.experiment.run(subject)).as(check.row).isEqualTo(expected);
        if (check.repeated) {
            Waiting.patiently().untilAsserted(experiment);
        } else {
            experiment.run();
        }
    }

    private static Stream<Check> checksOf(Group group) {
        return CHECKS.stream().filter(check -> check.group == group);
    }

    private static Map<String, Object> given(Group group) {
        Map<String, Object> properties = new TreeMap<>(group.given);
        checksOf(group)
                .forEach(check ->
                        check.given.forEach((setting, value) -> properties.put(prefixOf(check) + setting, value)));
        return properties;
    }

    /** Two of the notations write the settings for a method, where a method may have them. */
    private static String keyOf(Check check, Notation notation) {
        if (!check.isSetting()) {
            return check.key;
        }
        boolean forMethod = (notation == Notation.YAML || notation == Notation.VARIABLES)
                && !REFERENCE.get(check.row).shared();
        return prefixOf(check) + (forMethod ? "methods.call." : "") + check.key;
    }

    private static String prefixOf(Check check) {
        return "resilience.dependencies." + check.dependency() + ".";
    }
}
