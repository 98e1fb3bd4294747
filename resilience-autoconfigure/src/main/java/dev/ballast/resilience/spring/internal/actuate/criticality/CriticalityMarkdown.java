package dev.ballast.resilience.spring.internal.actuate.criticality;

import dev.ballast.resilience.internal.settings.DependencySettings;
import dev.ballast.resilience.spring.internal.actuate.report.DependencyProfile;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table as a page. It has no counts, so that more of the same traffic leaves no diff. */
final class CriticalityMarkdown {
    private static final Pattern MARKUP = Pattern.compile("[\\\\`*_\\[\\]<>|&~$]");
    private static final Pattern WEB_ADDRESS = Pattern.compile("(?i)https?://[^\\s\\p{Cc}<>|\\\\`]+");
    private static final Pattern BREAKS = Pattern.compile("[\\s\\p{Cc}\\u2028\\u2029]+");

    private CriticalityMarkdown() {}

    static String of(CriticalityTable table) {
        StringBuilder page = new StringBuilder("# Criticality\n\n")
                .append(line(
                        "Dependency",
                        "Criticality",
                        "Availability",
                        "Without it, users see",
                        "Maximum staleness",
                        "Owner",
                        "Runbook",
                        "Last drill"))
                .append("|---".repeat(8))
                .append("|\n");
        table.infrastructure()
                .forEach((name, availability) ->
                        page.append(line(text(name), "infrastructure", percent(availability), "", "", "", "", "")));
        table.rows().forEach(row -> page.append(line(row)));
        if (table.hasFigures()) {
            page.append("\nImplied availability: ")
                    .append(sentence(table.implied()))
                    .append("\n\nIf every dependency were critical: ")
                    .append(sentence(table.ifAllCritical()))
                    .append('\n');
        }
        if (!table.withoutAvailability().isEmpty()) {
            page.append("\nNot counted, for want of an availability: ")
                    .append(names(table.withoutAvailability()))
                    .append(".\n");
        }
        return page.append(routes(table)).toString();
    }

    /** Those that call nothing are left out, so that a stray request changes nothing. */
    private static String routes(CriticalityTable table) {
        String lines = table.routes().stream()
                .filter(route -> !route.uses().isEmpty())
                .map(route -> line(route, table))
                .collect(Collectors.joining());
        String head = line(
                "Route",
                "Critical, measured",
                "Critical, assumed",
                "Not critical",
                "Implied availability",
                "Not counted");
        return lines.isEmpty() ? "" : "\n## Routes\n\n" + head + "|---".repeat(6) + "|\n" + lines;
    }

    private static String line(RouteCriticality route, CriticalityTable table) {
        CriticalityTable.Estimate estimate = table.implied(route);
        return line(
                text(route.name()),
                names(route.measured()),
                names(route.assumed()),
                names(route.dispensable()),
                estimate == null ? "" : percent(estimate.availability()),
                names(table.withoutAvailability(route)));
    }

    private static String names(List<String> dependencies) {
        return text(String.join(", ", dependencies));
    }

    private static String line(CriticalityTable.Row row) {
        DependencyProfile profile = row.profile();
        Instant drill = row.lastDrill();
        return line(
                text(profile.name()),
                profile.criticality() + (profile.declaresCriticality() ? "" : " (inferred)"),
                percent(row.availability()),
                text(profile.find(DependencySettings.USER_SEES)),
                text(row.maxStaleness()),
                text(profile.find(DependencySettings.OWNER)),
                link(profile.find(DependencySettings.RUNBOOK)),
                drill == null ? "" : LocalDate.ofInstant(drill, ZoneOffset.UTC).toString());
    }

    private static String line(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }

    private static String sentence(CriticalityTable.Estimate estimate) {
        return percent(estimate.availability()) + ", or " + plain(BigDecimal.valueOf(estimate.downtimeMinutes()))
                + " minutes down a month.";
    }

    private static String percent(@Nullable Double ratio) {
        return ratio == null ? "" : plain(BigDecimal.valueOf(ratio).movePointRight(2)) + "%";
    }

    private static String plain(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }

    private static String link(@Nullable String runbook) {
        return runbook != null && WEB_ADDRESS.matcher(runbook).matches() ? "<" + runbook + ">" : text(runbook);
    }

    private static String text(@Nullable String text) {
        return text == null
                ? ""
                : MARKUP.matcher(BREAKS.matcher(text).replaceAll(" ")).replaceAll("\\\\$0");
    }
}
