package example.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ballast.resilience.CallRejectedException;
import example.support.Examples;
import example.support.Remote;
import example.support.Remote.Reply;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.http.MediaType;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.RestClient;

/** Follows the steps of docs/recipes/first-roll-out.md. */
class FirstRollOutTest {
    private Remote remote;
    private PricesClient prices;
    private RestClient endpoint;

    @Test
    void policiesAreObservedThenEnforcedThenTakenBack() {
        try (var service = new Remote();
                var application = Examples.serve(
                        List.of(PricesClient.class),
                        "prices.url=" + service.url(),
                        "resilience.dependencies.prices.observe=all",
                        "management.endpoints.web.exposure.include=health,ballast,resilience,completeness",
                        "management.endpoint.resilience.access=unrestricted")) {
            remote = service;
            prices = application.getBean(PricesClient.class);
            endpoint = RestClient.create(Examples.urlOf(application) + "/actuator/resilience/prices");

            readTheCounts();
            enforceOneAtATime();
            goBack();
        }
    }

    private void readTheCounts() {
        failOnce();
        assertThatThrownBy(this::call).isInstanceOf(HttpServerErrorException.class);
        assertThat(read().at("/state/suggested/withheld").asText()).isEqualTo("too-few-samples");

        // Only the number of these calls matters.
        remote.answer(200, "");
        IntStream.range(0, 99).forEach(each -> call());

        JsonNode state = read().get("state");
        assertThat(remote.requests()).hasSize(100);
        assertThat(state.at("/calls/success").asInt()).isEqualTo(99);
        assertThat(state.get("observed"))
                .hasToString("{\"breaker-open\":0,\"bulkhead-full\":0,\"retry\":1,\"timeout\":0}");
        override("time-limit.attempt", state.at("/suggested/timeLimit").asText());
        override("bulkhead.max-concurrent", state.at("/suggested/maxConcurrent").asText());
        assertThat(read().at("/methods/0/policies")).isEmpty();

        // A limit of 100 ms would make the rest of this test depend on the speed of the machine.
        override("time-limit.attempt", "5s");
    }

    private void enforceOneAtATime() {
        assertThat(enforcedWith("bulkhead,breaker,retry")).containsExactly("time-limit");
        post(Map.of("setting", "observe"));
        assertThat(read().at("/methods/0/policies"))
                .as("the property applies again")
                .isEmpty();

        assertThat(enforcedWith("breaker,retry")).containsExactly("time-limit", "bulkhead");
        assertThat(read().at("/state/observedBreaker").asText()).isEqualTo("closed");
        assertThat(enforcedWith("retry")).containsExactly("time-limit", "breaker", "bulkhead");
        assertThat(enforcedWith("none")).containsExactly("time-limit", "retry", "breaker", "bulkhead");

        failOnce();
        assertThat(call()).isEqualTo(1999);
        assertThat(read().at("/state/retries").asInt()).isOne();
    }

    private void goBack() {
        override("retry.max-attempts", "1");
        override("breaker.window-calls", "2");
        override("breaker.open-for", "10m");
        remote.answer(503, "");
        assertThatThrownBy(this::call).isInstanceOf(HttpServerErrorException.class);
        assertThatThrownBy(this::call).isInstanceOf(HttpServerErrorException.class);
        remote.answer(200, "1999");
        assertThatThrownBy(this::call).isInstanceOf(CallRejectedException.class);

        assertThat(enforcedWith("all")).isEmpty();
        assertThat(call()).isEqualTo(1999);

        // The breaker has kept its state, which is why the recipe has the reader look at it first.
        assertThat(read().at("/state/observedBreaker").asText()).isEqualTo("open");
        enforcedWith("none");
        assertThatThrownBy(this::call).isInstanceOf(CallRejectedException.class);
    }

    private Integer call() {
        return prices.centsOf("A-1");
    }

    private void failOnce() {
        int next = remote.requests().size() + 1;
        remote.answer(request -> request.number() == next ? new Reply(503, "") : new Reply(200, "1999"));
    }

    private List<String> enforcedWith(String observed) {
        override("observe", observed);
        return read().at("/methods/0/policies")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    private void override(String setting, String value) {
        post(Map.of("setting", setting, "value", value, "duration", "7d"));
    }

    private void post(Map<String, String> fields) {
        endpoint.post()
                .contentType(MediaType.APPLICATION_JSON)
                .body(fields)
                .retrieve()
                .toBodilessEntity();
    }

    private JsonNode read() {
        return endpoint.get().retrieve().body(JsonNode.class);
    }
}
