package dev.ballast.resilience.cloud.internal.gateway;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.http.ResponseCookie;
import org.springframework.http.server.reactive.ServerHttpResponse;

/** A copy of the headers and cookies that a WebFlux response had before the filters behind a breaker added theirs. */
final class ResponseHead {

    private final ServerHttpResponse response;
    private final Map<String, List<String>> headers = new HashMap<>();
    private final Map<String, List<ResponseCookie>> cookies = new HashMap<>();

    ResponseHead(ServerHttpResponse response) {
        this.response = response;
        response.getHeaders().forEach((name, values) -> headers.put(name, new ArrayList<>(values)));
        response.getCookies().forEach((name, values) -> cookies.put(name, new ArrayList<>(values)));
    }

    /** The response must not be committed. */
    void restore() {
        response.getHeaders().clear();
        headers.forEach((name, values) -> response.getHeaders().put(name, new ArrayList<>(values)));
        response.getCookies().clear();
        cookies.forEach((name, values) -> response.getCookies().put(name, new ArrayList<>(values)));
    }
}
