package dev.ballast.resilience.spring.internal.client.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.internal.ledger.observation.Finding;
import dev.ballast.resilience.internal.pipeline.DependencyState;
import dev.ballast.resilience.internal.pipeline.Policy;
import dev.ballast.resilience.internal.policy.timelimit.TimeLimitPolicy;
import dev.ballast.resilience.spring.internal.client.ClientExchangeConfiguration;
import dev.ballast.resilience.spring.internal.client.response.ResponseRulesConfiguration;
import dev.ballast.resilience.spring.internal.config.engine.EngineAutoConfiguration;
import dev.ballast.resilience.spring.internal.config.engine.EngineCheck;
import dev.ballast.resilience.spring.internal.config.properties.AnyName;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

/** Which dependency and policies a request gets, and what stops the start-up. Nothing is sent. */
class HostPoliciesTest {

    private static final String ALL = "resilience.client.policies=time-limit,retry,breaker";

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(EngineAutoConfiguration.class))
            .withUserConfiguration(
                    ClientExchangeConfiguration.class,
                    ResponseRulesConfiguration.class,
                    HostPoliciesConfiguration.class);

    @Test
    void theMostSpecificEntryWinsAndOtherHostsAreDependenciesOfTheirOwn() {
        runner.withPropertyValues(
                        ALL,
                        "resilience.defaults.policies=retry",
                        "resilience.dependencies.wide.hosts=*.example.test",
                        "resilience.dependencies.narrow.hosts=*.eu.example.test:8443, Pay_Service, [::1]:8080",
                        "resilience.dependencies.exact.hosts=a.eu.example.test, *.example.test:443",
                        "resilience.dependencies.exempt.hosts=files",
                        "resilience.dependencies.exempt.policies=")
                .run(context -> {
                    assertThat(problemsOf(context)).isEmpty();
                    assertThat(context.getBean(Engine.class).dependencies())
                            .extracting(DependencyState::name)
                            .containsExactly("exact", "exempt", "narrow", "wide");
                    Map<String, String> expected = new LinkedHashMap<>();
                    expected.put("http://b.eu.example.test/", "wide");
                    expected.put("https://b.eu.example.test/", "exact");
                    expected.put("https://B.eu.example.test.:8443/", "narrow");
                    expected.put("https://a.eu.example.test:8443/", "exact");
                    expected.put("http://user:secret@pay_service:81/", "narrow");
                    expected.put("http://[0:0::1]:8080/", "narrow");
                    expected.put("http://[::1]/", "0:0:0:0:0:0:0:1");
                    expected.put("http://example.test:81/", "example.test");
                    expected.put("http://notexample.test/", "notexample.test");
                    expected.put("http://a%22%3Cb/", "other-hosts");
                    expected.put("/relative", "other-hosts");
                    expected.put("http://files/", null);
                    expected.forEach((uri, dependency) ->
                            assertThat(dependencyOf(context, uri)).as(uri).isEqualTo(dependency));
                });
    }

    @Test
    void aRefreshReplacesTheDefaultLimitAndBlocksAHostWithoutPolicies() {
        runner.withPropertyValues(
                        ALL, "resilience.dependencies.exempt.hosts=files", "resilience.dependencies.exempt.policies=")
                .run(context -> {
                    problemsOf(context);
                    dependencyOf(context, "http://early.test/");

                    refresh(context, "resilience.dependencies[late.test].criticality=optional");
                    assertThat(codesOf(context)).contains("change-refused");
                    refresh(
                            context,
                            "resilience.defaults.time-limit.attempt=2s",
                            "resilience.dependencies.exempt.blocked=true");

                    assertThat(Stream.of("early.test", "late.test")
                                    .map(host -> dependencyOf(context, "http://" + host + "/"))
                                    .map(context.getBean(Engine.class)::pipelines)
                                    .map(pipelines ->
                                            pipelines.get(0).settings().text(TimeLimitPolicy.ATTEMPT_LIMIT)))
                            .containsExactly("2s", "2s");
                    assertThat(dependencyOf(context, "http://files/")).isEqualTo("exempt");
                    assertThat(codesOf(context)).containsExactly("change-refused");
                });
    }

    @Test
    void aBlockThatIsAddedForAnUnknownNameIsReportedUntilThatIsCalled() {
        runner.withPropertyValues(ALL, "resilience.defaults.time-limit.attempt=2s")
                .run(context -> {
                    problemsOf(context);

                    refresh(context, "resilience.dependencies[maps.test].blocked=true");
                    assertThat(codesOf(context)).containsExactly("unknown-property");

                    dependencyOf(context, "http://maps.test/");
                    assertThat(codesOf(context)).isEmpty();
                });
    }

    private static void refresh(ConfigurableApplicationContext context, String... properties) {
        TestPropertyValues.of(properties).applyTo(context);
        context.publishEvent(new EnvironmentChangeEvent(Set.of()));
    }

    @Test
    void hostsBeyondTheBoundShareADependencyThatRejectsNothing() {
        runner.withPropertyValues(ALL).run(context -> {
            problemsOf(context);
            for (int i = 0; i < 1500; i++) {
                dependencyOf(context, "http://host-" + i + ".test/");
            }
            Engine engine = context.getBean(Engine.class);

            assertThat(engine.dependencies()).hasSize(HostPolicies.MOST_HOSTS + 1);
            assertThat(dependencyOf(context, "http://host-0.test/")).isEqualTo("host-0.test");
            assertThat(engine.pipelines("other-hosts").get(0).policies())
                    .extracting(Policy::name)
                    .containsExactlyInAnyOrder("time-limit", "retry");
            assertThat(codesOf(context)).containsExactlyInAnyOrder("default-time-limit", "hosts-shared");
        });
    }

    @Test
    void settingsWaitForTheirHostAndHostsThatLookAlikeStayApart() {
        runner.withPropertyValues(
                        ALL,
                        "resilience.defaults.time-limit.attempt=2s",
                        "resilience.dependencies[10.1.1.11].time-limit.attempt=300ms",
                        "resilience.dependencies[later.test].breaker.open-for=1m",
                        "resilience.dependencies[later.test].retry.max-atempts=2")
                .run(context -> {
                    assertThat(dependencyOf(context, "http://10.1.1.11/")).isEqualTo("10.1.1.11");
                    assertThat(dependencyOf(context, "http://10.11.1.1/")).isEqualTo("10.11.1.1");

                    assertThat(problemsOf(context)).isEmpty();
                    assertThat(context.getBean(Engine.class).findings().all())
                            .extracting(finding -> finding.code() + " " + finding.place())
                            .containsExactlyInAnyOrder(
                                    "hosts-alike 10.11.1.1",
                                    "unknown-property resilience.dependencies[later.test].retry.max-atempts");
                    assertThat(context.getBean(Engine.class)
                                    .pipelines("10.1.1.11")
                                    .get(0)
                                    .settings()
                                    .text(TimeLimitPolicy.ATTEMPT_LIMIT))
                            .isEqualTo("300ms");
                });
    }

    @Test
    void aHostWhoseSettingsSuitOnlyTheDependencyOfItsNameStillGetsItsRequests() {
        runner.withPropertyValues(
                        "resilience.client.policies=hedge", "resilience.dependencies.orders.retry.idempotency=keyed")
                .run(context -> {
                    context.getBean(Ballast.class).guard("orders").retry().build();

                    assertThat(problemsOf(context)).isEmpty();
                    assertThat(dependencyOf(context, "http://orders/")).isEqualTo("other-hosts");
                    assertThat(codesOf(context)).contains("hosts-shared");
                });
    }

    @Test
    void settingsUnderANameThatNoHostGetsAreAFinding() {
        runner.withPropertyValues(
                        ALL,
                        "resilience.defaults.time-limit.attempt=2s",
                        "resilience.dependencies.prices.hosts=prices.test",
                        "resilience.dependencies.prices.policies=retry",
                        "resilience.dependencies[prices.test].retry.max-attempts=2")
                .withInitializer(context -> TestPropertyValues.of(
                                Map.of("resilience.dependencies[maps.test:8443].retry.max-attempts", "2"))
                        .applyTo(context))
                .run(context -> {
                    assertThat(problemsOf(context)).isEmpty();
                    assertThat(context.getBean(Engine.class).findings().all())
                            .extracting(finding -> finding.code() + " " + finding.place())
                            .containsExactlyInAnyOrder(
                                    "setting-ignored resilience.dependencies[prices.test]",
                                    "setting-ignored resilience.dependencies[maps.test:8443]");
                });
    }

    @Test
    void anOptionalNameIsNoMistakeWhereItMayBeThatOfABreaker() {
        ApplicationContextRunner optional =
                runner.withPropertyValues(ALL, "resilience.dependencies.reviews.criticality=optional");

        optional.run(context ->
                assertThat(problemsOf(context)).singleElement().asString().contains("no fallback"));
        optional.withBean(AnyName.class)
                .run(context -> assertThat(problemsOf(context)).isEmpty());
    }

    @Test
    void withBallastOffNoRequestHasPolicies() {
        runner.withPropertyValues(ALL, "resilience.enabled=false")
                .run(context ->
                        assertThat(context.getBean(HostPolicies.class).any()).isFalse());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            client.policies=retry,fallback | resilience.client.policies = retry, fallback | Use any of time-limit
            client.policies=rate-limit | resilience.client.policies | resilience.defaults.rate-limit.permits
            client.policies=hedge & defaults.retry.idempotency=keyed | resilience.client.policies | idempotency
            client.policies=time-limit & dependencies[a.test].time-limit.attempt=2s & dependencies[a.test].time-limit.total=1s | requests to a.test | resilience.dependencies[a.test].time-limit.total
            dependencies.a.hosts=a & dependencies.a.policies=time-limit | has no value | resilience.dependencies.a.time-limit.attempt
            dependencies.a.hosts=http://a/b & defaults.policies=retry | resilience.dependencies.a.hosts has "http://a/b" | without scheme
            dependencies.a.hosts=* & defaults.policies=retry | resilience.dependencies.a.hosts has "*" | resilience.client.policies
            dependencies.a.hosts=a:70000 & defaults.policies=retry | resilience.dependencies.a.hosts has "a:70000" | Use hosts
            dependencies.a.hosts=x & dependencies.b.hosts=X. & defaults.policies=retry | a.hosts and resilience.dependencies.b.hosts | remove one
            """)
    void aMistakeStopsTheStartUpWithTheKeyAndTheFix(String properties, String what, String fix) {
        runner.withPropertyValues(Stream.of(properties.split(" & "))
                        .map(property -> "resilience." + property)
                        .toArray(String[]::new))
                .run(context -> assertThat(
                                context.getStartupFailure() == null
                                        ? String.join("\n", problemsOf(context))
                                        : context.getStartupFailure().getMessage())
                        .contains(what, fix));
    }

    private static List<String> problemsOf(ApplicationContext context) {
        return context.getBean(EngineCheck.class).problems();
    }

    private static List<String> codesOf(ApplicationContext context) {
        return context.getBean(Engine.class).findings().all().stream()
                .map(Finding::code)
                .toList();
    }

    private static String dependencyOf(ApplicationContext context, String uri) {
        HostPipeline host = context.getBean(HostPolicies.class).of(URI.create(uri));
        return host == null ? null : host.pipeline().site().dependency();
    }
}
