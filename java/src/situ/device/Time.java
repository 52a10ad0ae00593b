package situ.device;

import java.io.IOException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQuery;
import java.time.zone.ZoneRules;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * Substitutes for java.time. The host makes all offsets, rules of zones and formatters. A device keeps each
 * for ever, so it must get the same one when it asks again.
 */
final class Time {
    private Time() {}

    /** Each device fills its own copy of the tables. */
    static final class OfZoneOffset {
        private static final Map<Integer, ZoneOffset> OFFSETS = new HashMap<>();
        private static final Map<ZoneOffset, ZoneRules> RULES = new HashMap<>();

        static ZoneOffset ofTotalSeconds(int seconds) {
            if (!OFFSETS.containsKey(seconds)) {
                OFFSETS.put(seconds, Host.zoneOffset(seconds));
            }
            return OFFSETS.get(seconds);
        }

        static ZoneRules getRules(ZoneOffset self) {
            if (!RULES.containsKey(self)) {
                RULES.put(self, ZoneRules.of(self));
            }
            return RULES.get(self);
        }
    }

    /** The host gets only copies, so whatever writes an argument or calls the program is done here. */
    static final class OfFormatter {
        private static native DateTimeParseException createError(
                DateTimeFormatter self, CharSequence text, RuntimeException cause);

        static DateTimeFormatter ofPattern(String pattern) {
            return ofPattern(pattern, Locale.getDefault(Locale.Category.FORMAT));
        }

        static DateTimeFormatter ofPattern(String pattern, Locale locale) {
            return Host.formatter(pattern, locale);
        }

        static void formatTo(DateTimeFormatter self, TemporalAccessor temporal, Appendable target) {
            Objects.requireNonNull(temporal, "temporal");
            Objects.requireNonNull(target, "appendable");
            try {
                target.append(self.format(temporal));
            } catch (IOException failure) {
                throw new DateTimeException(failure.getMessage(), failure);
            }
        }

        static Object parse(DateTimeFormatter self, CharSequence text, TemporalQuery<?> query) {
            Objects.requireNonNull(text, "text");
            Objects.requireNonNull(query, "query");
            try {
                return self.parse(text).query(query);
            } catch (DateTimeParseException failure) {
                throw failure;
            } catch (RuntimeException failure) {
                throw createError(self, text, failure);
            }
        }

        static TemporalAccessor parse(DateTimeFormatter self, CharSequence text, ParsePosition position) {
            throw Refused.parsePosition();
        }
    }
}
