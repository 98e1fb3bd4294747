package dev.ballast.integration.app;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The other scenarios prove little unless each cell of the matrix is what it claims to be. */
@Scenario
class MatrixTest {

    @LocalServerPort
    int port;

    @Test
    void servesHttp2OnTheServerAndTheThreadsOfThisCell() throws Exception {
        HttpResponse<String> response = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/matrix"))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());

        assertThat(response.version()).isEqualTo(HttpClient.Version.HTTP_2);
        assertThat(response.body()).contains(Matrix.server());
        assertThat(response.body().contains("virtualthread[")).isEqualTo(Matrix.virtualThreads());
    }
}

@RestController
class MatrixController {

    @GetMapping("/matrix")
    String describe(HttpServletRequest request) {
        return (request.getServletContext().getServerInfo() + " " + Thread.currentThread()).toLowerCase(Locale.ROOT);
    }
}
