package dev.ballast.integration.caller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.integration.app.Scenario;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.web.server.LocalServerPort;

/**
 * Idempotency records that version 0.1.0 stored still replay. The files in {@code released-0.1.0} hold
 * what its jars wrote when they served {@link CallerController} the requests below. Only the expiry times were changed.
 */
@Scenario
@Tag("once")
abstract class ReleasedRecordsContract {
    private static final String ORDERS = "/caller/orders";

    @LocalServerPort
    int port;

    Browser subject(String issuer, String name) {
        return new Browser(port).bearer(CallerTokens.jwt(issuer, name));
    }

    Browser localUser(String name) {
        String credentials = Base64.getEncoder().encodeToString((name + ":secret").getBytes(StandardCharsets.UTF_8));
        return new Browser(port).header("Authorization", "Basic " + credentials);
    }

    @Test
    void eachKindOfCallerGetsItsReplay() {
        assertThat(subject("east", "42").post(ORDERS, "by-jwt")).isEqualTo("replay of receipt 1");
        assertThat(localUser("alice").post(ORDERS, "by-password")).isEqualTo("replay of receipt 2");
        assertThat(new Browser(port).cookie("JSESSIONID", "old").post(ORDERS, "by-session"))
                .isEqualTo("replay of receipt 3");
        assertThat(new Browser(port).post(ORDERS, "by-nobody")).isEqualTo("replay of receipt 4");
    }

    @Test
    void whatWasRefusedThenIsRefusedNow() {
        assertThat(subject("east", "42").post(ORDERS + "?gift", "by-jwt")).isEqualTo("422");
        assertThat(subject("east", "43").post(ORDERS, "by-jwt")).startsWith("receipt");
    }

    @Test
    void aNewRecordReachesNoNamesakeAndNoOtherSession() {
        String local = localUser("42").post(ORDERS, "new");
        String east = subject("east", "42").post(ORDERS, "new");
        new Browser(port).post(ORDERS, "new");

        assertThat(east).startsWith("receipt").isNotEqualTo(local);
        assertThat(subject("east", "42").post(ORDERS, "new")).isEqualTo("replay of " + east);
        assertThat(new Browser(port).cookie("JSESSIONID", "old").post(ORDERS, "new"))
                .isEqualTo("422");
    }
}
