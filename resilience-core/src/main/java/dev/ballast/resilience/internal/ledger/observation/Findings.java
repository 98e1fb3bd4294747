package dev.ballast.resilience.internal.ledger.observation;

import dev.ballast.resilience.internal.OneLine;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What looks wrong in an application but does not stop it: at most 256 findings, each logged once. */
public final class Findings {

    // Users filter by this name, so it does not follow the package.
    private static final Logger LOG = LoggerFactory.getLogger("dev.ballast.resilience.internal.observation.Findings");
    private static final int MAX_FINDINGS = 256;

    private final Map<Key, Finding> found = new LinkedHashMap<>();
    // The codes are constants, which bounds them.
    private final Map<String, UnaryOperator<Finding>> amendments = new ConcurrentHashMap<>();
    private volatile Set<String> silenced = Set.of();

    /** Each entry is a code, or {@code code:place}, or {@code code:dependency}. A place needs no parameters. */
    public void silence(Collection<String> entries) {
        silenced = Set.copyOf(entries);
    }

    /** A finding with the same code, place and dependency is replaced. Beans of one class differ in the last. */
    public void report(Finding finding) {
        String subject = isSilenced(finding) ? null : add(finding);
        if (subject != null) {
            LOG.warn(
                    "[{}] {}: {} {}",
                    finding.code(),
                    OneLine.of(subject),
                    OneLine.of(finding.problem()),
                    OneLine.of(finding.fix()));
        }
    }

    public synchronized void withdraw(String code, @Nullable String dependency, String place) {
        found.remove(new Key(code, dependency, place));
    }

    public void withdraw(Finding finding) {
        withdraw(finding.code(), finding.dependency(), finding.place());
    }

    /** For a check that runs again: reports what it finds now, and withdraws the rest of what it found before. */
    public void replace(Collection<Finding> before, Collection<Finding> now) {
        Set<Key> standing = now.stream().map(Key::new).collect(Collectors.toSet());
        before.stream().filter(each -> !standing.contains(new Key(each))).forEach(this::withdraw);
        now.forEach(this::report);
    }

    /** For findings that quote figures which change: the function brings each up to date whenever they are read. */
    public void amend(String code, UnaryOperator<Finding> amendment) {
        amendments.put(code, amendment);
    }

    public List<Finding> all() {
        return reported().stream()
                .map(finding -> amendments
                        .getOrDefault(finding.code(), UnaryOperator.identity())
                        .apply(finding))
                .toList();
    }

    private synchronized List<Finding> reported() {
        return found.values().stream().filter(finding -> !isSilenced(finding)).toList();
    }

    /** What to call its place in the log, or null if it is not new or finds no room. */
    private synchronized @Nullable String add(Finding finding) {
        Key key = new Key(finding);
        if ((found.size() >= MAX_FINDINGS && !found.containsKey(key)) || found.put(key, finding) != null) {
            return null;
        }
        long alike = found.keySet().stream()
                .filter(other ->
                        other.code().equals(key.code()) && other.place().equals(key.place()))
                .count();
        return alike > 1 && key.dependency() != null ? key.place() + " of '" + key.dependency() + "'" : key.place();
    }

    private boolean isSilenced(Finding finding) {
        return silenced.contains(finding.code())
                || silenced.contains(finding.code() + ":" + finding.place())
                || silenced.contains(finding.code() + ":" + finding.place().replaceFirst("\\(.*", ""))
                || silenced.contains(finding.code() + ":" + finding.dependency());
    }

    private record Key(String code, @Nullable String dependency, String place) {

        Key(Finding finding) {
            this(finding.code(), finding.dependency(), finding.place());
        }
    }
}
