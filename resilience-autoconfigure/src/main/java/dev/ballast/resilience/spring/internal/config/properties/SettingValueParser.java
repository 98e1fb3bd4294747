package dev.ballast.resilience.spring.internal.config.properties;

import dev.ballast.resilience.internal.settings.Setting;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.util.ClassUtils;

/** Turns text into a setting's value. What could be read in two ways is refused, with the cause. */
public final class SettingValueParser {
    private static final Pattern BARE_NUMBER = Pattern.compile("[+-]?[\\d.,]+");
    private static final Pattern FRACTION = Pattern.compile("\\d*[.,]\\d+\\s*[a-zA-Z]{1,2}");
    private static final Pattern THOUSANDS = Pattern.compile("[1-9]\\d{0,2},\\d{3}");

    private static final Pattern ELEMENT =
            Pattern.compile("\\[\\p{XDigit}*:\\p{XDigit}*:[\\p{XDigit}:.]*](:\\d+)?|[^,;\\s\\[\\]\"']+");
    private static final Pattern QUOTED = Pattern.compile("^([\"'])([^\"']+)\\1$");
    // Text that is copied from a page has these, and a properties file shows UTF-8's as two Latin-1 characters.
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("\\x{C2}?\\x{A0}|\\x{202F}");

    private SettingValueParser() {}

    /** Words what a method of this class threw as a mistake in that property. */
    public static String problem(String property, String written, IllegalArgumentException refusal) {
        return property + " = \"" + written + "\" is not valid. " + refusal.getMessage();
    }

    /** Splits a list of numbers or names. Quotes, spaces and brackets only separate, except those of an IPv6 address. */
    public static List<String> elements(String written) {
        return ELEMENT.matcher(plain(written)).results().map(MatchResult::group).toList();
    }

    /** @throws IllegalArgumentException with a sentence or two that say what is wrong and what to write */
    public static Object parse(String written, Setting<?> setting, @Nullable ClassLoader loader) {
        return setting.list()
                ? elements(written).stream()
                        .map(element -> parse(element, setting.type(), loader))
                        .toList()
                : parse(written, setting.type(), loader);
    }

    static Object parse(String written, Class<?> type, @Nullable ClassLoader loader) {
        // A properties file keeps the quotes that YAML and a shell would remove.
        String text =
                QUOTED.matcher(type == String.class ? written : plain(written)).replaceFirst("$2");
        if (type == Duration.class) {
            return duration(text);
        }
        if (type == Double.class) {
            return ratio(text);
        }
        if (type == Integer.class) {
            return count(text);
        }
        if (type == Boolean.class) {
            return flag(text);
        }
        if (type == Class.class) {
            return type(text, loader);
        }
        return type.isEnum() ? constant(text, type.getEnumConstants()) : text;
    }

    /** @throws IllegalArgumentException with a sentence or two that say what is wrong and what to write */
    public static Duration duration(String written) {
        String text = plain(written);
        if (!text.equals("0") && BARE_NUMBER.matcher(text).matches()) {
            throw new IllegalArgumentException("It has no unit. Write one, as in 250ms, 2s, 5m or 1h.");
        }
        if (FRACTION.matcher(text).matches()) {
            throw new IllegalArgumentException("It has a fraction. Use a smaller unit, as in 1500ms for 1.5s.");
        }
        try {
            return DurationStyle.detectAndParse(text.replaceFirst("(?<=\\d) +(?=[a-zA-Z]+$)", ""));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("It is not a duration. Write one like 250ms, 2s, 5m, 1h or PT1M.", e);
        }
    }

    /** @throws IllegalArgumentException with a sentence or two that say what is wrong and what to write */
    public static double ratio(String written) {
        String text = plain(written);
        boolean percent = text.endsWith("%");
        if (!percent && THOUSANDS.matcher(text).matches()) {
            throw new IllegalArgumentException("Its comma could mark decimals or thousands. Use a decimal point.");
        }
        try {
            String digits = percent ? text.substring(0, text.length() - 1).strip() : text;
            return new BigDecimal(digits.replace(',', '.'))
                    .scaleByPowerOfTen(percent ? -2 : 0)
                    .doubleValue();
        } catch (NumberFormatException | ArithmeticException e) {
            throw new IllegalArgumentException("It is not a number. Write one like 0.5 or 50%.", e);
        }
    }

    private static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "on", "yes", "1" -> true;
            case "false", "off", "no", "0" -> false;
            default -> throw new IllegalArgumentException("Use true or false.");
        };
    }

    private static String plain(String written) {
        return NO_BREAK_SPACE.matcher(written).replaceAll(" ").strip();
    }

    private static int count(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    "It is not a whole number up to " + Integer.MAX_VALUE + ". Write digits only, as in 1000.", e);
        }
    }

    private static Class<?> type(String name, @Nullable ClassLoader loader) {
        try {
            return ClassUtils.forName(name, loader);
        } catch (ClassNotFoundException | LinkageError e) {
            throw new IllegalArgumentException(
                    "There is no class " + name + ". Write its full name, as in java.io.IOException.", e);
        }
    }

    private static Object constant(String text, Object[] constants) {
        List<String> names = Stream.of(constants)
                .map(each -> each.toString().toLowerCase(Locale.ROOT))
                .toList();
        int index = names.indexOf(text.toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw new IllegalArgumentException("Use one of " + String.join(", ", names) + ".");
        }
        return constants[index];
    }
}
