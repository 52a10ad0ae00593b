package library;

import java.math.MathContext;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.TextStyle;
import java.time.temporal.WeekFields;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Dates and times, locales, other immutable values, and checksums. */
public class TimesAndValues {
    int year = 2024;

    public Object checksums() {
        byte[] bytes = new byte[600];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (i * year / 7 | 0x80);
        }
        String sums = "";
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            sum.update(year);
            sum.update(bytes, 3, 590);
            sums += sum.getValue() + " ";
        }
        return sums;
    }

    public Object clock() {
        long before = System.currentTimeMillis();
        long now = Instant.now().toEpochMilli();
        return new Object[] {before <= now && now <= System.currentTimeMillis(),
                LocalDateTime.now().getYear() >= year, ZonedDateTime.now().getZone()};
    }

    public Object calendar() {
        LocalDate day = LocalDate.of(year, 2, 29).plusYears(1);
        ZonedDateTime paris = day.atTime(1, 30).atZone(ZoneId.of("Europe/Paris")).plus(Duration.ofDays(40));
        return new Object[] {day, Period.between(day, LocalDate.EPOCH), paris, paris.toInstant().toString(),
                paris.withZoneSameInstant(ZoneOffset.ofHours(0)).getOffset() == ZoneOffset.UTC,
                day.get(WeekFields.of(Locale.US).weekOfYear())};
    }

    public Object namesAndFormats() {
        DateTimeFormatter format = DateTimeFormatter.ofPattern("EEEE d MMMM uuuu", Locale.GERMANY);
        StringBuilder text = new StringBuilder();
        format.formatTo(LocalDate.parse(year + "-03-01"), text);
        Object[] results = {format.parse(text, LocalDate::from), text.toString(),
                DayOfWeek.MONDAY.getDisplayName(TextStyle.FULL, Locale.FRENCH),
                String.format("%tB", LocalDate.of(year, 5, 1)), null};
        try {
            format.parse(text, Instant::from);
        } catch (DateTimeParseException failure) {
            results[4] = failure.getMessage();
        }
        return results;
    }

    public Object others() {
        Locale turkish = Locale.forLanguageTag("tr");
        return new Object[] {new UUID(year, 1), UUID.randomUUID().version(), URI.create("a://b/c?" + year),
                new MathContext(year), Currency.getInstance("EUR") == Currency.getInstance(Locale.FRANCE),
                "title".toUpperCase(turkish), "ΟΔΟΣ".toLowerCase(Locale.ROOT), turkish,
                turkish.getDisplayName(Locale.ENGLISH), StandardCharsets.UTF_8,
                new Locale.Builder().setLanguage("en").setRegion("US").build().equals(Locale.US)};
    }
}
