package dev.ballast.resilience.spring.internal.client.rest;

import dev.ballast.resilience.spring.internal.client.PrivateFields;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.InterceptingClientHttpRequestFactory;
import org.springframework.web.client.RestTemplate;

/**
 * Takes the place of the factory that a {@code RestTemplate} keeps for running its interceptors, and puts the {@link
 * InterceptorScope} around them for each request. The template's own list is the application's to read and to extend.
 */
final class TemplateInterceptingFactory extends InterceptingClientHttpRequestFactory {

    private static final String BUFFERING = "bufferingPredicate";

    private final RestTemplate template;

    TemplateInterceptingFactory(RestTemplate template, ClientHttpRequestFactory delegate) {
        super(delegate, template.getInterceptors());
        this.template = template;
    }

    @Override
    protected ClientHttpRequest createRequest(URI uri, HttpMethod method, ClientHttpRequestFactory delegate) {
        try {
            return intercepting(delegate, template.getInterceptors(), template).createRequest(uri, method);
        } catch (IOException e) {
            // Spring only declares it.
            throw new UncheckedIOException(e);
        }
    }

    /** A factory that runs these interceptors in their scope, and buffers responses if the template or request does. */
    static ClientHttpRequestFactory intercepting(ClientHttpRequestFactory delegate, List<?> interceptors, Object like) {
        ClientHttpRequestFactory factory =
                new InterceptingClientHttpRequestFactory(delegate, InterceptorScope.around(interceptors));
        // Only Spring 7 has this setting.
        Object buffering = PrivateFields.read(like, BUFFERING, Object.class);
        return buffering == null
                ? factory
                : Objects.requireNonNullElse(PrivateFields.replace(factory, BUFFERING, buffering), factory);
    }
}
