package example.fallback;

// snippet: class
import dev.ballast.resilience.Dimension;
import dev.ballast.resilience.annotation.Degradable;
import dev.ballast.resilience.annotation.Dependency;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
@Dependency("delivery")
public class DeliveryClient {
    private final RestClient http;

    public DeliveryClient(RestClient.Builder builder, @Value("${delivery.url}") String url) {
        this.http = builder.baseUrl(url).build();
    }

    @Degradable(fallback = "usualTime", dimension = Dimension.ACCURACY)
    public String deliveryTime(String sku) {
        return http.get().uri("/delivery/{sku}", sku).retrieve().body(String.class);
    }

    private String usualTime(String sku) {
        return "3 to 5 days";
    }
}
// end snippet
