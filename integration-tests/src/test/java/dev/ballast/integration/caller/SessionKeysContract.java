package dev.ballast.integration.caller;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Whose idempotency key it is when there is no principal. It holds on both web stacks, with or without Spring Security. */
interface SessionKeysContract {
    String ORDERS = "/caller/orders";

    Browser browser();

    /** The name of the cookie that holds the server's session. */
    String sessionCookie();

    default Browser visitor() {
        Browser visitor = browser();
        assertThat(visitor.get("/caller/visit")).isEqualTo("welcome");
        return visitor;
    }

    static String newKey() {
        return UUID.randomUUID().toString();
    }

    @Test
    default void anotherSessionGetsNeitherTheReceiptNorASecondRun() {
        String key = newKey();
        Browser alice = visitor();
        String receipt = alice.post(ORDERS, key);

        assertThat(receipt).startsWith("receipt");
        assertThat(visitor().post(ORDERS, key)).isEqualTo("422");
        assertThat(browser().post(ORDERS, key)).isEqualTo("422");
        assertThat(alice.cookie("theme", "dark").post(ORDERS, key)).isEqualTo("replay of " + receipt);
    }

    @Test
    default void aRetryFindsTheRequestThatStartedItsSessionWhetherOrNotItGotTheCookie() {
        for (String path : new String[] {ORDERS, ORDERS + "/later"}) {
            String key = newKey();
            Browser alice = browser().header("X-Session", "start");
            Browser withoutTheCookie = alice.copy();
            String receipt = alice.post(path, key);

            assertThat(alice.post(path, key)).isEqualTo("replay of " + receipt);
            assertThat(withoutTheCookie.post(path, key)).isEqualTo("replay of " + receipt);
            assertThat(visitor().post(path, key)).isEqualTo("422");
        }
    }

    @Test
    default void aSessionThatOneKeyStartedGetsNoStrangersReceiptUnderAnotherKey() {
        String key = newKey();
        Browser bob = browser().header("X-Session", "start");
        bob.post(ORDERS, newKey());
        browser().header("X-Session", "start").post(ORDERS, key);

        assertThat(bob.post(ORDERS, key)).isEqualTo("422");
    }

    @Test
    default void aRetryFindsTheRequestThatChangedItsSessionsId() {
        String key = newKey();
        Browser alice = visitor().header("X-Session", "rotate");
        Browser withTheOldId = alice.copy();
        String receipt = alice.post(ORDERS, key);

        assertThat(alice.post(ORDERS, key)).isEqualTo("replay of " + receipt);
        assertThat(withTheOldId.post(ORDERS, key)).isEqualTo("replay of " + receipt);
    }

    @Test
    default void aSessionThatTheServerHasForgottenStillOwnsItsKey() {
        String key = newKey();
        Browser alice = browser().cookie(sessionCookie(), "forgotten");
        String receipt = alice.copy().post(ORDERS, key);

        assertThat(alice.post(ORDERS, key)).isEqualTo("replay of " + receipt);
        assertThat(browser().cookie(sessionCookie(), "another").post(ORDERS, key))
                .isEqualTo("422");
    }

    @Test
    default void anApplicationsOwnCookieKeepsCallersApartAndALoadBalancersDoesNot() {
        String key = newKey();
        Browser alice = browser().cookie("customer", "alice").cookie("AWSALB", "1");
        String receipt = alice.post(ORDERS, key);

        assertThat(browser().cookie("customer", "bob").post(ORDERS, key)).isEqualTo("422");
        assertThat(alice.cookie("AWSALB", "2").post(ORDERS, key)).isEqualTo("replay of " + receipt);
    }
}
