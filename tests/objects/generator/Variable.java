/** A variable of a program. Only a local that is a proxy has a device. */
record Variable(String name, Form form, Home home, boolean isFinal, int device) {
    static final int NO_DEVICE = -1;

    enum Home { LOCAL, FIELD, STATIC }

    static Variable local(String name, Form form, int device) {
        return new Variable(name, form, Home.LOCAL, true, device);
    }

    String declaration() {
        return form.type + " " + name;
    }
}
