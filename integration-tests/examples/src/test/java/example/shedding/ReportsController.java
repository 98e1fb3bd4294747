package example.shedding;

// snippet: class
import dev.ballast.resilience.Importance;
import dev.ballast.resilience.annotation.ShedPriority;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/reports")
@ShedPriority(Importance.BACKGROUND)
public class ReportsController {

    @GetMapping("/{name}")
    public String read(@PathVariable String name) {
        return "Report " + name;
    }

    @PostMapping("/{name}")
    @ShedPriority(Importance.CRITICAL)
    public String file(@PathVariable String name) {
        return "Filed " + name;
    }
}
// end snippet
