package dev.ballast.integration.http;

import static dev.ballast.integration.http.Partner.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.integration.http.Partner.Route;
import java.net.URI;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.registry.HttpServiceGroup;
import org.springframework.web.service.registry.ImportHttpServices;
import reactor.core.publisher.Mono;

/** HTTP service groups without annotations of Ballast's get the policies of their hosts. */
class GroupPoliciesTest {

    @AutoClose
    private static final Partner PARTNER = new Partner();

    @Test
    void theirRequestsAreRetried() {
        new ApplicationContextRunner()
                .withUserConfiguration(UnannotatedClients.class, Groups.class)
                .withPropertyValues("resilience.client.policies=time-limit,retry,breaker")
                .run(context -> {
                    Route blocking = PARTNER.route(status(503), status(200));
                    Route reactive = PARTNER.route(status(503), status(200));

                    assertThat(context.getBean(Prices.class).of(blocking.uri())).isEqualTo("200");
                    assertThat(context.getBean(Reviews.class).of(reactive.uri()).block())
                            .isEqualTo("200");
                });
    }

    interface Prices {
        @GetExchange
        String of(URI product);
    }

    interface Reviews {
        @GetExchange
        Mono<String> of(URI product);
    }

    @ImportHttpServices(group = "prices", types = Prices.class)
    @ImportHttpServices(group = "reviews", types = Reviews.class, clientType = HttpServiceGroup.ClientType.WEB_CLIENT)
    static class Groups {}
}
