package dev.ballast.resilience.spring.internal.client.response;

import dev.ballast.resilience.internal.failure.ClassifierRule;
import dev.ballast.resilience.internal.time.Clock;
import dev.ballast.resilience.internal.time.Platform;
import dev.ballast.resilience.spring.internal.ConditionalOnBallastEnabled;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeader;
import dev.ballast.resilience.spring.internal.config.hosts.DegradedHeaderConfiguration;
import feign.FeignException;
import feign.Response;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.client.RestClientResponseException;
import org.springframework.web.reactive.function.client.WebClientResponseException;

/** Teaches the classifier the exceptions and results of the HTTP clients that are present. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBallastEnabled
@Import(DegradedHeaderConfiguration.class)
public final class ResponseRulesConfiguration {

    @Bean
    ResponseClassifier ballastHttpReplies(ObjectProvider<Platform> platform) {
        return new ResponseClassifier(SingletonSupplier.of(() -> {
            Platform available = platform.getIfAvailable();
            return available == null ? Clock.system() : available.clock();
        })::obtain);
    }

    @Bean
    ClassifierRule ballastTransportFailureRule() {
        return new TransportFailures();
    }

    @Bean
    ClassifierRule ballastUnreadableReplyRule() {
        return new UnreadableResponseRule();
    }

    @Bean
    ClassifierRule ballastMalformedHeadRule() {
        return new MalformedHeadRule();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "java.net.http.HttpResponse")
    static class Jdk {

        @Bean
        ClassifierRule.ForResults ballastDegradedHttpResponseRule(DegradedHeader header) {
            return ReturnedResponses.ofJdk(header);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.client.RestClientResponseException")
    static class SpringWeb {

        /** First, since the rule that finds fault with a 404 is the last to see it. */
        @Bean
        @Order(Ordered.HIGHEST_PRECEDENCE)
        ClassifierRule.ForResults ballastDegradedEntityRule(DegradedHeader header) {
            return ReturnedResponses.Entities.rule(header);
        }

        @Bean
        ClassifierRule ballastRestClientStatusRule(ResponseClassifier statuses) {
            return link -> link instanceof RestClientResponseException response
                    ? statuses.judge(response.getStatusCode().value(), of(response.getResponseHeaders()))
                    : null;
        }

        @Bean
        ClassifierRule.ForResults ballastResponseEntityRule(ResponseClassifier statuses) {
            return ClassifierRule.ForResults.of(
                    ResponseEntity.class,
                    response -> response.getStatusCode().value() >= 400
                            ? statuses.judge(response.getStatusCode().value(), of(response.getHeaders()))
                            : null);
        }

        static ResponseClassifier.Headers of(@Nullable HttpHeaders headers) {
            return headers == null ? visitor -> {} : visitor -> headers.forEach(visitor);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.reactive.function.client.WebClientResponseException")
    static class SpringWebFlux {

        @Bean
        ClassifierRule ballastWebClientStatusRule(ResponseClassifier statuses) {
            return link -> link instanceof WebClientResponseException response
                    ? statuses.judge(response.getStatusCode().value(), SpringWeb.of(response.getHeaders()))
                    : null;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "feign.FeignException")
    static class OpenFeign {

        @Bean
        ClassifierRule ballastFeignStatusRule(ResponseClassifier statuses) {
            // For Retry-After, Feign wraps its exception in one that has the status but not the headers.
            return link -> link instanceof FeignException response && !(response.getCause() instanceof FeignException)
                    ? statuses.judge(
                            response.status(),
                            visitor -> response.responseHeaders().forEach(visitor))
                    : null;
        }

        @Bean
        ClassifierRule.ForResults ballastFeignResponseRule(ResponseClassifier statuses) {
            return ClassifierRule.ForResults.of(
                    Response.class,
                    response -> statuses.judge(
                            response.status(), visitor -> response.headers().forEach(visitor)));
        }
    }
}
