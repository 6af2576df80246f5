// A browser may decline, so the page also asks the person to.
window.close();
