"""Scripts that make a page's browser behave as one whose user has blocked what sites keep."""

NO_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB"])
    Object.defineProperty(window, name, { get() { throw new DOMException("Denied", "SecurityError"); } });"""
NO_COOKIES = """Object.defineProperty(document, "cookie", { get: () => "", set() {} });"""
