package example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.test.web.client.ExpectedCount.times;
import static org.springframework.test.web.client.match.MockRestRequestMatchers.requestTo;
import static org.springframework.test.web.client.response.MockRestResponseCreators.withServiceUnavailable;
import static org.springframework.test.web.client.response.MockRestResponseCreators.withSuccess;

import dev.ballast.resilience.test.BallastKit;
import dev.ballast.resilience.test.BallastTest;
import java.net.ConnectException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.client.RestClientTest;
import org.springframework.boot.test.web.client.MockServerRestTemplateCustomizer;
import org.springframework.boot.web.client.RestTemplateBuilder;
import org.springframework.http.MediaType;
import org.springframework.test.web.client.MockRestServiceServer;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;

@RestClientTest(
        properties = {
            "resilience.client.policies=time-limit,retry,breaker",
            "resilience.dependencies.outside-the-slice.beans=prices",
            "resilience.dependencies.outside-the-slice.policies=breaker"
        })
@BallastTest
class HostSliceTest {
    private static final String STOCK = "http://localhost/stock";

    @Autowired
    BallastKit ballast;

    @Autowired
    RestClient.Builder builder;

    @Test
    void aMockServerGetsOneRequestForEachAttempt() {
        MockRestServiceServer server = MockRestServiceServer.bindTo(builder).build();
        server.expect(times(2), requestTo(STOCK)).andRespond(withServiceUnavailable());
        server.expect(requestTo(STOCK)).andRespond(withSuccess("7", MediaType.TEXT_PLAIN));

        assertThat(builder.build().get().uri(STOCK).retrieve().body(String.class))
                .isEqualTo("7");
        assertThat(ballast).hasAttempts("localhost", 3);
    }

    @Test
    void soDoesTheSlicesOwnForATemplateButAPostIsSentOnce(
            @Autowired RestTemplateBuilder templates, @Autowired MockServerRestTemplateCustomizer mocks) {
        RestTemplate template = templates.build();
        mocks.getServer(template).expect(times(4), requestTo(STOCK)).andRespond(withServiceUnavailable());

        assertThatThrownBy(() -> template.getForObject(STOCK, String.class))
                .isInstanceOf(HttpServerErrorException.class);
        assertThatThrownBy(() -> template.postForObject(STOCK, "one", String.class))
                .isInstanceOf(HttpServerErrorException.class);
        mocks.getServer(template).verify();
    }

    @Test
    void aNameUnderWhichAFaultWouldStrikeNothingIsRefused() {
        ballast.recover("localhost");

        for (String name : List.of("localhots", "localhost:8080", "outside-the-slice")) {
            assertThatThrownBy(() -> ballast.fail(name)).hasMessageContaining("There is no dependency '" + name);
        }
    }

    @Test
    void aHostCanBeBrokenBeforeItsFirstRequest() {
        MockRestServiceServer.bindTo(builder).build();
        ballast.fail("127.0.0.1");

        assertThatThrownBy(() -> builder.build()
                        .get()
                        .uri("http://127.0.0.1/")
                        .retrieve()
                        .toBodilessEntity())
                .isInstanceOf(ResourceAccessException.class)
                .hasCauseInstanceOf(ConnectException.class);
        assertThat(ballast).hasAttempts("127.0.0.1", 3);
    }
}
