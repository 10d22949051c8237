"""The clock by which a page tells a double tap from two taps."""

A_SECOND_ON = """() => {
    const { get } = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
    Object.defineProperty(Event.prototype, "timeStamp", { get() { return get.call(this) + 1000; } });
    return true;
}"""


def a_moment_passes(page):
    """The next tap is stamped a second later, so it is not the second half of a double tap."""
    page.wait_for_function(A_SECOND_ON)  # Unlike `evaluate`, this outlasts a reload.
