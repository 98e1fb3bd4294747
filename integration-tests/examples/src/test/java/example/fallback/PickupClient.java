package example.fallback;

import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;

@Service
@Dependency("pickup")
public class PickupClient {
    private final RestClient http;

    public PickupClient(RestClient.Builder builder, @Value("${pickup.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    // snippet: overloads
    @Degradable(fallback = "noPickup")
    public String pickupTime(String sku) {
        return http.get().uri("/pickup/{sku}", sku).retrieve().body(String.class);
    }

    private String noPickup(String sku, HttpClientErrorException.NotFound failure) {
        return sku + " cannot be picked up";
    }

    private String noPickup(Throwable anyOther) {
        return "Ask in the shop";
    }
    // end snippet
}
