package dev.ballast.resilience.spring.internal.caller.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.ServeStale;
import dev.ballast.resilience.internal.engine.Engine;
import dev.ballast.resilience.spring.CallerPartition;
import dev.ballast.resilience.spring.internal.method.advice.Apps;
import dev.ballast.resilience.spring.internal.method.advice.Remote;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PostFilter;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.authorization.method.AuthorizationManagerBeforeMethodInterceptor;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;

class SecurityTest {

    static class Tenants {
        static final ThreadLocal<String> CURRENT = new ThreadLocal<>();
    }

    @Configuration(proxyBeanMethods = false)
    @EnableMethodSecurity
    static class Secured {
        @Bean
        CallerPartition tenant() {
            return () -> Tenants.CURRENT.get();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableMethodSecurity(offset = 10_000)
    static class SecuredLate {}

    static class Service {
        @Autowired
        Remote remote;

        @ServeStale(ifError = "1h")
        public String own() {
            return remote.call();
        }

        @ServeStale(ifError = "1h", shared = true)
        public String shared() {
            return remote.call();
        }

        @PreAuthorize("hasRole('ADMIN')")
        @Degradable
        @ServeStale(ifError = "1h", freshFor = "1h", shared = true)
        public List<String> secret() {
            return remote.call();
        }

        @PostFilter("filterObject == authentication.name")
        @ServeStale(ifError = "1h", shared = true)
        public List<String> filtered() {
            return remote.call();
        }

        @Degradable
        public List<String> deniedWithin() {
            throw new AccessDeniedException("no");
        }
    }

    @AfterEach
    void signOut() {
        SecurityContextHolder.clearContext();
        Tenants.CURRENT.remove();
    }

    private static void signIn(String name, String role) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken(name, "", "ROLE_" + role));
    }

    private static void with(Class<?> configuration, BiConsumer<Service, Remote> test) {
        Apps.with(Remote.class, Service.class)
                .withUserConfiguration(configuration)
                .run(context -> {
                    assertThat(context.getBean(Engine.class).findings().all()).isEmpty();
                    test.accept(context.getBean(Service.class), context.getBean(Remote.class));
                });
    }

    @Test
    void aStaleValueBelongsToItsPrincipalUnlessItIsShared() {
        with(Secured.class, (service, remote) -> {
            signIn("a", "USER");
            remote.then("a's", "everyone's");
            service.own();
            service.shared();
            assertThat(service.own()).isEqualTo("a's");

            signIn("b", "USER");
            assertThat(remote.attemptsOf(service::own)).isEqualTo(1);
            assertThat(service.shared()).isEqualTo("everyone's");
        });
    }

    @Test
    void nothingIsKeptForACallerWithoutAPrincipal() {
        with(Secured.class, (service, remote) -> {
            Authentication anonymous = new AnonymousAuthenticationToken(
                    "key", "anonymousUser", AuthorityUtils.createAuthorityList("ROLE_ANONYMOUS"));
            for (Authentication nobody :
                    Arrays.asList(null, anonymous, new TestingAuthenticationToken("unproven", ""))) {
                SecurityContextHolder.getContext().setAuthentication(nobody);
                remote.then("private");
                assertThat(service.own()).isEqualTo("private");
                assertThat(remote.attemptsOf(service::own)).isEqualTo(1);
            }
        });
    }

    @Test
    void evenASharedValueStaysInItsPartition() {
        with(Secured.class, (service, remote) -> {
            Tenants.CURRENT.set("east");
            remote.then("east's");
            service.shared();
            assertThat(service.shared()).isEqualTo("east's");
            Tenants.CURRENT.set("west");
            assertThat(remote.attemptsOf(service::shared)).isEqualTo(1);
        });
    }

    @ParameterizedTest
    @ValueSource(classes = {Secured.class, SecuredLate.class})
    void aDeniedCallerGetsNeitherAStoredValueNorAFallback(Class<?> configuration) {
        with(configuration, (service, remote) -> {
            signIn("a", "ADMIN");
            remote.then(List.of("secret"));
            service.secret();
            assertThat(service.secret()).containsExactly("secret");

            signIn("b", "USER");
            assertThatThrownBy(service::secret).isInstanceOf(AccessDeniedException.class);
            assertThatThrownBy(service::deniedWithin).isInstanceOf(AccessDeniedException.class);
        });
    }

    @Test
    void aPostFilterDoesNotChangeWhatTheNextCallerGets() {
        with(Secured.class, (service, remote) -> {
            remote.then(new ArrayList<>(List.of("a", "b")));
            for (String name : List.of("a", "b", "a")) {
                signIn(name, "USER");
                assertThat(service.filtered()).containsExactly(name);
            }
        });
    }

    @Test
    void aCheckThatWouldRunInsideAStoredValueFailsAtStartUp() {
        ProxyFactory byHand = new ProxyFactory(new Service());
        byHand.addAdvisor(AuthorizationManagerBeforeMethodInterceptor.preAuthorize());
        assertThat(Apps.mistakes(Apps.with(Remote.class).withBean(Service.class, () -> (Service) byHand.getProxy())))
                .singleElement()
                .asString()
                .contains("secret()", "denied caller");
    }
}
