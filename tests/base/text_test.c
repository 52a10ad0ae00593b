/* Formatted text is UTF-8, wherever it is cut. */
#include <string.h>

#include "base/text.h"
#include "tests/unit.h"

static void every_cut_falls_between_characters(void **state)
{
    (void)state;
    static const char from_java[] = "a\xc3\xa9\xed\xa0\xbd\xed\xb8\x80\xe8\xa1\xa8\xf0\x9f\x98\x80z";
    static const char expected[] = "a\u00e9\U0001f600\u8868\U0001f600z";
    char text[sizeof from_java];
    for (size_t room = 1; room <= sizeof text; room++) {
        text_format(text, room, "%s", from_java);
        size_t length = strlen(text);
        assert_true(strncmp(text, expected, length) == 0);
        assert_int_not_equal(expected[length] & 0xc0, 0x80);
    }
    assert_string_equal(text, expected);
}

static void other_bytes_stay(void **state)
{
    (void)state;
    static const char name[] = "caf\xe9 \xed\xa0\xbd \xed";
    char text[sizeof name];
    text_format(text, sizeof text, "%s", name);
    assert_string_equal(text, name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cut_falls_between_characters),
        cmocka_unit_test(other_bytes_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
