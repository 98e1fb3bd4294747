package dev.ballast.resilience.spring.internal.config.properties;

import static dev.ballast.resilience.internal.policy.breaker.BreakerPolicy.BREAKER;
import static dev.ballast.resilience.internal.policy.retry.RetryPolicy.RETRY;
import static dev.ballast.resilience.spring.internal.config.properties.Written.properties;
import static dev.ballast.resilience.spring.internal.config.properties.Written.settings;
import static dev.ballast.resilience.spring.internal.config.properties.Written.variables;
import static dev.ballast.resilience.spring.internal.config.properties.Written.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies.Listing;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.env.PropertySource;

class ListedPoliciesTest {

    private static final String PRICES = "resilience.dependencies.prices.";

    @ParameterizedTest
    @CsvSource({
        "resilience.dependencies.payment-api.hosts, payment-api",
        "resilience.dependencies.paymentApi.hosts[0], paymentApi",
        "resilience.dependencies[com.acme.Client].beans, com.acme.Client",
        "resilience.dependencies.com.acme.Client.beans, com.acme.Client",
        "resilience.dependencies.pay_api.methods.find.policies, pay_api",
        "RESILIENCE_DEPENDENCIES_PAYMENT_API_HOSTS_0_, payment-api"
    })
    void theKeyNamesTheDependency(String key, String name) {
        assertThat(listed(variables(key + "=retry")).all())
                .extracting(Listing::dependency)
                .containsExactly(name);
    }

    @Test
    void aFileSpellsTheNameBetterThanAVariable() {
        ListedPolicies listed = listed(
                variables("RESILIENCE_DEPENDENCIES_PAYMENTAPI_HOSTS=pay"),
                properties("resilience.dependencies.paymentApi.policies=retry"));

        assertThat(listed.all()).singleElement().satisfies(listing -> {
            assertThat(listing.dependency()).isEqualTo("paymentApi");
            assertThat(listing.hosts()).containsExactly("pay");
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "prices, \"*.prices.example:8443\", [::1]:80",
                "[prices, \"*.prices.example:8443\", '[::1]:80']",
                "'[prices;*.prices.example:8443 [::1]:80]'"
            })
    void hostsAreReadInEachFormOfAList(String written) {
        assertThat(listed(yaml(PRICES + "hosts: " + written)).all().get(0).hosts())
                .containsExactly("prices", "*.prices.example:8443", "[::1]:80");
    }

    @Test
    void theNearestLevelChoosesThePolicies() {
        ListedPolicies listed = listed(properties(
                "resilience.defaults.policies=breaker",
                PRICES + "policies=Retry, breaker",
                PRICES + "methods.close.policies="));

        assertThat(listed.policiesOf("other", "find")).contains(Set.of(BREAKER));
        assertThat(listed.policiesOf("prices", "find")).contains(Set.of(RETRY, BREAKER));
        assertThat(listed.policiesOf("prices", "close")).contains(Set.of());
        assertThat(listed(properties("other=1")).policiesOf("prices", "find")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "dependencies.prices.policies=retry, has nothing to apply to. Set resilience.dependencies.prices.hosts or",
        "dependencies.prices.methods.a.policies=retry, has nothing to apply to",
        "defaults.policies=retry, has nothing to apply to",
        "dependencies.prices.hosts=a, gets no policy. Set resilience.dependencies.prices.policies to any of",
        "dependencies.prices.beans=a, gets no policy",
        "defaults.hosts=a, names no dependency. Set it as resilience.dependencies.NAME.hosts"
    })
    void halfADeclarationIsAMistakeThatNamesItsKey(String line, String causeAndFix) {
        assertThat(listed(properties("resilience." + line)).problems(false))
                .singleElement()
                .asString()
                .contains("(resilience." + line.split("=")[0] + ")", causeAndFix);
    }

    @Test
    void policiesAloneAreEnoughWhereCallersNameTheDependency() {
        assertThat(listed(properties(PRICES + "policies=retry")).problems(true)).isEmpty();
    }

    @Test
    void aPolicyThatCannotBeListedIsOneMistake() {
        PropertySettings settings = settings(properties(PRICES + "hosts=a", PRICES + "policies=retry, stale"));

        assertThat(settings.problems())
                .containsExactly("policies = retry, stale (" + PRICES + "policies) is not valid. Use any of"
                        + " time-limit, retry, hedge, throttle, breaker, rate-limit, bulkhead.");
        assertThat(new ListedPolicies(settings).problems(false)).isEmpty();
        assertThat(new ListedPolicies(settings).policiesOf("prices", "find")).contains(Set.of());
    }

    @Test
    void nothingIsListedWhileBallastIsOff() {
        assertThat(listed(properties("resilience.enabled=false", PRICES + "hosts=a"))
                        .all())
                .isEmpty();
    }

    private static ListedPolicies listed(PropertySource<?>... sources) {
        return new ListedPolicies(settings(sources));
    }
}
