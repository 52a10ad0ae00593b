package situ.device;

/** Tests the constant labels of a switch with patterns. The selector is not null. */
final class SwitchLabels {
    private SwitchLabels() {}

    static boolean isInteger(Object selector, int label) {
        return selector instanceof Number number ? number.intValue() == label
                                                 : selector instanceof Character letter && letter == label;
    }

    static boolean isText(Object selector, String label) {
        return label.equals(selector);
    }

    static boolean isNamed(Object selector, String label) {
        return selector instanceof Enum<?> constant && constant.name().equals(label);
    }
}
