package dev.ballast.integration.routes;

import dev.ballast.resilience.Ballast;
import dev.ballast.resilience.Guard;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.util.NoSuchElementException;
import java.util.concurrent.Callable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ResponseBody;
import org.springframework.web.servlet.ModelAndView;

@Controller
class RoutedPages {

    private final Guard<String> prices;

    RoutedPages(Ballast ballast) {
        prices = ballast.<String>guard("routes-prices").bulkhead().build();
    }

    @GetMapping("/routes/old/{sku}")
    String old() {
        return "forward:/routes/new/1";
    }

    @GetMapping("/routes/later/{sku}")
    Callable<String> later() {
        return () -> "forward:/routes/new/1";
    }

    @GetMapping("/routes/new/{sku}")
    @ResponseBody
    String current() {
        return "Boats";
    }

    @GetMapping("/routes/broken/{sku}")
    String broken() {
        return prices.call(() -> {
            throw new UncheckedIOException(new ConnectException("down"));
        });
    }

    @GetMapping("/routes/excused/{sku}")
    Callable<String> excused() {
        return () -> {
            try {
                return broken();
            } catch (UncheckedIOException e) {
                throw new NoSuchElementException(e);
            }
        };
    }

    @ExceptionHandler(NoSuchElementException.class)
    ModelAndView sorry() {
        return new ModelAndView("forward:/routes/new/1", HttpStatus.SERVICE_UNAVAILABLE);
    }
}
