package example.shop;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ProductPages {

    private final Prices prices;
    private final Reviews reviews;
    private final Offers offers;
    private final Map<String, Integer> cache = new ConcurrentHashMap<>();

    ProductPages(Prices prices, Reviews reviews, Offers offers) {
        this.prices = prices;
        this.reviews = reviews;
        this.offers = offers;
    }

    @GetMapping("/products/{sku}")
    String product(@PathVariable String sku) {
        return prices.of(sku) + " " + reviews.of(sku);
    }

    @GetMapping("/deals/{sku}")
    ResponseEntity<String> deal(@PathVariable String sku) {
        int price = prices.of(sku);
        return offers.of(sku)
                .map(offer -> ResponseEntity.ok(offer + price))
                .orElse(ResponseEntity.internalServerError().build());
    }

    @GetMapping("/cached/{sku}")
    int cached(@PathVariable String sku) {
        return cache.computeIfAbsent(sku, prices::of);
    }

    @GetMapping("/about")
    String about() {
        return "Boats";
    }
}
