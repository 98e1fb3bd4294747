package example.callers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import example.stale.CatalogClient;
import example.support.Examples;
import example.support.Remote;
import io.micrometer.context.ContextRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.web.client.HttpServerErrorException;

class TenantsTest {

    @Test
    void aTenantIsServedOnlyItsOwnStaleValues() {
        try (var remote = new Remote();
                var application =
                        Examples.start(List.of(Tenants.class, CatalogClient.class), "catalog.url=" + remote.url())) {
            CatalogClient catalog = application.getBean(CatalogClient.class);
            remote.answer(200, "A kayak");
            Tenants.CURRENT.set("north");
            catalog.descriptionOf("A-1");
            remote.answer(503, "");
            assertThat(catalog.descriptionOf("A-1")).isEqualTo("A kayak");

            Tenants.CURRENT.set("south");
            assertThatThrownBy(() -> catalog.descriptionOf("A-1")).isInstanceOf(HttpServerErrorException.class);
        } finally {
            Tenants.CURRENT.remove();
            ContextRegistry.getInstance().removeThreadLocalAccessor("tenant");
        }
    }
}
