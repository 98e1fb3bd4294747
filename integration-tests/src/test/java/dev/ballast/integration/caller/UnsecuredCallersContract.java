package dev.ballast.integration.caller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ballast.integration.app.Servers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.DefaultResourceLoader;

/**
 * Whose stale value it is without Spring Security. A filter of the application's makes a principal of {@code X-User}. The
 * path names the way in which the handler calls the protected method.
 */
interface UnsecuredCallersContract extends SessionKeysContract {
    /** Without Spring Security, and without JPA, which is slow to start. WebFlux gets Netty. */
    static ConfigurableApplicationContext start(WebApplicationType type, Class<?> source) {
        List<String> hidden = new ArrayList<>(
                List.of("org.springframework.security.", "org.springframework.data.jpa.", "jakarta.persistence."));
        if (type == WebApplicationType.REACTIVE) {
            hidden.addAll(List.of("org.apache.catalina.", "org.eclipse.jetty."));
        }
        // The service files of a hidden library are still found, so the classes that they name must stay.
        Predicate<String> isHidden =
                name -> hidden.stream().anyMatch(name::startsWith) && !name.endsWith("ThreadLocalAccessor");
        return new SpringApplicationBuilder(source)
                .web(type)
                .resourceLoader(new DefaultResourceLoader(new FilteredClassLoader(isHidden)))
                .initializers(new Servers())
                .run("--server.port=0", "--server.shutdown=immediate");
    }

    static int portOf(ConfigurableApplicationContext application) {
        return application.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    default Browser user(String name) {
        return browser().header("X-User", name);
    }

    private static String newPath(String way) {
        return "/" + way + "/" + UUID.randomUUID();
    }

    private static void assertOnlyServedTo(Browser owner, String path, Browser... others) {
        assertThat(owner.get(path + "/mine")).isEqualTo("mine");
        for (Browser other : others) {
            assertThat(other.get(path + "/down")).isEqualTo("502");
        }
        assertThat(owner.get(path + "/down")).isEqualTo("mine");
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct", "other-thread", "isolated", "reactive"})
    default void aValueBelongsToItsPrincipalSessionOrCredentials(String way) {
        assertOnlyServedTo(user("alice"), newPath(way), user("bob"), visitor(), browser());
        assertOnlyServedTo(visitor(), newPath(way), visitor(), user("bob"), browser());
        assertOnlyServedTo(browser().bearer("a"), newPath(way), browser().bearer("b"), browser());
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct", "other-thread", "isolated", "reactive"})
    default void callersWhoShowNothingShareTheirValues(String way) {
        String path = newPath(way);
        browser().get(path + "/public");

        assertThat(browser().cookie("theme", "dark").get(path + "/down")).isEqualTo("public");
    }

    @Test
    default void whatIsComputedInTheRequestThatStartsASessionIsThatSessions() {
        assertOnlyServedTo(browser(), newPath("session-first"), browser());
    }

    @Test
    default void whatIsComputedByTheCallThatStartsASessionIsNotStored() {
        String path = newPath("session-within");
        assertThat(browser().get(path + "/mine")).isEqualTo("mine");

        assertThat(browser().get(path + "/down")).isEqualTo("502");
    }

    @Test
    default void workThatLostItsRequestStoresNothing() {
        String path = newPath("lost");
        assertThat(user("alice").get(path + "/mine")).isEqualTo("mine");

        assertThat(user("bob").get(path + "/down")).isEqualTo("502");
    }

    @Test
    default void aRefreshThatOutlivesItsRequestIsItsCallersAndSoAreTheCallsInsideIt() {
        for (Browser owner : new Browser[] {user("alice"), visitor()}) {
            String topic = UUID.randomUUID().toString();
            owner.get("/refreshed/" + topic + "/old");

            assertThat(owner.get("/refreshed/" + topic + "/new")).isEqualTo("old");
            browser().get("/release-refresh/" + topic);

            await().pollInterval(Duration.ofMillis(10))
                    .until(() -> owner.get("/refreshed/" + topic + "/new"), "new"::equals);
            assertThat(browser().get("/direct/" + topic + "/down")).isEqualTo("502");
            assertThat(owner.get("/direct/" + topic + "/down")).isEqualTo("new");
        }
    }

    @Test
    default void aKeyBelongsToThePrincipalThatAFilterSupplies() {
        String key = SessionKeysContract.newKey();
        String receipt = user("alice").post(ORDERS, key);

        assertThat(user("bob").post(ORDERS, key)).startsWith("receipt").isNotEqualTo(receipt);
        assertThat(user("alice").cookie("theme", "dark").post(ORDERS, key)).isEqualTo("replay of " + receipt);
    }
}
