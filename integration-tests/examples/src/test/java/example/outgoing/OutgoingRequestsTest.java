package example.outgoing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import example.support.Examples;
import example.support.Remote;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.web.client.HttpServerErrorException.ServiceUnavailable;
import org.springframework.web.client.RestClient;

class OutgoingRequestsTest {

    @Test
    void aGetIsSentThreeTimesAndAPostOnce() {
        try (var remote = new Remote();
                var application = Examples.start(List.of(), "resilience.client.policies=time-limit,retry,breaker")) {
            RestClient http = application
                    .getBean(RestClient.Builder.class)
                    .baseUrl(remote.url())
                    .build();

            assertThatThrownBy(() -> http.get().retrieve().toBodilessEntity()).isInstanceOf(ServiceUnavailable.class);
            assertThatThrownBy(() -> http.post().retrieve().toBodilessEntity()).isInstanceOf(ServiceUnavailable.class);

            assertThat(remote.requests())
                    .extracting(Remote.Request::method)
                    .containsExactly("GET", "GET", "GET", "POST");
        }
    }
}
