package dev.ballast.integration.caller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.integration.app.OnThread;
import dev.ballast.integration.app.Scenario;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.oauth2.client.authentication.OAuth2AuthenticationToken;
import org.springframework.security.oauth2.core.user.DefaultOAuth2User;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationToken;
import reactor.core.scheduler.Schedulers;

@Scenario
class SecuredCallersTest implements SessionKeysContract {
    private final String topic = UUID.randomUUID().toString();

    @LocalServerPort
    int port;

    @Autowired
    CallerAccounts accounts;

    @Override
    public Browser browser() {
        return new Browser(port);
    }

    @Override
    public String sessionCookie() {
        return "JSESSIONID";
    }

    /** Each makes a new token for subject 42 of the given realm. */
    static Stream<Named<Function<String, String>>> tokens() {
        return Stream.of(
                Named.of("JWT", realm -> CallerTokens.jwt(realm, "42")),
                Named.of(
                        "opaque",
                        realm -> CallerTokens.opaque(Map.of("sub", "42", "iss", "https://" + realm + ".example"))),
                Named.of(
                        "opaque without an issuer",
                        realm -> CallerTokens.opaque(Map.of("sub", "42", "client_id", realm))));
    }

    private Browser localUser(String name) {
        return browser()
                .header(
                        "Authorization",
                        "Basic "
                                + Base64.getEncoder()
                                        .encodeToString((name + ":secret").getBytes(StandardCharsets.UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("tokens")
    void aValueBelongsToTheSubjectOfOneRealmAndOutlivesItsToken(Function<String, String> token) {
        String account = "/caller/accounts/" + topic;
        String cached = "/caller/cached/" + topic;
        browser().bearer(token.apply("east")).get(account + "/east");
        browser().bearer(token.apply("east")).get(cached + "/east");

        assertThat(browser().bearer(token.apply("west")).get(account + "/down")).isEqualTo("502");
        assertThat(browser().bearer(token.apply("west")).get(cached + "/west")).isEqualTo("west");
        assertThat(localUser("42").get(account + "/down")).isEqualTo("502");
        assertThat(browser().bearer(token.apply("east")).get(account + "/down")).isEqualTo("east");
        assertThat(browser().bearer(token.apply("east")).get(cached + "/newer")).isEqualTo("east");
    }

    @ParameterizedTest
    @MethodSource("tokens")
    void namesakesWithOneKeyEachRunOnceAndGetTheirOwnReceipt(Function<String, String> token) {
        String east = browser().bearer(token.apply("east")).post(ORDERS, topic);
        String west = browser().bearer(token.apply("west")).post(ORDERS, topic);
        String local = localUser("42").post(ORDERS, topic);

        assertThat(List.of(east, west, local)).doesNotHaveDuplicates().allMatch(body -> body.startsWith("receipt"));
        assertThat(browser().bearer(token.apply("east")).post(ORDERS, topic)).isEqualTo("replay of " + east);
        assertThat(browser().bearer(token.apply("west")).post(ORDERS, topic)).isEqualTo("replay of " + west);
        assertThat(localUser("42").post(ORDERS, topic)).isEqualTo("replay of " + local);
        assertThat(browser().bearer(token.apply("east")).post(ORDERS + "?gift", topic))
                .isEqualTo("422");
        assertThat(browser().bearer(token.apply("west")).post(ORDERS + "?gift", topic))
                .isEqualTo("422");
    }

    @Test
    void aSubjectGetsNoReceiptOfTheLocalUserOfItsName() {
        String local = localUser("42").post(ORDERS, topic);

        assertThat(browser().bearer(CallerTokens.jwt("east", "42")).post(ORDERS, topic))
                .startsWith("receipt")
                .isNotEqualTo(local);
    }

    @Test
    void tokensWithoutASubjectAreNotOneCaller() {
        Browser first = browser().bearer(CallerTokens.jwt("east", ""));
        Browser second = browser().bearer(CallerTokens.jwt("east", ""));
        first.get("/caller/accounts/" + topic + "/first");
        String receipt = first.post(ORDERS, topic);

        assertThat(second.get("/caller/accounts/" + topic + "/down")).isEqualTo("502");
        assertThat(second.post(ORDERS, topic)).isEqualTo("422");
        assertThat(first.post(ORDERS, topic)).isEqualTo("replay of " + receipt);
    }

    @Test
    void aValueBelongsToTheUserOfOneClientRegistration() throws Exception {
        signedInThrough("east", "east's");

        assertThatThrownBy(() -> signedInThrough("west", CallerAccounts.DOWN)).isInstanceOf(UncheckedIOException.class);
        assertThat(signedInThrough("east", CallerAccounts.DOWN)).isEqualTo("east's");
    }

    private String signedInThrough(String registration, String answer) throws Exception {
        return OnThread.call(() -> {
            DefaultOAuth2User user = new DefaultOAuth2User(List.of(), Map.of("id", 42), "id");
            SecurityContextHolder.getContext()
                    .setAuthentication(new OAuth2AuthenticationToken(user, List.of(), registration));
            return accounts.of(topic, answer);
        });
    }

    @Test
    void aSubscribersValueBelongsToTheSubjectOfOneIssuer() {
        subscribedAs("east", "east's");

        assertThatThrownBy(() -> subscribedAs("west", CallerAccounts.DOWN)).isInstanceOf(UncheckedIOException.class);
        assertThat(subscribedAs("east", CallerAccounts.DOWN)).isEqualTo("east's");
    }

    private String subscribedAs(String issuer, String answer) {
        Jwt token = CallerTokens.decoder().decode(CallerTokens.jwt(issuer, "42"));
        return accounts.later(topic, answer)
                .subscribeOn(Schedulers.parallel())
                .contextWrite(
                        ReactiveSecurityContextHolder.withAuthentication(new JwtAuthenticationToken(token, List.of())))
                .block();
    }

    @Test
    void aSessionScopedBeanServesOnlyWhatItComputed() {
        Browser alice = visitor();
        alice.get("/caller/basket/apples");

        assertThat(visitor().get("/caller/basket/down")).isEqualTo("502");
        assertThat(alice.get("/caller/basket/down")).isEqualTo("apples");
    }
}
