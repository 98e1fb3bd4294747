package dev.ballast.resilience.spring.internal.client.policy;

import dev.ballast.resilience.internal.failure.ClassifierRule;
import dev.ballast.resilience.spring.internal.ConditionalOnBallastEnabled;
import dev.ballast.resilience.spring.internal.client.ClientExchangeFactory;
import dev.ballast.resilience.spring.internal.client.ClientProperties;
import dev.ballast.resilience.spring.internal.client.response.ResponseClassifier;
import dev.ballast.resilience.spring.internal.config.properties.ListedPolicies;
import dev.ballast.resilience.spring.internal.config.properties.PropertySettings;
import java.util.List;
import java.util.Objects;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Policies from properties. The bean exists when there are none too, and then covers no request. */
@Configuration(proxyBeanMethods = false)
public final class HostPoliciesConfiguration {

    @Bean
    HostPolicies ballastHostPolicies(
            ClientExchangeFactory exchanges,
            ClientProperties properties,
            ObjectProvider<PropertySettings> settings,
            ObjectProvider<ListedPolicies> listedPolicies,
            ObjectProvider<ListedPolicies.NamedByCallers> breakers) {
        ListedPolicies listed = listedPolicies.getIfAvailable();
        if (listed == null) {
            return new HostPolicies(exchanges.engine(), new ListedHosts(List.of()), null);
        }
        List<String> forAll = Objects.requireNonNullElse(properties.policies(), List.of());
        return new HostPolicies(
                exchanges.engine(),
                new ListedHosts(listed.all()),
                new RequestDeclarations(
                        settings.getObject(),
                        listed,
                        forAll,
                        () -> breakers.stream().findAny().isPresent()));
    }

    @Bean
    @ConditionalOnBallastEnabled
    ClassifierRule.ForResults ballastReceivedResponseRule(ResponseClassifier statuses) {
        return ClassifierRule.ForResults.of(
                Received.class,
                received ->
                        statuses.judge(received.head().status(), received.head().headers()));
    }
}
